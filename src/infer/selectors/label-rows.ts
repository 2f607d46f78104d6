// Labels that no tag, class or colon marks. They are known by standing in a row of like pairs.
import { shareOf } from '../../base/sample.ts';
import { NONE } from '../../tree/layout.ts';
import { wordsOf } from './names.ts';
import type { Outline } from './outline.ts';

const [FEWEST_PAIRS, MOST_PAIRS] = [2, 40];
const MOST_SCORES = 8;
const MOST_WORDS = 3;
/** The shares of values that may be plain words, and numbers of one shape. */
const [MOST_WORDED, MOST_ALIKE] = [0.9, 0.6];

export function isWordedAsLabel(text: string): boolean {
  return /\p{L}{2}|^[A-Z]$/u.test(text) && !/\d/.test(text) && wordsOf(text).length <= MOST_WORDS;
}

/**
 * Whether an element is the first half of one of several pairs, as in a box of facts. A list of names and prices is none.
 * A few bare numbers may be a player's scores or a short list, and count only with `orScore`.
 */
export function leadsPair(outline: Outline, label: number, { orScore = false } = {}): boolean {
  const pairs = pairsAround(outline, label);
  if (pairs.length < FEWEST_PAIRS || !pairs.some(([first]) => first === label)) return false;
  const isLabel = (id: number) =>
    isWordedAsLabel(outline.text(id)) &&
    outline.name(id) === outline.name(label) &&
    outline.classes(id) === outline.classes(label) &&
    ![id, ...outline.children(id)].some((one) => /^(?:a|h[1-3])$/.test(outline.name(one)));
  const labels = pairs.filter(([first]) => isLabel(first));
  const shapes = labels.map(([, value]) => shapeOf(outline.text(value)));
  const isUsual = (shape: string) =>
    shareOf(shapes, (one) => one === shape) > (shape === '' ? MOST_WORDED : MOST_ALIKE);
  const names = new Set(labels.map(([first]) => outline.text(first)));
  // Rows of links, such as a film's directors and its stars, are alike in shape.
  const areLinks = labels.every(([, value]) => outline.name(value) === 'a') && labels.some((row) => row.length > 2);
  const areScores = orScore && pairs.length <= MOST_SCORES && shapes.every((shape) => /^0%?$/.test(shape));
  return (
    labels.length >= 0.75 * pairs.length &&
    names.size === labels.length &&
    (areLinks || areScores || !shapes.some(isUsual))
  );
}

/** Each pair has an element of its own, or all are the children of one. */
function pairsAround(outline: Outline, label: number): number[][] {
  const filled = (id: number) => outline.children(id).filter((child) => outline.length(child) > 0);
  const parent = outline.tree.parent(label);
  const own = filled(parent);
  const isValues = (row: number[]) => row.length === 2 || row.slice(1).every((id) => outline.name(id) === 'a');
  if (!isValues(own)) {
    if (own.length % 2 === 1 || own.length > 2 * MOST_PAIRS) return [];
    return own.flatMap((id, at) => (at % 2 === 0 ? [[id, own[at + 1]]] : []));
  }
  const row = outline.ancestors(parent).findLast((id) => outline.length(id) === outline.length(parent)) ?? parent;
  const box = outline.tree.parent(row);
  const rows = box === NONE ? [] : outline.samePath(parent).filter((id) => outline.contains(box, id));
  return rows.length > MOST_PAIRS ? [] : rows.map(filled).filter((one) => one.length > 1 && isValues(one));
}

/** The same for two prices, two dates or two names. */
function shapeOf(text: string): string {
  return /\d/.test(text) ? text.replace(/\d[\d.,]*/g, '0').replace(/\p{Lu}\p{Ll}+/gu, 'a') : '';
}
