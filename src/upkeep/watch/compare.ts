import type { Document } from '../../dom/document.ts';
import { isEmpty } from '../../recipe/empty-fields.ts';
import type { Recipe } from '../../recipe/index.ts';
import type { Fields } from '../../recipe/plan.ts';
import { runRecipe } from '../../run/run-recipe.ts';
import { partsOn, type ReadOptions } from '../parts.ts';
import { PagePair, type PageVersions } from '../relocate/match/page-pair.ts';
import { type Break, findBreaks } from './breaks.ts';
import { diffRecords, type RecordChange } from './diff.ts';
import { shrinkage } from './finding.ts';

export interface PageComparison {
  verdict: 'unchanged' | 'data changed' | 'layout broke';
  /** Empty where the layout broke. */
  changes: RecordChange[];
  breaks: Break[];
  /** What the recipe gives on the new page. */
  records: Fields[];
}

/** A page's records as they are stored: plain JSON. */
export function recordsOn(recipe: Recipe, page: Document, { timeLimit, decodeEntities }: ReadOptions): Fields[] {
  return JSON.parse(JSON.stringify(runRecipe(recipe, page, {}, { timeLimit, decodeEntities }).records));
}

/** Whether a page's data changed between two versions, or its layout. `records` are those stored for the old one. */
export function comparePages(
  recipe: Recipe,
  { before, after, records: stored }: PageVersions & { records?: Fields[] },
  options: ReadOptions = {},
): PageComparison {
  const oldRecords = stored ?? recordsOn(recipe, before, options);
  const records = recordsOn(recipe, after, options);
  const changes = diffRecords(oldRecords, records, recipe.key);
  if (changes.length === 0) return { verdict: 'unchanged', changes, breaks: [], records };
  const old = partsOn(recipe, before, options);
  const breaks = findBreaks(new PagePair({ before, after }), old, partsOn(recipe, after, options));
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
