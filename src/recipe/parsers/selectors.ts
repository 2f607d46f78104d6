import { QueryError } from '../../base/errors.ts';
import { cssQuery, type Query, xpathQuery } from '../../query/index.ts';
import { AttributeKey, findAttribute } from '../../tree/attributes.ts';
import { NONE, ROOT } from '../../tree/layout.ts';
import { type FieldParser, type ParserContext, textArgument } from '../extension.ts';
import type { Rule } from '../plan.ts';
import { cssReach, xpathReach } from './head-reach.ts';
import { refusePasted, warningOfOutside } from './selector-slips.ts';

export const css: FieldParser = {
  name: 'css',
  reads: 'node',
  compile(argument, context) {
    const text = textArgument(argument, 'a CSS selector', context);
    refusePasted(text, context);
    return { ...selecting(compiled(cssQuery, text, context)), headReach: () => cssReach(text) };
  },
};

export const xpath: FieldParser = {
  name: 'xpath',
  reads: 'node',
  compile(argument, context) {
    const text = textArgument(argument, 'an XPath expression', context);
    const query = compiled(xpathQuery, text, context);
    const rule = { ...(query.yieldsNodes ? selecting(query) : evaluating(query)), isPageWide: query.isAbsolute };
    if (USES_PATTERN.test(text)) return timeLimited(rule);
    // The two commonest expressions in nested fields need no search.
    if (text === '.') return { ...rule, first: (scope) => scope };
    if (/^@[a-z][a-z-]*$/.test(text) && text !== '@xmlns') return ownAttribute(query, text.slice(1));
    const isAbsolute = query.yieldsNodes && text.startsWith('//');
    return { ...(isAbsolute ? warningOfOutside(rule, text) : rule), headReach: () => xpathReach(text) };
  },
};

const USES_PATTERN = /(?:matches|replace|tokenize|re:test)\s*\(/;

function timeLimited({ find, yieldsNodes, isPageWide }: Rule): Rule {
  return {
    yieldsNodes,
    isPageWide,
    needsTree: true,
    find(scope, page, earlier) {
      page.mayTake(Number.POSITIVE_INFINITY);
      return find(scope, page, earlier);
    },
  };
}

export function compiled(compile: (text: string) => Query, text: string, context: ParserContext): Query {
  try {
    return compile(text);
  } catch (error) {
    if (!(error instanceof QueryError)) throw error;
    // YAML reads [name=value] as a list of one item.
    const hint = /^[\w-]+[~|^$*]?=/.test(text) ? `write it in quotes: '[${text}]'` : error.hint;
    return context.fail(error.reason, { hint, offset: error.offset });
  }
}

function selecting(query: Query): Rule {
  return {
    yieldsNodes: true,
    needsTree: true,
    find: (scope, page) => query.select(page.tree, scope as number),
    first(scope, page) {
      const id = query.first(page.tree, scope as number);
      return id === NONE ? undefined : id;
    },
  };
}

function ownAttribute(query: Query, name: string): Rule {
  const key = new AttributeKey(name);
  return {
    ...selecting(query),
    first(scope, page) {
      const id = findAttribute(page.tree, scope as number, key);
      return id === NONE ? undefined : id;
    },
  };
}

function evaluating(query: Query): Rule {
  return {
    needsTree: true,
    find(scope, page) {
      const value = query.evaluate(page.tree, scope as number);
      return typeof value === 'number' && !Number.isFinite(value)
        ? []
        : [{ value, node: query.isAbsolute ? ROOT : (scope as number) }];
    },
  };
}
