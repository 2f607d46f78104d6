import { counted } from '../../base/counted.ts';
import { UsageError } from '../../base/errors.ts';
import { oneLine } from '../../base/whitespace.ts';
import { Document, parse } from '../../dom/document.ts';
import type { Markup } from '../../html/parse.ts';
import type { WordTest } from '../../infer/fields/patterns.ts';
import { overlap, wordsOf } from '../../infer/selectors/names.ts';
import { outlineOf, squeeze } from '../../infer/selectors/outline.ts';
import { compile, type Recipe } from '../../recipe/index.ts';
import type { Fields } from '../../recipe/plan.ts';
import { quoted } from '../../recipe/problems.ts';
import { type Draft, recipeText } from './draft.ts';
import { LearnError, type MissingValue } from './error.ts';
import { draftFromExamples } from './from-examples.ts';
import { type Example, jsonLdPaths, jsonLdValues, placesOf, textPlacesOf } from './places.ts';
import { draftMainList } from './without-examples.ts';

export interface Learned {
  /** The recipe as YAML. */
  text: string;
  definition: Draft;
  recipe: Recipe;
  /** What it gives on the first page. */
  records: Fields[];
}

/** For each field, a value as it is on the page, or several values of a list. */
export type Examples = Readonly<Record<string, string | readonly string[]>>;

/**
 * A recipe that gives the examples on the first page; further pages choose between the ways to do so. A list of
 * examples has those of each page in turn. With no examples, a recipe for the page's main list.
 */
export function learn(
  pages: Markup | Document | readonly (Markup | Document)[],
  examples: Examples | readonly Examples[] = {},
): Learned {
  const documents = [pages].flat().map((page) => (page instanceof Document ? page : parse(page as Markup)));
  if (documents.length === 0) throw new UsageError('give a page to learn from');
  const byPage: readonly Examples[] = Array.isArray(examples) ? examples : [examples];
  if (byPage.length > documents.length)
    throw new UsageError(`there are examples for page ${byPage.length}, but only ${counted(documents.length, 'page')}`);
  const located = byPage.flatMap((own, index) =>
    Object.entries(own ?? {}).map(([name, values]) =>
      locate(documents[index], name, [values].flat(), wordTest(documents[index], own, name)),
    ),
  );
  const nameOf = ({ page, name }: Example) =>
    page === documents[0] ? name : `${name}, page ${documents.indexOf(page) + 1}`;
  refuseMissing(located, nameOf);
  const definition = located.length > 0 ? draftFromExamples(documents, located) : draftMainList(documents);
  if (definition === undefined) {
    throw new LearnError(
      located.length > 0
        ? 'no one selector gives all the values of a field'
        : 'the page has no list of records; give an example of each value that you want',
    );
  }
  const text = recipeText(definition);
  const recipe = compile(text);
  const recordsOf = (page: Document) => recipe.extract(page, { onWarning() {} });
  const records = recordsOf(documents[0]);
  for (const example of located)
    check(nameOf(example), example, example.page === documents[0] ? records : recordsOf(example.page));
  return { text, definition, recipe, records };
}

/** A word is the template's if it names the field, and the page's own if its heading or an example has it. */
function wordTest(page: Document, examples: Examples, name: string): WordTest {
  const own = new Set(
    [outlineOf(page.tree).headline, ...Object.values(examples).flat()].flatMap((text) => wordsOf(String(text))),
  );
  return (word) => {
    const lower = word.toLowerCase();
    // "by" and "of" are in many a heading.
    if (own.has(lower) && !/^\p{Ll}{1,4}$/u.test(word)) return false;
    return wordsOf(name).includes(lower) || undefined;
  };
}

function locate(page: Document, name: string, typed: readonly string[], isTemplate: WordTest): Example {
  if (typed.length === 0 || typed.some((value) => typeof value !== 'string' || value.trim() === '')) {
    throw new UsageError(`the example for "${name}" must be text, and not empty`);
  }
  const values = [...new Set(typed.map((value) => value.trim().replace(/\r\n/g, '\n')))];
  return {
    page,
    name,
    values,
    places: values.map((value) => [...placesOf(page, value, isTemplate), ...textPlacesOf(page, value)]),
  };
}

function refuseMissing(examples: Example[], nameOf: (example: Example) => string): void {
  const missing = examples.flatMap((example) => {
    const { page, name, values, places } = example;
    return values
      .filter((value, index) => places[index].length === 0 && jsonLdPaths(page, value).length === 0)
      .map((value) => ({ example, missed: { field: name, value, nearest: nearestValues(page, value) } }));
  });
  if (missing.length === 0) return;
  const describe = ({ example, missed: { value, nearest } }: { example: Example; missed: MissingValue }) => {
    const advice =
      nearest.length > 0
        ? `the nearest values are:${nearest.map((text) => `\n  ${JSON.stringify(text)}`).join('')}`
        : 'nor is anything like it; a script may add it later';
    return `${nameOf(example)}: ${quoted(value)} is not on the page; ${advice}`;
  };
  throw new LearnError(
    missing.map(describe).join('\n'),
    missing.map(({ missed }) => missed),
  );
}

function check(shownName: string, { name, values }: Example, records: Fields[]): void {
  const given = new Set(records.flatMap((record) => record[name]).map((value) => oneLine(String(value))));
  const lost = values.find((value) => !given.has(oneLine(value)));
  if (lost !== undefined)
    throw new LearnError(`${shownName}: ${quoted(lost)} is on the page, but no rule was found that gives it`);
}

const SHOWN = 3;
const LEAST_LIKENESS = 0.2;

/** The values on a page that are most like one that is not there. */
function nearestValues(page: Document, value: string): string[] {
  const outline = outlineOf(page.tree);
  const longest = 3 * value.length + 20;
  const texts = new Set([
    ...outline.groups.flat().flatMap((id) => (outline.length(id) <= longest ? outline.text(id) : [])),
    ...page.xpath('//@title | //@alt | //@href | //@src | //@value | //@datetime').map(({ text }) => oneLine(text)),
    ...jsonLdValues(page).map((entry) => String(entry.value)),
  ]);
  const wanted = pairsIn(value);
  return [...texts]
    .filter((text) => text.length <= 2 * longest)
    .map((text) => ({ text, likeness: overlap(wanted, pairsIn(text)) }))
    .filter(({ likeness }) => likeness >= LEAST_LIKENESS)
    .sort((one, other) => other.likeness - one.likeness)
    .slice(0, SHOWN)
    .map(({ text }) => text);
}

function pairsIn(text: string): Set<string> {
  const letters = ` ${squeeze(text).toLowerCase()} `;
  return new Set(Array.from({ length: letters.length - 1 }, (_, at) => letters.slice(at, at + 2)));
}
