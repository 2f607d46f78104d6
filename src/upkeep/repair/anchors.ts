import type { Piece } from './pieces.ts';

/** So many anchors stand for all that a piece holds. */
const KEPT = 4;

/**
 * An anchor is a text that each version of a page has exactly once. Gives, for each piece of both, a few of the
 * anchors within it. Both choose by one order, so pieces with much the same content choose much the same anchors.
 */
export function anchorsWithin(before: Piece[], after: Piece[]): Map<Piece, number[]> {
  const [old, now] = [before, after].map(uniqueTexts);
  const within = new Map<Piece, number[]>();
  let count = 0;
  for (const [text, piece] of old) {
    const partner = now.get(text);
    if (!piece || !partner) continue;
    // Multiplying by an odd number scatters the order, and keeps the numbers distinct.
    const anchor = Math.imul(++count, 0x9e3779b1) >> 2;
    within.set(piece, [anchor]).set(partner, [anchor]);
  }
  for (const piece of [...before, ...after].reverse()) {
    const own = within.get(piece);
    if (!own || !piece.parent) continue;
    const known = within.get(piece.parent);
    if (known === undefined) within.set(piece.parent, own);
    else if (known.length < KEPT || own[0] < known[KEPT - 1])
      within.set(piece.parent, [...known, ...own].sort((a, b) => a - b).slice(0, KEPT));
  }
  return within;
}

/** For each text, its piece; `null` if several have it. */
export function uniqueTexts(pieces: Piece[]): Map<string, Piece | null> {
  const texts = new Map<string, Piece | null>();
  for (const piece of pieces) {
    if (piece.children.length === 0 && piece.text.length > 3)
      texts.set(piece.text, texts.has(piece.text) ? null : piece);
  }
  return texts;
}
