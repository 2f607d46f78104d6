// One pass of a recipe over a run's files and pages, with the crawler's verdict on it.
import type { CrawlEvent } from '../../crawl/events.ts';
import type { CrawlOptions } from '../../crawl/options.ts';
import { RecipeCrawl } from '../../crawl/recipe/crawl.ts';
import { foundNothing } from '../../extractors/script-shell.ts';
import type { Page } from '../../input/index.ts';
import type { Step } from '../../net/fetcher.ts';
import type { CrawlSection, Recipe } from '../../recipe/index.ts';
import { judge } from '../../run/verdict.ts';
import type { Engine } from '../engine/engine.ts';
import type { Network } from '../network.ts';
import { counted, type Fetching } from '../protocol.ts';
import type { Credentials } from '../session/credentials.ts';
import type { RunResult } from './record.ts';

export interface RunParts {
  network: Network;
  engine: Engine;
  credentials: Credentials;
  compile(text: string): Promise<Recipe>;
}

export interface RunPlan {
  text: string;
  /** The loaded pages' addresses, for a recipe without `start`. */
  seeds: string[];
  /** What the user typed. A recipe's `start` is no part of that. */
  named: string[];
  /** Loaded pages that have no address to crawl. */
  files: Page[];
  fetching: Fetching;
  /** For the fields with `as: file`. */
  filesFolder: string;
}

export const seedsOf = (recipe: Recipe, { seeds }: Pick<RunPlan, 'seeds'>): CrawlSection['start'] =>
  recipe.crawl?.start.length ? recipe.crawl.start : seeds;

export interface Pass {
  recipe: Recipe;
  plan: RunPlan;
  options: CrawlOptions;
  steps: Step[];
  onResult(result: RunResult): void;
  /** Hears all but the warnings about a page, which come with its result. */
  onEvent(event: CrawlEvent): void;
}

/** Gives the reasons why the command would not exit with 0. */
export async function runPass(pass: Pass, engine: Engine): Promise<string[]> {
  const { recipe, plan } = pass;
  const { reasons, hasValues } =
    plan.files.length > 0 ? await readFiles(pass, engine) : { reasons: [], hasValues: false };
  if (seedsOf(recipe, plan).length > 0) return [...reasons, ...(await crawl(pass))];
  if (reasons.length > 0) return reasons;
  return judge({ read: plan.files.length, failed: 0, hasValues }, {}).map(({ message }) => message);
}

async function readFiles({ recipe, plan, options, onResult }: Pass, engine: Engine) {
  const files = plan.files.map((page, place) => ({
    ...page,
    id: -1 - place,
    kind: 'file' as const,
    maxPageBytes: options.maxPageBytes,
  }));
  const { batches, failures } = await engine.call('records', { text: recipe.source as string }, files);
  for (const [place, { records }] of batches.entries()) {
    const url = files[place].name;
    const barrier = failures[place].find(({ kind }) => kind === 'barrier');
    onResult(
      barrier
        ? { url, outcome: 'failed', reason: barrier.message, records: [], warnings: [] }
        : { url, outcome: 'done', records: [...records], warnings: failures[place].map(({ message }) => message) },
    );
  }
  const first = failures.findIndex(({ length }) => length > 0);
  const faulty = counted(failures.filter(({ length }) => length > 0).length, 'saved page');
  return {
    reasons:
      first < 0
        ? []
        : [`data is missing from ${faulty} (first at ${files[first].name}: ${failures[first][0].message})`],
    hasValues: batches.some(({ records }) => !foundNothing(records, undefined)),
  };
}

async function crawl({ recipe, plan, options, steps, onResult, onEvent }: Pass): Promise<string[]> {
  const warnings = new Map<string, string[]>();
  const listen = (event: CrawlEvent) => {
    if (event.type !== 'warning' || event.url === undefined) onEvent(event);
    else if (!warnings.get(event.url)?.push(event.message)) warnings.set(event.url, [event.message]);
  };
  const areTyped = !recipe.crawl?.start.length && plan.seeds.every((url) => plan.named.includes(url));
  const seeds = recipe.crawl?.start.length ? undefined : plan.seeds;
  // With threads from the first page on, no recipe can hold up the server. The steps have the cache.
  const given = {
    ...options,
    ...plan.fetching,
    seeds,
    seedsAreFound: !areTyped,
    onEvent: listen,
    jobs: 2,
    cache: false,
    // A page that looks cut short gives its rows, and the verdict names it.
    force: true,
  };
  const job = await RecipeCrawl.open(recipe, given, steps);
  try {
    for await (const { url, outcome, reason, records, from, redirectedFrom, file } of job.results()) {
      onResult({ url, outcome, reason, records, from, redirectedFrom, file, warnings: warnings.get(url) ?? [] });
      warnings.delete(url);
    }
    const { suspicions, failed, incomplete, files } = job.finish();
    const reasons = suspicions.map(({ message }) => message);
    if (reasons.length > 0) return reasons;
    if (failed > 0) reasons.push(`${counted(failed, 'page')} failed`);
    if (files?.failed) reasons.push(`${counted(files.failed, 'file')} failed`);
    if (incomplete > 0) reasons.push(`a required field is missing in ${counted(incomplete, 'row')}`);
    return reasons;
  } finally {
    await job.close();
  }
}
