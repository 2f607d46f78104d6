import { UsageError } from '../../base/errors.ts';
import type { EarlierRun } from '../protocol.ts';
import type { RunParts, RunPlan } from '../run/crawl.ts';
import { Run, type StoredRun } from '../run/run.ts';

export interface StoredRuns {
  current?: StoredRun;
  earlier: StoredRun[];
}

interface Owner {
  /** The recipe's folder, if work is kept on disk. */
  folder(): string | undefined;
  onProgress(): void;
  /** `stored` has changed. */
  onChange(): void;
}

/** A recipe's crawls: the one in view, and the earlier ones whose rows no other has replaced yet. */
export class Runs {
  current: Run | undefined;
  private earlier: Run[];
  private removing: Promise<unknown> = Promise.resolve();
  private readonly parts: RunParts;
  private readonly owner: Owner;

  constructor(stored: StoredRuns | undefined, parts: RunParts, owner: Owner) {
    this.parts = parts;
    this.owner = owner;
    this.current = stored?.current && this.runOf(stored.current);
    this.earlier = stored?.earlier.map((one) => this.runOf(one)) ?? [];
  }

  get stored(): StoredRuns {
    return { current: this.current?.stored, earlier: this.earlier.map(({ stored }) => stored) };
  }

  /** The latest first. */
  listEarlier(): EarlierRun[] {
    return this.earlier.flatMap((run) => run.summary() ?? []).sort((one, other) => other.time - one.time);
  }

  findEarlier(id: string): Run {
    const run = this.earlier.find(({ stored }) => stored.id === id);
    if (run) return run;
    throw new UsageError('a later crawl has replaced that one');
  }

  requireIdle(): void {
    if (this.current?.stored.status.stage === 'running') throw new UsageError('a crawl is running; stop it first');
  }

  start(plan: RunPlan): Promise<null> {
    this.requireIdle();
    const run = this.runOf(Run.planned(plan), plan);
    this.show(run);
    return run.resume();
  }

  goBackTo(id: string): null {
    this.requireIdle();
    this.show(this.findEarlier(id));
    return null;
  }

  remove(isUnwanted: (run: Run) => boolean): void {
    const unwanted = this.all().filter(isUnwanted);
    if (unwanted.length === 0) return;
    this.earlier = this.earlier.filter((run) => !unwanted.includes(run));
    if (this.current && unwanted.includes(this.current)) this.current = this.earlier.pop();
    this.owner.onChange();
    // A folder that cannot be deleted costs only its space.
    this.removing = Promise.allSettled([this.removing, ...unwanted.map((run) => run.remove())]);
  }

  async close(): Promise<void> {
    await Promise.all(this.all().map((run) => run.close()));
    await this.removing;
  }

  private all(): Run[] {
    return [...this.earlier, this.current ?? []].flat();
  }

  private show(run: Run): void {
    this.earlier = this.all().filter((other) => other !== run);
    this.current = run;
    this.owner.onChange();
    this.remove((other) => other !== run && other.size?.values === 0);
  }

  private runOf(stored: StoredRun, plan?: RunPlan): Run {
    const onStage = () => {
      if (this.current !== run) return;
      this.owner.onChange();
      this.remove((other) => other !== run && replaces(run, other));
    };
    const run: Run = new Run(stored, plan, this.owner.folder(), this.parts, {
      onProgress: this.owner.onProgress,
      onStage,
    });
    return run;
  }
}

/** A row whose own page failed is still a row, and more columns make more values, so it goes by both. */
function replaces(later: Run, earlier: Run): boolean {
  const { stage } = later.stored.status;
  if (stage === 'done') return true;
  const [one, other] = [later.size, earlier.size];
  if (stage !== 'incomplete' || !one || !other) return false;
  return one.rowCount >= other.rowCount && one.values >= other.values;
}
