// The parts of a record that are worth a field: its title, its texts, its links and its pictures.
import { shareOf } from '../../base/sample.ts';
import { cssQuery } from '../../query/index.ts';
import { attributeKey, findAttribute, getAttribute } from '../../tree/attributes.ts';
import { isHidden } from '../../tree/display.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import { pictureAttribute } from '../images.ts';
import { kindOfName, NameKind } from '../selectors/names.ts';
import type { Outline } from '../selectors/outline.ts';
import { markupOf, peersOf } from '../selectors/peers.ts';
import { scopeOf } from '../selectors/scopes.ts';

/** One of a list's records, as a sample of them all. */
export interface Model {
  record: number;
  parts: number[];
  /** Its running text, or NONE. */
  body: number;
}

const [HREF, TITLE, ITEMPROP, REL, DATETIME] = ['href', 'title', 'itemprop', 'rel', 'datetime'].map((name) =>
  attributeKey(name),
);
/** `text-brand` is a colour, and names no brand. */
const COLOUR = /(?:^|:)(?:text|bg|border|decoration)-brand\b/;
const [MOST_PARTS, MOST_OF_A_KIND] = [60, 12];
const SHORTEST_PROSE = 80;
const PASSAGE_SHARE = 0.3;
const [PASSAGE_LEVELS, WRAPPER_LEVELS] = [5, 2];
const LINKED_HEADING = ':is(h1, h2, h3) > a, a > :is(h1, h2, h3)';
const CONTROL = /^(?:button|select|textarea|svg|noscript|template)$/;
/** Links that do something rather than lead somewhere. */
const ACTION =
  /^(?:#|javascript:|$)|wishlist|add[-_]?to[-_]?(?:cart|basket)|compare|\/cart\b|sharer?\b|intent\/tweet|log-?in|sign-?in|replytocom|newreply|\/reply\b|[?&](?:mode|action|do)=(?:quote|reply|report)|\/reactions$/i;
/** Pictures that show a state or a mood, and not the record. */
const ICON =
  /(?:^|[\s_-])(?:(?<!(?:app|game|product|item)[_-])icon|emoji|emoticon|smil(?:ie|ey)s?|reaction)(?:$|[\s_-])|statusicon|onlinestatus/i;
const ICON_FOLDER = /\/(?:smil(?:ie|ey)s|emojis?|emoticons)\//i;

/** Elements with text of their own, and the attributes with addresses, in order. A passage of prose is one part. */
export function partsOf(outline: Outline, roots: readonly number[]): number[] {
  const { tree } = outline;
  const parts = new Set<number>();
  // Dozens of swatches or sizes may stand before the title.
  const counts = new Map<string, number>();
  const add = (part: number) => {
    if (part === NONE || parts.has(part)) return;
    const kind = kindOfPart(outline, part);
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    if ((counts.get(kind) as number) <= MOST_OF_A_KIND || outline.name(outline.elementOf(part)) === 'td')
      parts.add(part);
  };
  for (const root of roots) {
    for (let id = root; id < tree.end(root) && parts.size < MOST_PARTS; id++) {
      if (tree.kind(id) === Kind.Text && outline.length(id) > 0) add(tree.parent(id));
      if (tree.kind(id) !== Kind.Element) continue;
      const name = outline.name(id);
      // The replies within a comment are records of their own.
      if (id !== root && isNestedRecord(outline, id, root)) {
        id = tree.end(id) - 1;
        continue;
      }
      const isPassage = id !== roots[0] && (isProse(outline, id) || isSplitIntoWords(outline, id));
      if (isPassage || name === 'time') add(id);
      if (isPassage || name === 'img' || name === 'noscript') add(leadingPicture(outline, id));
      if (isPassage || name === 'a') add(closingLink(outline, id));
      if (id !== root && (isPassage || CONTROL.test(name) || isHidden(tree, id))) id = tree.end(id) - 1;
    }
  }
  return [...parts];
}

/** The address of an image, or of the one that an element starts with, as an excerpt may. Or NONE. */
function leadingPicture(outline: Outline, element: number): number {
  const { tree, offsets } = outline;
  const image = outline.name(element) === 'img' ? element : cssQuery('img').first(tree, element);
  const isShown = image !== NONE && offsets[image] === offsets[element] && !ICON.test(outline.classes(image).join(' '));
  const address = isShown ? pictureAttribute(tree, image) : NONE;
  return address === NONE || ICON_FOLDER.test(outline.text(address)) ? NONE : address;
}

/** The address of a link, or of the one that an element ends with, such as "Read more". Or NONE. */
function closingLink(outline: Outline, element: number): number {
  const { tree, offsets } = outline;
  const link = outline.name(element) === 'a' ? element : cssQuery('a').select(tree, element).at(-1);
  if (link === undefined || offsets[tree.end(link)] < offsets[tree.end(element)]) return NONE;
  return ACTION.test(getAttribute(tree, link, HREF) ?? '') ? NONE : findAttribute(tree, link, HREF);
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

/** A record's body takes the place of the texts and links in it, but for a link that it ends with. */
export function withBody(outline: Outline, parts: number[], body = NONE): number[] {
  if (body === NONE) return parts;
  const isPicture = (id: number) => outline.name(outline.elementOf(id)) === 'img';
  const link = closingLink(outline, body);
  const others = parts.filter((id) => !outline.contains(body, id) || isPicture(id) || id === link);
  return [...others.filter((id) => !outline.contains(id, body)), body].sort((a, b) => a - b);
}

/** Words such as "by" or "Tags:" make a part of an element that only holds the real ones. */
export function isHolder(outline: Outline, part: number, parts: readonly number[]): boolean {
  if (outline.name(part) === 'time' && findAttribute(outline.tree, part, DATETIME) !== NONE) return false;
  const isMarkedWord = (id: number) =>
    /^(?:b|strong|em|mark)$/.test(outline.name(outline.elementOf(id))) && outline.name(part) === 'a';
  const inner = parts.filter((id) => id !== part && outline.contains(part, id) && !isMarkedWord(id));
  return inner.reduce((sum, id) => sum + outline.length(id), 0) > outline.length(part) / 2;
}

/** Is the same for the parts that one piece of a template has made. */
export function kindOfPart(outline: Outline, part: number): string {
  const element = outline.elementOf(part);
  return `${outline.paths[element]} ${markupOf(outline, element)} ${part === element}`;
}

export function placeOfPart(outline: Outline, part: number): string {
  return `${kindOfPart(outline, part)} ${outline.position(outline.elementOf(part))}`;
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

/** The address of the link that a title is, is in or holds. */
export function linkOf(outline: Outline, title: number, record: number): number {
  const around = [title, ...outline.ancestors(title, outline.tree.parent(record)), ...outline.children(title)];
  const link = around.find((id) => outline.name(id) === 'a');
  return link === undefined ? NONE : findAttribute(outline.tree, link, HREF);
}

/** An element, and those around it in its record that hold little else. */
export function closeAround(outline: Outline, element: number, record: number): number[] {
  const around = [element, ...outline.ancestors(element, outline.tree.parent(record))];
  return around.filter((id) => outline.length(id) <= 2 * outline.length(element));
}

export function namesOf(outline: Outline, elements: readonly number[]): string {
  const { tree } = outline;
  return elements
    .flatMap((id) => [...outline.classes(id), getAttribute(tree, id, ITEMPROP), getAttribute(tree, id, REL)])
    .filter((name) => !COLOUR.test(name ?? ''))
    .join(' ');
}

/** An element or one around it with the same text: the innermost that the most records have. Only some values may be links. */
export function commonestWrapper(outline: Outline, element: number, records: readonly number[]): number {
  const record = scopeOf({ records }, element);
  const wrappers = [element, ...outline.ancestors(element, record).slice(0, WRAPPER_LEVELS)].filter(
    (id) => outline.length(id) === outline.length(element),
  );
  const countOf = (id: number) =>
    new Set(
      peersOf(outline, id).flatMap((peer) =>
        records.filter((one) => outline.length(peer) > 0 && outline.contains(one, peer)),
      ),
    ).size;
  const counts = wrappers.length > 1 ? wrappers.map(countOf) : [0];
  return wrappers[counts.indexOf(Math.max(...counts))];
}

/** A text that is cut short is often whole in the element's `title`. */
export function wholeText(outline: Outline, element: number): number {
  const title = findAttribute(outline.tree, element, TITLE);
  const start = /^(.+?) ?(?:\.\.\.|…)$/.exec(outline.text(element))?.[1];
  return title !== NONE && start !== undefined && outline.text(title).startsWith(start) ? title : element;
}
