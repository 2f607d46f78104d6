import { UsageError } from '../base/errors.ts';
import { checkedOptions } from '../base/options.ts';
import { resolveUrl } from '../base/url.ts';
import { collapseWhitespace, oneLine } from '../base/whitespace.ts';
import type { Node } from '../dom/node.ts';
import { parseTree } from '../html/parse.ts';
import { AttributeKey, getAttribute } from '../tree/attributes.ts';
import { Kind, Namespace, ROOT } from '../tree/layout.ts';
import { oneLineText } from '../tree/readable-text.ts';
import { inShownOrder } from '../tree/shown.ts';
import { Tag } from '../tree/tags.ts';
import { textContent } from '../tree/text-content.ts';
import type { Tree } from '../tree/tree.ts';
import { absoluteUrl, rootsOf, type Selection } from './scope.ts';

export interface Link {
  /** Absolute, or `null` where `href` cannot be resolved. */
  url: string | null;
  /** As written. */
  href: string;
  /** On one line. For a link without text, the `alt` of its image or area. */
  text: string;
  /** In lower case, with a space between keywords; empty if there is none. */
  rel: string;
}

export interface LinkOptions {
  /** Keeps the HTTP(S) links to the page's own host, with or without `www.`, or those to other hosts. */
  only?: 'internal' | 'external';
  /** Keeps the first link to each URL. */
  unique?: boolean;
  /** Also reads the markup in comments like `<!--[if IE]> ... <![endif]-->`. */
  conditionalComments?: boolean;
}

const HREF = new AttributeKey('href');
const XLINK_HREF = new AttributeKey('xlink:href');
const SRC = new AttributeKey('src');
const REL = new AttributeKey('rel');
const ALT = new AttributeKey('alt');
const CONDITION = /^\s*\[if\b[^\]]*\]\s*>/i;
/** Stands in for the address of a page that has none, so that its relative links count as its own. */
const UNKNOWN_PAGE = 'http://page.invalid/';

/** The `<a>`, `<area>` and `<frame>` links of a page or selection, in order. */
export function links(selection: Selection, options: LinkOptions = {}): Link[] {
  const { only, unique, conditionalComments = false } = checkedOptions(options);
  const found: Link[] = [];
  for (const node of rootsOf(selection, 'links')) {
    const isWanted = only === undefined ? undefined : sideFilter(node, only);
    visitLinks(node, node.tree, node.index, conditionalComments, (link) => {
      if (isWanted === undefined || isWanted(link)) found.push(link);
    });
  }
  if (!unique) return found;
  const seen = new Set<string>();
  return found.filter(({ url, href }) => seen.size < seen.add(url ?? href).size);
}

function visitLinks(page: Node, tree: Tree, root: number, readsComments: boolean, visit: (link: Link) => void): void {
  for (const id of linkNodes(tree, root, readsComments)) {
    if (tree.kind(id) === Kind.Comment) {
      const comment = textContent(tree, id);
      if (CONDITION.test(comment)) visitLinks(page, parseTree(comment, { context: 'template' }), ROOT, false, visit);
      continue;
    }
    const href = hrefOf(tree, id);
    if (href === null) continue;
    const rel = getAttribute(tree, id, REL);
    const text = oneLineText(tree, id) || altText(tree, id);
    visit({ url: absoluteUrl(page, href), href, text, rel: rel ? collapseWhitespace(rel).toLowerCase() : '' });
  }
}

/** The nodes that may be or hold links. */
function linkNodes(tree: Tree, root: number, withComments: boolean): number[] {
  const isWanted = (id: number) => {
    const tag = tree.tag(id);
    return tag === Tag.a || tag === Tag.area || tag === Tag.frame || (withComments && tree.kind(id) === Kind.Comment);
  };
  const written: number[] = [];
  for (let id = root, end = tree.end(root); id < end; id++) if (isWanted(id)) written.push(id);
  return inShownOrder(tree, root, written, isWanted);
}

function hrefOf(tree: Tree, link: number): string | null {
  if (tree.tag(link) === Tag.frame) return getAttribute(tree, link, SRC) || null;
  const href = getAttribute(tree, link, HREF);
  return href === null && tree.namespace(link) === Namespace.Svg ? getAttribute(tree, link, XLINK_HREF) : href;
}

function altText(tree: Tree, link: number): string {
  for (let id = link, end = tree.end(link); id < end; id++) {
    const tag = tree.tag(id);
    const alt = tag === Tag.img || tag === Tag.area ? getAttribute(tree, id, ALT) : null;
    if (alt) return oneLine(alt);
  }
  return '';
}

function sideFilter({ document }: Node, only: LinkOptions['only']): (link: Link) => boolean {
  if (only !== 'internal' && only !== 'external') {
    throw new UsageError(`\`only\` must be "internal" or "external", not ${JSON.stringify(only)}`);
  }
  const own = siteOf(document.url) ?? siteOf(document.baseUrl) ?? siteOf(UNKNOWN_PAGE);
  return ({ url, href }) => {
    const site = siteOf(url) ?? siteOf(resolveUrl(href, UNKNOWN_PAGE));
    return site !== undefined && (site === own) === (only === 'internal');
  };
}

function siteOf(url: string | null): string | undefined {
  return /^https?:\/\/(?:[^/@]*@)?(?:www\.)?([^/]+)/.exec(url ?? '')?.[1];
}
