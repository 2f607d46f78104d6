import type { Command } from 'commander';
import { type OptionsOf, option, optionGroup } from '../base/option-groups.ts';
import type { Exporter } from '../export/exporter.ts';
import { isModuleName, loadPlugin, loadSpider } from '../plugins/index.ts';
import type { CompileOptions, Recipe } from '../recipe/index.ts';
import { loadRecipe } from '../recipe/load.ts';
import { RECIPE_OPTIONS } from '../recipe/options.ts';
import { addFlags } from './flags.ts';

export const RECIPE_FLAGS = optionGroup('Recipe options:', {
  plugin: option('strings', '--plugin <file>', 'load parsers, types and exporters from this module'),
  ...RECIPE_OPTIONS,
});

export type RecipeFlags = OptionsOf<typeof RECIPE_FLAGS>;

export const addRecipeOptions = (command: Command) => addFlags(command, RECIPE_FLAGS);

/** The recipe in a file, and the exporters of the plug-ins that it was compiled with. */
export async function openRecipe(
  file: string,
  flags: RecipeFlags,
  options: CompileOptions = {},
): Promise<{ recipe: Recipe; exporters: Exporter[] }> {
  const { plugins, exporters } = await openPlugins(flags);
  return { recipe: await loadRecipe(file, { ...options, plugins }), exporters };
}

/** As `openRecipe`, for a crawl, which also takes a module with a function. */
export async function openRecipeOrSpider(
  file: string,
  flags: RecipeFlags,
): Promise<{ recipe: object; exporters: Exporter[] }> {
  if (!isModuleName(file)) return openRecipe(file, flags);
  return { recipe: await loadSpider(file), exporters: (await openPlugins(flags)).exporters };
}

async function openPlugins(flags: RecipeFlags) {
  const plugins = await Promise.all((flags.plugin ?? []).map(loadPlugin));
  return { plugins, exporters: plugins.flatMap((plugin) => plugin.exporters ?? []) };
}
