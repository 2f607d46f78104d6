import { UsageError } from '../base/errors.ts';
import { checkOptions } from '../base/option-groups.ts';
import type { Document } from '../dom/document.ts';
import { type InputFailure, listSources, type Source } from '../input/index.ts';
import { INPUT_OPTIONS, type InputOptions } from '../input/options.ts';
import { CACHE_OPTIONS, type CacheOptions } from '../net/options.ts';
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
import { type Extraction, type PageSettings, recipeWork } from './extract-page.ts';
import { THREAD_OPTIONS, type ThreadOptions } from './options.ts';
import { shareWork } from './share-work.ts';

export interface ExtractAllOptions
  extends Omit<InputOptions, 'headOnly' | 'isEnough'>,
    PageSettings,
    CacheOptions,
    ChangeOptions,
    VerdictOptions,
    LoginOptions,
    ThreadOptions {}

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
export function extractSources(
  recipe: Recipe,
  sources: readonly Source[],
  options: ExtractAllOptions,
): AsyncGenerator<Extraction | InputFailure> {
  const headOnly =
    !recipe.plan.each && ((head: Document) => recipe.settledInHead(head, { timeLimit: options.timeLimit }));
  return shareWork(recipe, recipeWork(recipe), sources, {
    ...withLogin(recipe, options),
    caching: options,
    headOnly,
    isForRecords: true,
  });
}
