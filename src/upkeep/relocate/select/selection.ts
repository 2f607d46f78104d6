// Stage 3, select: from the pieces that match to a selector. This is what lists and single values have in common.
import { sample } from '../../../base/sample.ts';
import { candidatesFor, withHeadings } from '../../../infer/selectors/candidates.ts';
import { coveringSelector, type Trial } from '../../../infer/selectors/cover.ts';
import { matcherOf } from '../../../infer/selectors/matcher.ts';
import type { Outline } from '../../../infer/selectors/outline.ts';
import { scopeOf } from '../../../infer/selectors/scopes.ts';
import { searchSelector, type Wanted } from '../../../infer/selectors/search.ts';
import { byCost, type Candidate } from '../../../infer/selectors/steps.ts';
import { ROOT } from '../../../tree/layout.ts';
import { nodesRead } from '../../parts.ts';
import type { Piece } from '../features/pieces.ts';
import type { Memberships } from '../match/membership.ts';
import type { Task } from '../match/task.ts';
import { COSTS, Membership } from '../weights.ts';

export interface Proposal extends Candidate {
  /** What it reads on the new page, and those of them that do not belong. */
  nodes: number[];
  outsiders: number[];
  /** The nodes that seem to belong, and that it leaves out. */
  missed: number[];
  merit: number;
}

/** What a selector reads. `hasLostSome`: it is less than the old page had. */
export interface Matches {
  nodes: number[];
  memberships: Membership[];
  pieces: Set<Piece>;
  hasLostSome: boolean;
}

type Rules = Pick<Wanted, 'match' | 'mostCost' | 'extraCost'>;

const MOST_WRAPPERS = 4;
/** So many records stand for all in the search for a field's selector. */
export const MOST_RECORDS = 30;

const isFlawless = ({ outsiders, missed }: Proposal) => outsiders.length + missed.length === 0;

export abstract class Selection {
  protected readonly task: Task;
  protected readonly best: Piece;
  protected readonly memberships: Memberships;
  protected readonly proposals: Proposal[] = [];

  constructor(task: Task, memberships: Memberships) {
    this.task = task;
    [this.best] = memberships.keys();
    this.memberships = memberships;
  }

  /** The best selector that is found, with its flaws. */
  abstract select(): Proposal | undefined;
  protected abstract flawsOf(matches: Matches): Pick<Proposal, 'outsiders' | 'missed'>;
  /** Adds the matches in one scope to a trial, as items or as faults. `wanted` is a piece that should be read there. */
  protected abstract sortMatches(matches: readonly number[], wanted: Piece | undefined, trial: Trial<Piece>): void;

  protected get isSettled(): boolean {
    return this.proposals.some(isFlawless);
  }

  protected get bestProposal(): Proposal | undefined {
    const fit = this.isSettled ? this.proposals.filter(isFlawless) : this.proposals;
    return fit.toSorted((one, other) => other.merit - one.merit || byCost(one, other))[0];
  }

  /** Tries for just these pieces, read at each wrapper of the best one in turn. */
  protected tryExactly(pieces: Piece[], rules: Rules, wrappers = MOST_WRAPPERS): void {
    const { after, old, records, others, targetsOf } = this.task;
    const extraCost = (text: string) => rules.extraCost?.(text) || this.oldPageCost(text);
    const wanted = { ...rules, outline: after.outline, records, others, extraCost, name: old.keys.at(-1) };
    const models = pieces.length > 0 ? targetsOf(this.best).slice(0, wrappers) : [];
    let { mostCost } = rules;
    const found = models.flatMap((model) => {
      const include = pieces.map((piece) => mostLike(after.outline, model, targetsOf(piece)));
      const selector = searchSelector({ ...wanted, include, mostCost });
      if (!selector || rules.extraCost?.(selector.text)) return [];
      mostCost = Math.min(selector.cost, mostCost ?? selector.cost);
      return selector;
    });
    for (const selector of found.sort(byCost)) if (!this.isSettled) this.assess(selector);
  }

  /** Tries ever less certain pieces, until a cheap selector leaves no doubt. */
  protected tryCovering(): void {
    let size = 0;
    for (const least of [Membership.Member, Membership.Likely, Membership.Possible]) {
      const pieces = this.wanted(least);
      const isPlain = ({ nodes, outsiders, cost }: Proposal) =>
        nodes.length >= pieces.length && outsiders.length === 0 && cost < COSTS.plain;
      const isNeeded = least !== Membership.Possible || !this.isSettled;
      if (pieces.length > size && isNeeded && !this.proposals.some(isPlain)) this.cover(pieces);
      size = pieces.length;
    }
  }

  /** Tries for a selector that matches these pieces and no outsider, and is free to match those in between. */
  private cover(pieces: Piece[]): void {
    const { after, old, records, targetsOf } = this.task;
    const { outline } = after;
    const last = pieces.reduce((most, piece) => Math.max(most, this.scopeOf(piece)), ROOT);
    const known = records?.filter((id, index) => id <= last || index < 2 * MOST_RECORDS);
    const scopes = sample(known ?? [ROOT], 2 * MOST_RECORDS);
    const items = pieces.filter((piece) => scopes.includes(this.scopeOf(piece)));
    const wantedIn = new Map(items.map((piece) => [this.scopeOf(piece), piece]));
    const tryOut = (rule: Candidate) => {
      const matchesIn = matcherOf(outline).inScopes(rule);
      const trial: Trial<Piece> = { items: [], faults: [], worth: 0 };
      for (const scope of scopes) this.sortMatches(matchesIn(scope), wantedIn.get(scope), trial);
      return trial;
    };
    const isLasting = (heading: string) => !records && this.task.before.outline.letters.includes(heading);
    const rulesFor = (model: number) => {
      const own = candidatesFor(outline, model, this.scopeAt(model), old.keys.at(-1));
      return withHeadings(outline, model, own, isLasting).map((rule) => ({ ...rule, model }));
    };
    // A record has room for one value only, so there a likely one is sure enough.
    const least = old.all ? Membership.Member : Membership.Likely;
    const found = coveringSelector({
      outline,
      items,
      deservesRule: (piece) => (this.memberships.get(piece) as Membership) >= least && (piece.length > 0 || !old.all),
      elementsOf: ({ elements }) => elements,
      // An id within a record is that of one record, and tells nothing of the next.
      allows: (filter) => records === undefined || !filter.includes('#'),
      basesOf: (piece) => targetsOf(piece).slice(0, MOST_WRAPPERS).flatMap(rulesFor),
      tryOut,
    });
    if (found) this.assess({ ...found, cost: found.cost + COSTS.untriedOnFurtherPages + this.oldPageCost(found.text) });
  }

  protected assess(selector: Candidate): void {
    const { old, records } = this.task;
    const { outline } = this.task.after;
    const nodes = nodesRead(outline.tree, selector.text, records ?? [ROOT], old.all);
    if (nodes.length === 0) return;
    const pieces = new Set<Piece>();
    const memberships = nodes.map((node) => this.membershipAt(node, pieces));
    const filled = old.all || old.holdsRecords ? nodes : nodes.filter((id) => outline.length(id) || outline.text(id));
    const hasLostSome = filled.length / (records?.length ?? 1) < old.readings.length / old.scopes.length;
    const flaws = this.flawsOf({ nodes, memberships, pieces, hasLostSome });
    const worth = COSTS.member * memberships.reduce((sum, membership) => sum + membership, 0);
    const merit = worth - COSTS.missedItem * flaws.missed.length - selector.cost;
    this.proposals.push({ ...selector, ...flaws, nodes, merit });
  }

  /** `read` gathers the pieces, of which none may be read twice. */
  protected membershipAt(node: number, read: Set<Piece>): Membership {
    const piece = this.task.after.pieceAt(node);
    const membership = piece && this.memberships.get(piece);
    if (!piece || !membership || read.has(piece) || !this.task.targetsOf(piece).includes(node))
      return Membership.Outsider;
    read.add(piece);
    return membership;
  }

  /** A few uncertain values may go with many sure ones. */
  protected isMostlyUncertain({ memberships, hasLostSome }: Matches): boolean {
    return hasLostSome && 2 * memberships.filter((one) => one >= Membership.Likely).length <= memberships.length;
  }

  /** The pieces of this membership or better, likeliest first, and then those of the best piece's kind. */
  protected wanted(least: Membership): Piece[] {
    const isOfBestKind = ({ kind }: Piece) => Number(kind === this.best.kind);
    return [...this.memberships]
      .filter(([, membership]) => membership >= least)
      .sort((one, other) => other[1] - one[1] || isOfBestKind(other[0]) - isOfBestKind(one[0]))
      .map(([piece]) => piece);
  }

  protected scopeOf(piece: Piece): number {
    return this.scopeAt(this.task.targetsOf(piece)[0]);
  }

  protected scopeAt(node: number): number {
    return scopeOf({ records: this.task.records, outline: this.task.after.outline }, node);
  }

  /** The new selector is tried first, so on pages of the old layout it should read the same or nothing. */
  private oldPageCost(selector: string): number {
    const { old } = this.task;
    const { outline } = this.task.before;
    const readsSame = sample([...old.scopes.keys()], 10).every((scope) => {
      const matches = nodesRead(outline.tree, selector, [old.scopes[scope]], old.all);
      if (matches.length === 0) return true;
      const expected = old.readings.filter((reading) => reading.scope === scope).map(({ node }) => node);
      const isSame = (id: number, at: number) =>
        id === expected[at] || (!old.holdsRecords && outline.text(id) === outline.text(expected[at]));
      return matches.length === expected.length && matches.every(isSame);
    });
    return readsSame ? 0 : COSTS.misreadsOldPage;
  }
}

/** Of the wrappers of one piece, the one that stands as the model does. */
function mostLike(outline: Outline, model: number, nodes: readonly number[]): number {
  if (nodes.includes(model)) return model;
  const traitsOf = (id: number) => [outline.paths[id], outline.name(id), outline.classes(id)[0]];
  const traits = traitsOf(outline.elementOf(model));
  const likeness = (id: number) => traitsOf(outline.elementOf(id)).filter((trait, at) => trait === traits[at]).length;
  return nodes.toSorted((one, other) => likeness(other) - likeness(one))[0];
}
