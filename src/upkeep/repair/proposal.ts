// From the likeliest piece to a selector for it and, in a list, for all like it.

import { sample, shareOf } from '../../base/sample.ts';
import { candidatesFor } from '../../infer/selectors/candidates.ts';
import { coveringSelector, type Trial } from '../../infer/selectors/cover.ts';
import { matcherOf } from '../../infer/selectors/matcher.ts';
import { scopeOf } from '../../infer/selectors/scopes.ts';
import { searchSelector } from '../../infer/selectors/search.ts';
import { byCost, type Candidate } from '../../infer/selectors/steps.ts';
import { compileQuery } from '../../query/index.ts';
import { ROOT } from '../../tree/layout.ts';
import { oddBoxes } from './boxes.ts';
import { isHarmless } from './harm.ts';
import { Standing, standingsAround } from './membership.ts';
import type { Task } from './task.ts';
import { lostTwins } from './twins.ts';

export interface Proposal extends Candidate {
  /** What it reads on the new page. */
  nodes: number[];
  /** Those of them that do not belong. */
  strangers: number[];
  /** The nodes that seem to belong, and that it leaves out. */
  missed: number[];
  /** The sum of the standings of what it reads, less its cost. */
  merit: number;
}

const MOST_WRAPPERS = 4;
/** So many records stand for all in the search for a field's selector. */
const MOST_SHOWN = 30;
/** A selector this cheap that fits exactly ends the search. */
const PLAIN_COST = 6;
/** What one unit of a selector's cost is worth, where a member is worth 1. */
const COST_WORTH = 0.02;
const MISSING_WORTH = 0.2;
/** For a selector that has not been tried on further pages. */
const UNTRIED_COST = 2;
/** For a selector that reads something else on pages of the old layout. */
const HARM_COST = 12;
/** Fields such as "@id" and "> td" need the record's own element, not a wrapper. */
const OTHER_TAG_COST = 1.5;
/** A list that must be pieced together, or trimmed, by positions is a guess. */
const BY_POSITIONS = /, .*:nth-|:nth-.*, |:not\(:nth-| \| /;

export function propose(task: Task, best: number): Proposal | undefined {
  const isList = task.old.all || task.records !== undefined;
  const standings = isList ? standingsAround(task, best) : new Map([[best, Standing.Member]]);
  for (const node of task.refused ?? []) standings.delete(task.comparison.after.pieceAt(node) as number);
  const search = new Search(task, standings);
  const proposals: Proposal[] = [];
  const isSettled = () => proposals.some(({ strangers, missed }) => strangers.length + missed.length === 0);
  const targets = task.targetsOf(best).slice(0, MOST_WRAPPERS);
  const exact = targets.flatMap((node) => search.exactly(node, task.old.all ? PLAIN_COST : undefined) ?? []);
  for (const candidate of exact.sort(byCost)) if (!isSettled()) proposals.push(...search.assess(candidate));
  // Ever wider circles of pieces are tried, until a cheap selector leaves no doubt.
  let size = 0;
  for (const least of isList ? [Standing.Member, Standing.Likely, Standing.Possible] : []) {
    const pieces = search.atLeast(least);
    const isPlain = ({ nodes, strangers, cost }: Proposal) =>
      nodes.length >= pieces.length && strangers.length === 0 && cost < PLAIN_COST;
    const isNeeded = least !== Standing.Possible || proposals.every(({ missed }) => missed.length > 0);
    if (pieces.length > size && isNeeded && !proposals.some(isPlain))
      proposals.push(...search.assess(search.covering(pieces)));
    size = pieces.length;
  }
  if (task.old.all && !isSettled()) proposals.push(...search.assess(search.exactly(targets[0])));
  return proposals.sort((one, other) => other.merit - one.merit || byCost(one, other))[0];
}

class Search {
  private readonly task: Task;
  private readonly standings: Map<number, Standing>;
  private readonly circles = new Map<Standing, number[]>();
  private readonly memberKinds: Set<number>;
  private readonly oldTag: string;
  private readonly name: string | undefined;

  constructor(task: Task, standings: Map<number, Standing>) {
    const { outline } = task.comparison.before;
    this.task = task;
    this.standings = standings;
    this.oldTag = outline.name(outline.elementOf(task.old.readings[0].node));
    this.memberKinds = new Set(this.atLeast(Standing.Likely).map((piece) => task.comparison.after.kinds[piece]));
    this.name = task.old.keys.at(-1);
  }

  /** The pieces of this standing or better; for a field with one value, the likeliest in each record. */
  atLeast(least: Standing): number[] {
    if (!this.circles.has(least)) this.circles.set(least, this.gather(least));
    return this.circles.get(least) as number[];
  }

  private gather(least: Standing): number[] {
    const { kinds } = this.task.comparison.after;
    const [best] = this.standings.keys();
    // Of two members in one record, the one that the template makes as it does the best is meant.
    const ranked = [...this.standings]
      .filter(([, standing]) => standing >= least)
      .sort((a, b) => b[1] - a[1] || Number(kinds[b[0]] === kinds[best]) - Number(kinds[a[0]] === kinds[best]));
    const pieces = ranked.map(([piece]) => piece);
    const served = new Set<number>();
    const isFirstIn = (scope: number) => !served.has(scope) && served.add(scope);
    return this.task.old.all ? pieces : pieces.filter((piece) => isFirstIn(this.scopeOf(piece)));
  }

  /** The best selector for just the members, read at the nodes that are most like the given one. */
  exactly(model: number, mostCost?: number): Candidate | undefined {
    const { comparison, old, records, others, targetsOf } = this.task;
    const { outline } = comparison.after;
    const element = outline.elementOf(model);
    const likeness = (node: number) => {
      const other = outline.elementOf(node);
      return (
        Number(outline.paths[other] === outline.paths[element]) +
        Number(outline.name(other) === outline.name(element)) +
        Number(outline.classes(other)[0] === outline.classes(element)[0])
      );
    };
    const members = this.atLeast(Standing.Member);
    if (members.length === 0) return undefined;
    const nodes = (old.all ? members : sample(members, MOST_SHOWN)).map((piece) => {
      const targets = targetsOf(piece);
      return targets.includes(model) ? model : targets.toSorted((one, other) => likeness(other) - likeness(one))[0];
    });
    const found = searchSelector({
      ...{ outline, records, others, mostCost, name: this.name },
      ...(old.all ? { include: nodes.sort((a, b) => a - b), match: 'exactly' } : { include: nodes, match: 'first' }),
      extraCost: (text) => (old.all && BY_POSITIONS.test(text) ? Number.POSITIVE_INFINITY : this.harmOf(text)),
    });
    const isGuess = found && old.all && BY_POSITIONS.test(found.text);
    return found && !isGuess ? { text: found.text, cost: found.cost + this.tagCostOf(model) } : undefined;
  }

  /** A selector that matches these pieces and no stranger, and is free to match those in between. */
  covering(pieces: number[]): Candidate | undefined {
    const { comparison, records, targetsOf } = this.task;
    const { outline } = comparison.after;
    const last = pieces.reduce((most, piece) => Math.max(most, this.scopeOf(piece)), ROOT);
    const known = records?.filter((id, index) => id <= last || index < 2 * MOST_SHOWN);
    const scopes = known ? sample(known, 2 * MOST_SHOWN) : [ROOT];
    const items = pieces.filter((piece) => scopes.includes(this.scopeOf(piece)));
    const owners = new Map(items.map((piece) => [this.scopeOf(piece), piece]));
    const found = coveringSelector({
      outline,
      items,
      deservesRule: (piece) =>
        this.standings.get(piece) === Standing.Member &&
        (!this.task.old.all || comparison.after.pieces[piece].length > 0),
      elementsOf: (piece) => comparison.after.pieces[piece].elements,
      // An id within a record is that of one record, and tells nothing of the next.
      allows: (filter) => records === undefined || !filter.includes('#'),
      basesOf: (piece) =>
        targetsOf(piece)
          .slice(0, MOST_WRAPPERS)
          .flatMap((model) =>
            candidatesFor(outline, model, this.scopeOf(piece), this.name).map((candidate) => ({
              ...candidate,
              cost: candidate.cost + this.tagCostOf(model),
              model,
            })),
          ),
      tryOut: (rule) => this.tryOut(rule, scopes, owners),
    });
    return found && { text: found.text, cost: found.cost + UNTRIED_COST + this.harmOf(found.text) };
  }

  assess(candidate: Candidate | undefined): Proposal[] {
    if (candidate === undefined) return [];
    const { comparison, suitors, old, records } = this.task;
    const query = compileQuery(candidate.text);
    const { outline } = comparison.after;
    const nodes = (records ?? [ROOT]).flatMap((scope) =>
      query.select(outline.tree, scope).slice(0, old.all ? undefined : 1),
    );
    const read = new Set<number | undefined>();
    const standings = nodes.map((node) => this.standingAt(node, read));
    const hasValue = (node: number) =>
      old.all || old.holdsRecords || outline.length(node) > 0 || outline.text(node) !== '';
    const hasLostSome =
      nodes.filter(hasValue).length / (records?.length ?? 1) < old.readings.length / old.scopes.length;
    const missed = [
      ...this.missedBy(nodes, standings, read, hasLostSome),
      ...(old.all ? lostTwins(this.task, nodes) : []),
    ];
    // A few uncertain values may go with many sure ones.
    const isShaky = hasLostSome && shareOf(standings, (standing) => standing >= Standing.Likely) <= 0.5;
    const isOdd = (node: number) =>
      old.all && outline.length(node) > 0 && !suitors.isFree(comparison.after.pieceAt(node) as number);
    const boxes = new Set(old.all ? oddBoxes(this.task, nodes) : []);
    const strangers = nodes.filter(
      (node, at) =>
        boxes.has(node) ||
        standings[at] === Standing.Stranger ||
        (standings[at] <= Standing.Possible && (isShaky || isOdd(node))),
    );
    const merit =
      standings.reduce((sum, standing) => sum + standing, 0) -
      missed.length * MISSING_WORTH -
      candidate.cost * COST_WORTH;
    return nodes.length > 0 ? [{ ...candidate, nodes, strangers, missed, merit }] : [];
  }

  /** Where the list has become shorter, a piece that may be one of the rest casts doubt on it. */
  private missedBy(
    nodes: number[],
    standings: Standing[],
    read: Set<number | undefined>,
    hasLostSome: boolean,
  ): number[] {
    const { old, targetsOf } = this.task;
    const wasInAll = !old.all && old.readings.length === old.scopes.length;
    const faintest = wasInAll ? Standing.Unlikely : Standing.Possible;
    const [needed, enough] = hasLostSome ? [faintest, Standing.Possible] : [Standing.Member, Standing.Likely];
    const served = new Set(nodes.filter((_, at) => standings[at] >= enough).map((node) => scopeOf(this.task, node)));
    return this.atLeast(needed)
      .filter((piece) => !read.has(piece) && (old.all || !served.has(this.scopeOf(piece))))
      .map((piece) => targetsOf(piece)[0]);
  }

  /** `owners` has the piece that a field with one value should read in each record. */
  private tryOut(rule: Candidate, scopes: number[], owners: Map<number, number>): Trial<number> {
    const { comparison, old } = this.task;
    const matchesIn = matcherOf(comparison.after.outline).inScopes(rule);
    const trial: Trial<number> = { items: [], faults: [], worth: 0 };
    const read = new Set<number | undefined>();
    for (const scope of scopes) {
      for (const node of matchesIn(scope)) {
        const [standing, piece] = [this.standingAt(node, read), comparison.after.pieceAt(node) as number];
        const isInTheWay = !old.all && owners.has(scope) && piece !== owners.get(scope);
        if (standing === Standing.Stranger || isInTheWay) {
          trial.faults.push(node);
          continue;
        }
        trial.items.push(piece);
        trial.worth += standing / COST_WORTH;
        if (!old.all) break;
      }
    }
    return trial;
  }

  /** `read` gathers the pieces, of which none may be read twice. */
  private standingAt(node: number, read: Set<number | undefined>): Standing {
    const { comparison, old, targetsOf } = this.task;
    const piece = comparison.after.pieceAt(node);
    const isLater = piece !== undefined && !old.all && !comparison.after.isDescribed(piece);
    if (isLater && this.memberKinds.has(comparison.after.kinds[piece])) return Standing.Member;
    const standing = this.standings.get(piece as number);
    if (standing !== undefined && !read.has(piece) && targetsOf(piece as number).includes(node)) {
      read.add(piece);
      return standing;
    }
    const givesNothing = !old.all && !old.holdsRecords && comparison.after.outline.text(node) === '';
    return givesNothing ? Standing.Unlikely : Standing.Stranger;
  }

  private scopeOf(piece: number): number {
    return scopeOf(this.task, this.task.targetsOf(piece)[0]);
  }

  private tagCostOf(node: number): number {
    const { outline } = this.task.comparison.after;
    return outline.name(outline.elementOf(node)) === this.oldTag ? 0 : OTHER_TAG_COST;
  }

  private harmOf(selector: string): number {
    return isHarmless(this.task.comparison.before.outline, this.task.old, selector) ? 0 : HARM_COST;
  }
}
