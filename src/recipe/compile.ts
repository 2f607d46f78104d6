import { UsageError } from '../base/errors.ts';
import { checkedOptions } from '../base/options.ts';
import type { RecipeDefinition, RecordOf } from './definition.ts';
import { EXTRACTORS } from './parsers/extractors.ts';
import { Recipe } from './recipe.ts';
import { allRules, type CompileOptions, translate } from './translate.ts';

export type { CompileOptions };

/** A recipe from an object, or from text in any of the three syntaxes. One with scripts needs `prepare`. */
export function compile<const Definition extends RecipeDefinition>(
  recipe: Definition,
  options?: CompileOptions,
): Recipe<RecordOf<Definition['fields']>>;
export function compile(recipe: string | object, options?: CompileOptions): Recipe;
export function compile(recipe: string | object, options: CompileOptions = {}): Recipe {
  const plan = translate(recipe, checkedOptions(options), EXTRACTORS);
  if (allRules(plan).some((rule) => rule.needsSandbox))
    throw new UsageError('this recipe has a script, so use "await prepare(recipe)", not compile');
  return new Recipe(plan, recipe, options.plugins);
}
