import { loadPlugin, pluginFile } from '../plugins/index.ts';
import { prepare } from '../recipe/load.ts';
import type { Syntax } from '../recipe/plan.ts';
import type { Recipe } from '../recipe/recipe.ts';

/** A recipe as plain data, to compile again in another thread. */
export interface PortableRecipe {
  source: string | object;
  syntax: Syntax;
  pluginFiles: string[];
}

/** Gives nothing for a recipe with a plug-in that came from no file, as functions cannot be sent. */
export function portableRecipe({ source, syntax, plugins }: Recipe<unknown>): PortableRecipe | undefined {
  const pluginFiles = plugins.map(pluginFile);
  return pluginFiles.every((file) => file !== undefined) ? { source, syntax, pluginFiles } : undefined;
}

export async function recompile({ source, syntax, pluginFiles }: PortableRecipe): Promise<Recipe> {
  return prepare(source, { syntax, plugins: await Promise.all(pluginFiles.map(loadPlugin)) });
}
