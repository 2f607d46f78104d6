// Where new markup cuts a record short, as a <div> does a <p>, its end tag makes an empty record in the very setting
// of the others. So does an editor's blank line, which is only a change of data.
import { NONE } from '../../tree/layout.ts';
import { type Outline, outlineOf } from '../outline.ts';
import type { Part } from '../parts.ts';
import { uniqueTexts } from '../repair/anchors.ts';
import type { PagePair } from '../repair/page-pair.ts';
import { sample } from '../sample.ts';
import type { Finding } from './finding.ts';
import { isOfNewLook, lookOf } from './looks.ts';

const MOST_COMPARED = 200;
/** Data alone may bring one or two signs of one sort: a product that has sold out, a video in an article. */
const FEWEST_SIGNS = 3;

/** A finding if more records are empty than were. `isSettled`: they all stand where old records did. */
export function emptyRecords(pair: PagePair, old: Part, now: Part, isSettled: boolean): Finding | undefined {
  if (!old.holdsRecords) return undefined;
  const emptyIn = (outline: Outline, { readings }: Part) =>
    readings.map(({ node }) => node).filter((node) => outline.length(node) === 0);
  const [were, are] = [emptyIn(outlineOf(pair.before.tree), old), emptyIn(outlineOf(pair.after.tree), now)];
  if (are.length <= were.length || are.length === now.readings.length) return undefined;
  if (isSettled && !hasNewTemplate(pair, are)) return undefined;
  const message = `${are.length} of its ${now.readings.length} records are empty, where ${were.length} were`;
  return { kind: 'count', message };
}

/** The signs are empty records that follow markup of a new look, and new looks of texts that the old page had. */
function hasNewTemplate(pair: PagePair, empty: number[]): boolean {
  const outline = outlineOf(pair.after.tree);
  const previous = sample(empty, MOST_COMPARED).map((node) => outline.previous(outline.elementOf(node)));
  const cuts = previous.filter((id) => id !== NONE && outline.length(id) > 0 && isOfNewLook(pair, id)).length;
  const byLook = new Map(sample(keptTexts(pair), MOST_COMPARED).map((id) => [lookOf(outline, id), id]));
  const looks = [...byLook.values()].filter((id) => isOfNewLook(pair, id)).length;
  return Math.max(cuts, looks) >= FEWEST_SIGNS || Math.min(cuts, looks) > 0;
}

/** The new elements of the texts that each version has once. */
function keptTexts({ comparison: { before, after } }: PagePair): number[] {
  const old = uniqueTexts(before.pieces);
  return [...uniqueTexts(after.pieces)].flatMap(([text, piece]) =>
    piece && old.get(text) ? piece.elements.slice(-1) : [],
  );
}
