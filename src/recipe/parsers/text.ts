// Parsers that cut a piece out of a text: a node's source, or what an earlier parser found.
import { detach } from '../../base/strings.ts';
import { PatternError, regexFor } from '../../query/xpath/patterns.ts';
import { type FieldParser, type ParserContext, textArgument } from '../extension.ts';
import type { PageReader } from '../page.ts';
import { captures, Pattern } from '../pattern.ts';
import type { Found, Hit, Rule } from '../plan.ts';

/** A rule from a search that stops once it has `limit` hits. */
export function searching(search: (scope: Hit, page: PageReader, limit: number) => Hit[]): Rule {
  return {
    find: (scope, page) => search(scope, page, Number.POSITIVE_INFINITY),
    first: (scope, page) => search(scope, page, 1)[0],
  };
}

/** The piece of a scope's text that starts at `index`. */
function piece(scope: Hit, page: PageReader, text: string, index: number): Found {
  const value = detach(text);
  if (typeof scope === 'number') return { value, start: page.isExplaining ? page.span(scope)[0] : 0, skip: index };
  const start = typeof scope.value === 'string' ? scope.start : undefined;
  return { value, node: scope.node, start, skip: (scope.skip ?? 0) + index };
}

export const regex: FieldParser = {
  name: 'regex',
  compile(argument, context) {
    const pattern = compilePattern(textArgument(argument, 'a regular expression', context), context);
    const rule = searching((scope, page, limit) => {
      const text = page.text(scope);
      const toHit = (found: string, start: number) => piece(scope, page, found, start);
      return captures(pattern.readyFor(text, page), { text, isBytes: false }, limit, toHit);
    });
    return { ...rule, isLocal: true };
  },
};

function compilePattern(written: string, context: ParserContext): Pattern {
  const [prefix = '', letters = ''] = /^\(\?([ims]+)\)/.exec(written) ?? [];
  const [source, flags] = [written.slice(prefix.length), [...new Set(letters)].join('')];
  // Without Unicode mode, these would silently stand for plain letters.
  const foreign = [...source.matchAll(/\\(.)/gs)].find(([, letter]) => /[AEGhQRzZ]/.test(letter));
  if (foreign) {
    context.fail(`JavaScript's regular expressions have no ${foreign[0]}`, { offset: prefix.length + foreign.index });
  }
  try {
    const expression = regexFor(source, flags);
    return new Pattern(expression.source, expression.flags.replace('g', ''));
  } catch (error) {
    if (error instanceof PatternError) context.fail(error.message);
    throw error;
  }
}

export const between: FieldParser = {
  name: 'between',
  takesList: true,
  compile(argument, context) {
    if (
      !Array.isArray(argument) ||
      argument.length !== 2 ||
      !argument.every((mark) => mark && typeof mark === 'string')
    ) {
      return context.fail('expected two strings', { hint: "write between: ['<b>', '</b>']" });
    }
    const [before, after] = (argument as string[]).map((mark) => mark.replace(/\r\n?/g, '\n'));
    const rule = searching((scope, page, limit) => {
      const text = page.text(scope);
      const hits: Found[] = [];
      for (let at = text.indexOf(before); at !== -1 && hits.length < limit; ) {
        const start = at + before.length;
        const stop = text.indexOf(after, start);
        if (stop === -1) break;
        const rest = text.slice(start, stop).trimStart();
        hits.push(piece(scope, page, rest.trimEnd(), stop - rest.length));
        at = text.indexOf(before, stop + after.length);
      }
      return hits;
    });
    return { ...rule, isLocal: true };
  },
};
