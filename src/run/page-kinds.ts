import { urlPattern } from '../base/url-pattern.ts';
import type { FollowRule } from '../recipe/native/follow.ts';
import { Recipe } from '../recipe/recipe.ts';

/** A recipe's top level, or an item of its `crawl.pages`. */
export interface PageKind {
  /** Missing for a top level that has no fields. */
  recipe: Recipe | undefined;
  /** The field whose URL each record is carried to. */
  visit: string | undefined;
  /** The ways to further pages of one visit. */
  follow: (string | FollowRule)[];
  matches(url: string): boolean;
  /** It has no patterns, and reads the page of a record if no other kind does. */
  takesVisits?: boolean;
}

/** Among a recipe's kinds. */
export const TOP_LEVEL = 0;
/** For a page that is read only for its links. */
export const NO_KIND = -1;

const compiled = new WeakMap<object, PageKind[]>();

export function kindsOf(recipe: Recipe<unknown>): PageKind[] {
  const kinds = compiled.get(recipe) ?? compileKinds(recipe as Recipe);
  compiled.set(recipe, kinds);
  return kinds;
}

/** The names of the fields of all kinds of page, or `undefined` where they depend on the page. */
export function columnsOf(recipe: Recipe<unknown>): string[] | undefined {
  return recipe.columns && [...new Set(kindsOf(recipe).flatMap((kind) => kind.recipe?.columns ?? []))];
}

function compileKinds(recipe: Recipe): PageKind[] {
  const { pages = [], visit } = recipe.crawl ?? {};
  const hasFields = pages.length === 0 || recipe.plan.fields.length > 0;
  const others = pages.map(({ match, visit, follow, each, fields }): PageKind => {
    const patterns = match.map(urlPattern);
    const plan = { syntax: recipe.syntax, each, fields, columns: fields.map(({ name }) => name) };
    const matches = (url: string) => patterns.some((pattern) => pattern.matches(url));
    return {
      recipe: new Recipe(plan, recipe.source, recipe.plugins),
      visit,
      follow,
      matches,
      takesVisits: match.length === 0,
    };
  });
  return [{ recipe: hasFields ? recipe : undefined, visit, follow: [], matches: () => false }, ...others];
}
