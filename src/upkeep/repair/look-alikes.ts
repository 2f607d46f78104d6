// Pieces that are not much like any old item, but have the marks of the list.
import { sample, shareOf } from '../../base/sample.ts';
import { markupOf } from '../../infer/selectors/peers.ts';
import type { Piece } from './pieces.ts';
import type { Task } from './task.ts';
import type { Version } from './version.ts';

type Trait = (version: Version, piece: Piece) => string | undefined;

/** A class marks the list if this share of the pieces that have it are members. */
const MARKING_SHARE = 0.75;
/** A redesign may give the items a tag that much else has. It then finds over this many times the members. */
const MOST_GROWTH = 2;

const amongSiblings: Trait = (_, { parent, length }) => (length > 0 ? String(parent?.elements[0]) : undefined);
const tag: Trait = ({ outline }, { elements }) => outline.name(elements[elements.length - 1]);
const markupAmongSiblings: Trait = ({ outline }, { elements: [outer], parent }) =>
  `${parent?.elements[0]} ${markupOf(outline, outer)}`;

/** The pieces with a class that hardly any but members have. */
export function markedLike(version: Version, members: number[]): number[] {
  const known = new Set(members);
  const names = new Set(sample(members, 12).flatMap((piece) => version.classesOf(piece)));
  const holders = [...names].map((name) => version.piecesWithClass(name));
  return holders.filter((pieces) => shareOf(pieces, (one) => known.has(one)) >= MARKING_SHARE).flat();
}

/** The pieces that share with members a trait that, on the old page, only items of the list had. */
export function placedLike({ comparison: { before, after }, suitors: { wanted } }: Task, members: number[]): number[] {
  return [amongSiblings, tag, markupAmongSiblings].flatMap((traitOf) => {
    const alike = (version: Version, models: Iterable<number>) => {
      const traits = new Set([...models].map((piece) => traitOf(version, version.pieces[piece])));
      traits.delete(undefined);
      return [...version.pieces.keys()].filter((piece) => traits.has(traitOf(version, version.pieces[piece])));
    };
    const found = alike(before, wanted).every((piece) => wanted.has(piece)) ? alike(after, members) : [];
    return found.length <= MOST_GROWTH * members.length ? found : [];
  });
}
