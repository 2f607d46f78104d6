// A selector for a "next" link must match only links to where this one leads, and do so on later pages too.
import type { Node } from '../../dom/node.ts';
import { compileQuery, isXPath } from '../../query/index.ts';
import { NONE, ROOT } from '../../tree/layout.ts';
import { candidatesFor } from '../selectors/candidates.ts';
import { wordsOf } from '../selectors/names.ts';
import { type Outline, outlineOf } from '../selectors/outline.ts';
import { byCost, type Candidate, cssIdentifier, cssString, stepsFor } from '../selectors/steps.ts';
import { currentNumberBefore, distinctLooks, numberOf, targetOf } from './page-numbers.ts';
import { isNextWord, namesNext } from './paging-words.ts';

/** On page two a "previous" link appears, which a selector that does not say "next" may match as well. */
const SAYS_NOTHING_COST = 12;
const MOST_BASES = 40;
const LEVELS = 4;
/** The link whose number is one more than that in the text before it. */
const AFTER_BARE_NUMBER = 'a[. = translate(preceding-sibling::node()[1], "|[](),·-\u00a0", "") + 1]';

/** For the first of these links, which all lead to one page, that has a lasting selector. */
export function nextLinkCandidate(links: readonly Node[]): Candidate | undefined {
  const found = links.slice(0, LEVELS).flatMap((link) => candidateFor(link) ?? []);
  return found.find(({ cost }) => cost < SAYS_NOTHING_COST) ?? found[0];
}

function candidateFor(link: Node): Candidate | undefined {
  const outline = outlineOf(link.tree);
  const general = candidatesFor(outline, link.index, ROOT, 'next').filter(({ text }) => !isXPath(text));
  const named = general.map(({ text, cost }) => ({
    text,
    cost: cost + (wordsOf(text).some(isNextWord) ? 0 : SAYS_NOTHING_COST),
  }));
  const bases = general.filter(({ text }) => !/:nth-|\[href/.test(text)).slice(0, MOST_BASES);
  const filtered = filtersFor(link).flatMap((filter) =>
    bases.map(({ text, cost }) => {
      // A product on a later page may have "Next" in its name, so words are best looked for within the pager.
      const isLoose = filter.text.startsWith(':contains') && !/[.#[]/.test(text);
      return { text: text + filter.text, cost: cost / 2 + filter.cost + (isLoose ? 3 : 0) };
    }),
  );
  const address = (node: Node) => targetOf(node) ?? node.attr('href');
  return [...named, ...filtered, ...afterCurrent(outline, link)].sort(byCost).find(({ text }) => {
    const matches = link.document.nodesAt(compileQuery(text).select(link.tree, ROOT));
    return matches.includes(link) && matches.every((match) => address(match) === address(link));
  });
}

/** By the link's words, its title or its picture. A number in them is another on the next page. */
function filtersFor(link: Node): Candidate[] {
  const filters: Candidate[] = [];
  const lastingPart = (text: string | null) => /^\D*[^\d\s]/.exec(text?.trim() ?? '')?.[0];
  const words = lastingPart(link.textContent.trim().split(/\s\s|\n/, 1)[0]);
  if (words && numberOf(link) === undefined) filters.push({ text: `:contains(${cssString(words)})`, cost: 4 });
  for (const node of [link, ...link.css('*').slice(0, LEVELS)]) {
    const add = (test: string, cost: number) => filters.push({ text: node === link ? test : `:has(${test})`, cost });
    for (const key of ['aria-label', 'title', 'alt']) {
      const [whole, start] = [node.attr(key), lastingPart(node.attr(key))];
      if (start && (whole === start || wordsOf(start).some(isNextWord)))
        add(`[${key}${whole === start ? '' : '^'}=${cssString(start)}]`, 3);
    }
    if (node === link) continue;
    const file = node.attr('src')?.replace(/^.*\/|\?.*/gs, '');
    if (file) add(`[src*=${cssString(file.slice(0, MOST_BASES))}]`, 4);
    for (const name of outlineOf(link.tree).classes(node.index)) {
      if (namesNext(name) || /right/i.test(name)) add(`.${cssIdentifier(name)}`, 4);
    }
  }
  return filters;
}

/** A page's number is known only as the one after the current page. */
function afterCurrent(outline: Outline, link: Node): Candidate[] {
  const current = currentNumberBefore(link);
  if (current === undefined) return [];
  const pager = outline.around([current.index, link.index]);
  const [ours, theirs] = [link.index, outline.elementOf(current.index)].map((id) =>
    id === pager ? [] : [id, ...outline.ancestors(id, pager)],
  );
  if (theirs.length === 0) return [{ text: `//${AFTER_BARE_NUMBER}`, cost: 8 }];
  const [item, before] = [ours.at(-1), theirs.at(-1)] as number[];
  let rest = item === link.index ? ' + a' : ` + ${cssIdentifier(outline.name(item))} a`;
  for (let id = outline.previous(item); id !== NONE && id !== before; id = outline.previous(id)) rest = ` + *${rest}`;
  const marksOf = (id: number) => [
    ...stepsFor(outline, id).map(({ text, cost }) => ({
      text,
      cost: /(?<!in|non?t?)active|current|selected/i.test(text) ? 0 : cost,
    })),
    { text: '[aria-current]', cost: 0.5 },
    ...distinctLooks(link.document.nodeAt(id)).map((name) => ({ text: `.${cssIdentifier(name)}`, cost: 2 })),
  ];
  const tag = cssIdentifier(outline.name(before));
  const marks = [
    ...marksOf(before),
    ...theirs
      .slice(0, -1)
      .flatMap((id) => marksOf(id).map(({ text, cost }) => ({ text: `${tag}:has(${text})`, cost: cost + 1 }))),
    { text: `${tag}:not(:has(a[href]))`, cost: 3 },
  ];
  const anchors = [pager, ...outline.ancestors(pager).slice(0, 2)].flatMap((id) => stepsFor(outline, id).slice(0, 2));
  return marks.flatMap(({ text, cost }) => [
    { text: text + rest, cost: 5 + 1.5 * cost },
    ...anchors.map((anchor) => ({ text: `${anchor.text} ${text}${rest}`, cost: 5 + cost + anchor.cost / 2 })),
  ]);
}
