// Many templates write "Director:" before one value and "Directors:" before several.
import { wordsOf } from './names.ts';

/** People, by their endings, and the other things of which a page may list one or several. */
const COUNTED = new RegExp(
  `(?<!numb|oth|gend|ord|pow|wat|diamet|aft|p|teri|ev|\\bf)(?:er|or)$|.{3}(?:ist|ant|ent|ian|ee|eur|ion|ship|ure)$|^(?:${`
  genre tag label topic subject theme keyword category subcategory country city county state area place site venue office campus branch
  language subtitle format edition platform system device model brand studio network channel company agency industry faculty school college
  university course degree major program programme discipline field skill role job team club league sport coach star actress host guest
  judge chef cuisine dish meal diet style colour size material fabric flavour flavor option benefit service facility amenity activity
  specialty speciality award prize source link website email contact address file track song album book volume page episode season
  series review comment reply vote view answer day hour minute room bed bath bedroom bathroom garage floor door seat port mode
  developer owner group member nationality alias nickname spouse child note item unit piece use`
    .trim()
    .split(/\s+/)
    .join('|')})$`,
  'i',
);
/** These end as a plural does. */
const NO_PLURAL = /(?:ss|us|is|ics|series|species|alias|news)$|^.{1,3}$/i;

/** A word as it is for one. */
export function singular(word: string): string {
  return NO_PLURAL.test(word) ? word : word.replace(/(?<=[^aeiouv])ies$/, 'y').replace(/(?<=ss|[cs]h)es$|s$/, '');
}

/** What "1 story" and "2 stories" start with. */
export function commonStem(word: string): string {
  return singular(word).replace(/(?<=...)y$/, '');
}

function plural(word: string): string {
  if (!COUNTED.test(word) || /(?:series|child)$/i.test(word)) return word;
  return `${word.replace(/(?<=[^aeiou])y$/, 'ie').replace(/(?:s|[cs]h)$/, '$&e')}s`;
}

/** A label as it is, and in the other number if it has one. */
export function labelForms(label: string): string[] {
  const [, start, word, end] = /^(.*?)([A-Za-z][a-z]+)(\s*[:：]?\s*)$/s.exec(label) ?? [];
  if (word === undefined || /[^\x20-\x7e]$/.test(start) || wordsOf(start).length > 1) return [label];
  const other = singular(word) === word ? plural(word) : singular(word);
  return other === word ? [label] : [label, start + other + end];
}
