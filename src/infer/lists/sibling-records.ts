// Records that are runs of siblings: a title row and its detail row, or a <dt> and its <dd>s.
// The first of a run stands for the record, and fields reach the others from there.
import { cssQuery } from '../../query/index.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import { overlap } from '../selectors/names.ts';
import type { Outline } from '../selectors/outline.ts';
import { peersOf } from '../selectors/peers.ts';
import { textKindsOf } from './record-content.ts';

/** How many siblings after its first a record may reach. */
export const LONGEST_RUN = 8;
const LEAST_REGULARITY = 0.8;
/** In letters. Less is a separator. */
const SHORTEST_TAIL = 8;
const HEADINGS = 'h1, h2, h3, h4';

/** The sibling after a record that is, or holds, an element. */
export function siblingHolding(outline: Outline, record: number, element: number): number | undefined {
  const parent = outline.tree.parent(record);
  if (element <= record || !outline.contains(parent, element) || outline.contains(record, element)) return undefined;
  return outline.ancestors(element, parent).at(-1) ?? element;
}

/** The siblings from the one after a record up to this one. */
export function runUpTo(outline: Outline, record: number, sibling: number, most = LONGEST_RUN): number[] | undefined {
  const run: number[] = [];
  for (let id = sibling; id !== record; id = outline.previous(id)) {
    if (id === NONE || run.unshift(id) > most) return undefined;
  }
  return run;
}

/** Where these are the later halves of records, the first half of `own`'s: a heading or a row before each. */
export function headOf(outline: Outline, own: number, members: readonly number[]): number | undefined {
  const isMember = new Set(members);
  const between = (member: number) => {
    const found: number[] = [];
    for (
      let id = outline.previous(member);
      id !== NONE && !isMember.has(id) && found.length < LONGEST_RUN;
      id = outline.previous(id)
    )
      found.push(id);
    return found.filter((id) => outline.length(id) > 0);
  };
  const gaps = members.map(between);
  if (members.length < 2 || gaps[0].length === 0) return undefined;
  // What stands before the first member too is no tail of the record before.
  const heads = between(own).map((id) => ({ id, peers: new Set(peersOfHead(outline, id)) }));
  const head = heads.findLast(({ peers }) => {
    const headed = gaps.map((gap) => gap.filter((id) => peers.has(id)));
    const texts = new Set(headed.flat().map((id) => outline.text(id)));
    return (
      headed[0].length > 0 &&
      texts.size > 1 &&
      headed.filter((ids) => ids.length > 0).length >= LEAST_REGULARITY * members.length
    );
  });
  return head?.id;
}

/** Headings of one class are peers even if they stand in different columns of the page. */
export function peersOfHead(outline: Outline, head: number): number[] {
  const classes = outline.classes(head);
  const isNamed = isHeading(outline, head) && classes.length > 0;
  const twins = isNamed ? outline.samePath(head).filter((id) => outline.classes(id) === classes) : [];
  return [...new Set([...peersOf(outline, head), ...twins])].sort((a, b) => a - b);
}

export function isHeading(outline: Outline, element: number): boolean {
  return /^h[1-6]$/.test(outline.name(element));
}

/** Where each run ends, if these elements start runs of siblings. Bare text between line breaks counts too. */
export function endsOfRuns(outline: Outline, heads: readonly number[]): number[] | undefined {
  const { tree, offsets } = outline;
  const isFollowed = (id: number, at: number) =>
    at + 1 < heads.length &&
    tree.parent(id) === tree.parent(heads[at + 1]) &&
    offsets[heads[at + 1]] - offsets[tree.end(id)] >= SHORTEST_TAIL;
  if (heads.length < 3 || heads.filter(isFollowed).length < LEAST_REGULARITY * (heads.length - 1)) return undefined;
  const at = heads.findIndex(isFollowed);
  const tail = runUpTo(outline, heads[at], heads[at + 1])?.slice(0, -1);
  if (tail === undefined) return undefined;
  const isInText = /^(?:a|b|strong|span|font|em|i)$/.test(outline.name(heads[0]));
  if (isInText && !tail.some((id) => /^(?:br|hr|p|div)$/.test(outline.name(id)))) return undefined;
  const hasHeading = (id: number) => isHeading(outline, id) || cssQuery(HEADINGS).first(tree, id) !== NONE;
  const isTwin = (id: number) =>
    outline.paths[id] === outline.paths[heads[at]] &&
    overlap(textKindsOf(outline, id), textKindsOf(outline, heads[at])) > 0.5;
  if (tail.some((id) => hasHeading(id) || isTwin(id)) || headOf(outline, heads[heads.length >> 1], heads) !== undefined)
    return undefined;
  return heads.map((id, index) => {
    if (isFollowed(id, index)) return heads[index + 1];
    const rest = outline
      .children(tree.parent(id))
      .filter((one) => one > id && one < (heads[index + 1] ?? Number.POSITIVE_INFINITY));
    return tree.end(rest.slice(0, tail.length).at(-1) ?? id);
  });
}

/** Each record with the siblings that go on with it. They do if most records are followed by some. */
export function runsOf(outline: Outline, records: readonly number[]): number[][] {
  const { tree } = outline;
  const runs = records.map((record, index) => {
    const run = [record];
    const stop = records[index + 1] ?? tree.end(tree.parent(record));
    for (
      let id = tree.nextSibling(record);
      id !== NONE && tree.end(id) <= stop && run.length <= LONGEST_RUN;
      id = tree.nextSibling(id)
    ) {
      if (tree.kind(id) === Kind.Element && outline.length(id) > 0) run.push(id);
    }
    return run;
  });
  const isRegular = runs.filter((run) => run.length > 1).length >= LEAST_REGULARITY * runs.length;
  // What follows the second half of one record is the first half of the next.
  const areTails = () => headOf(outline, records[records.length >> 1], records) !== undefined;
  return isRegular && !areTails() ? runs : records.map((record) => [record]);
}
