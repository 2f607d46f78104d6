import { findElement } from '../../tree/document.ts';
import { Tag } from '../../tree/tags.ts';
import type { FieldParser } from '../extension.ts';
import type { PageReader } from '../page.ts';
import type { Found } from '../plan.ts';

const FACTS = {
  url: (page: PageReader) => page.url,
  title: (page: PageReader) => page.document.title,
  encoding: (page: PageReader) => page.document.encoding,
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
    return {
      needsTree: argument !== 'url',
      headReach: () => (argument === 'url' ? 'all' : argument === 'title' ? 'first' : undefined),
      find: (_, page) => page.once(search),
    };
  },
};
