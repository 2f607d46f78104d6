import path from 'node:path';
import { InputError, type OutputError, UsageError } from '../../base/errors.ts';
import { LONGEST_TIMER } from '../../base/limits.ts';
import type { InputFailure, Page } from '../../input/index.ts';
import type { InputOptions } from '../../input/options.ts';
import { isEmpty } from '../../recipe/empty-fields.ts';
import { compile, type Recipe } from '../../recipe/index.ts';
import { withLogin } from '../../run/login/index.ts';
import type { LoginOptions } from '../../run/options.ts';
import { Baseline, type Origin, type PageOptions, parsePage, readAsSaved, shortHash } from '../baseline.ts';
import { currentPages } from '../current-pages.ts';
import { ofSameKind } from '../page-kinds.ts';
import type { ReadOptions } from '../parts.ts';
import { NOTHING_FOUND } from '../snapshots.ts';
import type { Break } from './breaks.ts';
import { comparePages, recordsOn } from './compare.ts';
import type { RecordChange } from './diff.ts';
import { alerter } from './webhook.ts';

export interface Verdict {
  page: string;
  /** `new` is for a page that had no snapshot. */
  verdict: 'unchanged' | 'data changed' | 'layout broke' | 'fetch failed' | 'new';
  /** ISO 8601. */
  time: string;
  changes: RecordChange[];
  breaks: Break[];
  /** Why the fetch failed. */
  error: string | null;
}

export interface WatchOptions extends InputOptions, PageOptions, ReadOptions, LoginOptions {
  /** Default: the pages of the baseline. */
  inputs?: readonly string[];
  /** Milliseconds from the start of one round to the next. Without it, there is one round. */
  every?: number;
  /** Whether a page whose data changed becomes the baseline. Default: true. */
  update?: boolean;
  /** Starts anew from the pages as they are in the first round. */
  reset?: boolean;
  /** Gets a POST with the verdict as JSON for each change, break and failure. */
  webhook?: string;
  /** Hears of a webhook that could not be reached. Default: the error is thrown. */
  onWebhookError?: (error: OutputError) => void;
  /** @internal Is applied to a verdict's `error`. */
  reword?: (message: string) => string;
}

/** What is watched. `isTemplate` is false where the pages need have nothing in common. */
export interface Watched {
  recipe: Recipe;
  baseline: Baseline;
  isTemplate?: boolean;
}

/** For watching with no recipe: the matches of a selector, or else the lines of a page's text. */
export function watchedText(folder: string, selector?: string): Watched {
  const lines = { each: { css: 'body', take: 'lines', regex: '.+' }, fields: { text: { regex: '.+' } } } as const;
  const recipe = compile(selector === undefined ? lines : ({ each: selector, fields: { text: '.' } } as object));
  return {
    recipe,
    baseline: new Baseline(path.join(folder, selector === undefined ? 'text' : shortHash(selector)), 'state'),
    isTemplate: false,
  };
}

/** Reads the pages again and gives a verdict on each. A failed fetch or a broken layout leaves the baseline alone. */
export async function* watch(watched: Watched, options: WatchOptions = {}): AsyncGenerator<Verdict> {
  const { every, signal, update = true } = options;
  if (every !== undefined && !(every > 0 && every <= LONGEST_TIMER))
    throw new UsageError('`every` must be above 0, and at most 24 days');
  const alert = await alerter(options);
  watched.baseline.protect();
  for (let isFirst = true; ; isFirst = false) {
    const started = performance.now();
    for await (const { page, origin, isNamed } of currentPages(watched.baseline, withLogin(watched.recipe, options))) {
      const { verdict, save } = judge(watched, page, origin, { ...options, reset: options.reset && isFirst });
      // A change that nobody was told of must be found again.
      if ((await alert(verdict)) && (update || verdict.verdict === 'new')) await save?.();
      if (isNamed) watched.baseline.remember(origin, options.onWarning);
      yield verdict;
    }
    if (every === undefined) return;
    const { setTimeout: sleep } = await import('node:timers/promises');
    await sleep(Math.max(0, started + every - performance.now()), undefined, { signal }).catch(() =>
      signal?.throwIfAborted(),
    );
  }
}

function judge(
  watched: Watched,
  fetched: Page | InputFailure,
  origin: Origin,
  options: WatchOptions,
): { verdict: Verdict; save?: () => Promise<void> } {
  const { recipe, baseline, isTemplate = true } = watched;
  const verdict: Verdict = {
    page: fetched.name,
    verdict: 'new',
    time: new Date().toISOString(),
    changes: [],
    breaks: [],
    error: null,
  };
  try {
    if ('error' in fetched) throw fetched.error;
    const own = options.reset ? undefined : baseline.find(origin);
    const { isVisited } = own ?? origin;
    const page = readAsSaved(fetched, own, options);
    const after = parsePage(page, options);
    const model =
      own ??
      (isTemplate && !options.reset
        ? baseline.nearest(after, ofSameKind(baseline.list(), page, recipe), options)
        : undefined);
    const found =
      model &&
      comparePages(recipe, { before: baseline.page(model, options), after, isVisited, records: own?.records }, options);
    const records = found?.records ?? recordsOn(recipe, after, options, isVisited);
    const breaks = found?.breaks ?? (isEmpty(records) ? [NOTHING_FOUND] : []);
    if (breaks.length > 0) return { verdict: { ...verdict, verdict: 'layout broke', breaks } };
    if (own && found) Object.assign(verdict, { verdict: found.verdict, changes: found.changes });
    return {
      verdict,
      save: verdict.verdict === 'unchanged' ? undefined : () => baseline.save({ ...origin, isVisited }, page, records),
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return {
      verdict: { ...verdict, verdict: 'fetch failed', error: options.reword?.(error.message) ?? error.message },
    };
  }
}
