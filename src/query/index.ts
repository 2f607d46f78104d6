import { QueryError, UsageError } from '../base/errors.ts';
import { detach } from '../base/strings.ts';
import type { Tree } from '../tree/tree.ts';
import { compileSelectors } from './css/compile.ts';
import { parseSelectors, refusePrefixes } from './css/parse.ts';
import type { Value, Variables } from './run.ts';
import { compileXPath } from './xpath/compile.ts';
import { parseXPath } from './xpath/parse.ts';

export type { Value, Variables };

/** A compiled selector or expression. Nodes are ids, in document order and without repeats. */
export interface Query {
  /** False for an XPath expression that gives a string, number or boolean; `select` and `first` then throw. */
  readonly yieldsNodes: boolean;
  /** Whether it gives the same from every node of a document, as `//p` and `count(//p)` do. */
  readonly isAbsolute: boolean;
  select(tree: Tree, context: number, variables?: Variables): number[];
  /** NONE if there is no match. */
  first(tree: Tree, context: number, variables?: Variables): number;
  evaluate(tree: Tree, context: number, variables?: Variables): Value;
}

export interface CssQuery extends Query {
  readonly mayHavePrefix: boolean;
  /** As the DOM's `matches`. */
  matches(tree: Tree, element: number): boolean;
}

const CACHED_QUERIES = 500;

function cached<Compiled>(what: string, compile: (text: string) => Compiled): (text: string) => Compiled {
  const cache = new Map<string, Compiled>();
  return (text) => {
    let query = cache.get(text);
    if (query === undefined) {
      if (typeof text !== 'string') throw new UsageError(`${what} must be a string, not ${typeof text}`);
      const kept = detach(text);
      query = compile(kept);
      if (cache.size >= CACHED_QUERIES) cache.delete(cache.keys().next().value as string);
      cache.set(kept, query);
    }
    return query;
  };
}

/** Whether a text that could be either is XPath: it is ".", starts with / ./ .. ( or @, or is a function call. */
export function isXPath(text: string): boolean {
  return /^\s*(?:\.\s*$|[/(@]|\.[./]|(?:re:)?[a-z][\w-]*\s*\()/i.test(text);
}

export const cssQuery = cached('a CSS selector', (text): CssQuery => {
  const { selection, filter } = compileSelectors(readAs(parseSelectors, text, adviseXPath));
  const select = (tree: Tree, scope: number) => selection.select({ tree, scope, variables: undefined }, scope);
  return {
    yieldsNodes: true,
    isAbsolute: false,
    mayHavePrefix: text.includes('|'),
    select,
    first: (tree, scope) => selection.first({ tree, scope, variables: undefined }, scope),
    evaluate: select,
    matches: (tree, scope) => filter.matches({ tree, scope, variables: undefined }, scope),
  };
});

const checkedForHtml = cached('a CSS selector', (text) => {
  refusePrefixes(text);
  return cssQuery(text);
});

/** For one known page: as in a browser, a selector with a namespace prefix is a mistake on HTML. */
export function cssQueryFor(tree: Tree, text: string): CssQuery {
  const query = cssQuery(text);
  return query.mayHavePrefix && tree.xml === null ? checkedForHtml(text) : query;
}

export const xpathQuery = cached('an XPath expression', (text): Query => {
  const { yieldsNodes, isAbsolute, select, first, evaluate } = compileXPath(readAs(parseXPath, text, adviseCss), text);
  return {
    yieldsNodes,
    isAbsolute,
    select: (tree, scope, variables) => select({ tree, scope, variables }),
    first: (tree, scope, variables) => first({ tree, scope, variables }),
    evaluate: (tree, scope, variables) => evaluate({ tree, scope, variables }),
  };
});

export function compileQuery(text: string): Query {
  return isXPath(text) ? xpathQuery(text) : cssQuery(text);
}

/** Parses the text. If that fails, `advise` may know that it was written in the other language. */
function readAs<Syntax>(parse: (text: string) => Syntax, text: string, advise: (text: string) => string | false) {
  try {
    return parse(text);
  } catch (error) {
    const hint = advise(text);
    if (!hint || !(error instanceof QueryError)) throw error;
    throw new QueryError(error.reason, { text, offset: error.offset, hint });
  }
}

function adviseXPath(text: string): string | false {
  if (!/^[^[]*\/|@|::|\(\)/.test(text) || !parses(parseXPath, text)) return false;
  if (isXPath(text)) return 'this is XPath, not CSS: give it to xpath(), or to the key "xpath" in a recipe';
  return `this looks like XPath; to have it read as such, write ./${text.trim()}`;
}

function adviseCss(text: string): string | false {
  return parses(parseSelectors, text) && 'this is CSS, not XPath: give it to css(), or to the key "css" in a recipe';
}

function parses(parse: (text: string) => unknown, text: string): boolean {
  try {
    parse(text);
    return true;
  } catch {
    return false;
  }
}
