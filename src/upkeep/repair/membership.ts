// Which pieces of the new page belong to a list: the records of a page, or one field's values in all records.
import { addToGroup } from '../../base/groups.ts';
import { sample, shareOf } from '../../base/sample.ts';
import { markedLike, placedLike } from './look-alikes.ts';
import { isDivided, outerPieces } from './pieces.ts';
import { RECOGNISED } from './suitors.ts';
import type { Task } from './task.ts';
import type { Version } from './version.ts';

/** What it is worth that a selector matches a piece. Between the two ends, a simple selector may decide. */
export enum Standing {
  Member = 1,
  Likely = 0.3,
  Possible = 0.05,
  Unlikely = -0.2,
  Stranger = -2,
}

const VOTERS = 5;
/** So many pieces of one kind are judged together. */
const SMALLEST_GROUP = 3;
/** In a list up to this long there is time to judge each piece; in a longer one, those of rare kinds. */
const MOST_ASKED = 120;
/** How many times more like the wanted pieces than like any other a piece must be: alone, and in a vote of its kind. */
const CLEAR_RATIO = 1.3;
const PLAIN_RATIO = 1.15;
/** With this ratio, a sibling of the best piece belongs even if it is built like no other. */
const UNRIVALLED_RATIO = 3;
/** The share of the best piece's score that the others of its list reach: with their kind, and alone. */
const FELLOW_SHARE = 0.45;
const LONER_SHARE = 0.8;
/** With this share, a field's value may still belong if it is like nothing else. */
const FAINT_SHARE = 0.3;
/** A higher score comes of having kept the same text, which the others need not have. */
const HIGHEST_BAR = 0.6;
/** A piece this much like another old one does not belong for its looks alone. */
const SUGGESTIVE = 0.4;
/** Nor does one that is less like the old items than this. */
const FAINTEST = 0.1;

/** The pieces that are not plain strangers, likeliest first. */
export function standingsAround(task: Task, best: number): Map<number, Standing> {
  const judge = new Judge(task, best);
  const standings = new Map([[best, Standing.Member]]);
  const { suitors, comparison, targetsOf } = task;
  // An item that is built like no other is found only by its own old self.
  const oneOfEachKind = new Map(suitors.models.map((old) => [comparison.before.kinds[old], old])).values();
  const successors = sample([...oneOfEachKind], MOST_ASKED)
    .map((old) => comparison.successorOf(old).piece)
    .filter((piece) => targetsOf(piece).length > 0);
  // In the later records of a long list, a field's value goes by its kind.
  const among = task.old.all ? comparison.after.pieces.keys() : comparison.after.described;
  for (const piece of new Set([...suitors.nearly(best, FELLOW_SHARE / 2, among), ...successors])) {
    if (piece !== best) standings.set(piece, judge.standingOf(piece));
  }
  const members = [...standings.keys()].filter((piece) => standings.get(piece) === Standing.Member);
  const marked = new Set(suitors.wanted.size > MOST_ASKED ? [] : markedLike(comparison.after, members));
  const placed = suitors.wanted.size > MOST_ASKED || !task.old.all ? [] : placedLike(task, members);
  for (const piece of new Set([...marked, ...placed])) {
    if ((standings.get(piece) ?? Standing.Stranger) >= Standing.Likely || targetsOf(piece).length === 0) continue;
    if (judge.mayGoByLooks(piece)) standings.set(piece, Standing.Likely);
    else if (marked.has(piece) && judge.isContested(piece)) standings.set(piece, Standing.Possible);
  }
  if (!isNested(comparison.before, suitors.models)) dropNested(task, standings);
  return new Map([...standings].filter(([, standing]) => standing !== Standing.Stranger));
}

/** A kind, or a kind and a parent. */
type Group = number | string;

/** Pieces that the template makes alike are judged together, unless one has a clear answer of its own. */
class Judge {
  private readonly task: Task;
  private readonly best: number;
  private readonly wasOneRow: boolean;
  private readonly bestScore: number;
  private readonly wantsText: boolean;
  /** The old selector may have taken only some of a kind, such as the items under one heading. */
  private readonly tookSome: boolean;
  private readonly groups = new Map<Group, number[]>();
  private readonly votes = new Map<Group, boolean>();

  constructor(task: Task, best: number) {
    const { before, after } = task.comparison;
    const { wanted } = task.suitors;
    this.task = task;
    this.best = best;
    this.wasOneRow = task.old.all && new Set([...wanted].map((piece) => before.pieces[piece].parent)).size === 1;
    this.bestScore = Math.min(task.suitors.claim(best).own, HIGHEST_BAR);
    this.wantsText = [...wanted].every((piece) => before.pieces[piece].length > 0);
    const oldKinds = new Set(task.suitors.models.map((piece) => this.kindOf(before, piece)));
    this.tookSome = before.described.some((piece) => oldKinds.has(this.kindOf(before, piece)) && !wanted.has(piece));
    for (const piece of after.described) {
      addToGroup(this.groups, this.kindOf(after, piece), piece);
      if (this.tookSome) addToGroup(this.groups, this.groupOf(piece), piece);
    }
  }

  /** Whether so little speaks against a piece that looking like the members is enough. */
  mayGoByLooks(piece: number): boolean {
    if (this.clearStandingOf(piece) === Standing.Stranger || this.isFarOff(piece)) return false;
    if (!this.isAsked(piece)) return true;
    const { own, other } = this.task.suitors.claim(piece);
    if (this.task.comparison.after.pieces[piece].length === 0) return own > other && own >= SUGGESTIVE;
    return own >= FAINTEST && other <= (other < SUGGESTIVE ? 2 : CLEAR_RATIO) * own;
  }

  /** Whether a piece is at least half as much like the old items as like anything else. */
  isContested(piece: number): boolean {
    const { own, other } = this.task.suitors.claim(piece);
    return this.clearStandingOf(piece) === undefined && own >= other / 2;
  }

  /** The standing of a piece that leaves no doubt by itself. */
  private clearStandingOf(piece: number): Standing | undefined {
    if (this.wantsText && this.task.comparison.after.pieces[piece].length === 0) return Standing.Stranger;
    if (!this.isAsked(piece)) return undefined;
    const { own, other } = this.task.suitors.claim(piece);
    if (own > CLEAR_RATIO * other && this.task.suitors.hasOldText(piece)) return Standing.Member;
    if (Math.max(own, other) < RECOGNISED || Math.max(own, other) <= CLEAR_RATIO * Math.min(own, other))
      return undefined;
    return own > other ? Standing.Member : Standing.Stranger;
  }

  standingOf(piece: number): Standing {
    const clear = this.clearStandingOf(piece);
    if (clear !== undefined) return clear;
    const group = this.groupOf(piece);
    if (!this.isAsked(piece)) return this.voteOf(group) ? Standing.Member : Standing.Stranger;
    const { own, other } = this.task.suitors.claim(piece);
    const isAlone = (this.groups.get(group) ?? []).length < SMALLEST_GROUP;
    if (this.isFarOff(piece)) return own > other ? Standing.Unlikely : Standing.Stranger;
    if (this.task.comparison.after.pieces[piece].length === 0 && !this.mayGoByLooks(piece))
      return own > other ? Standing.Possible : Standing.Unlikely;
    if (!isAlone && this.voteOf(group) && this.mayGoByLooks(piece))
      return own > other ? Standing.Member : Standing.Likely;
    if (other > CLEAR_RATIO * own) return Standing.Stranger;
    if (own < this.bestScore * FELLOW_SHARE) {
      const isNothingElse = !this.task.old.all && own > CLEAR_RATIO * other && own > this.bestScore * FAINT_SHARE;
      return isNothingElse ? Standing.Possible : Standing.Stranger;
    }
    if (own <= CLEAR_RATIO * other) return isAlone && own > other ? Standing.Possible : Standing.Unlikely;
    if (!isAlone) return Standing.Possible;
    const { pieces } = this.task.comparison.after;
    const isPlainSibling = pieces[piece].parent === pieces[this.best].parent && own > UNRIVALLED_RATIO * other;
    return isPlainSibling || own >= this.bestScore * LONER_SHARE ? Standing.Member : Standing.Likely;
  }

  /** Where the old list was one row of siblings, what is elsewhere and has no class of the best is another list. */
  private isFarOff(piece: number): boolean {
    const { after } = this.task.comparison;
    const { pieces, kinds } = after;
    if (!this.wasOneRow || kinds[piece] === kinds[this.best] || pieces[piece].parent === pieces[this.best].parent)
      return false;
    const [own, best] = [piece, this.best].map((one) => after.classesOf(one));
    return own.length + best.length > 0 && !own.some((name) => best.includes(name));
  }

  private isAsked(piece: number): boolean {
    const { suitors, comparison } = this.task;
    if (!comparison.after.isDescribed(piece)) return false;
    const kin = this.groups.get(this.kindOf(comparison.after, piece)) as number[];
    return suitors.wanted.size <= MOST_ASKED || kin.length <= MOST_ASKED / 4;
  }

  private voteOf(group: Group): boolean {
    const { suitors, old, targetsOf } = this.task;
    const isPlain = (piece: number) => {
      const { own, other } = suitors.claim(piece);
      return own >= Math.max(this.bestScore * FELLOW_SHARE, (old.all ? PLAIN_RATIO : 1) * other);
    };
    if (!this.votes.has(group)) {
      const voters = (this.groups.get(group) ?? []).filter((piece) => targetsOf(piece).length > 0);
      this.votes.set(group, shareOf(sample(voters, VOTERS), isPlain) > 0.5);
    }
    return this.votes.get(group) as boolean;
  }

  private kindOf({ kinds, twinRanks }: Version, piece: number): number {
    return this.task.old.all ? kinds[piece] : kinds[piece] + kinds.length * twinRanks[piece];
  }

  private groupOf(piece: number): Group {
    const { after } = this.task.comparison;
    const kind = this.kindOf(after, piece);
    return this.tookSome && after.isDescribed(piece) ? `${kind} ${after.pieces[piece].parent?.elements[0]}` : kind;
  }
}

function isNested({ pieces }: Version, list: number[]): boolean {
  const all = new Set(list.map((piece) => pieces[piece]));
  return [...all].some((piece) => outerPieces(piece).some((outer) => all.has(outer)));
}

/** Where no old item held another, only the likelier of two such new ones is an item. */
function dropNested({ comparison: { before, after }, suitors }: Task, standings: Map<number, Standing>): void {
  const numbers = new Map([...standings.keys()].map((piece) => [after.pieces[piece], piece]));
  const inners = new Map<number, number[]>();
  for (const [piece, standing] of standings) {
    if (standing === Standing.Stranger) continue;
    for (const outer of outerPieces(after.pieces[piece]).flatMap((one) => numbers.get(one) ?? []))
      addToGroup(inners, outer, piece);
  }
  // Among plain values, one with parts is a box around the value and something else.
  const wasPlain = [...suitors.wanted].every((piece) => !isDivided(before.pieces[piece]));
  const isBox = (piece: number) => wasPlain && isDivided(after.pieces[piece]) && !isDivided(after.pieces[best]);
  const [best] = standings.keys();
  const rankOf = (piece: number) =>
    piece === best
      ? Number.POSITIVE_INFINITY
      : isBox(piece)
        ? 0
        : (standings.get(piece) as Standing) + suitors.claim(piece).own;
  for (const [outer, within] of [...inners].sort(([one], [other]) => one - other)) {
    if (standings.get(outer) === Standing.Stranger) continue;
    const isHolder = within.some((piece) => rankOf(piece) > rankOf(outer));
    // A box that is surely of the list has its item within.
    if (isHolder && within.length === 1 && standings.get(within[0]) !== Standing.Stranger)
      standings.set(within[0], Math.max(standings.get(within[0]) as Standing, standings.get(outer) as Standing));
    for (const piece of isHolder ? [outer] : within) standings.set(piece, Standing.Stranger);
  }
}
