import { UsageError } from '../../base/errors.ts';
import type { Recipe } from '../../recipe/recipe.ts';
import { fileFieldsOf } from '../../run/file-fields.ts';
import type { JobPlan } from '../job.ts';
import type { CrawlOptions } from '../options.ts';

/** Checks that the recipe and `files` go together. Gives nothing for a crawl that downloads no files. */
export async function filesOpener(
  recipe: Recipe<unknown>,
  options: CrawlOptions,
): Promise<JobPlan<unknown>['openFiles']> {
  const { files } = options;
  const fields = fileFieldsOf(recipe);
  if (files === false || (files === undefined && fields.length === 0)) return undefined;
  if (fields.length === 0) throw new UsageError('`files` has nothing to save: the recipe has no field with "as: file"');
  if (!files) {
    throw new UsageError(
      `the field "${fields[0].join('.')}" has "as: file"; name the folder for its files with \`files\``,
    );
  }
  const { CrawlFiles } = await import('./files.ts');
  return (parts) => new CrawlFiles(fields, files, options, parts);
}
