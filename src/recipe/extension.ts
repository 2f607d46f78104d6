// The interfaces through which field parsers and value types, built in or not, join the recipe language.
import type { PageReader } from './page.ts';
import type { Rule } from './plan.ts';

export interface ParserContext {
  /** Whether it works on what another parser of the field found. */
  follows: boolean;
  /** Whether another parser works on what it finds. */
  isFollowed: boolean;
  /** Refuses the recipe. `offset` points into the argument, if that is a string. */
  fail(reason: string, details?: { hint?: string; offset?: number }): never;
}

/** A key of a field that finds values, such as `css` or `regex`. */
export interface FieldParser {
  name: string;
  /**
   * What its scope must be. `node`: an element or the page. `page`: it has no use for one. `text`: anything,
   * but after a selector it is given the text that `take` names. Default: `text`.
   */
  reads?: 'node' | 'page' | 'text';
  /** Whether a list is one argument. Otherwise a list holds fallbacks, each compiled on its own. */
  takesList?: boolean;
  /** Called once for a recipe. */
  compile(argument: unknown, context: ParserContext): Rule;
}

export interface ValueContext {
  /** The recipe's `locale`, if it has one. */
  locale: string | undefined;
  /** Whether the value comes from JSON, a script, an attribute or a `<meta>`, which are written for machines. */
  isData: boolean;
  page: PageReader;
}

/** What `as` can name. */
export interface ValueType {
  name: string;
  /** Gets text that is not blank, or JSON data. For no value of the type, gives `undefined` or throws `Unreadable`. */
  read(raw: unknown, context: ValueContext): unknown;
  /** For a page of which only the `<head>` is known: whether the rest could not change the result. Default: false. */
  isSettled?(raw: unknown, context: ValueContext): boolean;
}

export { Unreadable } from '../base/unreadable.ts';

export interface RecipePlugin {
  parsers?: readonly FieldParser[];
  types?: readonly ValueType[];
}

/** The parsers and types that a recipe may name. */
export interface Vocabulary {
  parsers: ReadonlyMap<string, FieldParser>;
  types: ReadonlyMap<string, ValueType>;
}

export function textArgument(argument: unknown, what: string, context: ParserContext): string {
  if (typeof argument === 'string' && argument.trim() !== '') return argument;
  return context.fail(`expected ${what}`, { hint: typeof argument === 'string' ? undefined : 'write it in quotes' });
}
