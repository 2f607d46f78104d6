// The parts of a record that are worth a field: its title, its texts, its links and its pictures.
import { shareOf } from '../../base/sample.ts';
import { cssQuery } from '../../query/index.ts';
import { attributeKey, attributeValue, findAttribute, getAttribute } from '../../tree/attributes.ts';
import { isHidden } from '../../tree/display.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import { pictureAttribute } from '../images.ts';
import { labelOf } from '../selectors/labels.ts';
import { kindOfName, NameKind, wordsOf } from '../selectors/names.ts';
import type { Outline } from '../selectors/outline.ts';
import { markupOf } from '../selectors/peers.ts';
import { PRICE } from './names.ts';

const [ALT, HREF, TITLE, ITEMPROP, REL] = ['alt', 'href', 'title', 'itemprop', 'rel'].map((name) => attributeKey(name));
const MOST_PARTS = 60;
const SHORTEST_PROSE = 80;
const PASSAGE_SHARE = 0.3;
const PASSAGE_LEVELS = 5;
const LINKED_HEADING = ':is(h1, h2, h3) > a, a > :is(h1, h2, h3)';
const LONGEST_TITLE = 250;
const CONTROL = /^(?:button|select|textarea|svg|noscript|template)$/;
/** Links that do something rather than lead somewhere. */
const ACTION =
  /^(?:#|javascript:|$)|wishlist|add[-_]?to[-_]?(?:cart|basket)|compare|\/cart\b|sharer?\b|intent\/tweet|log-?in|sign-?in/i;

/** Elements with text of their own, and the attributes with addresses, in order. A passage of prose is one part. */
export function partsOf(outline: Outline, roots: readonly number[]): number[] {
  const { tree } = outline;
  const parts = new Set<number>();
  for (const root of roots) {
    for (let id = root; id < tree.end(root) && parts.size < MOST_PARTS; id++) {
      if (tree.kind(id) === Kind.Text && outline.length(id) > 0) parts.add(tree.parent(id));
      if (tree.kind(id) !== Kind.Element) continue;
      const name = outline.name(id);
      // The replies within a comment are records of their own.
      if (id !== root && isNestedRecord(outline, id, root)) {
        id = tree.end(id) - 1;
        continue;
      }
      const isPassage = id !== roots[0] && (isProse(outline, id) || isSplitIntoWords(outline, id));
      if (isPassage || name === 'time') parts.add(id);
      if (name === 'img') parts.add(pictureAttribute(tree, id));
      if (name === 'a' && !ACTION.test(getAttribute(tree, id, HREF) ?? '')) parts.add(findAttribute(tree, id, HREF));
      if (id !== root && (isPassage || CONTROL.test(name) || isHidden(tree, id))) id = tree.end(id) - 1;
    }
  }
  parts.delete(NONE);
  return [...parts];
}

function isNestedRecord(outline: Outline, element: number, record: number): boolean {
  const classes = outline.classes(record);
  const isAlike =
    classes.length > 0 && outline.classes(element) === classes && outline.name(element) === outline.name(record);
  return (
    isAlike && outline.offsets[element] > outline.offsets[record] && kindOfName(classes[0]) === NameKind.Meaningful
  );
}

/** Running text, or plain paragraphs of it, with no title or other named part within. */
export function isProse(outline: Outline, element: number): boolean {
  if (outline.length(element) < SHORTEST_PROSE) return false;
  const isPlain = (id: number) =>
    /^(?:p|blockquote|ul|ol|pre|br)$/.test(outline.name(id)) && outline.classes(id).length === 0;
  const children = outline.children(element);
  const other = children.filter((id) => !isPlain(id));
  const isHeading = (id: number) => /^h\d$/.test(outline.name(id));
  const otherLength = other.reduce((sum, id) => sum + outline.length(id), 0);
  const startsWithLink = other.some((id) => outline.offsets[id] === outline.offsets[element] && outline.length(id) > 0);
  const isOnlyLists = children.length > 0 && children.every((id) => /^[uo]l$/.test(outline.name(id)));
  return otherLength < outline.length(element) / 4 && !other.some(isHeading) && !startsWithLink && !isOnlyLists;
}

/** Where most records have a passage, a short or oddly built one is a part too, and not each of its paragraphs. */
export function withWholePassages(outline: Outline, records: number[][]): number[][] {
  const kindOf = (id: number) => `${outline.paths[id]} ${outline.position(id)} ${markupOf(outline, id)}`;
  const isElement = (id: number) => outline.tree.kind(id) === Kind.Element;
  const isPassage = (id: number) => isElement(id) && outline.children(id).length > 0 && isProse(outline, id);
  const kinds = records.map((parts) => parts.filter(isPassage).map(kindOf));
  const usual = new Set(kinds.flat().filter((kind) => shareOf(kinds, (own) => own.includes(kind)) >= PASSAGE_SHARE));
  const isUsual = (id: number) => usual.has(kindOf(id)) && cssQuery(LINKED_HEADING).first(outline.tree, id) === NONE;
  const wholeOf = (id: number) =>
    (isElement(id) ? outline.ancestors(id).slice(0, PASSAGE_LEVELS).findLast(isUsual) : id) ?? id;
  return usual.size === 0 ? records : records.map((parts) => [...new Set(parts.map(wholeOf))]);
}

/** Some headings have a <span> around each word, for a style. */
function isSplitIntoWords(outline: Outline, element: number): boolean {
  const children = outline.children(element);
  const isWord = (id: number) =>
    outline.name(id) === 'span' && outline.classes(id).length === 0 && !outline.text(id).includes(' ');
  return (
    children.length > 2 && children.every(isWord) && children.filter((id) => /\p{L}/u.test(outline.text(id))).length > 2
  );
}

/** How much an element looks like the name of its record. Above 0 if it may be. */
export function titleScore(outline: Outline, element: number, record: number): number {
  const { tree } = outline;
  const length = outline.length(element);
  if (tree.kind(element) !== Kind.Element || length > LONGEST_TITLE) return 0;
  const text = outline.text(element);
  if (!/\p{L}{2}/u.test(text) || PRICE.test(text)) return 0;
  const around = [
    element,
    ...outline.ancestors(element, outline.contains(record, element) ? tree.parent(record) : record),
  ];
  const close = around.filter((id) => outline.length(id) <= 2 * length);
  const names = close
    .map((id) => `${outline.classes(id).join(' ')} ${getAttribute(tree, id, ITEMPROP)} ${getAttribute(tree, id, REL)}`)
    .concat(labelOf(outline, element)?.text ?? [])
    .join(' ');
  const isOther =
    /author|user|brand|vendor|categor|date|price|badge|rating|sub-?title/i.test(names) ||
    /^\(?\d[\d.,]* \p{Ll}/u.test(text);
  const link = linkOf(outline, element, record);
  const words = wordsOf(text);
  const inAddress = new Set(link === NONE ? [] : wordsOf(attributeValue(tree, link).replace(/[?#].*/s, '')));
  const [picture] = cssQuery('img[alt]:not([alt=""])').select(tree, record);
  const alt = picture === undefined ? '' : (getAttribute(tree, picture, ALT) as string);
  const firstLink = cssQuery('a[href]:not([href^="#"])').first(tree, record);
  return (
    (close.some((id) => /^h[1-6]$/.test(outline.name(id))) ? 3 : 0) +
    (/title|name|headline|subject|bookmark/i.test(names) ? 2 : 0) +
    (around.some((id) => outline.name(id) === 'a') ? 1.5 : 0) +
    (close.some((id) => /^(?:b|strong|dt)$/.test(outline.name(id))) ? 1 : 0) +
    (alt.includes(text) && text.length > alt.length / 3 ? 2 : 0) +
    (link !== NONE && firstLink !== NONE && getAttribute(tree, firstLink, HREF) === attributeValue(tree, link)
      ? 1.5
      : 0) +
    (words.length > 1 && shareOf(words, (word) => inAddress.has(word)) > 0.6 ? 1.5 : 0) +
    Math.min(length, 40) / 20 -
    (isOther ? 2.5 : 0) -
    (isProse(outline, element) && length > 2 * SHORTEST_PROSE ? 2 : 0) -
    1.2
  );
}

/** A search page marks the words that were asked for, and a link may set the start of its text apart. */
export function wholeTitle(outline: Outline, part: number, record: number): number {
  const around = [part, ...outline.ancestors(part, record)];
  const title = around.find((id) => !/^(?:b|strong|em|mark)$/.test(outline.name(id))) ?? part;
  const link = outline.tree.parent(title);
  const isHeadingLink = outline.name(link) === 'a' && /^h[1-6]$/.test(outline.name(outline.tree.parent(link)));
  const inChildren = outline.children(link).reduce((sum, id) => sum + outline.length(id), 0);
  return isHeadingLink && around.includes(link) && inChildren < outline.length(link) ? link : title;
}

/** The address of the link that a title is, is in or holds. */
export function linkOf(outline: Outline, title: number, record: number): number {
  const around = [title, ...outline.ancestors(title, outline.tree.parent(record)), ...outline.children(title)];
  const link = around.find((id) => outline.name(id) === 'a');
  return link === undefined ? NONE : findAttribute(outline.tree, link, HREF);
}

/** A text that is cut short is often whole in the element's `title`. */
export function wholeText(outline: Outline, element: number): number {
  const title = findAttribute(outline.tree, element, TITLE);
  const start = /^(.+?) ?(?:\.\.\.|…)$/.exec(outline.text(element))?.[1];
  return title !== NONE && start !== undefined && outline.text(title).startsWith(start) ? title : element;
}
