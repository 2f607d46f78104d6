import type * as JsonPath from 'jsonpath-rfc9535';
import { jsonPath } from '#packages';
import { intern } from '../../base/strings.ts';
import { jsonLd as jsonLdOf } from '../../extractors/json-ld.ts';
import { ROOT } from '../../tree/layout.ts';
import { type FieldParser, type ParserContext, textArgument, Unreadable } from '../extension.ts';
import type { PageReader } from '../page.ts';
import type { Found, Hit, Rule } from '../plan.ts';
import { quoted } from '../problems.ts';
import { readJson } from '../values/json.ts';

type Select = (data: unknown, page: PageReader) => unknown[];

function compilePath(argument: unknown, context: ParserContext): Select {
  const text = textArgument(argument, 'a JSONPath, such as $.offers.price', context).trim();
  try {
    jsonPath().query(null, text);
  } catch (error) {
    const { location } = error as { location?: { start: { offset: number } } };
    const hint = text.startsWith('$')
      ? "write unusual names as $['@type'], and filters as $[?@.price > 5]"
      : 'start with $';
    context.fail('this is no JSONPath', { hint, offset: location?.start.offset });
  }
  // The library parses its expression at each call, which a path of plain names can do without.
  const plain = plainPath(text);
  if (plain?.listsItems) return (data) => itemsOf(follow(data, plain.steps));
  if (plain) {
    return (data) => {
      const value = follow(data, plain.steps);
      return value === undefined ? [] : [value];
    };
  }
  return (data, page) => {
    if (/\?|\.\..*\.\.|,/s.test(text)) page.mayTake(Number.POSITIVE_INFINITY);
    return jsonPath().query(data as JsonPath.JsonValue, text);
  };
}

/** The names and indexes of a path such as `$.items[0].name`, which may end in `[*]`. */
function plainPath(text: string): { steps: (string | number)[]; listsItems: boolean } | undefined {
  const [, names, wildcard] = /^\$((?:\.\w+|\[\d+\])*)(\[\*\])?$/.exec(text) ?? [];
  if (names === undefined) return undefined;
  const steps = Array.from(names.matchAll(/\.(\w+)|\d+/g), ([index, name]) =>
    name === undefined ? +index : intern(name),
  );
  return { steps, listsItems: wildcard !== undefined };
}

function follow(data: unknown, steps: (string | number)[]): unknown {
  let value = data;
  for (const step of steps) {
    if (typeof value !== 'object' || value === null) return undefined;
    if (Array.isArray(value) !== (typeof step === 'number') || !Object.hasOwn(value, step)) return undefined;
    value = (value as Record<string | number, unknown>)[step];
  }
  return value;
}

function itemsOf(value: unknown): unknown[] {
  if (typeof value !== 'object' || value === null) return [];
  return Array.isArray(value) ? value : Object.values(value);
}

/** A rule over data. Where all values are asked for and `spreads`, an array gives its items. */
export function overData(find: (...args: Parameters<Rule['find']>) => Found[], spreads: boolean): Rule {
  const items = (hit: Found) => (Array.isArray(hit.value) ? hit.value.map((value) => ({ ...hit, value })) : hit);
  return {
    find: spreads ? (scope, page, earlier) => find(scope, page, earlier).flatMap(items) : find,
    first: (scope, page, earlier) => find(scope, page, earlier).find(({ value }) => value !== null),
  };
}

/** A path that ends in a wildcard, slice or filter has listed the items itself. */
function spreads(path: unknown, context: ParserContext): boolean {
  return !context.isFollowed && !/(?:\*\]?|:[-\d\s]*\]|\[\s*\?.*\])\s*$/s.test(path as string);
}

export const path: FieldParser = {
  name: 'path',
  compile(argument, context) {
    const select = compilePath(argument, context);
    const find = (scope: Hit, page: PageReader): Found[] => {
      if (scope === ROOT && page.source.type === 'json') {
        return select(page.document.json, page).map((value) => ({ value, node: ROOT, isShared: undefined }));
      }
      const { value, node, isShared }: Found =
        typeof scope === 'number' ? { value: page.text(scope), node: scope } : scope;
      const isText = typeof value === 'string' && (argument !== '$' || context.follows);
      if (isText && value.trim() === '') return [];
      try {
        return select(isText ? readJson(value) : value, page).map((found) => ({ value: found, node, isShared }));
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        page.warn('unreadable', `${quoted(value)} ${error.reason}`);
        return [];
      }
    };
    const rule = { ...overData(find, spreads(argument, context)), isLocal: true };
    const plain = plainPath((argument as string).trim());
    if (plain === undefined || plain.listsItems) return rule;
    return {
      ...rule,
      // Most fields name one value of their record, which needs no lists.
      first(scope, page, earlier) {
        if (typeof scope === 'number' || typeof scope.value === 'string') return rule.first?.(scope, page, earlier);
        const value = follow(scope.value, plain.steps);
        return value === undefined || value === null
          ? undefined
          : { value, node: scope.node, isShared: scope.isShared };
      },
    };
  },
};

interface Block {
  node: number;
  objects: object[];
}

function blocksOf(page: PageReader): Block[] {
  const warn = (message: string) => page.warnOfPage('unreadable', message);
  const scripts = page.document.css('script[type*="ld+json" i]');
  return scripts.map((script) => ({ node: script.index, objects: jsonLdOf(script, ({ message }) => warn(message)) }));
}

export const jsonLd: FieldParser = {
  name: 'jsonld',
  reads: 'page',
  compile(argument, context) {
    const select = compilePath(argument, context);
    const search = (page: PageReader): Found[] => {
      const blocks = page.once(blocksOf);
      const inBlocks = (roots: (block: Block) => unknown[]) =>
        blocks.flatMap((block) =>
          roots(block).flatMap((root) => select(root, page).map((value) => ({ value, node: block.node }))),
        );
      // "$" is the list of the page's objects or else each of them, so that $[0].name and $.name both work.
      if (/^\s*\$\s*\[\s*[-\d:]/.test(argument as string)) {
        return select(
          blocks.flatMap(({ objects }) => objects),
          page,
        ).map((value) => ({ value }));
      }
      const inList = argument === '$' ? [] : inBlocks(({ objects }) => [objects]);
      if (inList.length > 0) return inList;
      const inObjects = inBlocks(({ objects }) => objects);
      if (inObjects.length > 0) return inObjects;
      return inBlocks(({ objects }) => objects.map(graphOf).flatMap((graph) => [graph, ...graph]));
    };
    return {
      ...overData((_, page) => page.once(search), spreads(argument, context)),
      needsTree: true,
      isPageWide: true,
    };
  },
};

function graphOf(object: object): unknown[] {
  return '@graph' in object ? [object['@graph']].flat() : [];
}
