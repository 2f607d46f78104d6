import type { Outline } from '../../infer/selectors/outline.ts';
import { attributeName, attributeValue } from '../../tree/attributes.ts';
import { Kind, Namespace, NONE, ROOT } from '../../tree/layout.ts';

/** An element together with the wrappers that hold nothing else, so that adding a wrapper changes no piece. */
export interface Piece {
  /** Outermost first. */
  elements: number[];
  parent: Piece | undefined;
  children: Piece[];
  /** Its place among its parent's children. */
  rank: number;
  /** How much text it holds, spaces aside. */
  length: number;
  /** The start of its text, squeezed and in lower case; for an image or the like, of its main attribute. */
  text: string;
}

export const LONGEST_TEXT = 200;
const NO_CONTENT = /^(?:script|style|br|hr|template|noscript|source|wbr)$/;
export const VALUE_ATTRIBUTE = /^(?:href|src|data-src|content|datetime|value|title|alt)$/;

/** The pieces of a page in document order. What lies within one of `records` is never one piece with it. */
export function piecesOf(outline: Outline, records: ReadonlySet<number> = new Set()): Piece[] {
  const { tree } = outline;
  const pieces: Piece[] = [];
  const pieceOf = new Map<number, Piece>();
  for (let id = ROOT + 1; id < tree.end(ROOT); id++) {
    if (tree.kind(id) !== Kind.Element) continue;
    const length = outline.length(id);
    if (length === 0 && (tree.namespace(id) !== Namespace.Html || NO_CONTENT.test(outline.name(id)))) {
      id = tree.end(id) - 1;
      continue;
    }
    const parent = pieceOf.get(tree.parent(id));
    const fillsParent = length === outline.length(tree.parent(id)) && (length > 0 || isOnlyChild(outline, id));
    if (parent && fillsParent && !records.has(tree.parent(id))) {
      parent.elements.push(id);
      if (length === 0) parent.text = textOf(outline, id) || parent.text;
      pieceOf.set(id, parent);
      continue;
    }
    const piece = {
      elements: [id],
      parent,
      children: [],
      rank: parent?.children.length ?? 0,
      length,
      text: textOf(outline, id),
    };
    parent?.children.push(piece);
    pieceOf.set(id, piece);
    pieces.push(piece);
  }
  return pieces;
}

/** Whether some of its text is in pieces of their own. */
export function isDivided({ children }: Piece): boolean {
  return children.some(({ length }) => length > 0);
}

export function outerPieces(piece: Piece): Piece[] {
  const found: Piece[] = [];
  for (let outer = piece.parent; outer; outer = outer.parent) found.push(outer);
  return found;
}

function isOnlyChild({ tree }: Outline, element: number): boolean {
  for (let id = tree.firstChild(tree.parent(element)); id !== NONE; id = tree.nextSibling(id)) {
    if (id !== element && tree.kind(id) === Kind.Element) return false;
  }
  return true;
}

function textOf(outline: Outline, element: number): string {
  const { tree, offsets, letters } = outline;
  const length = Math.min(outline.length(element), LONGEST_TEXT);
  if (length > 0) return letters.slice(offsets[element], offsets[element] + length).toLowerCase();
  for (let id = element + 1; id < tree.contentStart(element); id++) {
    if (VALUE_ATTRIBUTE.test(attributeName(tree, id)))
      return attributeValue(tree, id).slice(0, LONGEST_TEXT).toLowerCase();
  }
  return '';
}
