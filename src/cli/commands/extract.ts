import fs from 'node:fs';
import type { Command } from 'commander';
import type { OptionsOf } from '../../base/option-groups.ts';
import { defaultStateFolder } from '../../crawl/settings.ts';
import type { ExportOptions } from '../../export/index.ts';
import type { CacheOptions } from '../../net/options.ts';
import { CACHE_OPTIONS, CLIENT_OPTIONS } from '../../net/options.ts';
import { RENDER_OPTIONS } from '../../net/render/options.ts';
import { EmptyFields } from '../../recipe/empty-fields.ts';
import type { CompileOptions } from '../../recipe/index.ts';
import { fileFieldsOf } from '../../run/file-fields.ts';
import { CHANGE_OPTIONS, checkChanges, outputFor, UPSERT_FLAG } from '../../run/keys/options.ts';
import { BARRIER_OPTIONS, EXPLAIN_OPTIONS, LOGIN_OPTIONS, VERDICT_OPTIONS } from '../../run/options.ts';
import { extractSources } from '../../threads/extract-all.ts';
import type { KeyedExtraction } from '../../threads/extract-keyed.ts';
import type { Extraction } from '../../threads/extract-page.ts';
import { THREAD_OPTIONS } from '../../threads/options.ts';
import { addFlags } from '../flags.ts';
import { examples } from '../help.ts';
import {
  addInputOptions,
  addInputType,
  addOutputOptions,
  INPUTS_HELP,
  type InputFlags,
  type OutputFlags,
} from '../options.ts';
import { printRecords } from '../output.ts';
import { judgeInputs, mapInputs, tally } from '../pages.ts';
import { protectInputs } from '../protect-inputs.ts';
import { openRecipe, RECIPE_FLAGS } from '../recipe-options.ts';
import { printExplanations, reportWarning, warnOfEmptyFields } from '../recipe-report.ts';
import { ExitStatus, raiseStatus, warn } from '../report.ts';
import { reportVerdict } from '../verdict-report.ts';

const FLAGS = {
  ...EXPLAIN_OPTIONS,
  ...BARRIER_OPTIONS,
  ...CACHE_OPTIONS,
  ...LOGIN_OPTIONS,
  credentialUrls: CLIENT_OPTIONS.credentialUrls,
  ...RECIPE_FLAGS,
  ...RENDER_OPTIONS,
  ...THREAD_OPTIONS,
  ...CHANGE_OPTIONS,
  ...UPSERT_FLAG,
  maxDrop: { ...VERDICT_OPTIONS.maxDrop, help: 'with --changes, remove nothing if the records fall by more' },
};

export type ExtractFlags = OptionsOf<typeof FLAGS> & InputFlags & OutputFlags & Pick<CompileOptions, 'syntax'>;

export function define(command: Command): void {
  command
    .summary('turn pages into records with a recipe')
    .description(
      'Run a recipe on each page and write the records. Exits with 1 if there is none, or one lacks a required field.',
    )
    .argument('<recipe>', 'the file of the recipe')
    .argument('[input...]', INPUTS_HELP)
    .addHelpText(
      'after',
      examples(
        'extract recipe.yaml page.html --url https://example.com/page',
        'extract recipe.yaml pages/ -o out.csv',
        "extract recipe.yaml 'saved/**/*.html.gz' -o out.parquet",
        'extract recipe.yaml page.html --explain',
      ),
    )
    .action(extract);
  addOutputOptions(
    addInputType(addInputOptions(addFlags(command, FLAGS))),
    'jsonl; semicolon for a cursor script, vertical for chunks',
  );
}

export async function extract(recipeFile: string, inputs: string[], flags: ExtractFlags): Promise<void> {
  const { recipe, exporters } = await openRecipe(recipeFile, flags, { syntax: flags.syntax });
  protectInputs([recipeFile, ...inputs], flags);
  const state = stateFolder(recipeFile, flags);
  checkChanges(recipe, recipe.columns, { ...flags, state });
  const output = outputFor(recipe, recipe.columns, flags, { exporters, upsert: flags.upsert });
  for (const names of fileFieldsOf(recipe)) {
    warn(`field "${names.join('.')}" has the URLs of its files; crawl --files downloads them`);
  }
  const keyed =
    recipe.key &&
    new (await import('../../threads/extract-keyed.ts')).KeyedExtraction(recipe, inputs, { ...flags, state });
  try {
    const empty = new EmptyFields(recipe.columns);
    const batches = mapInputs(
      inputs,
      { ...flags, recipeFile },
      (sources, options) => {
        const results = extractSources(recipe, sources, { ...options, state });
        return keyed?.withoutDuplicates(results) ?? results;
      },
      (extraction) => report(extraction, empty),
    );
    if (keyed && flags.changes) await printChanges(batches, keyed, flags, output);
    else await printAll(batches, empty, flags, output);
    warnOfEmptyFields(empty.names);
    if (judgeInputs().length > 0 && !flags.force) raiseStatus(ExitStatus.problem);
    for (const message of keyed?.warnings() ?? []) warn(message);
    keyed?.finish();
  } finally {
    keyed?.close();
  }
}

async function printAll(
  batches: AsyncIterable<Extraction>,
  empty: EmptyFields,
  flags: ExtractFlags,
  output: ExportOptions,
) {
  const { count } = await printRecords(batches, flags, output, () => empty.hasAnyValue);
  if (count === 0 && tally.read > 0) {
    warn('the recipe found no records');
    raiseStatus(ExitStatus.problem);
  }
}

async function printChanges(
  pages: AsyncIterable<Extraction>,
  run: KeyedExtraction,
  flags: ExtractFlags,
  output: ExportOptions,
) {
  async function* changes() {
    for await (const _ of pages);
    yield* run.changes();
  }
  const settle = () => (run.isAccepted() ? 'replace' : 'partial');
  const { file } = await printRecords(changes(), flags, { ...output, settle });
  reportVerdict(run.suspicions(), flags, [[flags.output, file]]);
}

/** Where the current folder cannot be written, URLs are read without a cache. */
function stateFolder(recipeFile: string, { state, offline }: CacheOptions): string | undefined {
  try {
    if (state === undefined && !offline) fs.accessSync('.', fs.constants.W_OK);
    return state ?? defaultStateFolder(recipeFile);
  } catch {
    return undefined;
  }
}

function report(extraction: Extraction, empty: EmptyFields): Extraction {
  const { name, warnings, explanations } = extraction;
  for (const warning of warnings) reportWarning(warning, name);
  if (warnings.some(({ kind }) => kind === 'barrier')) {
    tally.barriers++;
    tally.firstFailure ??= name;
  }
  if (explanations) printExplanations(explanations, name);
  empty.add(extraction);
  return extraction;
}
