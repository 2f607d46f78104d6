import { findElement } from '../../tree/document.ts';
import { Tag } from '../../tree/tags.ts';
import { type FieldParser, textArgument } from '../extension.ts';
import type { PageReader } from '../page.ts';
import type { Found } from '../plan.ts';

const FACTS = {
  url: (page: PageReader) => page.url,
  title: (page: PageReader) => page.document.title,
  encoding: (page: PageReader) => page.document.encoding,
  status: (page: PageReader) => page.response?.status ?? null,
};
export type PageFact = keyof typeof FACTS;

export const pageFact: FieldParser = {
  name: 'page',
  reads: 'page',
  compile(argument, context) {
    if (typeof argument !== 'string' || !Object.hasOwn(FACTS, argument)) {
      return context.fail(`page must be one of ${Object.keys(FACTS).join(', ')}`);
    }
    const read = FACTS[argument as PageFact];
    const search = (page: PageReader): Found[] => {
      const value = read(page);
      const node = argument === 'title' ? findElement(page.tree, Tag.title) : undefined;
      return value === null ? [] : [{ value, node }];
    };
    const isOfMarkup = argument === 'title' || argument === 'encoding';
    return {
      needsTree: isOfMarkup,
      headReach: () => (!isOfMarkup ? 'all' : argument === 'title' ? 'first' : undefined),
      find: (_, page) => page.once(search),
    };
  },
};

/** A header of the response. One that is repeated gives each of its values. */
export const header: FieldParser = {
  name: 'header',
  reads: 'page',
  compile(argument, context) {
    const name = textArgument(argument, "a header's name, such as last-modified", context).trim().toLowerCase();
    const find = (_: unknown, { response }: PageReader): Found[] =>
      response && Object.hasOwn(response.headers, name)
        ? [response.headers[name] ?? []].flat().map((value) => ({ value }))
        : [];
    return { find, headReach: () => 'all' };
  },
};
