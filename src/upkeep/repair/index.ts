import { UsageError } from '../../base/errors.ts';
import type { Recipe } from '../../recipe/index.ts';
import { partsOn, type ReadOptions } from '../parts.ts';
import { PagePair, type PageVersions } from '../relocate/match/page-pair.ts';
import { type FieldRepair, type Repair, RepairPass } from './pass.ts';

export type { FieldRepair, PageVersions, Repair };

/** Proposes a selector for each field that broke between the versions. Nothing is written. */
export function repair(
  recipe: Recipe,
  pages: PageVersions | readonly PageVersions[],
  options: ReadOptions = {},
): Repair {
  if (recipe.syntax !== 'native') throw new UsageError('only recipes in YAML or JSON can be repaired');
  const pairs = [pages].flat().map((versions) => new PagePair(versions));
  const olds = pairs.map((pair) => partsOn(recipe, pair.before, options));
  const text = typeof recipe.source === 'string' ? recipe.source : JSON.stringify(recipe.source, null, 2);
  const start = { recipe, text, pairs, olds, options };
  const first = new RepairPass(start);
  // The fields put a proposal for `each` to the test.
  const [each] = first.result.fields;
  if (!each?.selector || !first.hasRepairedRecords) return first.result;
  const withdrawn = (doubt: string) => ({ text, recipe, fields: [{ ...each, selector: null, doubt, after: [] }] });
  if (first.hasLostAllFields) return withdrawn('the likeliest records have none of the fields');
  const sparse = first.sparseRecords;
  if (sparse.flat().length === 0) return first.result;
  const fillers = sparse.map((records) => records.filter(({ isFiller }) => isFiller).map(({ node }) => node));
  const second = new RepairPass(start, fillers);
  const isRepaired = second.hasRepairedRecords && !second.hasLostAllFields && second.sparseRecords.flat().length === 0;
  return isRepaired ? second.result : withdrawn(`some matches of ${each.selector} lack most of the fields`);
}
