import { UsageError } from '../../base/errors.ts';
import { type Document, parse } from '../../dom/document.ts';
import type { Node } from '../../dom/node.ts';
import type { Plugin } from '../../plugins/index.ts';
import type { Recipe } from '../../recipe/index.ts';
import { prepare } from '../../recipe/load.ts';
import type { SharedPage } from './tasks.ts';

/** Shorter than a crawl's limit, since someone is waiting at the keyboard. */
export const TIME_LIMIT_MS = 1500;

/** The loaded pages as the engine's thread has them. Each is parsed once. */
export class Workspace {
  pages: SharedPage[] = [];
  readonly plugins: Plugin[];
  private readonly parsed = new Map<number, Document>();

  constructor(plugins: Plugin[]) {
    this.plugins = plugins;
  }

  update(pages: SharedPage[]): void {
    this.pages = pages;
    // A crawl's pages come with ids below zero, for one task. The loaded ones will be back with the next.
    const areLoaded = pages.every(({ id }) => id > 0);
    for (const id of this.parsed.keys())
      if (id < 0 || (areLoaded && !pages.some((page) => page.id === id))) this.parsed.delete(id);
  }

  page(id: number): SharedPage {
    const page = this.pages.find((one) => one.id === id);
    if (page) return page;
    throw new UsageError('that page has been closed');
  }

  document(id: number): Document {
    const page = this.page(id);
    const document = this.parsed.get(id) ?? parse(Buffer.from(page.bytes), page);
    this.parsed.set(id, document);
    return document;
  }

  recipe(text: string): Promise<Recipe> {
    return prepare(text, { plugins: this.plugins });
  }
}

/** The element that shows an attribute or a text. The tree of an XML page has a line for each attribute. */
export function shownElement(node: Node): Node {
  const isShown = node.type === 'element' || (node.type === 'attribute' && node.document.pageType === 'xml');
  return isShown ? node : (node.parent ?? node);
}
