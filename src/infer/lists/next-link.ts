// Finds the link to a listing's next page. Links that lead to one address vouch for each other.
import { addToGroup } from '../../base/groups.ts';
import type { Node } from '../../dom/node.ts';
import { outlineOf } from '../selectors/outline.ts';
import {
  addsNumber,
  countsOn,
  currentNumberBefore,
  hasOffset,
  hasPageNumber,
  isNextAddress,
  LARGEST_PAGER,
  numberOf,
  pagesAhead,
  recordsAhead,
  targetOf,
} from './page-numbers.ts';
import { arrowIn, namesNext, PAGER_NAME, saysBack, saysMore, saysNext } from './paging-words.ts';

/** What speaks for a link. */
const WEIGHTS = {
  rel: 4,
  worded: 3,
  more: 1.25,
  named: 1.5,
  arrow: 1.5,
  doubleArrow: 0.75,
  afterCurrent: 1.5,
  inPager: 1,
  onePageAhead: 1.5,
  otherPage: -3,
  back: -3,
  inOtherWidget: -3,
  onOtherSite: -3,
};
const LEAST_SCORE = 2.25;
const LONGEST_TEXT = 40;
const PAGER_LEVELS = 4;
/** These have "next" links too, which lead to no further records. */
const OTHER_WIDGET = /carousel|slider|slick|swiper|calendar|datepicker|post-navigation|nav-single/i;

/** The links to the next page, the one that says so most plainly first. */
export function findNextLinks(page: Node): Node[] {
  const byTarget = new Map<string, { link: Node; score: number }[]>();
  for (const link of page.css('a[href], link[rel~=next i][href]')) {
    const sign = signsOf(link);
    const target = sign !== 0 || hasPageNumber(link.attr('href') ?? '') ? targetOf(link) : null;
    // A link that says nothing known counts only by its address, and a bare number would not be found again.
    if (target === null || (sign === 0 && (numberOf(link) !== undefined || !isNextAddress(target, page.document.url))))
      continue;
    addToGroup(byTarget, target, { link, score: sign + contextOf(link, target) });
  }
  const groups = [...byTarget].map(([target, links]) => {
    const [best, second] = links.sort((one, other) => other.score - one.score);
    const isSeconded = second !== undefined && second.score > 0 && second.link.text !== best.link.text;
    return { target, links, score: best.score + (isSeconded ? 1 : 0) + addressScore(target, page.document.url) };
  });
  const ranked = groups.filter(({ score }) => score >= LEAST_SCORE).sort((one, other) => other.score - one.score);
  const numbered = ranked.find(({ target, links }) => links.some(({ link }) => isNextNumber(link, target)));
  const best = numbered && !leadsOnePageOn(ranked[0].links[0].link, ranked[0].target) ? numbered : ranked[0];
  const links = best?.links.map(({ link }) => link) ?? [];
  return links.length === 1 && links[0].name === 'link' && isLastPage(page) ? [] : links;
}

/** The number after the current one, in a pager of this very page. */
function isNextNumber(link: Node, target: string): boolean {
  const own = link.document.url;
  const pathOf = (url: string) => url.replace(/[?#].*/s, '');
  return (
    own !== null &&
    currentNumberBefore(link) !== undefined &&
    (pathOf(target) === pathOf(own) || pagesAhead(target, own) === 1)
  );
}

/** Beside page numbers, "next" may lead to the next ten of them, or to the next thread. */
function leadsOnePageOn(link: Node, target: string): boolean {
  const ahead = pagesAhead(target, link.document.url);
  return ahead === undefined ? hasPageNumber(target) || hasOffset(target) || link.matches('[rel~=next i]') : ahead <= 1;
}

/** Some sites put a `<link rel=next>` on every page. The last one's pager leads only back. */
function isLastPage(page: Node): boolean {
  const steps = page.css('a[href]').flatMap((link) => pagesAhead(targetOf(link) ?? '', page.document.url) ?? []);
  return steps.includes(-1) && steps.includes(-2) && steps.every((step) => step <= 0);
}

/** What a reader sees or hears of a link: its text, its title, and those of the picture in it. */
function labelsOf(link: Node): string[] {
  const described = [link, ...link.css('img, svg, span, i').slice(0, 3)];
  const attributes = described.flatMap((node) => ['aria-label', 'title', 'alt'].flatMap((key) => node.attr(key) ?? []));
  return [link.text, ...attributes];
}

/** What the link itself shows; 0 if nothing. */
function signsOf(link: Node): number {
  const outline = outlineOf(link.tree);
  const rel = /\bnext\b/i.test(link.attr('rel') ?? '') ? WEIGHTS.rel : 0;
  const isPaged = [hasPageNumber, hasOffset].some((test) => test(link.attr('href') ?? ''));
  // A link that shows a whole title leads to the next article.
  if (outline.length(link.index) > LONGEST_TEXT) return isPaged ? rel : 0;
  const labels = labelsOf(link);
  const [text] = labels;
  const isWrapped = outline.length(link.tree.parent(link.index)) <= outline.length(link.index) + 2;
  const named = [link, ...(isWrapped && link.parent ? [link.parent] : []), ...link.css('*').slice(0, 3)];
  const names = named.flatMap((node) => [
    ...outline.classes(node.index),
    ...['id', 'data-testid'].flatMap((key) => node.attr(key) ?? []),
    (node.name === 'use' && (node.attr('xlink:href') ?? node.attr('href'))) || '',
    node.attr('src')?.replace(/^.*\/|\?.*/gs, '') ?? '',
  ]);
  // A journal's "Previous 10" are the older entries, which come next.
  const isOlder =
    /\d0\b/.test(text) && saysBack(text) && (recordsAhead(targetOf(link) ?? '', link.document.url) ?? 0) > 0;
  const isWorded = isOlder || labels.some(saysNext);
  const isIcon = text === '' && names.some((name) => /(?:arrow|chevron|angle|caret)[-_]?r(?:ight)?\b/i.test(name));
  const arrow = isIcon ? 'single' : labels.map(arrowIn).find(Boolean);
  const score =
    rel +
    (isWorded
      ? WEIGHTS.worded
      : saysMore(text) && (isPaged || countsOn(targetOf(link) ?? '', link.document.url))
        ? WEIGHTS.more
        : 0) +
    (names.some(namesNext) ? WEIGHTS.named : 0) +
    (arrow === undefined ? 0 : arrow === 'single' ? WEIGHTS.arrow : WEIGHTS.doubleArrow) +
    (currentNumberBefore(link) ? WEIGHTS.afterCurrent : 0);
  return score > 0 && !isWorded && labels.some(saysBack) ? score + WEIGHTS.back : score;
}

function contextOf(link: Node, target: string): number {
  const outline = outlineOf(link.tree);
  const around = [link, ...link.document.nodesAt(outline.ancestors(link.index).slice(0, PAGER_LEVELS))];
  const names = around
    .filter(({ name }) => name !== 'body' && name !== 'html')
    .map((node) => `${node.attr('class')} ${node.attr('id')} ${node.attr('aria-label')}`);
  const pager = around.findLast(({ index }) => outline.length(index) <= LARGEST_PAGER) ?? link;
  const numbered = pager.css('a[href]').filter((other) => numberOf(other) !== undefined);
  const isNumbered = addsNumber(target, link.document.url, numberOf(link) ?? -1);
  const isInPager =
    names.some((name) => PAGER_NAME.test(name)) ||
    isNumbered ||
    numbered.length > 1 ||
    hasPageNumber(target) ||
    hasOffset(target);
  // A brand or a series that is called "Next" has that in its address.
  const isProperName = !isInPager && /[/=]next(?:[-_]\w+)?(?:\/|\.html?)?$/i.test(target);
  const isInWidget = !hasPageNumber(target) && names.some((name) => OTHER_WIDGET.test(name));
  return (isInPager ? WEIGHTS.inPager : 0) + (isInWidget || isProperName ? WEIGHTS.inOtherWidget : 0);
}

function addressScore(target: string, own: string | null): number {
  const siteOf = (url: string) => URL.parse(url)?.hostname.split('.').slice(-2).join('.');
  if (own?.startsWith('http') && siteOf(own) !== siteOf(target) && !hasPageNumber(target) && !hasOffset(target))
    return WEIGHTS.onOtherSite;
  if ((recordsAhead(target, own) ?? 0) < 0) return WEIGHTS.otherPage;
  const ahead = pagesAhead(target, own);
  if (ahead === undefined && countsOn(target, own)) return WEIGHTS.onePageAhead;
  // Where the first page is number 0, the second is number 1.
  if (ahead === undefined || (ahead === 0 && !hasPageNumber(own ?? ''))) return 0;
  return ahead === 1 ? WEIGHTS.onePageAhead : ahead < 0 ? WEIGHTS.otherPage : -WEIGHTS.inPager;
}
