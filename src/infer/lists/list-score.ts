// How likely it is that a page is about these records: by what they hold, and by where they stand.

import { lastAtOrBelow } from '../../base/binary-search.ts';
import { median, sample, shareOf } from '../../base/sample.ts';
import { cssQuery } from '../../query/index.ts';
import { AttributeKey, getAttribute } from '../../tree/attributes.ts';
import { ROOT } from '../../tree/layout.ts';
import type { Outline } from '../selectors/outline.ts';
import { lastingClasses } from '../selectors/peers.ts';
import { hasPageNumber } from './page-numbers.ts';
import { arrowIn, PAGER_NAME, saysNext } from './paging-words.ts';
import { type Content, contentOf, likenessOf, SAMPLED_RECORDS } from './record-content.ts';
import { Region, Regions } from './regions.ts';
import { endsOfRuns } from './sibling-records.ts';
import { hasColumnHeaders } from './table-rows.ts';

/** A score is the logarithm of the odds. Sizes and shares count by their logarithm, and the rest as 0 or 1. */
const WEIGHTS = {
  records: 1.2,
  letters: 0.3,
  evenness: 0.3,
  parts: 2.1,
  likeness: 1.3,
  variety: 0.9,
  shareOfPage: 0.6,
  isLinked: 1.1,
  isFilter: -1.6,
  isPriced: 1.4,
  hasHeadings: 0.4,
  hasPictures: 0.8,
  isOnlyLinks: -0.5,
  holdsLists: -1.5,
  isProse: -2.5,
  isRun: -0.7,
  isQuestions: -3.5,
  isUnderHeaders: 1.5,
  isNamedAsItem: 0.6,
  isBesidePager: 1,
  isAfterHeadline: 0.7,
  isInOtherColumn: -1.5,
  isInMain: 0.2,
  isAside: -2,
  isHidden: -3,
  isInMenu: -3.3,
};
const MAIN = 'main, [role=main], #main, #content, #main-content, #maincontent';
export const ITEM_NAME =
  /post|product|result|entry|article|topic|thread|review|listing|card|teaser|story|message|event|job/i;
const [ID, CLASS, HREF, REL] = ['id', 'class', 'href', 'rel'].map((name) => new AttributeKey(name));
const AMOUNT = /\p{Sc}\d|\d(?:[,.]-)?(?:\p{Sc}|руб|р\.|грн|zł|Kč|Ft|kr|lei|лв|TL|円|元|원|EUR|CHF|USD)/u;
const [MOST_COUNTED_RECORDS, MOST_COUNTED_LETTERS, MOST_COUNTED_PARTS] = [60, 400, 5];
const PICTURE_LETTERS = 10;
const MOST_LINKS_IN_RECORD = 4;
/** What holds a list and its pager has at most so many times the list's text, or else they are in different columns. */
const LARGEST_COLUMN = 2.5;
/** In letters: the most that stands between a list and its pager or headline, and the most that a pager's link has. */
const [NEAR_PAGER, NEAR_HEADLINE, LONGEST_PAGER_LINK] = [150, 600, 24];

export class ListScorer {
  private readonly outline: Outline;
  private readonly regions: Regions;
  private readonly pagers: number[];
  private readonly mains: number[];
  private readonly headline: number | undefined;
  /** What holds the headline and the pager below the list, or the whole page. */
  private readonly column: number;

  constructor(outline: Outline) {
    const select = (css: string) => cssQuery(css).select(outline.tree, ROOT);
    this.outline = outline;
    this.regions = new Regions(outline);
    this.pagers = select('a[href]').filter((id) => this.isPagerLink(id));
    this.mains = select(MAIN);
    this.headline = select('h1').find((id) => outline.length(id) > 0 && this.regionOf(id) === Region.Open);
    const [headline, pager] = [
      this.headline,
      this.pagers.findLast((id) => /^\d+$/.test(outline.text(id)) && this.regionOf(id) !== Region.Aside),
    ];
    const areApart =
      headline !== undefined &&
      pager !== undefined &&
      outline.offsets[pager] - outline.offsets[outline.tree.end(headline)] > NEAR_PAGER;
    this.column = areApart ? outline.around([headline, pager]) : ROOT;
  }

  score(members: number[], signs = this.signsOf(members)): number {
    return Object.entries(WEIGHTS).reduce(
      (sum, [sign, weight]) => sum + weight * Number(signs[sign as keyof typeof WEIGHTS]),
      0,
    );
  }

  /** Whether all links of an element lead to other pages of the list. */
  isPager(element: number): boolean {
    const { outline, pagers } = this;
    const inside = lastAtOrBelow(pagers, outline.tree.end(element) - 1) - lastAtOrBelow(pagers, element);
    return inside > 1 && inside === cssQuery('a[href]').select(outline.tree, element).length;
  }

  regionOf(element: number): Region {
    return this.regions.of(element);
  }

  signsOf(members: number[]): Record<keyof typeof WEIGHTS, number | boolean> {
    const { outline, headline } = this;
    const { offsets, tree } = outline;
    const [first] = members;
    const runEnds = endsOfRuns(outline, members);
    const ends = runEnds ?? members.map((id) => tree.end(id));
    const lengthAt = (at: number) => offsets[ends[at]] - offsets[members[at]] || PICTURE_LETTERS;
    const some = sample([...members.keys()], SAMPLED_RECORDS);
    const lengths = some.map(lengthAt).sort((a, b) => a - b);
    const texts = some.map((at) => outline.letters.slice(offsets[members[at]], offsets[ends[at]]));
    const contents = some.map((at) => contentOf(outline, members[at], ends[at]));
    const mostly = (test: (content: Content) => boolean) => shareOf(contents, test) > 0.5;
    const isUnderHeaders = hasColumnHeaders(outline, members[members.length >> 1]);
    const isOnlyLinks = !isUnderHeaders && mostly((content) => content.isOnlyLinks && !content.hasPicture);
    // However many links a menu or a table of links has in a row, they are one sort of thing.
    const isDirectory = isOnlyLinks && mostly(({ linkCount }) => linkCount > MOST_LINKS_IN_RECORD);
    // The bullet before each entry of a menu is no picture of it.
    const hasBullets =
      mostly(({ hasPicture, parts }) => hasPicture && parts <= MOST_COUNTED_PARTS) &&
      new Set(contents.map(({ pictures }) => pictures)).size === 1;
    const allParts = median(contents.map((content) => content.parts)) - Number(hasBullets);
    const parts = Math.max(1, Math.min(allParts, isDirectory ? 1 : MOST_COUNTED_PARTS));
    const isBesidePager = this.isBesidePager(first, ends[ends.length - 1]);
    const region = this.regionOf(members[members.length >> 1]);
    return {
      records: Math.log(Math.min(members.length, MOST_COUNTED_RECORDS)),
      letters: Math.log(Math.min(median(lengths), MOST_COUNTED_LETTERS)),
      evenness: Math.log(median(lengths) / lengths[Math.round(0.9 * (lengths.length - 1))]),
      parts: Math.log(parts),
      likeness: Math.log(likenessOf(outline, members)),
      variety: Math.log(new Set(texts.map((text, at) => text + contents[at].links)).size / some.length),
      shareOfPage: Math.log(
        members.reduce((sum, _, at) => sum + lengthAt(at), 0) / (outline.letters.length || PICTURE_LETTERS),
      ),
      isLinked: outline.name(first) === 'tr' || new Set(contents.map(({ links }) => links)).size > some.length / 2,
      isFilter: mostly(({ hasChoice, parts }) => hasChoice && parts < MOST_COUNTED_PARTS),
      isPriced: parts > 2 && shareOf(texts, (text) => AMOUNT.test(text)) > 0.7,
      hasHeadings: mostly(({ headings }) => headings === 1 || headings === 2),
      hasPictures: !hasBullets && mostly(({ hasPicture }) => hasPicture),
      isOnlyLinks,
      holdsLists: !isUnderHeaders && mostly(({ holdsList }) => holdsList),
      isProse:
        outline.name(first) === 'p' &&
        !ITEM_NAME.test(String(outline.classes(first))) &&
        !mostly(({ startsWithLink }) => startsWithLink),
      isRun: runEnds !== undefined && !/^(?:h[1-6]|dt)$/.test(outline.name(first)),
      isQuestions: mostly(({ startsWithQuestion }) => startsWithQuestion),
      isUnderHeaders,
      isNamedAsItem: isNamedAsItem(outline, first),
      isBesidePager,
      isInOtherColumn: !isBesidePager && !outline.contains(this.column, members[members.length >> 1]),
      isAfterHeadline: headline !== undefined && headline < first && offsets[first] - offsets[headline] < NEAR_HEADLINE,
      isInMain: this.mains.some((main) => outline.contains(main, first)),
      isAside: region === Region.Aside,
      isHidden: region === Region.Hidden,
      isInMenu: region === Region.Menu,
    };
  }

  hasPagerBetween(start: number, end: number): boolean {
    return lastAtOrBelow(this.pagers, end) > lastAtOrBelow(this.pagers, start - 1);
  }

  isBesidePager(first: number, end: number): boolean {
    const { outline, pagers } = this;
    const { offsets } = outline;
    const [before, after] = [pagers[lastAtOrBelow(pagers, first)], pagers[lastAtOrBelow(pagers, end - 1) + 1]];
    const isInColumn = (pager: number) =>
      outline.length(outline.around([first, pager])) < LARGEST_COLUMN * (offsets[end] - offsets[first]) + NEAR_HEADLINE;
    return (
      (before !== undefined && offsets[first] - offsets[before] < NEAR_PAGER && isInColumn(before)) ||
      (after !== undefined && offsets[after] - offsets[end] < NEAR_PAGER && isInColumn(after))
    );
  }

  private isPagerLink(link: number): boolean {
    const { outline } = this;
    const attribute = (id: number, key: AttributeKey) => getAttribute(outline.tree, id, key) ?? '';
    if (outline.length(link) > LONGEST_PAGER_LINK || /^(?:#|$)/.test(attribute(link, HREF))) return false;
    const text = outline.text(link);
    if (/next|prev/.test(attribute(link, REL)) || saysNext(text) || arrowIn(text)) return true;
    if (/^\d+$/.test(text) && hasPageNumber(attribute(link, HREF))) return true;
    const around = /^\d+$/.test(text) ? [link, ...outline.ancestors(link).slice(0, 3)] : [];
    return around.some((id) => PAGER_NAME.test(attribute(id, CLASS) + attribute(id, ID)));
  }
}

export function showsAmount(outline: Outline, element: number): boolean {
  return AMOUNT.test(outline.lettersOf(element));
}

export function mostShowAmounts(outline: Outline, records: readonly number[]): boolean {
  return shareOf(sample(records, SAMPLED_RECORDS), (id) => showsAmount(outline, id)) > 0.5;
}

export function isNamedAsItem(outline: Outline, element: number): boolean {
  return outline.name(element) === 'article' || ITEM_NAME.test(lastingClasses(outline, element).join());
}
