import { UsageError } from '../base/errors.ts';
import { checkedOptions } from '../base/options.ts';
import { translateChunks } from './chunks/translate.ts';
import { translateCursorScript } from './cursor/translate.ts';
import type { RecipeDefinition, RecordOf } from './definition.ts';
import type { RecipePlugin } from './extension.ts';
import { translateNative } from './native/translate.ts';
import { readObject, readText } from './native/yaml.ts';
import { type Plan, type Rule, rulesOf, type Syntax } from './plan.ts';
import { Recipe } from './recipe.ts';
import { syntaxOf } from './syntax.ts';
import { vocabularyOf } from './vocabulary.ts';

export interface CompileOptions {
  /** The name that error messages give the recipe. */
  file?: string;
  plugins?: readonly RecipePlugin[];
  /** Default: recognised from the text. */
  syntax?: Syntax;
}

/** A recipe from an object, or from text in any of the three syntaxes. One with scripts needs `prepare`. */
export function compile<const Definition extends RecipeDefinition>(
  recipe: Definition,
  options?: CompileOptions,
): Recipe<RecordOf<Definition['fields']>>;
export function compile(recipe: string | object, options?: CompileOptions): Recipe;
export function compile(recipe: string | object, options: CompileOptions = {}): Recipe {
  const plan = translate(recipe, checkedOptions(options));
  if (allRules(plan).some((rule) => rule.needsSandbox))
    throw new UsageError('this recipe has a script, so use "await prepare(recipe)", not compile');
  return new Recipe(plan, recipe, options.plugins);
}

export function allRules(plan: Plan): Rule[] {
  const { follow = [], pages = [] } = plan.crawl ?? {};
  const follows = [...follow, ...pages.flatMap((kind) => kind.follow)];
  const choices = follows.flatMap((item) => (typeof item !== 'string' && 'choices' in item ? item.choices : []));
  return [...[plan, ...pages].flatMap(rulesOf), ...choices.map(({ rule }) => rule)];
}

export function translate(recipe: string | object, { file, plugins, syntax }: CompileOptions): Plan {
  if (recipe instanceof Promise) throw new UsageError('the recipe is a promise; await it first');
  if (recipe instanceof Uint8Array)
    throw new UsageError('a recipe is text or an object, not bytes; use loadRecipe for a file');
  const vocabulary = vocabularyOf(plugins);
  if (typeof recipe !== 'string') return translateNative(readObject(recipe, file), vocabulary);
  const text = recipe.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  switch (syntax ?? syntaxOf(text)) {
    case 'cursor':
      return translateCursorScript(text, file);
    case 'chunks':
      return translateChunks(text, file, vocabulary);
    case 'native':
      return translateNative(readText(text, file), vocabulary);
    default:
      throw new UsageError(`\`syntax\` must be native, cursor or chunks, not ${String(syntax)}`);
  }
}
