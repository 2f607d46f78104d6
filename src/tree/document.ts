// What HTML defines for a document as a whole.
import { resolveUtf8Url } from '../base/url.ts';
import { collapseWhitespace } from '../base/whitespace.ts';
import { AttributeKey, getAttribute } from './attributes.ts';
import { elementHead, HEAD, KIND_AND_NAME_MASK, NAMESPACE_MASK, NONE, ROOT, ROW } from './layout.ts';
import { skipToTag } from './tag-chains.ts';
import { Tag } from './tags.ts';
import { textContent } from './text-content.ts';
import type { Tree } from './tree.ts';

const HREF = new AttributeKey('href');

/** The first HTML element of the document with this tag and an id of at least `from`, or NONE. */
export function findElement(tree: Tree, tag: Tag, from = ROOT): number {
  const { rows } = tree;
  const wanted = elementHead(tag);
  for (let id = skipToTag(tree, tag, from), end = tree.end(ROOT); id < end; id++) {
    if ((rows[id * ROW + HEAD] & (KIND_AND_NAME_MASK | NAMESPACE_MASK)) === wanted) return id;
  }
  return NONE;
}

export function documentTitle(tree: Tree): string | null {
  const title = tree.xml === null ? findElement(tree, Tag.title) : firstXmlTitle(tree);
  return title === NONE ? null : collapseWhitespace(textContent(tree, title));
}

function firstXmlTitle(tree: Tree): number {
  for (let id = ROOT; id < tree.size; id++) if (tree.tag(id) === Tag.title) return id;
  return NONE;
}

/** The address that relative URLs resolve against: the first <base href>, or else the page's own. */
export function documentBaseUrl(tree: Tree, url: string | null): string | null {
  for (let id = findElement(tree, Tag.base); id !== NONE; id = findElement(tree, Tag.base, id + 1)) {
    const href = getAttribute(tree, id, HREF);
    if (href === null) continue;
    const base = resolveUtf8Url(href, url);
    return base === null || /^(?:data|javascript):/.test(base) ? url : base;
  }
  return url;
}
