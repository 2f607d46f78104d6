// How likely it is that a page is about these records: by what they hold, and by where they stand.

import { lastAtOrBelow } from '../../base/binary-search.ts';
import { median, sample, shareOf } from '../../base/sample.ts';
import { cssQuery } from '../../query/index.ts';
import { AttributeKey, getAttribute } from '../../tree/attributes.ts';
import { isHidden } from '../../tree/display.ts';
import { Kind, ROOT } from '../../tree/layout.ts';
import { overlap } from '../selectors/names.ts';
import type { Outline } from '../selectors/outline.ts';
import { lastingClasses } from '../selectors/peers.ts';
import { arrowIn, PAGER_NAME, saysNext } from './paging-words.ts';

/** From the least to the most remote from a page's subject. */
export enum Region {
  Open,
  Aside,
  Hidden,
  Menu,
}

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
  isProse: -0.7,
  isNamedAsItem: 0.6,
  isBesidePager: 1,
  isAfterHeadline: 0.7,
  isInMain: 0.2,
  isAside: -2,
  isHidden: -3,
  isInMenu: -3.3,
};
const MENU =
  'nav, footer, aside, select, head, dialog, [role=navigation], [role=menu], [role=contentinfo], [role=dialog]';
const MAIN = 'main, [role=main], #main, #content, #main-content, #maincontent';
const MENU_NAME =
  /(?:^|[-_ ])(?:(?:mega|sub|main)?menu|nav|navbar|navigation|footer|dropdown|modal|cookies?|facets?|breadcrumbs?)(?:$|[-_ ])/i;
const ASIDE_NAME =
  /carousel|slider|swiper|slick|splide|glide|owl-|flickity|related|recommend|recently|upsell|cross-?sell|sidebar|widget_|widget-area|trending|popular|bestseller|sponsored|suggest|similar|faq|accordion/i;
export const ITEM_NAME =
  /post|product|result|entry|article|topic|thread|review|listing|card|teaser|story|message|event|job/i;
const [ID, CLASS, HREF, REL, ROLE_DESCRIPTION] = ['id', 'class', 'href', 'rel', 'aria-roledescription'].map(
  (name) => new AttributeKey(name),
);
const AMOUNT = /\p{Sc}\d|\d(?:[,.]-)?(?:\p{Sc}|руб|р\.|грн|zł|Kč|Ft|kr|lei|лв|TL|円|元|원|EUR|CHF|USD)/u;
export const SAMPLED_RECORDS = 12;
const [MOST_COUNTED_RECORDS, MOST_COUNTED_LETTERS, MOST_COUNTED_PARTS] = [60, 400, 5];
const SHORTEST_PARAGRAPH = 80;
const MOST_LINKS_IN_RECORD = 4;
/** In nodes and attributes. */
const MOST_SCANNED = 600;
/** An element with this share of the page's text is the page's frame, whatever its classes say. */
const FRAME_SHARE = 0.5;
/** In letters: the most that stands between a list and its pager or headline, and the most that a pager's link has. */
const [NEAR_PAGER, NEAR_HEADLINE, LONGEST_PAGER_LINK] = [150, 600, 24];

export class ListScorer {
  private readonly outline: Outline;
  private readonly regions = new Map<number, Region>();
  private readonly pagers: number[];
  private readonly mains: number[];
  private readonly headline: number | undefined;

  constructor(outline: Outline) {
    const select = (css: string) => cssQuery(css).select(outline.tree, ROOT);
    this.outline = outline;
    this.pagers = select('a[href]').filter((id) => this.isPagerLink(id));
    this.mains = select(MAIN);
    this.headline = select('h1').find((id) => outline.length(id) > 0 && this.regionOf(id) === Region.Open);
  }

  score(members: number[]): number {
    const signs = this.signsOf(members);
    return Object.entries(WEIGHTS).reduce(
      (sum, [sign, weight]) => sum + weight * Number(signs[sign as keyof typeof WEIGHTS]),
      0,
    );
  }

  regionOf(element: number): Region {
    const unknown: number[] = [];
    let id = element;
    for (; id > 0 && !this.regions.has(id); id = this.outline.tree.parent(id)) unknown.push(id);
    let region = this.regions.get(id) ?? Region.Open;
    for (const one of unknown.reverse()) {
      region = Math.max(region, ownRegion(this.outline, one));
      this.regions.set(one, region);
    }
    return region;
  }

  signsOf(members: number[]): Record<keyof typeof WEIGHTS, number | boolean> {
    const { outline, headline } = this;
    const { offsets, tree } = outline;
    const [first, last] = [members[0], members[members.length - 1]];
    const some = sample(members, SAMPLED_RECORDS);
    const lengths = some.map((id) => outline.length(id)).sort((a, b) => a - b);
    const texts = some.map((id) => outline.letters.slice(offsets[id], offsets[tree.end(id)]));
    const contents = some.map((id) => contentOf(outline, id));
    const mostly = (test: (content: Content) => boolean) => shareOf(contents, test) > 0.5;
    const isOnlyLinks = mostly((content) => content.isOnlyLinks && !content.hasPicture);
    // However many links a menu or a table of links has in a row, they are one sort of thing.
    const isDirectory = isOnlyLinks && mostly(({ linkCount }) => linkCount > MOST_LINKS_IN_RECORD);
    const parts = Math.min(median(contents.map((content) => content.parts)), isDirectory ? 1 : MOST_COUNTED_PARTS);
    const region = this.regionOf(members[members.length >> 1]);
    return {
      records: Math.log(Math.min(members.length, MOST_COUNTED_RECORDS)),
      letters: Math.log(Math.min(median(lengths), MOST_COUNTED_LETTERS)),
      evenness: Math.log(median(lengths) / lengths[Math.round(0.9 * (lengths.length - 1))]),
      parts: Math.log(parts),
      likeness: Math.log(likenessOf(outline, members)),
      variety: Math.log(new Set(texts.map((text, at) => text + contents[at].links)).size / some.length),
      shareOfPage: Math.log(members.reduce((sum, id) => sum + outline.length(id), 0) / outline.letters.length),
      isLinked: outline.name(first) === 'tr' || new Set(contents.map(({ links }) => links)).size > some.length / 2,
      isFilter: mostly(({ hasChoice, parts }) => hasChoice && parts < MOST_COUNTED_PARTS),
      isPriced: parts > 2 && shareOf(texts, (text) => AMOUNT.test(text)) > 0.7,
      hasHeadings: mostly(({ headings }) => headings === 1 || headings === 2),
      hasPictures: mostly(({ hasPicture }) => hasPicture),
      isOnlyLinks,
      isProse: outline.name(first) === 'p',
      isNamedAsItem: outline.name(first) === 'article' || ITEM_NAME.test(lastingClasses(outline, first).join()),
      isBesidePager: this.isBesidePager(first, last),
      isAfterHeadline: headline !== undefined && headline < first && offsets[first] - offsets[headline] < NEAR_HEADLINE,
      isInMain: this.mains.some((main) => outline.contains(main, first)),
      isAside: region === Region.Aside,
      isHidden: region === Region.Hidden,
      isInMenu: region === Region.Menu,
    };
  }

  private isBesidePager(first: number, last: number): boolean {
    const { offsets, tree } = this.outline;
    const before = this.pagers[lastAtOrBelow(this.pagers, first)];
    const after = this.pagers[lastAtOrBelow(this.pagers, tree.end(last) - 1) + 1];
    return (
      (before !== undefined && offsets[first] - offsets[before] < NEAR_PAGER) ||
      (after !== undefined && offsets[after] - offsets[tree.end(last)] < NEAR_PAGER)
    );
  }

  private isPagerLink(link: number): boolean {
    const { outline } = this;
    const attribute = (id: number, key: AttributeKey) => getAttribute(outline.tree, id, key) ?? '';
    if (outline.length(link) > LONGEST_PAGER_LINK || /^(?:#|$)/.test(attribute(link, HREF))) return false;
    const text = outline.text(link);
    if (/next|prev/.test(attribute(link, REL)) || saysNext(text) || arrowIn(text)) return true;
    const around = /^\d+$/.test(text) ? [link, ...outline.ancestors(link).slice(0, 3)] : [];
    return around.some((id) => PAGER_NAME.test(attribute(id, CLASS) + attribute(id, ID)));
  }
}

function ownRegion(outline: Outline, element: number): Region {
  const { tree } = outline;
  if (/^(?:html|body|main)$/.test(outline.name(element))) return Region.Open;
  if (cssQuery(MENU).matches(tree, element)) return Region.Menu;
  if (outline.length(element) > FRAME_SHARE * outline.letters.length) return Region.Open;
  if (outline.name(element) === 'header') return Region.Menu;
  if (isHidden(tree, element)) return Region.Hidden;
  const classes = outline.classes(element).filter((name) => !/^(?:has|with|no|category|tag)[-_]|[:[]/.test(name));
  const names = [...classes, getAttribute(tree, element, ID), getAttribute(tree, element, ROLE_DESCRIPTION)].join(' ');
  return MENU_NAME.test(names) ? Region.Hidden : ASIDE_NAME.test(names) ? Region.Aside : Region.Open;
}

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

interface Content {
  /** How many kinds of text, link and picture a record has. */
  parts: number;
  headings: number;
  /** The addresses of its links, joined. */
  links: string;
  linkCount: number;
  isOnlyLinks: boolean;
  hasPicture: boolean;
  /** Whether it has a box to tick. */
  hasChoice: boolean;
}

export function contentOf(outline: Outline, record: number): Content {
  const { tree } = outline;
  const kinds = new Set<string>();
  let [links, linkCount, linked, headings, hasChoice] = ['', 0, 0, 0, false];
  for (let id = record; id < Math.min(tree.end(record), record + MOST_SCANNED); id++) {
    if (tree.kind(id) === Kind.Text && outline.length(id) > 0) {
      const parent = tree.parent(id);
      kinds.add(`${outline.paths[parent]} ${outline.name(parent) === 'td' ? parent : kindOf(outline, parent)}`);
    }
    if (tree.kind(id) !== Kind.Element) continue;
    const name = outline.name(id);
    if (name === 'img' || name === 'a') kinds.add(name);
    if (name === 'a') [links, linked] = [links + getAttribute(tree, id, HREF), linked + outline.length(id)];
    if (name === 'a') linkCount++;
    if (/^h[1-6]$/.test(name)) headings++;
    hasChoice ||= name === 'label';
  }
  const isOnlyLinks = linked >= 0.9 * outline.length(record);
  return { parts: kinds.size, headings, links, linkCount, isOnlyLinks, hasPicture: kinds.has('img'), hasChoice };
}
