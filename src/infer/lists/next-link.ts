import type { Node } from '../../dom/node.ts';
import { cssQuery } from '../../query/index.ts';
import { candidatesFor } from '../selectors/candidates.ts';
import { wordsOf } from '../selectors/names.ts';
import { type Outline, outlineOf } from '../selectors/outline.ts';
import { byCost, type Candidate, cssString, stepsFor } from '../selectors/steps.ts';

const NEXT_WORD =
  /^(?:next|older|weiter|nächste|suivante?|siguiente|successiv[ao]|avanti|próxim[ao]|volgende|nästa|neste|næste|następna|далее|следующая|次へ|次のページ|下一页|다음)$/;
const ARROW = /^[›»>→]$/;
const LONGEST_TEXT = 24;

/** The link that most likely leads to the next page of a listing. */
export function findNextLink(page: Node): Node | null {
  let [best, bestScore]: [Node | null, number] = [null, 0];
  for (const link of page.css('a[href], link[rel~=next][href]')) {
    const score = /^\s*(?:#|javascript:|$)/i.test(link.attr('href') ?? '') ? 0 : nextness(link);
    if (score > bestScore) [best, bestScore] = [link, score];
  }
  return best;
}

function nextness(link: Node): number {
  const saysNext = (text: string | null | undefined) => wordsOf(text ?? '').some((word) => NEXT_WORD.test(word));
  const text = outlineOf(link.tree).length(link.index) <= LONGEST_TEXT ? link.text : '';
  const isInPager = () => link.closest('[class*=pagin i], [class*=pager i], [aria-label*=pagin i]') !== null;
  // "Next of Kin" is a title; "Next page" is not.
  const isWorded = NEXT_WORD.test(wordsOf(text)[0] ?? '') && wordsOf(text).length <= 2;
  return (
    (saysNext(link.attr('rel')) ? 4 : 0) +
    (isWorded || saysNext(link.attr('aria-label')) ? 2 : 0) +
    (saysNext(link.attr('class')) || (text !== '' && saysNext(link.parent?.attr('class'))) ? 1.5 : 0) +
    (ARROW.test(text) && isInPager() ? (text === '»' ? 0.5 : 1) : 0)
  );
}

/** A CSS selector that matches only links to where this one leads, and will on later pages too. */
export function nextLinkCandidate(link: Node): Candidate | undefined {
  const outline = outlineOf(link.tree);
  const isAboutNext = ({ text }: Candidate) => wordsOf(text).some((word) => NEXT_WORD.test(word));
  // On page two a "previous" link appears, which a selector that does not say "next" may match as well.
  const general = candidatesFor(outline, link.index, 0, 'next')
    .filter(({ text }) => !/^[/(]/.test(text))
    .map((candidate) => (isAboutNext(candidate) ? candidate : { ...candidate, cost: candidate.cost + 8 }));
  return [...general, ...byTextOrNeighbour(outline, link, general)].sort(byCost).find(({ text }) => {
    const matches = link.document.nodesAt(cssQuery(text).select(link.tree, 0));
    return matches.includes(link) && matches.every((match) => match.attr('href') === link.attr('href'));
  });
}

function byTextOrNeighbour(outline: Outline, link: Node, general: Candidate[]): Candidate[] {
  const words = link.textContent.trim().split(/\s\s|\n/, 1)[0];
  if (/\p{L}/u.test(words) || /^\D+$/.test(words)) {
    return general
      .slice(0, 40)
      .map(({ text, cost }) => ({ text: `${text}:contains(${cssString(words)})`, cost: Math.max(cost - 6, 4) }));
  }
  // A page's number is known only as the one after the current page.
  const item = [link.index, outline.tree.parent(link.index)].find((id) => outline.previous(id) > 0);
  if (item === undefined) return [];
  const rest = item === link.index ? ' + a' : ` + ${outline.name(item)} a`;
  const current = stepsFor(outline, outline.previous(item)).filter(({ text }) => /active|current|selected/i.test(text));
  return [...current, { text: '[aria-current]', cost: 5 }].map(({ text, cost }) => ({ text: text + rest, cost }));
}
