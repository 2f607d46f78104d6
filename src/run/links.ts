import { UsageError } from '../base/errors.ts';
import type { Document } from '../dom/document.ts';
import { compileQuery, type Query } from '../query/index.ts';
import { AttributeKey, getAttribute } from '../tree/attributes.ts';
import { Kind } from '../tree/layout.ts';
import { inShownOrder, isRearranged } from '../tree/shown.ts';
import { textContent } from '../tree/text-content.ts';

/** What is followed where a crawl has only `include`. */
export const ALL_LINKS = 'a[href], area[href]';
const WITH_FRAMES = `${ALL_LINKS}, frame[src], iframe[src]`;

const HREF = new AttributeKey('href');
const SRC = new AttributeKey('src');

/** As against a selector that picks some out, such as the link to the next page. */
export const takesEveryLink = (selector: string) =>
  selector === ALL_LINKS || /^(a(\[href])?(::attr\(href\))?|\/\/a(\[@href])?(\/@href)?)$/.test(selector);

export function linkQuery(selector: string): Query {
  const query = compileQuery(selector === ALL_LINKS ? WITH_FRAMES : selector);
  if (query.yieldsNodes) return query;
  throw new UsageError(`\`follow\` must select links or attributes, which "${selector}" does not`);
}

/** The links that a selector finds, as they are written. */
export function linksOn(document: Document, selector: string): string[] {
  const { tree, index } = document;
  const query = linkQuery(selector);
  const written = query.select(tree, index);
  if (!isRearranged(tree)) return linksAt(document, written);
  // A query enters no template, so it is asked in each. Only those that are shadow roots are shown.
  const inTemplates = [...tree.templateContents.values()].flatMap((root) => query.select(tree, root));
  const shown = new Set(inShownOrder(tree, index, [], () => true));
  const isShown = (id: number) => shown.has(id) || (tree.kind(id) === Kind.Attribute && shown.has(tree.parent(id)));
  return linksAt(document, [...new Set([...written, ...inTemplates.filter(isShown)])]);
}

export function linksAt({ tree, pageType }: Document, nodes: number[]): string[] {
  const links: string[] = [];
  for (const node of nodes) {
    const isElement = tree.kind(node) === Kind.Element;
    const url = isElement ? (getAttribute(tree, node, HREF) ?? getAttribute(tree, node, SRC)) : textContent(tree, node);
    if (url !== null) links.push(url);
    // As a feed's <link> and a sitemap's <loc> are.
    else if (pageType === 'xml') links.push(textContent(tree, node));
    // A selector such as li.next means the link inside.
    else for (const href of compileQuery('a::attr(href)').select(tree, node)) links.push(textContent(tree, href));
  }
  return links;
}
