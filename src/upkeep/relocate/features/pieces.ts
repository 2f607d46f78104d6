import { isFormerPrice } from '../../../infer/former-price.ts';
import type { Outline } from '../../../infer/selectors/outline.ts';
import { lastingClasses, markupOf } from '../../../infer/selectors/peers.ts';
import { attributeName, attributeValue } from '../../../tree/attributes.ts';
import { Kind, Namespace, NONE, ROOT } from '../../../tree/layout.ts';

/** An element together with the wrappers that hold nothing else, so that adding a wrapper changes no piece. */
export interface Piece {
  /** Its place on the page, and among its parent's children. */
  index: number;
  rank: number;
  /** Outermost first. */
  elements: number[];
  /** The lasting classes of them all. */
  classes: readonly string[];
  parent: Piece | undefined;
  children: Piece[];
  /** How much text it holds, spaces aside, and how much of that is in its children. */
  length: number;
  lengthInChildren: number;
  /** The start of its text, squeezed and in lower case; for an image or the like, of its main attribute. */
  text: string;
  /** Pieces are of one kind if they and all around them have the same tags and classes. */
  kind: number;
  /** How many siblings of its kind come before it. */
  rankInKind: number;
  /** The later pieces of a long list have no features, and are known only by their kind. */
  isDescribed: boolean;
  use: 'data' | 'former price' | 'headers';
  /** A few of the texts within it that each version of the page has exactly once, by number. */
  anchors: readonly number[];
}

export const LONGEST_TEXT = 200;
export const VALUE_ATTRIBUTE = /^(?:href|src|data-src|content|datetime|value|title|alt)$/;
const NO_CONTENT = /^(?:script|style|br|hr|template|noscript|source|wbr)$/;
const MOST_DESCRIBED_OF_KIND = 150;
const KEPT_ANCHORS = 4;

/** The pieces of a page in document order. What lies within one of `records` is never one piece with it. */
export function piecesOf(outline: Outline, records: ReadonlySet<number> = new Set()): Piece[] {
  const { tree } = outline;
  const pieces: Piece[] = [];
  const pieceOf = new Map<number, Piece>();
  const kinds = new Map<string, Piece[]>();
  const isWrapped = wrappedTest(outline);
  for (let id = ROOT + 1; id < tree.end(ROOT); id++) {
    if (tree.kind(id) !== Kind.Element) continue;
    const length = outline.length(id);
    if (length === 0 && (tree.namespace(id) !== Namespace.Html || NO_CONTENT.test(outline.name(id)))) {
      id = tree.end(id) - 1;
      continue;
    }
    const parent = pieceOf.get(tree.parent(id));
    if (parent && isWrapped(id) && !records.has(tree.parent(id))) {
      parent.elements.push(id);
      parent.classes = parent.classes.concat(lastingClasses(outline, id));
      if (length === 0) parent.text = textOf(outline, id) || parent.text;
      pieceOf.set(id, parent);
      continue;
    }
    const markup = `${parent?.kind} ${markupOf(outline, id)} ${length > 0}`;
    const earlier = kinds.get(markup) ?? [];
    const last = earlier.at(-1);
    const piece: Piece = {
      index: pieces.length,
      rank: parent?.children.length ?? 0,
      elements: [id],
      classes: lastingClasses(outline, id),
      parent,
      children: [],
      length,
      lengthInChildren: 0,
      text: textOf(outline, id),
      kind: last?.kind ?? kinds.size,
      rankInKind: last && last.parent === parent ? last.rankInKind + 1 : 0,
      isDescribed: earlier.length < MOST_DESCRIBED_OF_KIND,
      use: 'data',
      anchors: [],
    };
    if (earlier.push(piece) === 1) kinds.set(markup, earlier);
    if (parent) parent.lengthInChildren += length;
    parent?.children.push(piece);
    pieceOf.set(id, piece);
    pieces.push(piece);
  }
  for (const piece of pieces) {
    if (isFormerPrice(outline, piece.elements[piece.elements.length - 1])) piece.use = 'former price';
    else if (piece.children.length > 1 && piece.children.every(({ elements }) => outline.name(elements[0]) === 'th'))
      piece.use = 'headers';
  }
  return pieces;
}

/** Whether an element's parent is only a wrapper. A box of a sort that mostly holds more is none, even with one item. */
function wrappedTest(outline: Outline): (element: number) => boolean {
  const { tree } = outline;
  const fills = (id: number) => outline.length(id) === outline.length(tree.parent(id));
  const nestingOf = (id: number) => `${markupOf(outline, tree.parent(id))} ${markupOf(outline, id)}`;
  const hasClass = (id: number) => outline.classes(id).length + outline.classes(tree.parent(id)).length > 0;
  const votes = new Map<string, number>();
  for (const id of outline.groups.flat()) {
    const nesting = outline.length(id) > 0 && tree.parent(id) !== ROOT && hasClass(id) && nestingOf(id);
    if (nesting) votes.set(nesting, (votes.get(nesting) ?? 0) + (fills(id) ? 1 : -1));
  }
  return (id) =>
    fills(id) &&
    (outline.length(id) > 0
      ? (votes.get(nestingOf(id)) ?? 0) >= 0
      : outline.previous(id) === NONE && outline.children(tree.parent(id)).length === 1);
}

/** Both versions choose by one order, so pieces with much the same content get much the same anchors. */
export function setAnchors(before: Piece[], after: Piece[]): void {
  for (const [index, pair] of keptTexts(before, after).entries()) {
    // Multiplying by an odd number scatters the order.
    for (const piece of pair) piece.anchors = [Math.imul(index + 1, 0x9e3779b1) >> 5];
  }
  for (const { anchors, parent } of [...before, ...after].reverse()) {
    if (!parent || anchors.length === 0 || anchors[0] >= parent.anchors[KEPT_ANCHORS - 1]) continue;
    parent.anchors = [...parent.anchors, ...anchors].sort((a, b) => a - b).slice(0, KEPT_ANCHORS);
  }
}

/** The old and the new piece of each text that both versions have exactly once. */
export function keptTexts(before: Piece[], after: Piece[]): Piece[][] {
  const [old, now] = [before, after].map((pieces) => {
    const texts = new Map<string, Piece | null>();
    for (const piece of pieces)
      if (piece.children.length === 0 && piece.text.length > 3)
        texts.set(piece.text, texts.has(piece.text) ? null : piece);
    return texts;
  });
  return [...old].flatMap(([text, piece]) => (piece && now.get(text) ? [[piece, now.get(text) as Piece]] : []));
}

/** In lower case, and without what stands before a name on one page and not on the next. */
export const comparable = (text: string) => text.replace(/^(?:©|[Bb]y)\s*(?=\p{Lu})/u, '').toLowerCase();

/** Whether some of its text is in pieces of their own. */
export const isDivided = (piece: Piece) => piece.lengthInChildren > 0;

/** Whether it is one text among siblings of its kind. */
export const isPlainItem = (piece: Piece) =>
  !isDivided(piece) && piece.parent?.children.some((one) => one !== piece && one.kind === piece.kind) === true;

/** The texts within it that are no items of a list. */
export const valuesIn = ({ children }: Piece): Piece[] =>
  children.flatMap((one) => (isDivided(one) ? valuesIn(one) : one.length > 0 && !isPlainItem(one) ? one : []));

export const holdsFormerPrice = (piece: Piece) => [piece, ...piece.children].some(({ use }) => use === 'former price');

/** Nearest first. */
export function ancestorsOf(piece: Piece): Piece[] {
  const found: Piece[] = [];
  for (let outer = piece.parent; outer; outer = outer.parent) found.push(outer);
  return found;
}

function textOf(outline: Outline, element: number): string {
  const { tree, offsets, letters } = outline;
  const length = Math.min(outline.length(element), LONGEST_TEXT);
  if (length > 0) return comparable(letters.slice(offsets[element], offsets[element] + length));
  for (let id = element + 1; id < tree.contentStart(element); id++) {
    if (VALUE_ATTRIBUTE.test(attributeName(tree, id)))
      return attributeValue(tree, id).slice(0, LONGEST_TEXT).toLowerCase();
  }
  return '';
}
