// The values that one selector finds on a page, with no recipe.
import type { JsonValue } from 'jsonpath-rfc9535';
import { jsonPath } from '#packages';
import { InputError, QueryError } from '../base/errors.ts';
import type { Document } from '../dom/document.ts';
import { compileQuery } from '../query/index.ts';
import type { Take } from '../recipe/take.ts';

type Finder = (document: Document) => { count: number; valueAt(at: number): unknown };

/** For CSS, XPath or JSONPath. */
export function finderFor(selector: string, take: Take): Finder {
  return selector.startsWith('$') ? jsonFinder(selector) : nodeFinder(selector, take);
}

function nodeFinder(selector: string, take: Take): Finder {
  const query = compileQuery(selector);
  return (document) => {
    const { tree, index, pageType } = document;
    if (pageType === 'json') throw new InputError('this is JSON, which takes a JSONPath such as $.items[*].name');
    const result = query.evaluate(tree, index);
    if (!Array.isArray(result)) return { count: 1, valueAt: () => result };
    return { count: result.length, valueAt: (at) => take(tree, result[at], document) };
  };
}

function jsonFinder(path: string): Finder {
  const { query } = jsonPath();
  try {
    query(null, path);
  } catch (error) {
    const offset = (error as { location?: { start: { offset: number } } }).location?.start.offset ?? 0;
    throw new QueryError('this is no JSONPath', { text: path, offset });
  }
  return ({ json, pageType }) => {
    if (pageType !== 'json') throw new InputError(`a JSONPath needs JSON, but this is ${pageType.toUpperCase()}`);
    const values = query(json as JsonValue, path);
    return { count: values.length, valueAt: (at) => values[at] };
  };
}
