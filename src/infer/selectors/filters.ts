// Additions to a CSS selector that keep it from matching some elements.

import { sample } from '../../base/sample.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import type { Outline } from './outline.ts';
import { type Candidate, cssIdentifier, stepsFor } from './steps.ts';

const MOST_LISTED = 4;
const MOST_MARKS = 4;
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
    ...onlyKept.slice(0, MOST_INNER_TAGS).map((tag) => ({ text: `:has(${tag})`, cost: 3.5 })),
    ...onlyDropped.map((tag) => ({ text: `:not(:has(${tag}))`, cost: 4 })),
  ];
}

/** The last resort, for a few unwanted nodes. */
export function positionFilter(outline: Outline, unwanted: readonly number[]): Candidate[] {
  if (unwanted.length > MOST_LISTED) return [];
  const places = new Set(unwanted.map((id) => `:nth-of-type(${outline.position(outline.elementOf(id))})`));
  return [{ text: `:not(${[...places].join(', ')})`, cost: 8 }];
}

/** What might tell an element from its peers: its own marks, its parent's, or a child. */
function testsFor(outline: Outline, element: number): Candidate[] {
  const marks = (id: number) =>
    stepsFor(outline, id)
      .filter(({ text }) => /^[.#[]/.test(text))
      .slice(0, MOST_MARKS);
  const above = outline.ancestors(element).slice(0, 3).flatMap(marks);
  const below = outline.children(element).slice(0, 2);
  return [
    ...marks(element),
    ...above.map(({ text, cost }) => ({ text: `${text} *`, cost: cost + 1 })),
    ...below.map((id) => ({ text: `:has(${marks(id)[0]?.text ?? cssIdentifier(outline.name(id))})`, cost: 3.5 })),
    ...(outline.tree.firstChild(element) === NONE ? [{ text: ':empty', cost: 2 }] : []),
  ];
}

function tagsWithin(outline: Outline, element: number): string[] {
  const tags = new Set<string>();
  const end = Math.min(outline.tree.end(element), element + MOST_SCANNED);
  for (let id = element + 1; id < end; id++) {
    if (outline.tree.kind(id) === Kind.Element) tags.add(cssIdentifier(outline.name(id)));
  }
  return [...tags];
}
