// Repairs a recipe: `watch/` tells what broke, `relocate/` finds it again, and each edit is tried on all pages.
import { UsageError } from '../../base/errors.ts';
import { compile, type Recipe } from '../../recipe/index.ts';
import { linksOn } from '../../run/links.ts';
import { kindOfPage, nameInKind } from '../page-kinds.ts';
import type { ReadOptions } from '../parts.ts';
import { PagePair, type PageVersions } from '../relocate/match/page-pair.ts';
import { findLinkBreaks } from '../watch/links.ts';
import { withFollow } from './edit.ts';
import { type FieldRepair, type Repair, RepairPass, reportOf, type Start } from './pass.ts';

export type { FieldRepair, PageVersions, Repair };

/** Proposes a selector for each field and `follow` that broke between the versions. Nothing is written. */
export function repair(
  recipe: Recipe,
  pages: PageVersions | readonly PageVersions[],
  options: ReadOptions = {},
): Repair {
  if (recipe.syntax !== 'native') throw new UsageError('only recipes in YAML or JSON can be repaired');
  const all = [pages].flat().map((versions) => new PagePair(versions));
  const kinds = [pages].flat().map(({ before, isVisited }) => kindOfPage(recipe, before, isVisited));
  const text = typeof recipe.source === 'string' ? recipe.source : JSON.stringify(recipe.source, null, 2);
  let result: Repair = { fields: [], text, recipe };
  for (const kind of new Set(kinds.toSorted())) {
    const repaired = repairFields({ ...result, kind, pairs: all.filter((_, at) => kinds[at] === kind), options });
    const fields = repaired.fields.map((entry) => ({ ...entry, field: nameInKind(kind, entry.field) }));
    result = { ...repaired, fields: [...result.fields, ...fields] };
  }
  repairLinks(result, all, kinds);
  return result;
}

/** The fields put a proposal for `each` to the test. If it takes in fillers, it is sought again without them. */
function repairFields(start: Start): Repair {
  const first = new RepairPass(start);
  const [each] = first.result.fields;
  if (!first.hasRepairedRecords) return first.result;
  const declined = { ...each, selector: null, after: [] };
  const withdrawn = (doubt: string) => ({ text: start.text, recipe: start.recipe, fields: [{ ...declined, doubt }] });
  if (first.hasLostAllFields) return withdrawn('the likeliest records have none of the fields');
  if (first.hasSplitRecords) return withdrawn(`the matches of ${each.selector} are only parts of records`);
  const sparse = first.sparseRecords;
  if (sparse.flat().length === 0) return first.result;
  const fillers = sparse.map((records) => records.flatMap(({ node, isFiller }) => (isFiller ? node : [])));
  const second = new RepairPass(start, fillers);
  const isRepaired = second.hasRepairedRecords && !second.hasLostAllFields && second.sparseRecords.flat().length === 0;
  return isRepaired ? second.result : withdrawn(`some matches of ${each.selector} lack most of the fields`);
}

/** Each broken selector is reported once, from a page that shows its successor if there is one. */
function repairLinks(result: Repair, pairs: PagePair[], kinds: number[]): void {
  const breaks = pairs.flatMap((pair, at) =>
    findLinkBreaks(result.recipe, kinds[at], pair).map((one) => ({ ...one, pair })),
  );
  breaks.sort((one, other) => Number('selector' in one.found) - Number('selector' in other.found));
  for (const broken of new Map(breaks.map((one) => [`${one.field} ${one.selector}`, one])).values()) {
    const { found, pair } = broken;
    const entry = reportOf(broken, found, broken.links);
    result.fields.push(entry);
    if ('doubt' in found) continue;
    const replaced = broken.kind === 'moved' ? broken.selector : undefined;
    const text = withFollow(result.text, broken.keys, found.selector, replaced);
    if (text === undefined) entry.doubt = `it has no selector of its own to replace; try ${found.selector}`;
    else {
      Object.assign(entry, { selector: found.selector, after: linksOn(pair.after, found.selector) });
      Object.assign(result, { text, recipe: compile(text, { plugins: result.recipe.plugins }) });
    }
  }
}
