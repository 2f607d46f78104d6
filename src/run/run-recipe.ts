import { LimitError } from '../base/errors.ts';
import { extended } from '../base/extended.ts';
import { type Allocate, withBorrowedMemory } from '../base/memory.ts';
import { optionsIn } from '../base/option-groups.ts';
import type { Document } from '../dom/document.ts';
import { foundNothing, isScriptShell, SHELL_HINT } from '../extractors/script-shell.ts';
import type { Explanation } from '../recipe/explanation.ts';
import { type ExtractOptions, PageReader } from '../recipe/page.ts';
import type { Fields } from '../recipe/plan.ts';
import type { RecipeWarning } from '../recipe/problems.ts';
import type { Recipe } from '../recipe/recipe.ts';
import { BARRIERS, barrierOf } from './barriers.ts';
import { type CrawlFacts, crawlFactsOf, formFactsOf, type PageRole } from './crawl-facts.ts';
import { RUN_SETTINGS, type RunSettings } from './options.ts';
import { kindsOf } from './page-kinds.ts';

export interface RecipePage extends Pick<ExtractOptions, 'contentType' | 'encoding' | 'response'> {
  url?: string;
  /** Set in a crawl. */
  role?: PageRole;
}

export interface RecipeOutput<Row = Fields> {
  records: Row[];
  warnings: RecipeWarning[];
  /** With `explain`, a list for each record. */
  explanations?: Explanation[][];
  /** Its records have nothing but defaults. @internal */
  hasOnlyDefaults?: boolean;
  /** For a page with a `role`. @internal */
  facts?: CrawlFacts;
}

/** Unclosed elements nest, and each then has the text of all that follow. V8's longest string is four times this. */
const MOST_CHARACTERS = 2 ** 27;

/** Leaves out whatever else `given` holds. */
export const runSettings = (given: RunSettings): RunSettings => optionsIn(RUN_SETTINGS, given);

/** What a recipe makes of one page, for every command and on every thread. A page at fault throws an `InputError`. */
export function runRecipe(
  recipe: Recipe<unknown>,
  markup: Uint8Array | Document,
  page: RecipePage,
  settings: RunSettings,
): RecipeOutput {
  const run = (allocate?: Allocate) => outputOf(recipe, markup, page, settings, allocate);
  // Only a plug-in could keep a node of the page.
  return recipe.plugins.length > 0 ? run() : withBorrowedMemory(run);
}

function outputOf(
  recipe: Recipe<unknown>,
  markup: Uint8Array | Document,
  { url, contentType, encoding, response, role }: RecipePage,
  settings: RunSettings,
  allocate: Allocate | undefined,
): RecipeOutput {
  const reading = role ? kindsOf(recipe)[role.kind]?.recipe : (recipe as Recipe);
  const options = extended(settings, {
    url,
    contentType,
    response,
    encoding: encoding ?? settings.encoding,
    onWarning() {},
  });
  const page = new PageReader(markup, options, allocate);
  if (role?.submission) return { records: [], warnings: [], facts: formFactsOf(page.document, role.submission) };
  const explained = settings.explain ? (reading?.explainPage(page, options) ?? []) : undefined;
  const records = explained?.map(({ record }) => record) ?? reading?.extractPage(page, options, sizeGuard()) ?? [];
  if (explained) records.forEach(sizeGuard());
  const explanations = explained?.map(({ values }) => JSON.parse(JSON.stringify(values)));
  const hasValues = !foundNothing(records, url, page.defaults);
  if (reading && !hasValues && !settings.isRendered && isScriptShell(page.document)) {
    page.warnOfPage('script-shell', SHELL_HINT);
  }
  const { defaults } = page;
  const evidence = { records, plan: reading?.plan, defaults, isSaved: !response };
  const barrier = !role && page.hasTree && !settings.allowBarriers && barrierOf(page.document, evidence);
  if (barrier) page.warnOfPage('barrier', BARRIERS[barrier]);
  const facts = role && crawlFactsOf(recipe, page, { records, hasValues }, role, options);
  const hasOnlyDefaults = (!hasValues && defaults !== undefined) || undefined;
  return { records, warnings: page.warnings, explanations, hasOnlyDefaults, facts };
}

/** Throws once the records that it has been shown are too large to be stored or sent. */
function sizeGuard(): (record: Fields, index: number) => void {
  let size = 0;
  return (record, index) => {
    // A slow page is read again from its first record, under the time limit.
    size = (index === 0 ? 0 : size) + sizeOf(record);
    if (size <= MOST_CHARACTERS) return;
    throw new LimitError(
      `the page's records have over ${MOST_CHARACTERS} characters; where unclosed elements nest, let each field read only its own part`,
    );
  };
}

function sizeOf(value: unknown): number {
  if (typeof value === 'string') return value.length;
  let size = 1;
  if (Array.isArray(value)) for (const item of value) size += sizeOf(item);
  else if (typeof value === 'object') for (const name in value) size += sizeOf((value as Fields)[name]);
  return size;
}
