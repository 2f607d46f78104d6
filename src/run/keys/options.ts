import { UsageError } from '../../base/errors.ts';
import { type OptionsOf, option, optionGroup } from '../../base/option-groups.ts';
import type { ExportOptions } from '../../export/index.ts';
import type { Recipe } from '../../recipe/recipe.ts';

export const CHANGE_OPTIONS = optionGroup('Output options:', {
  /** Gives only the records that differ from those of the job's last complete run. It needs a `key` and a `state`. */
  changes: option(
    'boolean',
    '--changes',
    "only what was added, changed or removed since the last complete run, by the recipe's key",
  ),
});

export interface ChangeOptions extends OptionsOf<typeof CHANGE_OPTIONS> {}

/** In the library this is an option of the output. */
export const UPSERT_FLAG = optionGroup('Output options:', {
  upsert: option(
    'boolean',
    '--upsert',
    "update and add rows in a SQLite file by the recipe's key, and keep the others",
  ),
});

/** The field that `changes` adds to each record. */
export const CHANGE_FIELD = 'change';

const NEEDS_KEY = 'needs a key in the recipe: add "key:" with the field that identifies a record';

/** `columns` are the fields that the run's records have. */
export function checkChanges(
  { key }: Recipe<unknown>,
  columns: readonly string[] | undefined,
  { changes, state }: ChangeOptions & { state?: string },
): void {
  if (!changes) return;
  if (!key) throw new UsageError(`\`changes\` ${NEEDS_KEY}`);
  if (state === undefined) throw new UsageError('`changes` needs `state`, the folder in which the last run is kept');
  if (columns?.includes(CHANGE_FIELD)) {
    throw new UsageError(`\`changes\` adds the field "${CHANGE_FIELD}", which the recipe has too; rename the recipe's`);
  }
}

/** What a recipe settles about its output, unless `output` says otherwise. */
export function outputFor(
  { key, defaultFormat }: Recipe<unknown>,
  fields: readonly string[] | undefined,
  { changes }: ChangeOptions,
  output: ExportOptions,
): ExportOptions {
  if (output.upsert && !key && !output.key) throw new UsageError(`\`upsert\` ${NEEDS_KEY}`);
  return { columns: fields && changes ? [...fields, CHANGE_FIELD] : fields, defaultFormat, key, ...output };
}
