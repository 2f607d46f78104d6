import { readFile } from 'node:fs/promises';
import { decode } from '../base/encoding.ts';
import { UsageError } from '../base/errors.ts';
import { describeError } from '../base/system-error.ts';
import type { RecipeDefinition, RecordOf } from './definition.ts';
import type { RecipePlugin } from './extension.ts';
import { translateNative } from './native/translate.ts';
import { readObject, readText } from './native/yaml.ts';
import type { Plan } from './plan.ts';
import { Recipe } from './recipe.ts';
import { vocabularyOf } from './vocabulary.ts';

export interface CompileOptions {
  /** The name that error messages give the recipe. */
  file?: string;
  plugins?: readonly RecipePlugin[];
}

/** A recipe from an object, or from text in any of the three syntaxes. One with scripts needs `prepare`. */
export function compile<const Definition extends RecipeDefinition>(
  recipe: Definition,
  options?: CompileOptions,
): Recipe<RecordOf<Definition['fields']>>;
export function compile(recipe: string | object, options?: CompileOptions): Recipe;
export function compile(recipe: string | object, options: CompileOptions = {}): Recipe {
  return new Recipe(translate(recipe, options), recipe);
}

/** As `compile`, for any recipe: it first loads the parts that the recipe needs. */
export function prepare<const Definition extends RecipeDefinition>(
  recipe: Definition,
  options?: CompileOptions,
): Promise<Recipe<RecordOf<Definition['fields']>>>;
export function prepare(recipe: string | object, options?: CompileOptions): Promise<Recipe>;
export async function prepare(recipe: string | object, options: CompileOptions = {}): Promise<Recipe> {
  return compile(recipe, options);
}

/** As `prepare`, for a file. */
export async function loadRecipe(path: string | URL, options: CompileOptions = {}): Promise<Recipe> {
  const bytes = await readFile(path).catch((error) => {
    throw new UsageError(`cannot read the recipe ${path}: ${describeError(error)}`);
  });
  return prepare(decode(bytes), { file: String(path), ...options });
}

function translate(recipe: string | object, { file, plugins }: CompileOptions): Plan {
  const vocabulary = vocabularyOf(plugins);
  if (typeof recipe !== 'string') return translateNative(readObject(recipe, file), vocabulary);
  const text = recipe.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  return translateNative(readText(text, file), vocabulary);
}
