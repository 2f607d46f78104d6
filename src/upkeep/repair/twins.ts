// An item with odd content, or none, is like no old one. Its classes and its place still tell that it is of the list.
import { sample } from '../../base/sample.ts';
import { lastingClasses } from '../../infer/selectors/peers.ts';
import { isPlainFiller } from './hollow.ts';
import { outerPieces } from './pieces.ts';
import type { Task } from './task.ts';
import type { Version } from './version.ts';

const MOST_COMPARED = 40;

/** The twins of a new list, if the old one had none and they could be the items that it has lost. */
export function lostTwins({ comparison: { before, after }, suitors: { wanted } }: Task, nodes: number[]): number[] {
  const list = nodes.flatMap((node) => after.pieceAt(node) ?? []);
  const lost = wanted.size - list.length;
  if (lost <= 0 || sharedClasses(before, [...wanted]).length === 0) return [];
  const twins = twinsOf(after, list).filter(
    (piece) => !after.pieces[piece].elements.some((id) => isPlainFiller(after.outline, id)),
  );
  if (twins.length > lost || twinsOf(before, [...wanted]).length > 0) return [];
  return twins.map((piece) => after.pieces[piece].elements[0]);
}

function sharedClasses(version: Version, list: number[]): string[] {
  const [first = [], ...rest] = sample(list, MOST_COMPARED).map((piece) => version.classesOf(piece));
  return first.filter((name) => rest.every((classes) => classes.includes(name)));
}

/** The pieces outside a list that have all the classes that its items share, and stand where items do. */
function twinsOf(version: Version, list: number[]): number[] {
  const marks = sharedClasses(version, list);
  if (marks.length === 0) return [];
  const { outline, pieces } = version;
  const holderOf = (piece: number) => outline.tree.parent(pieces[piece].elements[0]);
  const holders = [...new Set(list.map(holderOf))];
  const marksOfHolder = (id: number) => {
    const classes = lastingClasses(outline, id);
    return classes.length > 0 ? classes : [`path ${outline.paths[id]}`];
  };
  const holderMarks = new Set(holders.flatMap(marksOfHolder));
  const isLikeHolder = (id: number) => marksOfHolder(id).some((mark) => holderMarks.has(mark));
  const holding = new Set(holders.map((id) => version.pieceAt(id)));
  const items = new Set(list.map((piece) => pieces[piece]));
  const isApart = (piece: number) =>
    !items.has(pieces[piece]) && !holding.has(piece) && !outerPieces(pieces[piece]).some((outer) => items.has(outer));
  const hasMarks = (piece: number) => marks.every((name) => version.classesOf(piece).includes(name));
  return [...new Set(version.piecesWithClass(marks[0]))].filter(
    (piece) => isApart(piece) && hasMarks(piece) && isLikeHolder(holderOf(piece)),
  );
}
