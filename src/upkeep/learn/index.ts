import { UsageError } from '../../base/errors.ts';
import { oneLine } from '../../base/whitespace.ts';
import { Document, parse } from '../../dom/document.ts';
import type { Markup } from '../../html/parse.ts';
import { compile, type Recipe } from '../../recipe/index.ts';
import type { Fields } from '../../recipe/plan.ts';
import { quoted } from '../../recipe/problems.ts';
import { type Draft, recipeText } from './draft.ts';
import { LearnError, type MissingValue } from './error.ts';
import { draftFromExamples, type Example } from './from-examples.ts';
import { draftMainList } from './main-list.ts';
import { nearestValues } from './nearest.ts';
import { jsonLdPaths, placesOf } from './places.ts';

export interface Learned {
  /** The recipe as YAML. */
  text: string;
  definition: Draft;
  recipe: Recipe;
  /** What it gives on the first page. */
  records: Fields[];
}

/**
 * A recipe that gives the examples on the first page; further pages choose between the ways to do so.
 * With no examples, a recipe for the page's main list.
 */
export function learn(
  pages: Markup | Document | readonly (Markup | Document)[],
  examples: Readonly<Record<string, string | readonly string[]>> = {},
): Learned {
  const documents = [pages].flat().map((page) => (page instanceof Document ? page : parse(page as Markup)));
  if (documents.length === 0) throw new UsageError('give a page to learn from');
  const located = Object.entries(examples).map(([name, values]) => locate(documents[0], name, [values].flat()));
  refuseMissing(documents[0], located);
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
  const records = recipe.extract(documents[0], { onWarning() {} });
  for (const example of located) check(example, records);
  return { text, definition, recipe, records };
}

function locate(page: Document, name: string, typed: readonly string[]): Example {
  if (typed.length === 0 || typed.some((value) => typeof value !== 'string' || value.trim() === '')) {
    throw new UsageError(`the example for "${name}" must be text, and not empty`);
  }
  const values = [...new Set(typed.map((value) => value.trim().replace(/\r\n/g, '\n')))];
  return { name, values, places: values.map((value) => placesOf(page, value)) };
}

function refuseMissing(page: Document, examples: Example[]): void {
  const missing = examples.flatMap(({ name, values, places }) =>
    values
      .filter((value, index) => places[index].length === 0 && jsonLdPaths(page, value).length === 0)
      .map((value) => ({ field: name, value, nearest: nearestValues(page, value) })),
  );
  if (missing.length === 0) return;
  const describe = ({ field, value, nearest }: MissingValue) => {
    const advice =
      nearest.length > 0
        ? `the nearest values are:${nearest.map((text) => `\n  ${JSON.stringify(text)}`).join('')}`
        : 'nor is anything like it; a script may add it later';
    return `${field}: ${quoted(value)} is not on the page; ${advice}`;
  };
  throw new LearnError(missing.map(describe).join('\n'), missing);
}

function check({ name, values }: Example, records: Fields[]): void {
  const given = new Set(records.flatMap((record) => record[name]).map((value) => oneLine(String(value))));
  const lost = values.find((value) => !given.has(oneLine(value)));
  if (lost !== undefined)
    throw new LearnError(`${name}: ${quoted(lost)} is on the page, but no rule was found that gives it`);
}
