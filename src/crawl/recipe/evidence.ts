import { extended } from '../../base/extended.ts';
import { type Baseline, RunStatistics } from '../../run/statistics.ts';
import type { BrokenChains } from '../../run/verdict.ts';
import type { Counts } from '../request.ts';
import type { Doubt } from './cut-pages.ts';
import type { RecipeResult } from './visitor.ts';

const NO_RECORDS = 'the page has no records';

/** What a run's results show, gathered for the verdict as they pass. */
export class RunEvidence {
  readonly statistics: RunStatistics;
  firstPage: string | undefined;
  firstFailure: string | undefined;
  /** The first of each kind. */
  readonly doubts = new Map<string, Doubt>();
  private readonly openEndings = new Set<string>();
  private hasOwnValues = false;
  private readonly breaks = new Map<string, BrokenChains & { selector: string }>();

  constructor(columns: string[] | undefined, baseline: Baseline | undefined) {
    this.statistics = new RunStatistics(columns, baseline);
  }

  /** A `default` is not a value that was found. */
  get hasValues(): boolean {
    return this.hasOwnValues && this.statistics.hasValues;
  }

  add(result: RecipeResult): void {
    const { outcome, chain, breaksChain, reason = NO_RECORDS, records, openEnding, doubt } = result;
    const url = result.redirectedFrom ?? result.url;
    if (outcome === 'failed') this.firstFailure ??= url;
    if (outcome === 'done') this.firstPage ??= url;
    if (openEnding !== undefined) this.openEndings.add(openEnding);
    const kindOfDoubt = doubt && `${openEnding} ${doubt.confirmedBy} ${doubt.clearedBy}`;
    if (kindOfDoubt && !this.doubts.has(kindOfDoubt)) this.doubts.set(kindOfDoubt, doubt);
    this.hasOwnValues ||= records.length > 0 && !result.hasOnlyDefaults;
    if (outcome === 'done' || records.length > 0)
      this.statistics.add(extended(result, { url, isChained: chain !== undefined }));
    if (chain === undefined || (outcome === 'done' && !breaksChain)) return;
    const via = url === result.url ? '' : ` (after a redirect to ${result.url})`;
    const first = `the chain of "${chain}" links broke at ${url}: ${reason}${via}`;
    const cause = `${chain} ${reason.replace(/https?:\S+/g, '')}`;
    const known = this.breaks.get(cause) ?? { selector: chain, cause, count: 0, first };
    known.count++;
    this.breaks.set(cause, known);
  }

  /** `selectors` are those that have proved to pick out a chain. */
  brokenChains(selectors: string[]): BrokenChains[] {
    return [...this.breaks.values()].filter(({ selector }) => selectors.includes(selector));
  }

  /** A list may end on an empty page only on the nights that its last one is full, so that stays accepted. */
  asBaseline({ done, failed }: Counts, breaks: BrokenChains[], last: Baseline | undefined): Baseline {
    const emptyEnds = Object.entries(last?.brokenChains ?? {}).filter(([cause]) => cause.endsWith(NO_RECORDS));
    const accepted = Object.fromEntries([...emptyEnds, ...breaks.map(({ cause, count }) => [cause, count])]);
    const baseline = this.statistics.asBaseline(failed / (done + failed || 1), accepted);
    return { ...baseline, openEndings: [...this.openEndings] };
  }
}
