// A field with one value, on the page or in each record: the first match in each must be the right one.
import { sample } from '../../../base/sample.ts';
import type { Trial } from '../../../infer/selectors/cover.ts';
import { type Candidate, stepsFor } from '../../../infer/selectors/steps.ts';
import { cssQuery } from '../../../query/index.ts';
import type { Piece } from '../features/pieces.ts';
import { membershipsAround } from '../match/membership.ts';
import type { Task } from '../match/task.ts';
import { COSTS, Membership } from '../weights.ts';
import { type Matches, MOST_RECORDS, type Proposal, Selection } from './selection.ts';

const { Member, Likely, Possible, Unlikely, Outsider } = Membership;

export class SingleValueSelection extends Selection {
  private readonly memberKinds: Set<number>;

  constructor(task: Task, best: Piece) {
    super(task, task.records ? membershipsAround(task, best) : new Map([[best, Member]]));
    this.memberKinds = new Set(this.wanted(Likely).map(({ kind }) => kind));
  }

  select(): Proposal | undefined {
    this.tryExactly(sample(this.wanted(Member), MOST_RECORDS), { match: 'first' });
    if (this.task.records && !this.isSettled) this.tryBesideInnerRecords(this.task.records);
    if (this.task.records) this.tryCovering();
    return this.bestProposal;
  }

  /** A comment's replies have its markup, and may come before its own values. */
  private tryBesideInnerRecords(records: number[]): void {
    const { outline } = this.task.after;
    const inner = records.find((id, at) => at > 0 && outline.contains(records[at - 1], id));
    const nodes = this.task.targetsOf(this.best).filter((id) => outline.elementOf(id) === id);
    const fitsAll = ({ text }: Candidate) => records.every((id) => cssQuery(text).matches(outline.tree, id));
    const record = inner && stepsFor(outline, inner).find(fitsAll);
    if (!record) return;
    for (const { text, cost } of nodes.flatMap((id) => stepsFor(outline, id).slice(0, 2)))
      if (!this.isSettled) this.assess({ text: `${text}:not(:scope ${record.text} *)`, cost: cost + record.cost });
  }

  protected override wanted(least: Membership): Piece[] {
    const filled = new Set<number>();
    const isFirstIn = (scope: number) => !filled.has(scope) && filled.add(scope);
    return super.wanted(least).filter((piece) => isFirstIn(this.scopeOf(piece)));
  }

  /** Where fewer records have a value than before, even a faint candidate in one of them casts doubt. */
  protected flawsOf(matches: Matches) {
    const { nodes, memberships, pieces, hasLostSome } = matches;
    const { old, targetsOf } = this.task;
    const faintest = old.readings.length === old.scopes.length ? Unlikely : Possible;
    const [needed, enough] = hasLostSome ? [faintest, Possible] : [Member, Likely];
    const filled = new Set(nodes.filter((_, at) => memberships[at] >= enough).map((id) => this.scopeAt(id)));
    const missed = this.wanted(needed).filter((piece) => !pieces.has(piece) && !filled.has(this.scopeOf(piece)));
    const worst = this.isMostlyUncertain(matches) ? Possible : Outsider;
    const outsiders = nodes.filter((_, at) => memberships[at] <= worst);
    return { outsiders, missed: missed.map((piece) => targetsOf(piece)[0]) };
  }

  /** Whatever comes before the wanted piece of a record is in the way. */
  protected sortMatches(matches: readonly number[], wanted: Piece | undefined, trial: Trial<Piece>): void {
    for (const node of matches) {
      const [piece, membership] = [this.task.after.pieceAt(node), this.membershipAt(node, new Set())];
      if (membership !== Outsider && piece === (wanted ?? piece)) {
        trial.items.push(piece as Piece);
        trial.worth += membership * COSTS.member;
        return;
      }
      trial.faults.push(node);
    }
  }

  protected override membershipAt(node: number, read: Set<Piece>): Membership {
    const { after, old, oldNodes, candidates } = this.task;
    const piece = after.pieceAt(node);
    if (piece && !piece.isDescribed && this.memberKinds.has(piece.kind)) return Member;
    // Nested records may have shared a value on the old page too.
    const membership = super.membershipAt(node, candidates.wanted.size < oldNodes.length ? new Set() : read);
    return membership === Outsider && !old.holdsRecords && after.outline.text(node) === '' ? Unlikely : membership;
  }
}
