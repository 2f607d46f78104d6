// Which pieces of the new page belong to a list: the records of a page, or one field's values in all records.
import { addToGroup } from '../../../base/groups.ts';
import { sample, shareOf } from '../../../base/sample.ts';
import { scopeOf } from '../../../infer/selectors/scopes.ts';
import type { IndexedPage } from '../features/indexed-page.ts';
import { ancestorsOf, isDivided, type Piece } from '../features/pieces.ts';
import { LEADS, Membership, SCORES, SHARES_OF_BEST, VALUES } from '../weights.ts';
import type { Task } from './task.ts';

const { Member, Likely, Possible, Unlikely, Outsider } = Membership;

/** Likeliest first. A piece that is missing is an outsider. */
export type Memberships = Map<Piece, Membership>;

const VOTERS = 5;
/** In a list up to this long there is time to score each piece; in a longer one, those of rare kinds. */
const MOST_SCORED = 120;
/** A class marks the list if this share of the pieces that have it are members. */
const MARKING_SHARE = 0.75;

export function membershipsAround(task: Task, best: Piece): Memberships {
  const { candidates, comparison, after, old, isEligible } = task;
  const classifier = new Classifier(task, best);
  const near = candidates.near(best, SHARES_OF_BEST.withItsKind / 2, isEligible);
  const kinds = new Set(near.map(({ kind }) => kind));
  // In the later records of a long list, a field's value goes by its kind.
  const alike = (old.all ? after.pieces : after.described).filter(({ kind }) => kinds.has(kind));
  // An item that is built like no other is found only from its old self.
  const oneOfEachKind = [...new Map(candidates.models.map((piece) => [piece.kind, piece])).values()];
  const successors = sample(oneOfEachKind, MOST_SCORED).flatMap((piece) => comparison.successorOf(piece) ?? []);
  const kept = after.described.filter((piece) => candidates.hasOldText(piece)).slice(0, MOST_SCORED);
  const recordOf = (piece: Piece) =>
    scopeOf({ records: task.records, outline: after.outline }, piece.elements.at(-1) as number);
  const found: Memberships = new Map([[best, Member]]);
  // For speed, a record whose value is plainly found has its other pieces skipped.
  const hasManyRecords = !old.all && candidates.wanted.size > MOST_SCORED / 4;
  const filled = new Set<number>();
  const add = (piece: Piece) => {
    if (found.has(piece) || filled.has(recordOf(piece)) || !isEligible(piece)) return;
    found.set(piece, classifier.classify(piece));
    if (hasManyRecords && classifier.isScored(piece) && candidates.scoresOf(piece).own > SCORES.unchanged)
      filled.add(recordOf(piece));
  };
  for (const piece of [...near, ...alike, ...successors, ...kept]) add(piece);
  // In a record that has no member, a value of an odd kind may still be the likeliest piece.
  const open = new Set(task.records);
  for (const piece of piecesAtLeast(found, Member)) open.delete(recordOf(piece));
  for (const piece of candidates.ranked) if (open.size > 0 && open.delete(recordOf(piece))) add(piece);
  const marked = candidates.wanted.size <= MOST_SCORED ? withClassOf(after, piecesAtLeast(found, Member)) : [];
  for (const piece of marked)
    if ((found.get(piece) ?? Outsider) < Likely && isEligible(piece) && classifier.isPlausible(piece))
      found.set(piece, Likely);
  for (const [piece, membership] of found) if (membership === Outsider) found.delete(piece);
  const wasNested = candidates.models.some((piece) => ancestorsOf(piece).some((one) => candidates.wanted.has(one)));
  if (!wasNested) dropNested(task, found, best);
  return found;
}

export function piecesAtLeast(memberships: Memberships, least: Membership): Piece[] {
  return [...memberships.keys()].filter((piece) => (memberships.get(piece) as Membership) >= least);
}

/** Pieces of one kind are classified together, by a vote, unless one has a clear answer of its own. */
class Classifier {
  private readonly task: Task;
  private readonly best: Piece;
  private readonly bestScore: number;
  private readonly wereSiblings: boolean;
  /** The old selector may have taken only some of a kind, such as the items under one heading. */
  private readonly tookSome: boolean;
  private readonly groups = new Map<string, Piece[]>();
  private readonly votes = new Map<string, boolean>();

  constructor(task: Task, best: Piece) {
    const { wanted, models } = task.candidates;
    this.task = task;
    this.best = best;
    this.bestScore = Math.min(task.candidates.scoresOf(best).own, SCORES.highestBar);
    this.wereSiblings = task.old.all && new Set([...wanted].map(({ parent }) => parent)).size === 1;
    const oldKinds = new Set(models.map((piece) => this.kindOf(piece)));
    this.tookSome = task.before.described.some((piece) => !wanted.has(piece) && oldKinds.has(this.kindOf(piece)));
    for (const piece of task.after.described) {
      addToGroup(this.groups, this.kindOf(piece), piece);
      if (this.tookSome) addToGroup(this.groups, this.groupOf(piece), piece);
    }
  }

  classify(piece: Piece): Membership {
    const clear = this.clearCase(piece);
    if (clear !== undefined) return clear;
    const group = this.groupOf(piece);
    if (!this.isScored(piece)) return this.voteOf(group) ? Member : Outsider;
    const { own, rival } = this.task.candidates.scoresOf(piece);
    const isAlone = (this.groups.get(group) ?? []).length < VALUES.shortestColumn;
    const shareOfBest = own / this.bestScore;
    if (this.isOfOtherList(piece)) return own > rival ? Unlikely : Outsider;
    if (piece.length === 0 && !this.isPlausible(piece)) return own > rival ? Possible : Unlikely;
    if (!isAlone && this.voteOf(group) && this.isPlausible(piece))
      return own > rival ? Member : this.tookSome && this.task.old.all ? Unlikely : Likely;
    if (rival > LEADS.clear * own) return Outsider;
    const isClear = own > LEADS.clear * rival;
    if (shareOfBest < SHARES_OF_BEST.withItsKind)
      return !this.task.old.all && isClear && shareOfBest > SHARES_OF_BEST.likeNothingElse ? Possible : Outsider;
    if (!isClear) return isAlone && own > rival ? Possible : Unlikely;
    if (!isAlone) return Possible;
    const isPlainSibling = piece.parent === this.best.parent && own > LEADS.unrivalled * rival;
    return isPlainSibling || shareOfBest >= SHARES_OF_BEST.alone ? Member : Likely;
  }

  /** Whether so little speaks against a piece that looking like the members is enough. */
  isPlausible(piece: Piece): boolean {
    if (this.clearCase(piece) === Outsider || this.isOfOtherList(piece)) return false;
    if (!this.isScored(piece)) return true;
    const { candidates, old } = this.task;
    const { own, rival } = candidates.scoresOf(piece);
    if (piece.length === 0) return own > rival && own >= SCORES.suggestive;
    const mayBeAbsent = !old.all && old.readings.length < old.scopes.length;
    if (own < rival && (mayBeAbsent || own < SHARES_OF_BEST.likeNothingElse * this.bestScore)) return false;
    return own >= SCORES.faint && rival <= (rival < SCORES.suggestive ? 2 : LEADS.clear) * own;
  }

  private clearCase(piece: Piece): Membership | undefined {
    if (piece.length === 0 && this.task.candidates.models.every(({ length }) => length > 0)) return Outsider;
    if (!this.isScored(piece)) return undefined;
    const { isRecognised, isTaken } = this.task.candidates.scoresOf(piece);
    return isRecognised ? Member : isTaken ? Outsider : undefined;
  }

  /** Where the old items were siblings, what is elsewhere and has no class of the best is another list. */
  private isOfOtherList(piece: Piece): boolean {
    if (!this.wereSiblings || piece.kind === this.best.kind || piece.parent === this.best.parent) return false;
    const [own, best] = [piece.classes, this.best.classes];
    return own.length + best.length > 0 && !own.some((name) => best.includes(name));
  }

  isScored(piece: Piece): boolean {
    const isRare = () => (this.groups.get(this.kindOf(piece)) as Piece[]).length <= MOST_SCORED / 4;
    return piece.isDescribed && (this.task.candidates.wanted.size <= MOST_SCORED || isRare());
  }

  private voteOf(group: string): boolean {
    const { candidates, old, isEligible } = this.task;
    const isInFavour = (piece: Piece) => {
      const { own, rival } = candidates.scoresOf(piece);
      return own >= Math.max(this.bestScore * SHARES_OF_BEST.withItsKind, (old.all ? LEADS.plain : 1) * rival);
    };
    const voters = () => sample((this.groups.get(group) ?? []).filter(isEligible), VOTERS);
    if (!this.votes.has(group)) this.votes.set(group, shareOf(voters(), isInFavour) > 0.5);
    return this.votes.get(group) as boolean;
  }

  private kindOf({ kind, rankInKind }: Piece): string {
    return this.task.old.all ? `${kind}` : `${kind}.${rankInKind}`;
  }

  private groupOf(piece: Piece): string {
    return this.tookSome && piece.isDescribed ? `${this.kindOf(piece)} ${piece.parent?.index}` : this.kindOf(piece);
  }
}

/** Where the old list filled its parent, so does the new one. Without a class, one kind may hold things of many sorts. */
function isSiblingOfKind({ candidates: { wanted, models } }: Task, one: Piece, other: Piece): boolean {
  if (one.kind !== other.kind || one.parent !== other.parent || one.classes.length === 0) return false;
  return models[0].parent?.children.every((child) => child.length === 0 || wanted.has(child)) === true;
}

/** The pieces with a class that hardly any but members have. */
function withClassOf(page: IndexedPage, members: Piece[]): Piece[] {
  const known = new Set(members);
  const byClass = new Map(sample(members, 12).flatMap(({ classes }) => classes.map((name) => [name, [] as Piece[]])));
  for (const piece of page.pieces) for (const name of piece.classes) byClass.get(name)?.push(piece);
  return [...byClass.values()].filter((pieces) => shareOf(pieces, (one) => known.has(one)) >= MARKING_SHARE).flat();
}

/** Where no old item held another, only the likelier of two such new ones is an item. */
function dropNested(task: Task, memberships: Memberships, best: Piece): void {
  const { candidates } = task;
  const inners = new Map<Piece, Piece[]>();
  for (const piece of memberships.keys())
    for (const outer of ancestorsOf(piece)) if (memberships.has(outer)) addToGroup(inners, outer, piece);
  // Among plain values, one with parts is a box around the value and something else.
  const arePlain = ![...candidates.wanted, best].some(isDivided);
  const membershipOf = (piece: Piece) => memberships.get(piece) ?? Outsider;
  const rankOf = (piece: Piece) => {
    const isRow = !arePlain && membershipOf(piece) === Member && isSiblingOfKind(task, piece, best);
    if (piece === best || isRow) return Number.POSITIVE_INFINITY;
    return arePlain && isDivided(piece) ? 0 : membershipOf(piece) + candidates.scoresOf(piece).own;
  };
  for (const [outer, within] of [...inners].sort(([one], [other]) => one.index - other.index)) {
    if (!memberships.has(outer)) continue;
    const isBox = within.some((piece) => rankOf(piece) > rankOf(outer));
    // A box that is surely of the list has its item within.
    if (isBox && within.length === 1 && memberships.has(within[0]))
      memberships.set(within[0], Math.max(membershipOf(within[0]), membershipOf(outer)));
    for (const piece of isBox ? [outer] : within) memberships.delete(piece);
  }
}
