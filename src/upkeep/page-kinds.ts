// A crawl reads its detail pages with the fields of `crawl.pages`, and so do snapshots, watching and repair.
import { shareOf } from '../base/sample.ts';
import type { Document } from '../dom/document.ts';
import { isEmpty } from '../recipe/empty-fields.ts';
import type { Recipe } from '../recipe/index.ts';
import { kindsOf, NO_KIND, TOP_LEVEL } from '../run/page-kinds.ts';

/** By its URL, as in a crawl. A page with no URL is of the kind whose fields it fills best. */
export function kindOfPage(recipe: Recipe, page: Document, isVisited?: boolean): number {
  const kinds = kindsOf(recipe);
  if (kinds.length === 1) return TOP_LEVEL;
  const known = kindOfUrl(recipe, page.url, isVisited);
  if (known !== undefined) return known;
  const fills = kinds.map((kind) => {
    const [first = {}] = kind.recipe?.extract(page, { onWarning() {} }) ?? [];
    return shareOf(Object.values(first), (value) => !isEmpty(value));
  });
  return fills.indexOf(Math.max(...fills));
}

function kindOfUrl(recipe: Recipe, url: string | null | undefined, isVisited?: boolean): number | undefined {
  if (!url || !/^https?:/.test(url)) return undefined;
  const kinds = kindsOf(recipe);
  const matching = kinds.findIndex(({ matches }) => matches(url));
  const kind = matching === NO_KIND && isVisited ? kinds.findIndex(({ takesVisits }) => takesVisits) : matching;
  return kind === NO_KIND ? TOP_LEVEL : kind;
}

interface Place {
  url?: string;
  isVisited?: boolean;
}

/** The saved pages that may be of the same kind as a page. */
export function ofSameKind<Saved extends Place>(saved: Saved[], page: Place, recipe?: Recipe): Saved[] {
  const kindAt = ({ url, isVisited }: Place) => recipe && kindOfUrl(recipe, url, isVisited);
  const kind = kindAt(page);
  return kind === undefined ? saved : saved.filter((one) => (kindAt(one) ?? kind) === kind);
}

/** The part of a recipe that reads one kind of page. */
export function recipeOfKind(recipe: Recipe, kind: number): Recipe {
  return kindsOf(recipe)[kind].recipe ?? recipe;
}

/** The keys that lead to it in the recipe's text. */
export function keysOfKind(kind: number): string[] {
  return kind === TOP_LEVEL ? [] : ['crawl', 'pages', String(kind - 1)];
}

/** A field's name in a report that covers all kinds. */
export function nameInKind(kind: number, field: string): string {
  return kind === TOP_LEVEL ? field : `pages[${kind - 1}].${field}`;
}
