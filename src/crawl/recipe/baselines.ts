// Which earlier run a crawl is compared with.
import { hash } from 'node:crypto';
import { meaningOf } from '../../recipe/native/yaml.ts';
import type { Recipe } from '../../recipe/recipe.ts';
import type { Baseline, RunStatistics } from '../../run/statistics.ts';
import type { Journal } from '../journal/journal.ts';
import type { CrawlOptions } from '../options.ts';
import { lastRun } from '../run.ts';

/** A run that reads this share of another's seeds is the same job, with a seed more or less. */
const SHARED_SEEDS = 0.9;

/** What the user's options say of how far a job goes. It is part of stored keys, so its form must stay. */
export function reachOf({ follow, include, exclude, sites, maxDepth, maxPages }: CrawlOptions) {
  return [[follow, include, exclude, sites].map((list) => [list ?? []].flat()), maxDepth, maxPages] as const;
}

/** The last complete run with the same seeds and login is the measure, or else the last with nearly the same seeds. */
export class Baselines {
  /** Whether it applies shows only at the end, in `comparedWith`. */
  readonly candidate: Baseline | undefined;
  private readonly isSameJob: boolean;
  private readonly journal: Journal;
  private readonly keys: string[];

  constructor(journal: Journal, { source, syntax }: Recipe<unknown>, options: CrawlOptions) {
    const [lists, ...limits] = reachOf(options);
    const rules = [syntax === 'native' ? meaningOf(source) : source, lists.map((list) => list.sort()), ...limits];
    const { seeds, login } = lastRun(journal) ?? {};
    this.journal = journal;
    this.keys = [[rules, seeds, login], [rules]].map((parts) => hash('sha256', JSON.stringify(parts)));
    const [same, similar] = this.keys.map((key) => journal.baseline<Baseline>(key));
    this.candidate = same ?? similar;
    this.isSameJob = same !== undefined;
  }

  comparedWith({ revisited }: RunStatistics): Baseline | undefined {
    if (this.isSameJob) return this.candidate;
    const seeds = this.candidate?.pages.filter(([, , from]) => !from) ?? [];
    const shared = seeds.filter(([url]) => revisited.has(url));
    return shared.length >= SHARED_SEEDS * seeds.length ? this.candidate : undefined;
  }

  save(baseline: Baseline): void {
    for (const key of this.keys) this.journal.setBaseline(key, baseline);
  }
}
