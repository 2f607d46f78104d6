import { UsageError } from '../base/errors.ts';
import { interruptibly } from '../base/interruptible.ts';
import { checkOptions } from '../base/option-groups.ts';
import type { Document } from '../dom/document.ts';
import { ARCHIVE_NAME, fileSource } from '../input/file.ts';
import { checkRenderable, type InputFailure, listSources, readSources, type Source } from '../input/index.ts';
import { INPUT_OPTIONS, type InputOptions } from '../input/options.ts';
import { CACHE_OPTIONS, type CacheOptions } from '../net/options.ts';
import { wantsRendering } from '../net/render/options.ts';
import type { Fields } from '../recipe/plan.ts';
import type { Recipe } from '../recipe/recipe.ts';
import { CHANGE_OPTIONS, type ChangeOptions, checkChanges } from '../run/keys/options.ts';
import { withLogin } from '../run/login/index.ts';
import {
  LOGIN_OPTIONS,
  type LoginOptions,
  RUN_SETTINGS,
  VERDICT_OPTIONS,
  type VerdictOptions,
} from '../run/options.ts';
import { runSettings } from '../run/run-recipe.ts';
import type { Item } from './extract-in-threads.ts';
import {
  type Extraction,
  extractPage,
  type Outcome,
  type PageSettings,
  type PageTask,
  packExtraction,
  unpackExtraction,
} from './extract-page.ts';
import { THREAD_OPTIONS, type ThreadOptions } from './options.ts';
import { Workforce } from './workforce.ts';

export interface ExtractAllOptions
  extends Omit<InputOptions, 'headOnly' | 'isEnough'>,
    PageSettings,
    CacheOptions,
    ChangeOptions,
    VerdictOptions,
    LoginOptions,
    ThreadOptions {}

const NO_BYTES = new Uint8Array(0);

/** Runs a recipe on every page of the inputs, on as many cores as pays. Results come in the order of the inputs. */
export async function* extractAll<Row = Fields>(
  recipe: Recipe<Row>,
  inputs: readonly string[],
  options: ExtractAllOptions = {},
): AsyncGenerator<Extraction<Row> | InputFailure> {
  if (typeof recipe?.extract !== 'function') {
    throw new UsageError('the recipe must be one that compile, prepare or loadRecipe has made, and awaited if need be');
  }
  checkOptions(options, {
    ...INPUT_OPTIONS,
    ...CACHE_OPTIONS,
    ...LOGIN_OPTIONS,
    ...RUN_SETTINGS,
    ...THREAD_OPTIONS,
    ...CHANGE_OPTIONS,
    ...VERDICT_OPTIONS,
  });
  checkChanges(recipe, recipe.columns, options);
  const all = extractSources(recipe as Recipe, await listSources(inputs), options);
  const results = recipe.key ? (await import('./extract-keyed.ts')).keyedResults(all, recipe, inputs, options) : all;
  for await (const result of results) {
    if ('error' in result) yield result;
    else {
      const { name, source, records, warnings, warning, explanations } = result;
      yield { name, source, records: records as Row[], warnings, warning, explanations };
    }
  }
}

/** As `extractAll`, but records from a worker stay text until they are read, which JSON Lines output never does. */
export async function* extractSources(
  recipe: Recipe,
  sources: readonly Source[],
  options: ExtractAllOptions,
): AsyncGenerator<Extraction | InputFailure> {
  checkRenderable(sources, options);
  const settings: PageSettings = { ...runSettings(options), url: options.url, isRendered: wantsRendering(options) };
  const workforce = new Workforce(recipe, settings, options);
  const ending = new AbortController();
  const reading: InputOptions = {
    ...withLogin(recipe, options),
    caching: options,
    signal: options.signal ? AbortSignal.any([options.signal, ending.signal]) : ending.signal,
    headOnly: recipe.plan.each
      ? false
      : (head: Document) => recipe.settledInHead(head, { timeLimit: options.timeLimit }),
  };
  let pages = 0;

  function extractHere(task: PageTask): Outcome {
    pages++;
    // A page from an archive tells nothing of how many are left.
    const shareDone = task.isUnread && pages <= sources.length ? pages / sources.length : undefined;
    const outcome = workforce.here(() => extractPage(recipe, task, settings), shareDone);
    // A plug-in's value, a Date say, must come out as it would from a worker.
    return recipe.plugins.length > 0 && 'records' in outcome ? unpackExtraction(packExtraction(outcome)) : outcome;
  }

  async function* outcomesOf(items: AsyncGenerator<Item>): AsyncGenerator<Outcome> {
    while (!workforce.isThreaded) {
      const { done, value } = await items.next();
      if (done) return;
      yield 'error' in value ? value : interruptibly(() => extractHere(value));
    }
    const { extractInThreads } = await import('./extract-in-threads.ts');
    yield* extractInThreads(items, await workforce.pool());
  }

  async function* resultsOf(from: readonly Source[]): AsyncGenerator<Extraction | InputFailure> {
    const items = readSources(from, reading);
    try {
      for await (const outcome of outcomesOf(items)) {
        options.signal?.throwIfAborted();
        if ('isArchive' in outcome) yield* resultsOf([fileSource(outcome.name)]);
        else yield outcome;
      }
    } finally {
      // Not awaited: it may be in the middle of a read that takes long.
      items.return(undefined).catch(() => {});
    }
  }

  try {
    yield* resultsOf(sources.map(leftUnread));
  } finally {
    ending.abort();
    await workforce.close();
  }
}

/** Leaves a file to the thread that extracts from it, so that its bytes never pass through another. */
function leftUnread(source: Source): Source {
  const { name } = source;
  if ('address' in source || !source.isFile || ARCHIVE_NAME.test(name)) return source;
  const task: PageTask = { name, bytes: NO_BYTES, isUnread: true };
  return { name, pages: () => [task] };
}
