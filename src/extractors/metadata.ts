import { checkedOptions } from '../base/options.ts';
import { collapseWhitespace, splitOnWhitespace } from '../base/whitespace.ts';
import type { Node } from '../dom/node.ts';
import { AttributeKey, getAttribute } from '../tree/attributes.ts';
import { findElement } from '../tree/document.ts';
import { NONE } from '../tree/layout.ts';
import { Tag } from '../tree/tags.ts';
import type { Tree } from '../tree/tree.ts';
import { type JsonObject, jsonLd } from './json-ld.ts';
import { type MicrodataItem, microdata } from './microdata.ts';
import { absoluteOrWritten, checkNode, elementsIn, type ProblemHandler } from './scope.ts';
import { type MetaTag, type OpenGraph, openGraph, twitterCard } from './social.ts';

export interface Feed {
  url: string;
  type: string;
  title: string | null;
}

/** URLs are absolute where they can be resolved, and otherwise as written. */
export interface Metadata {
  title: string | null;
  description: string | null;
  canonical: string | null;
  language: string | null;
  feeds: Feed[];
  openGraph: OpenGraph;
  twitter: Record<string, string>;
  jsonLd: JsonObject[];
  microdata: MicrodataItem[];
}

export interface MetadataOptions {
  /** Is told of what had to be left out, such as a JSON-LD block beyond repair. */
  onProblem?: ProblemHandler;
}

const [CONTENT, VALUE, REL, HREF, TYPE, TITLE, LANG, XML_LANG] = 'content value rel href type title lang xml:lang'
  .split(' ')
  .map((name) => new AttributeKey(name));
/** Pages mix these up, so any of them names a tag. */
const NAMING = ['property', 'name', 'http-equiv'].map((name) => new AttributeKey(name));
const FEED_TYPE = /^(?:application|text)\/(?:(?:rss|atom|rdf)\+xml|feed\+json)$/;

/** What a page says about itself. For a node, JSON-LD and microdata are those within it. */
export function metadata(node: Node, options: MetadataOptions = {}): Metadata {
  const { onProblem } = checkedOptions(options);
  checkNode(node, 'metadata');
  const { document, tree } = node;
  const resolve = (href: string) => absoluteOrWritten(node, href);
  const tags: MetaTag[] = [];
  const feeds = new Map<string, Feed>();
  let canonical: string | null = null;
  for (const id of elementsIn(document, Tag.meta, Tag.link)) {
    if (tree.tag(id) === Tag.meta) {
      addMetaTags(tree, id, tags);
      continue;
    }
    const rel = keywords(tree, id, REL);
    const href = rel.some((word) => /^(?:canonical|alternate|feed)$/.test(word)) ? lineOf(tree, id, HREF) : null;
    if (href === null) continue;
    const url = resolve(getAttribute(tree, id, HREF) ?? href);
    const type = (lineOf(tree, id, TYPE) ?? '').split(';')[0].trim().toLowerCase();
    if (rel.includes('canonical')) canonical ??= url;
    else if (FEED_TYPE.test(type) && !feeds.has(url)) feeds.set(url, { url, type, title: lineOf(tree, id, TITLE) });
  }
  const named = (wanted: string) => tags.find(([name]) => name === wanted)?.[1] ?? null;
  return {
    title: document.title,
    description: named('description'),
    canonical,
    language: rootLanguage(tree) ?? named('content-language'),
    feeds: [...feeds.values()],
    openGraph: openGraph(tags, resolve),
    twitter: twitterCard(tags, resolve),
    jsonLd: jsonLd(node, onProblem),
    microdata: microdata(node, onProblem),
  };
}

/** The first content of each `<meta>` of a page, by its lower-case name. */
export function metaTags(document: Node): Map<string, string> {
  const tags: MetaTag[] = [];
  for (const id of elementsIn(document, Tag.meta)) addMetaTags(document.tree, id, tags);
  return new Map(tags.reverse());
}

function addMetaTags(tree: Tree, meta: number, tags: MetaTag[]): void {
  const content = lineOf(tree, meta, CONTENT) ?? lineOf(tree, meta, VALUE);
  if (content === null) return;
  for (const key of NAMING) for (const name of keywords(tree, meta, key)) tags.push([name, content]);
}

export function rootLanguage(tree: Tree): string | null {
  const html = findElement(tree, Tag.html);
  return html === NONE ? null : (lineOf(tree, html, LANG) ?? lineOf(tree, html, XML_LANG));
}

/** An attribute's value on one line, or `null` if that leaves nothing. */
function lineOf(tree: Tree, element: number, key: AttributeKey): string | null {
  return collapseWhitespace(getAttribute(tree, element, key) ?? '') || null;
}

function keywords(tree: Tree, element: number, key: AttributeKey): string[] {
  const value = getAttribute(tree, element, key);
  return value === null ? [] : splitOnWhitespace(value.toLowerCase());
}
