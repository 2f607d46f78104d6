// What stands in or beside a list, perhaps in the markup of its items, and is none of them.

import { lastAtOrBelow } from '../../base/binary-search.ts';
import { shareOf } from '../../base/sample.ts';
import { cssQuery } from '../../query/index.ts';
import { NONE, ROOT } from '../../tree/layout.ts';
import { wordsOf } from '../selectors/names.ts';
import type { Outline } from '../selectors/outline.ts';
import { lastingClasses, markupOf } from '../selectors/peers.ts';
import { advertMarks } from './adverts.ts';

const HEADINGS =
  'h1, h2, h3, h4, h5, h6, legend, caption, summary, [role=heading], [class*=heading i], [class*=title i]';
const ADVERTISEMENT = /^(?:ads?|advert|advertisement|banner|promo|promotion|sponsor|sponsored)$/;
const DIVIDER = /head|title|group|section|divider|separator|caption|label|bold/i;
const LONGEST_HEADING = 60;

/** Whether an element says that it is an advertisement, or a row of headers. */
export function isFiller(outline: Outline, node: number): boolean {
  const cells = outline.children(node);
  if (cells.length > 0 && cells.every((cell) => outline.name(cell) === 'th')) return true;
  return wordsOf(outline.classes(node).join(' ')).some((word) => ADVERTISEMENT.test(word));
}

/** What an element is by its own markup and text. */
export function roleInList(outline: Outline, element: number): 'item' | 'label' | 'button' | 'advert' {
  const length = outline.length(element);
  if (length === 0 || length > LONGEST_HEADING) return 'item';
  if (/[:：]$/.test(outline.text(element))) return 'label';
  if (wrappersIn(outline, element).some((id) => outline.name(id) === 'button')) return 'button';
  return advertMarks(outline, element).some((mark) => !mark.startsWith(':has')) ? 'advert' : 'item';
}

/** Gives a test for the likely `items` of a list, of which some are `known` to belong. */
export function strangerTest(outline: Outline, known: number[], items: number[]): (element: number) => boolean {
  const isOdd = oddnessTest(outline, known);
  const isElsewhere = sectionTest(
    outline,
    known,
    items.filter((id) => known.includes(id) || !isOdd(id)),
  );
  return (element) => isOdd(element) || isElsewhere(element);
}

/** A new item may have a class more, or another sort of content. What differs in both is no item. */
function oddnessTest(outline: Outline, known: number[]): (element: number) => boolean {
  const classesOf = (id: number) => wrappersIn(outline, id).flatMap((one) => lastingClasses(outline, one));
  // A record that has only its title is no subheading.
  const titleTags = new Set(
    cssQuery('h1, h2, h3, h4, h5, h6, a')
      .select(outline.tree, known[0])
      .map((id) => outline.name(id)),
  );
  const isBold = (id: number) => {
    const tags = wrappersIn(outline, id).map((one) => outline.name(one));
    return tags.some((tag) => /^(?:b|strong|th|h[1-6])$/.test(tag)) && !tags.some((tag) => titleTags.has(tag));
  };
  const partsOf = (id: number) => outline.children(wrappersIn(outline, id).at(-1) as number).length;
  const hasDigit = (id: number) => /\d|\p{No}/u.test(outline.text(id));
  const markups = new Set(known.map((id) => markupOf(outline, id)));
  const shared = classesOf(known[0]).filter((name) => known.every((id) => classesOf(id).includes(name)));
  const holder = outline.around(known);
  const [areBold, areDivided, areNumbered] = [
    known.some(isBold),
    known.every((id) => partsOf(id) > 0),
    shareOf(known, hasDigit) > 0.5,
  ];
  return (element) => {
    if (isBold(element) && !hasDigit(element) && !areBold) return true;
    if (markups.has(markupOf(outline, element))) return false;
    const isBare = partsOf(element) === 0 && areDivided;
    const lacksNumber = !hasDigit(element) && areNumbered;
    const isExtended = shared.length > 0 && shared.every((name) => classesOf(element).includes(name));
    if (isExtended)
      return (isBare || lacksNumber) && classesOf(element).some((name) => !shared.includes(name) && DIVIDER.test(name));
    return isBare || lacksNumber || !outline.contains(holder, element);
  };
}

/** Whether an element stands under a heading that no known item does, and that is not one more of their subheadings. */
function sectionTest(outline: Outline, known: number[], items: number[]): (element: number) => boolean {
  const { tree } = outline;
  const sorted = items.toSorted((a, b) => a - b);
  const isInItem = (id: number) => {
    const at = lastAtOrBelow(sorted, id);
    return (at >= 0 && outline.contains(sorted[at], id)) || outline.contains(id, sorted[at + 1]);
  };
  const isBetween = (id: number) => id !== NONE && roleInList(outline, id) !== 'advert';
  const headings = [
    ...cssQuery(HEADINGS).select(tree, ROOT),
    ...items.map((id) => outline.previous(id)).filter(isBetween),
  ]
    .sort((a, b) => a - b)
    .filter((id) => outline.length(id) > 0 && outline.length(id) <= LONGEST_HEADING && !isInItem(id));
  const headingOf = (id: number) => headings[lastAtOrBelow(headings, id)] ?? NONE;
  const own = new Set(known.map(headingOf));
  // Where each item has a heading, those are the titles of cards.
  if (own.size > known.length / 2 + 1 || own.size === known.length) return () => false;
  const kindOf = (id: number) => `${outline.paths[id]} ${markupOf(outline, id)}`;
  const kinds = new Set([...own].filter((id) => id !== NONE).map(kindOf));
  const holder = outline.around(known);
  // A list that is sorted by date gets new headings all the time.
  const isSubheading = (id: number) =>
    id !== NONE &&
    kinds.has(kindOf(id)) &&
    ((own.size > 1 && outline.contains(holder, id)) || /\d/.test(outline.text(id)));
  return (element) => !own.has(headingOf(element)) && !isSubheading(headingOf(element));
}

/** An element and those within it that hold all of its text. */
function wrappersIn(outline: Outline, element: number): number[] {
  const found = [element];
  for (let id = element; id !== NONE; ) {
    id = outline.children(id).find((child) => outline.length(child) === outline.length(element)) ?? NONE;
    if (id !== NONE) found.push(id);
  }
  return found;
}
