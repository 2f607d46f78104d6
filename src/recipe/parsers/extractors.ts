// The keys `content` and `product`, each of which names a member of what that function gives for the page.
import { CONTENT_MEMBERS, contentReaders } from '../../extractors/content/index.ts';
import { PRODUCT_MEMBERS, product as productOf } from '../../extractors/product/index.ts';
import type { FieldParser } from '../extension.ts';
import type { PageReader } from '../page.ts';
import type { Found } from '../plan.ts';

export type ContentMember = (typeof CONTENT_MEMBERS)[number];
export type ProductMember = (typeof PRODUCT_MEMBERS)[number];

function memberParser<Member extends string>(
  name: string,
  members: readonly Member[],
  read: (page: PageReader, member: Member) => unknown,
): FieldParser {
  return {
    name,
    reads: 'page',
    compile(argument, context) {
      const member =
        members.find((one) => one === argument) ?? context.fail(`${name} must be one of ${members.join(', ')}`);
      const search = (page: PageReader): Found[] => [read(page, member) ?? []].flat().map((value) => ({ value }));
      return { needsTree: true, isPageWide: true, find: (_, page) => page.once(search) };
    },
  };
}

const readContent = (page: PageReader) => contentReaders(page.document);
const readProduct = (page: PageReader) => productOf(page.document);

const content = memberParser('content', CONTENT_MEMBERS, (page, member) => {
  const readers = page.once(readContent);
  return member === 'text' || member === 'markdown' || member === 'html' ? readers[member]() : readers.facts()[member];
});

const product = memberParser('product', PRODUCT_MEMBERS, (page, member) => page.once(readProduct)?.[member]);

/** Their names are also in `recipe/load.ts`. */
export const EXTRACTORS = [content, product];
