import { UsageError } from '../base/errors.ts';
import { translateChunks } from './chunks/translate.ts';
import { translateCursorScript } from './cursor/translate.ts';
import type { FieldParser, RecipePlugin } from './extension.ts';
import { translateNative } from './native/translate.ts';
import { readObject, readText } from './native/yaml.ts';
import { type Plan, type Rule, rulesOf, type Syntax } from './plan.ts';
import { syntaxOf } from './syntax.ts';
import { vocabularyOf } from './vocabulary.ts';

export interface CompileOptions {
  /** The name that error messages give the recipe. */
  file?: string;
  plugins?: readonly RecipePlugin[];
  /** Default: recognised from the text. */
  syntax?: Syntax;
}

export function allRules(plan: Plan): Rule[] {
  const { follow = [], pages = [] } = plan.crawl ?? {};
  const follows = [...follow, ...pages.flatMap((kind) => kind.follow)];
  const choices = follows.flatMap((item) => (typeof item !== 'string' && 'choices' in item ? item.choices : []));
  return [...[plan, ...pages].flatMap(rulesOf), ...choices.map(({ rule }) => rule)];
}

/** `extractors` are the parsers of `parsers/extractors.ts`, which are large, so the caller decides when to load them. */
export function translate(
  recipe: string | object,
  { file, plugins, syntax }: CompileOptions,
  extractors: readonly FieldParser[],
): Plan {
  if (recipe instanceof Promise) throw new UsageError('the recipe is a promise; await it first');
  if (recipe instanceof Uint8Array)
    throw new UsageError('a recipe is text or an object, not bytes; use loadRecipe for a file');
  const vocabulary = vocabularyOf(plugins, extractors);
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
