// The places where a page has URLs.
import { attributeValue } from '../attributes.ts';
import { HEAD, KIND_MASK, Kind, NAME_SHIFT, Namespace, NONE, ROW } from '../layout.ts';
import { Tag } from '../tags.ts';
import { textValue } from '../text-content.ts';
import type { Tree } from '../tree.ts';
import { URL_ATTRIBUTES, type UrlSyntax } from './attributes.ts';
import { cssUrls } from './css.ts';
import type { UrlKind, UrlPlace, UrlRange, UrlUse } from './place.ts';
import { listedUrls, refreshUrls, srcsetUrls, trimmedRange } from './values.ts';

export { type CssUrl, cssUrls } from './css.ts';
export type { UrlKind, UrlPlace, UrlPurpose, UrlQuoting, UrlRange } from './place.ts';

type Visit = (place: UrlPlace) => void;

/** For the name part of an attribute's HEAD, the indexes in URL_ATTRIBUTES of the names that it may be. */
const CANDIDATES: (number[] | undefined)[] = new Array(
  Math.max(...URL_ATTRIBUTES.map(({ key }) => key.head >>> NAME_SHIFT)) + 1,
).fill(undefined);
URL_ATTRIBUTES.forEach(({ key }, index) => {
  const name = key.head >>> NAME_SHIFT;
  CANDIDATES[name] = [...(CANDIDATES[name] ?? []), index];
});

/** A path or a file name, as against a flag, a colour, JSON or a template. */
export const LOOKS_LIKE_URL = /^(?![#[]|url\()(?=.*(?:[/?]|\.[a-z]))[^{}<>"]+$/is;
const IMAGE_FILE = /\.(?:avif|gif|jpe?g|png|svg|webp)(?:[?#]|$)/i;

/**
 * Visits the URLs in the rows from `first` up to `end`, in order. For a node, these are its id and `tree.end(id)`.
 * The default is all rows, which takes in the content of templates after the document.
 */
export function visitUrls(tree: Tree, visit: Visit, first = 0, end = tree.size): void {
  const { rows } = tree;
  // Of an attribute that is repeated, only the first counts.
  const lastElements = new Array<number>(URL_ATTRIBUTES.length).fill(NONE);
  for (let id = first; id < end; id++) {
    const head = rows[id * ROW + HEAD];
    const kind = head & KIND_MASK;
    const name = head >>> NAME_SHIFT;
    if (kind === Kind.Attribute) {
      const candidates = name < CANDIDATES.length ? CANDIDATES[name] : undefined;
      if (candidates !== undefined) visitAttribute(tree, id, candidates, lastElements, visit);
    } else if (kind === Kind.Element && name === Tag.style) {
      visitStyleSheet(tree, id, visit);
    }
  }
}

function visitAttribute(tree: Tree, id: number, candidates: number[], lastElements: number[], visit: Visit): void {
  const element = tree.parent(id);
  for (const index of candidates) {
    const { key, syntax, useOf } = URL_ATTRIBUTES[index];
    if (lastElements[index] === element || !tree.source.spells(tree.start(id), key.name)) continue;
    lastElements[index] = element;
    const use = useOf(tree, element);
    if (use === undefined) continue;
    for (const sameName of candidates)
      if (URL_ATTRIBUTES[sameName].key.name === key.name) lastElements[sameName] = element;
    const value = attributeValue(tree, id);
    if (syntax === 'css') visitCss(value, element, id, visit);
    else if (syntax === 'url' || syntax === 'lazy') visitWholeValue(tree, value, id, syntax, use, visit);
    else for (const range of RANGES[syntax](value)) visit(placeOf(range, use.kind, use, element, id, value));
    return;
  }
}

const RANGES = { srcset: srcsetUrls, list: listedUrls, refresh: refreshUrls };

function visitWholeValue(tree: Tree, value: string, id: number, syntax: UrlSyntax, use: UrlUse, visit: Visit): void {
  const element = tree.parent(id);
  const range = trimmedRange(value, 0, value.length, 'none');
  const { href } = range;
  let { kind } = use;
  if (syntax === 'lazy') {
    if (/^url\(/i.test(href)) visitCss(value, element, id, visit);
    if (!LOOKS_LIKE_URL.test(href)) return;
    if (kind === 'other' && IMAGE_FILE.test(href)) kind = 'image';
  }
  // An empty link leads to the page itself, but an empty source loads nothing, nor does <use href="#id">.
  if (href === '' && use.purpose !== 'navigation') return;
  if (href[0] === '#' && kind === 'image' && tree.namespace(element) === Namespace.Svg) return;
  visit(placeOf(range, kind, use, element, id, value));
}

function visitStyleSheet(tree: Tree, style: number, visit: Visit): void {
  for (let id = tree.firstChild(style); id !== NONE; id = tree.nextSibling(id)) {
    if (tree.kind(id) === Kind.Text) visitCss(textValue(tree, id), style, id, visit);
  }
}

function visitCss(css: string, element: number, holder: number, visit: Visit): void {
  for (const url of cssUrls(css)) visit(placeOf(url, url.kind, IN_CSS, element, holder, css));
}

const IN_CSS: UrlUse = { kind: 'image', purpose: 'resource' };

function placeOf(
  range: UrlRange,
  kind: UrlKind,
  use: UrlUse,
  element: number,
  holder: number,
  value: string,
): UrlPlace {
  const { href, start, stop, quoting } = range;
  return { href, start, stop, quoting, kind, purpose: use.purpose, element, holder, value };
}
