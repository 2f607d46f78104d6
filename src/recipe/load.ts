// The ways to get a recipe that need Node: from a file, or with the sandbox for its scripts.
import { readFileSync } from 'node:fs';
import { isUtf8 } from '#platform';
import { checkArgument } from '../base/arguments.ts';
import { decode } from '../base/encoding.ts';
import { UsageError } from '../base/errors.ts';
import { checkedOptions } from '../base/options.ts';
import { describeError } from '../base/system-error.ts';
import type { RecipeDefinition, RecordOf } from './definition.ts';
import type { FieldParser } from './extension.ts';
import type { Plan } from './plan.ts';
import { Recipe } from './recipe.ts';
import { useSandbox } from './script/session.ts';
import { allRules, type CompileOptions, translate } from './translate.ts';

let sandboxLoading: Promise<void> | undefined;

function loadSandbox(): Promise<void> {
  sandboxLoading ??= import('./script/sandbox.ts').then(async ({ createSandbox }) => useSandbox(await createSandbox()));
  return sandboxLoading;
}

/** Few recipes use `content` or `product`, so a first reading with stand-ins shows whether to load them. */
async function planOf(recipe: string | object, options: CompileOptions): Promise<Plan> {
  let usesExtractors = false;
  const standIn = (name: string): FieldParser => ({
    name,
    reads: 'page',
    compile() {
      usesExtractors = true;
      return { find: () => [] };
    },
  });
  const plan = translate(recipe, options, ['content', 'product'].map(standIn));
  return usesExtractors ? translate(recipe, options, (await import('./parsers/extractors.ts')).EXTRACTORS) : plan;
}

/** As `compile`, for any recipe: it first loads the parts that the recipe needs. */
export function prepare<const Definition extends RecipeDefinition>(
  recipe: Definition,
  options?: CompileOptions,
): Promise<Recipe<RecordOf<Definition['fields']>>>;
export function prepare(recipe: string | object, options?: CompileOptions): Promise<Recipe>;
export async function prepare(recipe: string | object, options: CompileOptions = {}): Promise<Recipe> {
  const plan = await planOf(recipe, checkedOptions(options));
  if (allRules(plan).some((rule) => rule.needsSandbox || rule.prefersSandbox)) await loadSandbox();
  return new Recipe(plan, recipe, options.plugins);
}

/** As `prepare`, for a file. */
export async function loadRecipe(path: string | URL, options: CompileOptions = {}): Promise<Recipe> {
  checkedOptions(options);
  if (typeof path === 'string' && /^https?:\/\//i.test(path)) {
    throw new UsageError(`a recipe is a file, but ${path} is a URL; name the recipe first, and the pages after it`);
  }
  return prepare(decodeRecipe(readRecipe(path)), { file: String(path), ...options });
}

/** Synchronously, since loading `fs/promises` takes a short run longer than its page does. */
function readRecipe(path: string | URL): Uint8Array {
  checkArgument('the file', path, 'a string or a URL');
  try {
    return readFileSync(path);
  } catch (error) {
    throw new UsageError(`cannot read the recipe ${path}: ${describeError(error)}`);
  }
}

export function decodeRecipe(bytes: Uint8Array): string {
  return decode(bytes, isUtf8(bytes) ? 'UTF-8' : 'windows-1252');
}
