// A list of records or values: every match counts, so its edges must be right.
import { sample, shareOf } from '../../../base/sample.ts';
import { isFiller } from '../../../infer/lists/strangers.ts';
import type { Trial } from '../../../infer/selectors/cover.ts';
import { lastingClasses, markupOf } from '../../../infer/selectors/peers.ts';
import type { IndexedPage } from '../features/indexed-page.ts';
import { ancestorsOf, type Piece } from '../features/pieces.ts';
import { trimList } from '../match/list-edges.ts';
import { membershipsAround } from '../match/membership.ts';
import type { Task } from '../match/task.ts';
import { COSTS, Membership } from '../weights.ts';
import { type Matches, MOST_RECORDS, type Proposal, Selection } from './selection.ts';

const { Member, Possible, Outsider } = Membership;

/** A list that must be pieced together, or trimmed, by positions or by this page's text is a guess. */
const GUESS = /, .*:nth-|:nth-.*, |:not\(:(?:nth-|contains)| \| /;
const extraCost = (selector: string) => (GUESS.test(selector) ? Number.POSITIVE_INFINITY : 0);

export class ListSelection extends Selection {
  private readonly disputed: Piece[];

  constructor(task: Task, best: Piece) {
    const memberships = membershipsAround(task, best);
    const disputed = task.records ? [] : trimList(task, memberships);
    super(task, memberships);
    this.disputed = disputed;
  }

  select(): Proposal | undefined {
    const members = this.wanted(Member).sort((one, other) => one.index - other.index);
    this.tryExactly(members, { match: 'exactly', extraCost, mostCost: COSTS.plain });
    this.tryCovering();
    if (!this.isSettled) this.tryExactly(members, { match: 'exactly', extraCost }, 1);
    return this.bestProposal;
  }

  protected sortMatches(matches: readonly number[], _: Piece | undefined, trial: Trial<Piece>): void {
    const read = new Set<Piece>();
    for (const node of matches) {
      const membership = this.membershipAt(node, read);
      if (membership === Outsider) trial.faults.push(node);
      else trial.worth += membership * COSTS.member;
    }
    for (const piece of read) trial.items.push(piece);
  }

  /** Where the list has become shorter, a piece that may be one of the rest casts doubt on it. */
  protected flawsOf(matches: Matches) {
    const { nodes, memberships, pieces, hasLostSome } = matches;
    const { after, candidates, targetsOf } = this.task;
    const isUncertain = this.isMostlyUncertain(matches);
    const isClaimed = (id: number) =>
      after.outline.length(id) > 0 && !candidates.isUnclaimed(after.pieceAt(id) as Piece);
    const boxes = new Set(boxesWithoutItem(this.task, nodes));
    const isOutsider = (node: number, at: number) =>
      boxes.has(node) ||
      memberships[at] === Outsider ||
      (memberships[at] <= Possible && (isUncertain || isClaimed(node)));
    const holders = new Set([...pieces].flatMap(ancestorsOf));
    const isMissed = (piece: Piece) =>
      !pieces.has(piece) && !(holders.has(piece) && this.memberships.get(piece) !== Member);
    const rest = hasLostSome ? [...this.wanted(Possible), ...this.disputed] : this.wanted(Member);
    const missed = rest.filter(isMissed);
    const unread = missed.map((piece) => targetsOf(piece)[0]);
    return { outsiders: nodes.filter(isOutsider), missed: [...unread, ...lostItems(this.task, nodes)] };
  }
}

/**
 * A redesign may put one sort of box around the items of a list and around other things. Gives the matches that are
 * such a box with nothing in it, or with an item and more, where most matches hold just an item.
 */
function boxesWithoutItem({ before, after, oldNodes }: Task, nodes: number[]): number[] {
  const { outline } = after;
  const oldTags = new Set(oldNodes.map((id) => before.tagAt(id)));
  const hasTag = (id: number) => oldTags.has(outline.name(id));
  const itemIn = (node: number) => after.pieceAt(node)?.elements.findLast(hasTag) ?? 0;
  const elements = nodes.filter((node) => outline.elementOf(node) === node);
  // A <div> may as well be a part of an item.
  if (oldTags.size > 1 || oldTags.has('div') || shareOf(elements, (id) => itemIn(id) > 0) <= 0.5) return [];
  const sorts = new Set(elements.filter((id) => itemIn(id) > id).map((id) => markupOf(outline, id)));
  const isOdd = (id: number) => outline.length(id) === 0 || outline.children(id).some(hasTag);
  return elements.filter((id) => itemIn(id) === 0 && sorts.has(markupOf(outline, id)) && isOdd(id));
}

/** An item with odd content, or none, is like no old one. In a list that has shrunk, its classes still give it away. */
function lostItems({ before, after, candidates: { wanted } }: Task, nodes: number[]): number[] {
  const lost = wanted.size - nodes.length;
  if (lost <= 0 || lookAlikes(before, [...wanted])?.length !== 0) return [];
  const found = lookAlikes(after, after.piecesAt(nodes)) ?? [];
  const items = found.filter(({ elements }) => !elements.some((id) => isFiller(after.outline, id)));
  return items.length > lost ? [] : items.map(({ elements }) => elements[0]);
}

/** The pieces outside a list that have all the classes that its items share, if any, and stand where items do. */
function lookAlikes(page: IndexedPage, list: Piece[]): Piece[] | undefined {
  const { outline } = page;
  const [first = [], ...rest] = sample(list, MOST_RECORDS).map((piece) => piece.classes);
  const shared = first.filter((name) => rest.every((classes) => classes.includes(name)));
  if (shared.length === 0) return undefined;
  const parentOf = ({ elements }: Piece) => outline.tree.parent(elements[0]);
  const marksOf = (id: number) =>
    lastingClasses(outline, id).length > 0 ? lastingClasses(outline, id) : [outline.paths[id]];
  const parents = [...new Set(list.map(parentOf))];
  const parentMarks = new Set(parents.flatMap<string | number>(marksOf));
  const [items, holders] = [new Set(list), new Set(page.piecesAt(parents))];
  return page.pieces.filter(
    (piece) =>
      shared.every((name) => piece.classes.includes(name)) &&
      ![piece, ...ancestorsOf(piece)].some((one) => items.has(one)) &&
      !holders.has(piece) &&
      marksOf(parentOf(piece)).some((mark) => parentMarks.has(mark)),
  );
}
