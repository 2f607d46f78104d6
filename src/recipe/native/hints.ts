// Advice for the mistakes that newcomers make, mostly by writing what another tool calls a thing.
import { nearest } from '../../base/suggest.ts';
import { CRAWL_KEYS } from './crawl.ts';
import type { Hint } from './entry.ts';

const FIELD_HINTS: [RegExp, string][] = [
  [/^(?:selector|select|sel|query)$/, 'write css or xpath'],
  [/^(?:type|cast|convert)$/, 'write as, such as as: number'],
  [/^(?:attr|attribute)$/, "put it in the selector: css: 'a::attr(href)'"],
  [/^(?:multiple|many|list)$/, 'write all: true'],
];

export const recipeKeyHint: Hint = (key, known) => {
  if (CRAWL_KEYS.includes(key)) return 'indent it under "crawl:"';
  return nearest(key, known) ? undefined : `indent a field under "fields:"; the keys here are ${known.join(', ')}`;
};

export const fieldKeyHint: Hint = (key, _, value) =>
  // In { css: h1, h2 } the comma ends the selector.
  value === null
    ? "if it is part of a selector or pattern, write that in quotes, like css: 'h1, h2'"
    : FIELD_HINTS.find(([pattern]) => pattern.test(key))?.[1];

export const typeHint: Hint = (name) =>
  /^(?:string|str|text)$/.test(name) ? 'leave out "as", and the value stays text' : undefined;

export const takeHint: Hint = (name) =>
  /^(?:href|src|alt|title|value|content|data-.+)$/.test(name) ? `end the selector with ::attr(${name})` : undefined;
