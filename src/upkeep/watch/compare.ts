import type { Document } from '../../dom/document.ts';
import { isEmpty } from '../../recipe/empty-fields.ts';
import type { Recipe } from '../../recipe/index.ts';
import type { Fields } from '../../recipe/plan.ts';
import { runRecipe } from '../../run/run-recipe.ts';
import { kindOfPage, recipeOfKind } from '../page-kinds.ts';
import { partsOn, type ReadOptions } from '../parts.ts';
import { PagePair, type PageVersions } from '../relocate/match/page-pair.ts';
import { type Break, findBreaks, findChangesOfMeaning } from './breaks.ts';
import { diffRecords, type RecordChange } from './diff.ts';
import { shrinkage } from './finding.ts';
import { findLinkBreaks } from './links.ts';

export interface PageComparison {
  verdict: 'unchanged' | 'data changed' | 'layout broke';
  /** Empty where the layout broke. */
  changes: RecordChange[];
  breaks: Break[];
  /** What the recipe gives on the new page. */
  records: Fields[];
}

/** A page's records as they are stored: plain JSON. */
export function recordsOn(recipe: Recipe, page: Document, options: ReadOptions, isVisited?: boolean): Fields[] {
  const reading = recipeOfKind(recipe, kindOfPage(recipe, page, isVisited));
  return plainRecords(reading, page, options);
}

function plainRecords(recipe: Recipe, page: Document, { timeLimit, decodeEntities }: ReadOptions): Fields[] {
  return JSON.parse(JSON.stringify(runRecipe(recipe, page, {}, { timeLimit, decodeEntities }).records));
}

/** Whether a page's data changed between two versions, or its layout. `records` are those stored for the old one. */
export function comparePages(
  recipe: Recipe,
  { before, after, isVisited, records: stored }: PageVersions & { records?: Fields[] },
  options: ReadOptions = {},
): PageComparison {
  const kind = kindOfPage(recipe, before, isVisited);
  const reading = recipeOfKind(recipe, kind);
  const oldRecords = stored ?? plainRecords(reading, before, options);
  const records = plainRecords(reading, after, options);
  const changes = diffRecords(oldRecords, records, reading.key);
  if (changes.length === 0 && before.sourceText === after.sourceText)
    return { verdict: 'unchanged', changes, breaks: [], records };
  const pair = new PagePair({ before, after });
  const [old, now] = [before, after].map((page) => partsOn(reading, page, options));
  // The same records may hide a break too: a price that is now struck out, or a next link that is no longer found.
  const breaks = changes.length > 0 ? findBreaks(pair, old, now) : findChangesOfMeaning(pair, old, now);
  for (const link of findLinkBreaks(recipe, kind, pair))
    breaks.push({ field: link.field, kind: link.kind, message: link.message });
  if (changes.length + breaks.length === 0) return { verdict: 'unchanged', changes, breaks, records };
  // An edit to the recipe may have broken it for the old page too.
  const has = (list: Fields[], name: string) => list.some((record) => !isEmpty(record[name]));
  for (const { name, readings } of breaks.length === 0 ? old : []) {
    if (readings.length === 0 && has(oldRecords, name) && !has(records, name)) {
      breaks.push({ field: name, kind: 'fill', message: 'empty, on the saved page too' });
    }
  }
  if (breaks.length === 0 && records.length === 0)
    breaks.push({ field: 'each', ...shrinkage(oldRecords.length, 0, 'record') });
  return breaks.length > 0
    ? { verdict: 'layout broke', changes: [], breaks, records }
    : { verdict: 'data changed', changes, breaks, records };
}
