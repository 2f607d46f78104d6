// What a record holds and how it is built, as far as that tells a list of records from other things that repeat.
import { addToGroup } from '../../base/groups.ts';
import { median, sample, shareOf } from '../../base/sample.ts';
import { cssQuery } from '../../query/index.ts';
import { AttributeKey, attributesOf, attributeValue, getAttribute } from '../../tree/attributes.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import { overlap } from '../selectors/names.ts';
import type { Outline } from '../selectors/outline.ts';
import { lastingClasses, plainClasses } from '../selectors/peers.ts';

export const SAMPLED_RECORDS = 12;
/** How much of a record's build an element with other classes must share to be one too. */
export const STRANGER_LIKENESS = 0.6;
export const LINKED_HEADING = ':is(h2, h3, h4) a[href], a[href] :is(h2, h3, h4)';
/** Fewer kinds of text may be shared by chance. */
export const FEWEST_TELLING_KINDS = 3;
const HREF = new AttributeKey('href');
/** In nodes and attributes. */
const [MOST_SCANNED, MOST_SCANNED_FOR_TEXT] = [600, 1500];
/** In letters. */
const [SHORTEST_ENTRY, SHORTEST_PARAGRAPH, LONGEST_ADDRESS] = [8, 80, 100];

/** How much of its build a member usually shares with the next, from 0 to 1. */
export function likenessOf(outline: Outline, members: number[]): number {
  const places = sample([...members.keys()].slice(1), SAMPLED_RECORDS);
  return median(places.map((at) => overlap(templateOf(outline, members[at - 1]), templateOf(outline, members[at]))));
}

/** An element's structure without that of its running text, which is the author's and not the template's. */
function templateOf(outline: Outline, element: number): Set<number> {
  const { tree, paths } = outline;
  const structure = new Set<number>();
  for (let id = element; id < Math.min(tree.end(element), element + MOST_SCANNED); id++) {
    if (tree.kind(id) !== Kind.Element) continue;
    structure.add(paths[id]);
    if (id !== element && outline.name(id) === 'p' && outline.length(id) > SHORTEST_PARAGRAPH)
      id = tree.end(tree.parent(id)) - 1;
  }
  return structure;
}

/** What an element is, by its first class. */
export function kindOf(outline: Outline, element: number): string | undefined {
  return lastingClasses(outline, element)[0]?.replace(/\d+/g, '');
}

/** The markup of the elements that show a record's texts. It does not depend on where the record stands. */
export function textKindsOf(outline: Outline, record: number): Set<string> {
  const { tree } = outline;
  const kinds = new Set<string>();
  const markupOf = (id: number) => `${outline.name(id)}.${plainClasses(outline, id)[0]?.replace(/\d+/g, '') ?? ''}`;
  for (let id = record; id < Math.min(tree.end(record), record + MOST_SCANNED_FOR_TEXT); id++) {
    if (tree.kind(id) !== Kind.Text || outline.length(id) === 0) continue;
    const parent = tree.parent(id);
    if (parent === record) kinds.add('');
    else kinds.add(markupOf(parent));
    if (parent !== record && tree.parent(parent) !== record) kinds.add(`in ${markupOf(tree.parent(parent))}`);
  }
  return kinds;
}

/** What at least this share of the sets have. */
export function usualIn<Item>(sets: Set<Item>[], share = 0.5): Set<Item> {
  const all = new Set(sets.flatMap((one) => [...one]));
  return new Set([...all].filter((item) => shareOf(sets, (one) => one.has(item)) >= share));
}

/** The kinds of text that most of these records have. */
export function usualTextKinds(outline: Outline, records: readonly number[]): Set<string> {
  return usualIn(sample(records, SAMPLED_RECORDS).map((id) => textKindsOf(outline, id)));
}

/** The share of these kinds of text that an element has. */
export function shareOfKinds(outline: Outline, kinds: ReadonlySet<string>, element: number): number {
  const own = textKindsOf(outline, element);
  return shareOf([...kinds], (kind) => own.has(kind));
}

/** The tiles of a gallery have no text. */
export function isLinkedPicture(outline: Outline, element: number): boolean {
  const { tree } = outline;
  return tree.end(element) - element < MOST_SCANNED && cssQuery('a[href] img').first(tree, element) !== NONE;
}

export interface Content {
  /** How many kinds of text, link and picture a record has. */
  parts: number;
  headings: number;
  /** The addresses of its links, joined. */
  links: string;
  linkCount: number;
  /** Whether much of it is a list of links, as in a box of a sidebar or a section of a page. */
  holdsList: boolean;
  startsWithLink: boolean;
  /** Whether its first heading asks something and leads nowhere, as those below a shop's products do. */
  startsWithQuestion: boolean;
  isOnlyLinks: boolean;
  hasPicture: boolean;
  /** What its pictures' attributes say, joined. */
  pictures: string;
  /** Whether it has a box to tick. */
  hasChoice: boolean;
}

/** `end` lies beyond the record if siblings go on with it. */
export function contentOf(outline: Outline, record: number, end = outline.tree.end(record)): Content {
  const { tree } = outline;
  const kinds = new Set<string>();
  let pictures = '';
  const linkLengths = new Map<number, number[]>();
  let [links, linked, headings, startsWithLink, asks, hasChoice] = ['', 0, 0, false, false, false];
  for (let id = record; id < Math.min(end, record + MOST_SCANNED); id++) {
    const isText = tree.kind(id) === Kind.Text && outline.length(id) > 0;
    // The count beside a category or a month goes with its link.
    if (isText && /^\(\d+\)$/.test(outline.letters.slice(outline.offsets[id], outline.offsets[id + 1])))
      linked += outline.length(id);
    else if (isText) {
      const parent = tree.parent(id);
      kinds.add(`${outline.paths[parent]} ${outline.name(parent) === 'td' ? parent : kindOf(outline, parent)}`);
    }
    if (tree.kind(id) !== Kind.Element) continue;
    const name = outline.name(id);
    if (name === 'img' || name === 'a') kinds.add(name);
    if (name === 'a') [links, linked] = [links + getAttribute(tree, id, HREF), linked + outline.length(id)];
    if (name === 'a') addToGroup(linkLengths, outline.paths[id], outline.length(id));
    startsWithLink ||= name === 'a' && outline.offsets[id] === outline.offsets[record];
    if (name === 'img')
      for (const [, attribute] of attributesOf(tree, id))
        pictures += attributeValue(tree, attribute).slice(-LONGEST_ADDRESS);
    if (/^h[1-6]$/.test(name) && ++headings === 1 && outline.offsets[id] === outline.offsets[record])
      asks = /[?？]/.test(outline.letters[outline.offsets[tree.end(id)] - 1] ?? '');
    hasChoice ||= name === 'label';
  }
  const length = outline.offsets[end] - outline.offsets[record];
  const isOnlyLinks = linked >= 0.9 * length;
  const linkCount = [...linkLengths.values()].flat().length;
  const listed = [...linkLengths.values()]
    .filter((lengths) => lengths.filter((one) => one >= SHORTEST_ENTRY).length > 3)
    .flat();
  const scanned = outline.offsets[Math.min(end, record + MOST_SCANNED)] - outline.offsets[record];
  const holdsList = listed.reduce((sum, one) => sum + one, 0) > scanned / 4;
  return {
    parts: kinds.size,
    headings,
    links,
    linkCount,
    holdsList,
    startsWithLink,
    startsWithQuestion: asks && !startsWithLink,
    isOnlyLinks,
    hasPicture: kinds.has('img'),
    pictures,
    hasChoice,
  };
}
