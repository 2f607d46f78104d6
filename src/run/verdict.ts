// The one place that decides whether a run's output may replace the last one.

import { counted } from '../base/counted.ts';
import { quoted } from '../recipe/problems.ts';
import { DEFAULT_SHARE, type VerdictOptions } from './options.ts';
import type { Baseline, FieldStatistics, RunStatistics } from './statistics.ts';

/** A reason to think that a run is incomplete. */
export interface Suspicion {
  kind:
    | 'too-many-failures'
    | 'no-records'
    | 'broken-chain'
    | 'cut-short'
    | 'default-limit'
    | 'fewer-records'
    | 'required-missing'
    | 'field-emptied'
    | 'field-uniform';
  /** The cause, with the first page that shows it. */
  message: string;
}

/** How many chains of followed pages broke for one cause, and where the first did. */
export interface BrokenChains {
  cause: string;
  count: number;
  first: string;
}

export interface RunOutcome {
  read: number;
  failed: number;
  /** Left out where finding nothing is an answer. */
  hasValues?: boolean;
  firstFailure?: string;
  firstPage?: string;
  /** The first page that was read although it looks cut short, and why it does. */
  firstCutPage?: string;
  brokenChains?: BrokenChains[];
  /** A sentence for each default limit that cut the run short. */
  limits?: string[];
}

/** By how much the share of a field's commonest value must rise: from a half to nearly all, or from none to about half. */
const UNIFORM_RISE = 0.45;
const LEAST_UNIFORM = 3;

/** The weightiest suspicion comes first. Without any, the run is complete. */
export function judge(run: RunOutcome, options: VerdictOptions, now?: RunStatistics, last?: Baseline): Suspicion[] {
  const { maxFailed = DEFAULT_SHARE, maxDrop = DEFAULT_SHARE } = options;
  const { read, failed, brokenChains = [], limits = [] } = run;
  const found: Suspicion[] = [];
  const suspect = (kind: Suspicion['kind'], cause: string, page?: string) =>
    found.push({ kind, message: page === undefined ? cause : `${cause} (first at ${page})` });

  // What a forced run had too much of is accepted from then on.
  const allowed = (before = 0) => (before > maxFailed ? before + maxFailed * (1 - before) : maxFailed);
  if (failed / (read + failed) > allowed(last?.failed)) {
    suspect('too-many-failures', `${failed} of ${counted(read + failed, 'page')} failed`, run.firstFailure);
  }
  if (run.hasValues === false && (read > 0 || failed === 0))
    suspect('no-records', 'the recipe found no values', run.firstPage);
  const newBreak = brokenChains.find(({ cause, count }) => count > (last?.brokenChains[cause] ?? 0));
  if (newBreak) suspect('broken-chain', newBreak.first);
  if (run.firstCutPage) suspect('cut-short', run.firstCutPage);
  for (const limit of limits) suspect('default-limit', limit);
  if (!now || !run.hasValues) return found;

  if (last && falls(now.records, last.records, maxDrop)) {
    suspect(
      'fewer-records',
      `the records fell from ${last.records} to ${now.records}${whereRecordsFell(now, last, maxDrop)}`,
    );
  }
  if (now.incomplete / now.records > allowed(last && last.incomplete / last.records)) {
    const cause = `${now.incomplete} of ${counted(now.records, 'record')} lack a required field`;
    suspect('required-missing', cause, now.firstIncompletePage);
  }
  for (const [name, before] of last?.fields ?? []) {
    const { filled = 0, commonest, firstEmptyPage, firstGapPage } = now.fields.get(name) ?? {};
    const rate = before.filled / (last as Baseline).records;
    if (isEmptied(filled, before.filled, rate, now.records, maxDrop)) {
      const cause = `the field "${name}" has a value in ${percent(filled / now.records)} of the records, down from ${percent(rate)}`;
      suspect('field-emptied', cause, firstEmptyPage ?? firstGapPage);
    } else if (commonest && isUniform({ filled, commonest: commonest.count }, before)) {
      const cause = `the field "${name}" used to vary, and now is ${quoted(commonest.value)} in most records`;
      suspect('field-uniform', cause, commonest.page);
    }
  }
  return found;
}

/** In floating point, 50 × (1 - 0.2) may lie above 40. */
const falls = (now: number, before: number, maxDrop: number) => before - now > before * maxDrop + 1e-9;
const percent = (share: number) => `${Math.round(share * 100)}%`;

/** New records that lack the field are growth, and a field that few have comes and goes by one standard deviation. */
function isEmptied(filled: number, before: number, rate: number, records: number, maxDrop: number): boolean {
  const expected = rate * records;
  return filled < before && falls(filled, expected, maxDrop) && expected - filled > Math.sqrt(expected * (1 - rate));
}

function isUniform(now: FieldStatistics, before: FieldStatistics): boolean {
  return now.commonest >= LEAST_UNIFORM && now.commonest / now.filled - before.commonest / before.filled > UNIFORM_RISE;
}

/** Single items come and go every night, so a list's page that is no longer reached says more than they do. */
function whereRecordsFell({ revisited }: RunStatistics, { pages }: Baseline, maxDrop: number): string {
  const isLost = ([url]: Baseline['pages'][0]) => !revisited.has(url);
  const [url, records, from] =
    pages.find((page) => page[3] && isLost(page)) ??
    pages.find((page) => isLost(page) || falls(revisited.get(page[0]) ?? 0, page[1], maxDrop)) ??
    [];
  if (url === undefined) return '';
  if (revisited.has(url)) return ` (first at ${url}, from ${records} to ${revisited.get(url)})`;
  return from ? ` (${from} no longer leads to ${url})` : ` (first at ${url})`;
}
