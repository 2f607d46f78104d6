// Peers are the elements that one part of a template has made: the price in each card, each row of a table.

import { columnOf } from '../../tree/table-layout.ts';
import { labelOf, leadingLabel } from './labels.ts';
import { kindOfName, NameKind, overlap, wordsOf } from './names.ts';
import type { Outline } from './outline.ts';

const STRIPED = /row|alt|bg|stripe|zebra|^(?:light|dark)$/i;
const STRIPE = /^(?:[012ab]|alt|alternate|alternating|light|dark|white|gr[ae]y|striped?|zebra)$/;

/** An element and its peers, in document order. */
export function peersOf(outline: Outline, element: number): number[] {
  const { tree } = outline;
  const label = keyOf(outline, element);
  return outline.samePath(element).filter((other) => {
    if (!isAlike(outline, element, other, true)) return false;
    for (let [a, b] = [tree.parent(element), tree.parent(other)]; a !== b; [a, b] = [tree.parent(a), tree.parent(b)]) {
      if (!isAlike(outline, a, b, false)) return false;
    }
    return label === undefined || keyOf(outline, other) === label;
  });
}

/** The label that tells an element from others that look the same. */
export function keyOf(outline: Outline, element: number): string | undefined {
  const label = labelOf(outline, element);
  const isKey =
    label && !label.isHeading && (/[:：]$/.test(label.text) || !/^(?:b|strong)$/.test(outline.name(label.element)));
  // A list of terms and their descriptions is data on both sides, and so is "Dune: Part Two".
  return isKey ? label.text : outline.children(element).length > 0 ? ownLabel(outline, element) : undefined;
}

function ownLabel(outline: Outline, element: number): string | undefined {
  const label = leadingLabel(outline, element);
  return label !== undefined && outline.text(outline.children(element)[0]) === label ? label : undefined;
}

function isAlike(outline: Outline, one: number, other: number, isStrict: boolean): boolean {
  if (
    outline.name(one) === 'td' &&
    isColumn(outline, one) &&
    columnOf(outline.tree, one) !== columnOf(outline.tree, other)
  )
    return false;
  if (outline.classes(one) === outline.classes(other)) return true;
  const [ours, theirs] = [plainClasses(outline, one), plainClasses(outline, other)];
  if (ours.length === 0 || theirs.length === 0) {
    const telling = [...ours, ...theirs].filter((name) => isStrict || kindOfName(name) === NameKind.Meaningful);
    return telling.length === 0 || isItem(outline, one);
  }
  if (!isStrict) return ours.some((name) => theirs.includes(name));
  const isExtended = ours.every((name) => theirs.includes(name)) || theirs.every((name) => ours.includes(name));
  return (
    isExtended || overlap(new Set(ours), new Set(theirs)) >= 0.5 || (isItem(outline, one) && ours[0] === theirs[0])
  );
}

/** A cell with much in it is a tile of a grid, not a value in a column. */
function isColumn(outline: Outline, cell: number): boolean {
  return outline.children(cell).length < 3;
}

function isItem(outline: Outline, element: number): boolean {
  return /^(?:li|tr|article)$/.test(outline.name(element));
}

const knownLasting = new WeakMap<readonly string[], readonly string[]>();

export function lastingClasses(outline: Outline, element: number): readonly string[] {
  const classes = outline.classes(element);
  let lasting = knownLasting.get(classes);
  if (lasting === undefined) {
    lasting = classes.filter((name) => kindOfName(name) !== NameKind.Passing);
    knownLasting.set(classes, lasting);
  }
  return lasting;
}

const knownPlain = new WeakMap<readonly string[], readonly string[]>();

/** Without what tells the stripes of a list apart, so that `row0` and `row1` are one name. */
export function plainClasses(outline: Outline, element: number): readonly string[] {
  const classes = lastingClasses(outline, element);
  if (!knownPlain.has(classes)) {
    const plain = (name: string) =>
      STRIPED.test(name)
        ? wordsOf(name)
            .filter((word) => !STRIPE.test(word))
            .join('-')
        : name;
    knownPlain.set(classes, classes.map(plain).filter(Boolean));
  }
  return knownPlain.get(classes) as string[];
}

const joinedClasses = new WeakMap<readonly string[], string>();

export function markupOf(outline: Outline, element: number, classes = lastingClasses(outline, element)): string {
  if (!joinedClasses.has(classes)) joinedClasses.set(classes, String(classes));
  return `${outline.name(element)}.${joinedClasses.get(classes)}`;
}
