// Additions to a CSS selector that keep it from matching some elements.

import { sample } from '../../base/sample.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import { textContent } from '../../tree/text-content.ts';
import { advertMarks } from '../lists/adverts.ts';
import type { Outline } from './outline.ts';
import { type Candidate, cssIdentifier, cssString, stepsFor } from './steps.ts';

const MOST_LISTED = 4;
const MOST_MARKS = 4;
const MOST_ADVERTS = 24;
const LONGEST_QUOTE = 40;
const STRUCK = /^(?:del|s|strike)$/;
const MOST_INNER_TAGS = 5;
/** So many nodes into an element its content is looked at. */
const MOST_SCANNED = 200;

export function withFilter(wider: Candidate, filter: Candidate, extraCost = 0): Candidate {
  return {
    text: wider.text.replace(/(?:::attr\(.*\))?$/s, (end) => filter.text + end),
    cost: wider.cost + filter.cost + extraCost,
    basis: { wider, test: filter.text, levels: 0, orAbove: false },
  };
}

/** Filters that may keep a model and drop the unwanted nodes. They are not tried here. */
export function filtersFor(outline: Outline, model: number, unwanted: readonly number[]): Candidate[] {
  const testsOf = (node: number) => testsFor(outline, outline.elementOf(node));
  const filters = sample(unwanted, 3)
    .flatMap(testsOf)
    .map(({ text, cost }) => ({ text: `:not(${text})`, cost }));
  const [child] = outline.children(outline.elementOf(model));
  for (const { text, cost } of child === undefined ? [] : stepsFor(outline, child).slice(0, 2))
    filters.push({ text: `:has(${text})`, cost });
  const eachKind = new Set(sample(unwanted, 12).map((id) => testsOf(id)[0]?.text ?? '*'));
  if (eachKind.size > 1 && eachKind.size <= MOST_LISTED)
    filters.push({ text: `:not(${[...eachKind].join(', ')})`, cost: 2.5 * eachKind.size });
  return [...filters, { text: ':not([class])', cost: 4 }];
}

/** Further filters of that sort, which go by the tags at any depth within. */
export function contentFilters(outline: Outline, model: number, unwanted: readonly number[]): Candidate[] {
  const kept = tagsWithin(outline, outline.elementOf(model));
  const dropped = sample(unwanted, 3).map((id) => tagsWithin(outline, outline.elementOf(id)));
  const onlyKept = kept.filter((tag) => dropped.some((tags) => !tags.includes(tag)));
  const onlyDropped = dropped.flatMap((tags) => tags.filter((tag) => !kept.includes(tag)).slice(0, MOST_INNER_TAGS));
  return [
    ...behindHeading(outline, outline.elementOf(model), unwanted),
    ...onlyKept.slice(0, MOST_INNER_TAGS).map((tag) => ({ text: `:has(${tag})`, cost: 3.5 })),
    ...onlyDropped.map((tag) => ({ text: `:not(:has(${tag}))`, cost: 4 })),
  ];
}

/** Siblings of a list's items may go on with another subject behind a heading. */
function behindHeading(outline: Outline, model: number, unwanted: readonly number[]): Candidate[] {
  const last = outline.elementOf(unwanted[unwanted.length - 1]);
  const between = outline.children(outline.tree.parent(model)).filter((id) => id > model && id < last);
  const isHeading = (id: number) =>
    /^h[1-6]$/.test(outline.name(id)) || /head|title|bold/i.test(String(outline.classes(id)));
  const heading = between.findLast((id) => isHeading(id));
  const steps =
    heading === undefined || outline.tree.parent(last) !== outline.tree.parent(model) ? [] : stepsFor(outline, heading);
  return steps.slice(0, 2).map(({ text, cost }) => ({ text: `:not(${text} ~ *)`, cost: cost + 3 }));
}

/** Filters by what marks unwanted nodes further within: an advert's label, any class, or else their very text. */
export function markFilters(outline: Outline, unwanted: readonly number[]): Candidate[] {
  const elements = unwanted.map((id) => outline.elementOf(id));
  const found = sample(elements, 3).flatMap((element) => [
    ...advertMarks(outline, element).map((text, rank) => ({ text, cost: 1 + rank / 10 })),
    ...elementsWithin(outline, element).flatMap((id) =>
      marksOf(outline, id)
        .slice(0, 2)
        .map(({ text, cost }) => ({ text: `:has(${text})`, cost: cost + 2.5 })),
    ),
  ]);
  const adverts = new Set(sample(elements, MOST_ADVERTS).flatMap((id) => advertMarks(outline, id).slice(0, 1)));
  if (adverts.size > 1) found.push({ text: [...adverts].join(', '), cost: 2 });
  return found.map(({ text, cost }) => ({ text: `:not(${text})`, cost }));
}

/**
 * The last resort, for a few unwanted nodes that nothing marks. Their places would hold wanted ones on the next page,
 * so they go by their text. Only a table's row of headings stays where it is.
 */
export function lastFilter(outline: Outline, unwanted: readonly number[]): Candidate[] {
  if (unwanted.length > MOST_LISTED) return [];
  const tests = unwanted.map((node) => {
    const element = outline.elementOf(node);
    if (outline.name(element) === 'tr' && outline.previous(element) === NONE) return ':first-child';
    const lines = textContent(outline.tree, element)
      .split(/\s{2,}|\n/)
      .map((line) => line.trim());
    const longest = lines.reduce((best, line) => (line.length > best.length ? line : best), '');
    return longest === '' ? ':not(:has(*))' : `:contains(${cssString([...longest].slice(0, LONGEST_QUOTE).join(''))})`;
  });
  return [{ text: `:not(${[...new Set(tests)].join(', ')})`, cost: tests.join() === ':first-child' ? 6 : 12 }];
}

function marksOf(outline: Outline, element: number): Candidate[] {
  return stepsFor(outline, element)
    .filter(({ text }) => /^[.#[]/.test(text))
    .slice(0, MOST_MARKS);
}

/** What might tell an element from its peers: its own marks, its parent's, or a child. */
function testsFor(outline: Outline, element: number): Candidate[] {
  const marks = (id: number) => marksOf(outline, id);
  const above = outline.ancestors(element).slice(0, 3).flatMap(marks);
  const below = outline.children(element).slice(0, 2);
  return [
    ...marks(element),
    ...[element, ...outline.ancestors(element).slice(0, 3)]
      .map((id) => outline.name(id))
      .filter((name) => STRUCK.test(name))
      .map((name) => ({ text: `${name}, ${name} *`, cost: 1.5 })),
    ...above.map(({ text, cost }) => ({ text: `${text} *`, cost: cost + 1 })),
    ...below.map((id) => ({ text: `:has(${marks(id)[0]?.text ?? cssIdentifier(outline.name(id))})`, cost: 3.5 })),
    ...(outline.tree.firstChild(element) === NONE ? [{ text: ':empty', cost: 2 }] : []),
  ];
}

function elementsWithin({ tree }: Outline, element: number): number[] {
  const found: number[] = [];
  const end = Math.min(tree.end(element), element + MOST_SCANNED);
  for (let id = element + 1; id < end; id++) if (tree.kind(id) === Kind.Element) found.push(id);
  return found;
}

function tagsWithin(outline: Outline, element: number): string[] {
  return [...new Set(elementsWithin(outline, element).map((id) => cssIdentifier(outline.name(id))))];
}
