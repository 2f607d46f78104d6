import type { Command } from 'commander';
import type { Exporter } from '../export/exporter.ts';
import { loadPlugin } from '../plugins/index.ts';
import type { CompileOptions, Recipe } from '../recipe/index.ts';
import { loadRecipe } from '../recipe/load.ts';
import { wholeNumber } from './options.ts';

/** What `addRecipeOptions` gives an action. The last two are options of `Recipe.extract`. */
export interface RecipeFlags {
  plugin?: string[];
  timeLimit?: number;
  decodeEntities?: boolean;
}

export function addRecipeOptions(command: Command): Command {
  const more = (file: string, earlier: string[] = []) => [...earlier, file];
  return command
    .optionsGroup('Recipe options:')
    .option('--plugin <file>', 'load parsers, types and exporters from this module; may be repeated', more)
    .option('--time-limit <ms>', "for a page's rules (default: 3000, and 2000 for each MB)", wholeNumber)
    .option('--decode-entities', 'turn &amp; and its kind into characters in cursor scripts and chunks')
    .optionsGroup('');
}

/** The recipe in a file, and the exporters of the plug-ins that it was compiled with. */
export async function openRecipe(
  file: string,
  flags: RecipeFlags,
  options: CompileOptions = {},
): Promise<{ recipe: Recipe; exporters: Exporter[] }> {
  const plugins = await Promise.all((flags.plugin ?? []).map(loadPlugin));
  const exporters = plugins.flatMap((plugin) => plugin.exporters ?? []);
  return { recipe: await loadRecipe(file, { ...options, plugins }), exporters };
}
