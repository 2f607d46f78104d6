// Regular expressions that cut an example out of a longer text, and will cut its like out of other texts.
// They hold on to labels, punctuation and the value's shape, and to no word that may be the page's own data.
import { labelForms } from '../selectors/label-forms.ts';
import { byCost, type Candidate } from '../selectors/steps.ts';

/** Whether a word beside the value belongs to the template; `undefined` if nothing tells. */
export type WordTest = (word: string) => boolean | undefined;

const COSTS = {
  edge: 0,
  label: 0,
  shape: 0.6,
  unit: 0.7,
  anyText: 0.7,
  word: 0.8,
  mark: 1,
  number: 1.2,
  line: 1.5,
  laterMark: 2,
  counted: 8,
};
const CONTEXT = 40;
const MOST_TRIES = 20;
const MOST_PATTERNS = 4;
const MOST_COUNTED = 6;
/** A number of so many digits is a code, whose like has as many. */
const SHORTEST_CODE = 8;
const NUMERAL = /^(\p{Sc} ?)?(\d(?:[\d.,]*\d)?)$/u;
export const ANY_NUMBER = String.raw`\d(?:[\d.,]*\d)?`;
const LEADING_LABEL = /^\p{L}[\p{L} .()-]{0,30}[:：](?!\/\/)|^(?:\p{L}+ ){0,2}by /iu;
const LEAD_WORD = /^(?:By|From|Only|Posted|Published|Released|Updated|Price|Call|Phone|Tel|No|Page|Size|Model|Item)$/;

/** Patterns whose first match in `text` is `value`, the best first. None if it is there only as a piece of a word or number. */
export function patternsFor(text: string, value: string, isTemplate: WordTest = () => undefined): Candidate[] {
  const isAnchor = (word: string) =>
    isTemplate(word) ?? (text.includes(' ') && (/^\p{Ll}+$|^\p{Lu}{3,5}$/u.test(word) || LEAD_WORD.test(word)));
  let at = text.indexOf(value);
  for (let tries = 0; at !== -1 && tries < MOST_TRIES; tries++, at = text.indexOf(value, at + 1)) {
    const [before, after] = [text.slice(0, at), text.slice(at + value.length)];
    if (runsOn(before, value) || runsOn(value, after)) continue;
    const bodies = [...shapesOf(value, after, isAnchor), ...endsFor(value, after, isAnchor)];
    const all = startsFor(before, isAnchor, isTemplate).flatMap((start) =>
      bodies.flatMap((body) =>
        start.text === '' && body.text.startsWith('(.')
          ? []
          : { text: start.text + body.text, cost: start.cost + body.cost + looseCost(value, start, body) },
      ),
    );
    // A number's unit finds it wherever it stands.
    all.push(...countOf(value, after, isAnchor));
    const found: Candidate[] = [];
    for (const pattern of all.sort(byCost)) {
      if (new RegExp(pattern.text, 'u').exec(text)?.[1] === value && found.push(pattern) === MOST_PATTERNS) break;
    }
    if (found.length > 0) return found;
  }
  return [];
}

/** After a mere mark, another page may have words where this one has a number. */
function looseCost(value: string, start: Candidate, body: Candidate): number {
  return NUMERAL.test(value) && start.cost >= COSTS.mark && body.text.startsWith('(.') ? COSTS.anyText : 0;
}

/** A pattern that takes off the label, or the "by", with which all these values start. A value without it stays whole. */
export function labelPattern(values: readonly string[], fieldName: string): string | undefined {
  const filled = values.filter(Boolean);
  const label = LEADING_LABEL.exec(filled[0] ?? '')?.[0];
  if (label === undefined || !filled.every((value) => value.startsWith(label) && value !== label)) return undefined;
  // "Re:" and "Dune:" are parts of titles and texts.
  const isLabel = !/^(?:title|content|description)$/.test(fieldName) || label.toLowerCase().startsWith(fieldName);
  // "Byron" does not start with "By".
  const end = label.endsWith(' ') ? String.raw`\s` : '';
  return isLabel ? String.raw`(?s)^(?:${literal(label.trim())}${end})?\s*(.*)` : undefined;
}

/** Whether two pieces of text make one word or one number where they meet. */
function runsOn(left: string, right: string): boolean {
  // A code such as 2HGF69 is one word.
  if (/\d\0\p{Lu}{2,8}\d|\d\p{Lu}{2,8}\0\d/u.test(`${left.slice(-10)}\0${right.slice(0, 10)}`)) return true;
  const seam = `${left.slice(-2)}\0${right.slice(0, 2)}`;
  return /\d\0[.,]?\d|\d[.,]\0\d|[\p{Ll}\p{Lu}]\0[\p{Ll}\p{Lu}]/u.test(seam);
}

function startsFor(before: string, isAnchor: (word: string) => boolean, isTemplate: WordTest): Candidate[] {
  if (before === '') return [{ text: '^', cost: COSTS.edge }];
  const starts = [{ text: '', cost: COSTS.word }];
  const near = before.slice(-CONTEXT);
  const [, label, colon] = /([\p{L}_][\p{L}\d_-]*)((?: #|\(s\))?"? ?[:：=#][^\p{L}\p{N}]*)$/u.exec(near) ?? [];
  if (label !== undefined && isTemplate(label) !== false) {
    const forms = /^[:：]/.test(colon)
      ? labelForms(label)
          .map(literal)
          .sort((a, b) => a.length - b.length)
      : [literal(label)];
    const word =
      forms.length === 1 ? forms[0] : forms[1] === `${forms[0]}s` ? `${forms[0]}s?` : `(?:${forms.join('|')})`;
    starts.push({ text: word + literal(colon), cost: COSTS.label });
    // "List Price:" and "Our Price:" differ only in the word before.
    const longer = /\p{L}+ $/u.exec(near.slice(0, -label.length - colon.length))?.[0];
    if (longer && isTemplate(longer.trim()) !== false)
      starts.push({ text: longer + word + literal(colon), cost: COSTS.word });
  }
  const [, word, gap] = /(\p{L}+)([^\p{L}\p{N}]*)$/u.exec(near) ?? [];
  if (word !== undefined && isAnchor(word))
    starts.push({ text: (/^[a-z]/i.test(word) ? '\\b' : '') + word + literal(gap), cost: COSTS.word });
  const marks = /[^\p{L}\p{N}]{1,4}$/u.exec(near)?.[0].replace(/^.*\n/s, '\n');
  if (marks === undefined) return starts;
  const isSpace = marks === ' ';
  if (!isSpace) starts.push({ text: literal(marks), cost: marks === '\n' ? COSTS.line : COSTS.mark });
  // Counting by one sign, and stepping over all others, leaves a pattern nothing to try again.
  const [, sign, rest] = /([^ ]|^ $)( *)$/u.exec(marks) ?? ['', ' ', ''];
  const count = before.split(sign).length - 1;
  const piece = `[^${literal(sign)}]*${literal(sign)}`;
  if (count <= MOST_COUNTED)
    starts.push({ text: `^(?:${piece}){${count}}${rest}`, cost: isSpace ? COSTS.counted : COSTS.laterMark });
  starts.push({ text: `^[^]*${literal(marks)}`, cost: (isSpace ? COSTS.counted : COSTS.laterMark) + 0.2 });
  return starts;
}

/** For a value that is known by its digits. */
function shapesOf(value: string, after: string, isAnchor: (word: string) => boolean): Candidate[] {
  const [, sign, digits] = NUMERAL.exec(value) ?? [];
  if (/^\d{9}[\dX]$/.test(value)) return [{ text: String.raw`\b(\d{9}[\dX])\b`, cost: COSTS.shape }];
  const fixed = isFixedLength(value)
    ? [
        {
          text: String.raw`\b(\d{${value.length}})\b`,
          cost: value.length < SHORTEST_CODE ? COSTS.number + 0.1 : COSTS.shape,
        },
      ]
    : [];
  if (digits !== undefined) {
    const number = `(${literal(sign ?? '')}${/^\d+$/.test(digits) && !sign ? String.raw`\d+(?:,\d{3})*` : ANY_NUMBER})`;
    const withUnit = countOf(value, after, isAnchor).map(({ text }) => ({ text, cost: COSTS.number + 0.1 }));
    return [...fixed, { text: number, cost: sign ? COSTS.shape : COSTS.number }, ...withUnit];
  }
  const tokens = value.match(/\d+|\p{L}+|./gu) ?? [];
  if (
    tokens.filter((token) => /\d/.test(token)).length < 2 ||
    tokens.filter((token) => /\p{L}/u.test(token)).length > 3
  )
    return [];
  const shape = tokens.map((token) =>
    /\d/.test(token) ? '\\d+' : /\p{L}/u.test(token) ? '[^\\s\\d]+' : literal(token),
  );
  return [{ text: `(${shape.join('')})`, cost: COSTS.shape }];
}

/** For a number before its unit. */
function countOf(value: string, after: string, isAnchor: (word: string) => boolean): Candidate[] {
  const [, sign = '', digits] = NUMERAL.exec(value) ?? [];
  const [unit, word] = /^ ?(\p{L}+)/u.exec(after) ?? [];
  if (digits === undefined || unit === undefined || !isAnchor(word)) return [];
  // "1 review" and "2 reviews"; "3 in stock", but not "15 inch"
  const stem = /^[a-z]{1,2}$/i.test(word) ? `${unit}\\b` : unit.replace(/(?<=...)s$/, '');
  // What follows an amount, a year or a code is no unit.
  const isCount = sign === '' && !isFixedLength(value);
  return [{ text: `(${literal(sign)}${ANY_NUMBER})${stem}`, cost: isCount ? COSTS.unit : COSTS.laterMark }];
}

function isFixedLength(value: string): boolean {
  return /^\d+$/.test(value) && (value.length >= SHORTEST_CODE || /^(?:(?:19|20)\d\d|\d{5})$/.test(value));
}

function endsFor(value: string, after: string, isAnchor: (word: string) => boolean): Candidate[] {
  if (after === '' || after[0] === '\n') return [{ text: '(.+)', cost: COSTS.edge }];
  const rest = after.slice(0, CONTEXT).replace(/\n.*/s, '');
  const ends: Candidate[] = [];
  const stopAt = (stop: string, cost: number) =>
    ends.push(
      { text: `(.+?)(?:${stop}|${after.includes('\n') ? '\\n|' : ''}$)`, cost },
      { text: `(.+)${stop}`, cost: cost + 1 },
    );
  if (/^[^\p{L}\p{N}]{1,3}$/u.test(after)) ends.push({ text: `(.+)${literal(after)}$`, cost: COSTS.shape });
  const mark = /^ ?[^\p{L}\p{N} ] ?/u.exec(rest)?.[0];
  if (mark) stopAt(literal(mark), COSTS.mark);
  const [piece, word, colon] = /^[^\p{L}\p{N}]*(\p{L}+)((?: \p{L}+)?[:：])?/u.exec(rest) ?? [];
  if (piece && (colon || isAnchor(word))) stopAt(literal(piece), mark ? COSTS.mark + 0.2 : COSTS.word);
  if (/^ \p{Sc}?\d/u.test(rest)) stopAt(`${literal(/^\D+/.exec(rest)?.[0] ?? '')}\\d`, COSTS.laterMark);
  const words = value.split(' ').length;
  if (rest[0] === ' ')
    ends.push({ text: words === 1 ? '(\\S+)' : `(\\S+(?: \\S+){${words - 1}})`, cost: COSTS.counted });
  return ends;
}

export function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('\n', '\\n');
}
