// The build of a piece: how much it holds, and in what way. Pieces of unlike builds are unlike, whatever is around them.
import type { Outline } from '../../infer/selectors/outline.ts';
import type { Piece } from './pieces.ts';

export interface Build {
  /** The logarithm of its text's length. */
  size: number;
  form: Form;
  /** Whether it is crossed out, as a former price is. */
  isStruck: boolean;
  /** Whether it is a table's row of headers. */
  isHeader: boolean;
}

enum Form {
  Empty,
  /** Text with no parts. */
  Plain,
  /** Text with parts in it, such as links. */
  Mixed,
  /** Only parts. */
  Holder,
}

/** Is added to each length, so that a unit or a label beside a short value does not count. */
export const LENGTH_SLACK = 10;
// The shares of their likeness that two pieces keep.
const EMPTY_AND_NOT = 0.6;
const PLAIN_AND_HOLDER = 0.75;
const OF_OTHER_USE = 0.4;
const OF_OTHER_SIZE = { least: 0.6, freeDoublings: 0.8, lostPerDoubling: 0.15 };
const STRUCK_CLASS = /line-?through|strike|(?:old|was|compare).{0,4}price|price.{0,2}(?:old|was|compare)/i;

export function buildOf(outline: Outline, { elements, children, length }: Piece): Build {
  const inParts = children.reduce((sum, child) => sum + child.length, 0);
  const isStruck = (id: number) =>
    /^(?:s|del|strike)$/.test(outline.name(id)) || outline.classes(id).some((name) => STRUCK_CLASS.test(name));
  return {
    size: Math.log2(length + LENGTH_SLACK),
    form: length === 0 ? Form.Empty : inParts === 0 ? Form.Plain : inParts < length ? Form.Mixed : Form.Holder,
    isStruck: length > 0 && length < 40 && elements.some(isStruck),
    isHeader: children.length > 1 && children.every((child) => outline.name(child.elements[0]) === 'th'),
  };
}

/** The share of their likeness that two pieces of these builds keep. */
export function agreement(one: Build, other: Build): number {
  if (one.isStruck !== other.isStruck || one.isHeader !== other.isHeader) return OF_OTHER_USE;
  if ((one.form === Form.Empty) !== (other.form === Form.Empty)) return EMPTY_AND_NOT;
  const doublings = Math.max(0, Math.abs(one.size - other.size) - OF_OTHER_SIZE.freeDoublings);
  const share = Math.max(OF_OTHER_SIZE.least, 1 - OF_OTHER_SIZE.lostPerDoubling * doublings);
  return Math.abs(one.form - other.form) === Form.Holder - Form.Plain ? share * PLAIN_AND_HOLDER : share;
}
