// From elements that look alike to all the records of their list, without the headers, pagers and banners among them.
import { median, sample, shareOf } from '../../base/sample.ts';
import { cssQuery } from '../../query/index.ts';
import { Kind, NONE, ROOT } from '../../tree/layout.ts';
import { kindOfName, NameKind, overlap } from '../selectors/names.ts';
import type { Outline } from '../selectors/outline.ts';
import { lastingClasses, plainClasses } from '../selectors/peers.ts';
import { cssIdentifier } from '../selectors/steps.ts';
import { contentOf, type ListScorer, SAMPLED_RECORDS } from './list-score.ts';
import { sharesClasses, structureOf } from './records.ts';

const LEAST_LIKENESS = 0.3;
export const STRANGER_LIKENESS = 0.6;
/** In nodes and attributes. */
const MOST_SCANNED = 1500;
/** In letters: a heading or a button may stand between two stretches of one list. */
const LONGEST_GAP = 100;
/** At most this share of a list is taken for strangers. */
const MOST_STRANGERS = 0.25;

export function wholeList(outline: Outline, members: number[], scorer: ListScorer): number[] {
  const records = withoutStrangers(outline, builtAlike(outline, members, scorer));
  return records.length < 2 ? records : withOtherDepths(outline, records, scorer);
}

/** What at least half of these sets have. */
function usualIn<Item>(sets: Set<Item>[], share = 0.5): Set<Item> {
  const all = new Set(sets.flatMap((one) => [...one]));
  return new Set([...all].filter((item) => shareOf(sets, (one) => one.has(item)) >= share));
}

/** With the records that have other classes but the same build. */
function builtAlike(outline: Outline, members: number[], scorer: ListScorer): number[] {
  const { tree } = outline;
  const usual = usualIn(sample(members, SAMPLED_RECORDS).map((id) => structureOf(outline, id)));
  const known = new Set(members);
  const parents = new Set(members.map((id) => tree.parent(id)));
  const classes = lastingClasses(outline, members[members.length >> 1]).filter(
    (name) => kindOfName(name) === NameKind.Meaningful,
  );
  const cellsOf = (id: number) => outline.children(id).filter((cell) => outline.name(cell) === 'td').length;
  const usualCells = median(sample(members, SAMPLED_RECORDS).map(cellsOf));
  const belongs = (id: number) => {
    const isNeighbour =
      parents.has(tree.parent(id)) ||
      (outline.classes(id).some((name) => classes.includes(name)) &&
        scorer.regionOf(id) === scorer.regionOf(members[0]));
    if (
      outline.length(id) === 0 ||
      !(known.has(id) || isNeighbour) ||
      (usualCells > 2 && cellsOf(id) < 2) ||
      (usualCells > 0 && cellsOf(id) === 0)
    )
      return false;
    const structure = structureOf(outline, id);
    if (!known.has(id))
      return usual.size > 2 && overlap(usual, structure) >= STRANGER_LIKENESS && sharesClasses(outline, members[0], id);
    return shareOf([...usual], (path) => structure.has(path)) >= LEAST_LIKENESS;
  };
  return outline.samePath(members[0]).filter(belongs);
}

/** The markup of the elements that show a record's texts. It does not depend on where the record stands. */
function textKindsOf(outline: Outline, record: number): Set<string> {
  const { tree } = outline;
  const kinds = new Set<string>();
  const kindOf = (id: number) => `${outline.name(id)}.${plainClasses(outline, id)[0]?.replace(/\d+/g, '') ?? ''}`;
  for (let id = record; id < Math.min(tree.end(record), record + MOST_SCANNED); id++) {
    if (tree.kind(id) !== Kind.Text || outline.length(id) === 0) continue;
    const parent = tree.parent(id);
    if (parent === record) kinds.add('');
    else kinds.add(kindOf(parent));
    if (parent !== record && tree.parent(parent) !== record) kinds.add(`in ${kindOf(tree.parent(parent))}`);
  }
  return kinds;
}

/** A banner in a grid has the grid's wrapper, and a row of headers its cells, but neither has the records' texts. */
function withoutStrangers(outline: Outline, all: number[]): number[] {
  const records = all.length > 2 && isHeaderRow(outline, all[0], all.slice(1)) ? all.slice(1) : all;
  const kinds = sample(records, 2 * SAMPLED_RECORDS).map((id) => textKindsOf(outline, id));
  const usual = [...usualIn(kinds, 1 - MOST_STRANGERS)];
  if (usual.length < 3) return records;
  const kept = records.filter((id) => {
    const own = textKindsOf(outline, id);
    return shareOf(usual, (kind) => own.has(kind)) > LEAST_LIKENESS;
  });
  return kept.length >= (1 - MOST_STRANGERS) * records.length ? kept : records;
}

/** Old tables have their headers in <td>s: words above a column of numbers, in cells of another look. */
function isHeaderRow(outline: Outline, row: number, others: number[]): boolean {
  if (outline.name(row) !== 'tr') return false;
  const some = sample(others, SAMPLED_RECORDS);
  const cells = outline.children(row);
  const hasDigit = (id: number | undefined) => id !== undefined && /\d/.test(outline.text(id));
  const hasLink = (id: number) => cssQuery('a[href]').first(outline.tree, id) !== NONE;
  const isAbove = (test: (id: number) => boolean) => !test(row) && some.every(test);
  const isBold = (id: number) => cssQuery('b, strong').first(outline.tree, id) !== NONE;
  const filled = cells.filter((id) => outline.length(id) > 0);
  const isAllBold = (id: number) => outline.children(id).every((cell) => outline.length(cell) === 0 || isBold(cell));
  const isAboveNumbers = cells.some(
    (cell, at) => outline.length(cell) > 0 && some.every((id) => hasDigit(outline.children(id)[at])),
  );
  return (
    filled.length > 1 &&
    ((isAllBold(row) && !some.some(isAllBold)) || (!hasDigit(row) && (isAboveNumbers || isAbove(hasLink))))
  );
}

/** Replies stand within what they answer, and the first records of a page often in a box of their own. */
function withOtherDepths(outline: Outline, records: number[], scorer: ListScorer): number[] {
  const { tree, offsets } = outline;
  const some = sample(records, SAMPLED_RECORDS);
  const kind = [
    ...usualIn(
      some.map((id) => new Set(lastingClasses(outline, id))),
      1,
    ),
  ].find((name) => kindOfName(name) === NameKind.Meaningful);
  if (kind === undefined) return records;
  const markup = [outline.name(records[0]), kind].map(cssIdentifier).join('.');
  const usual = usualIn(some.map((id) => textKindsOf(outline, id)));
  const known = new Set(records);
  const all = cssQuery(markup).select(tree, ROOT);
  if (usual.size < 3 || all.length === records.length) return records;
  const linksOf = (id: number) => contentOf(outline, id).links || outline.text(id);
  const links = new Set(records.map(linksOf));
  const isAlike = (id: number) => {
    const own = textKindsOf(outline, id);
    return (
      shareOf([...usual], (kind) => own.has(kind)) >= STRANGER_LIKENESS &&
      scorer.regionOf(id) === scorer.regionOf(records[0]) &&
      !links.has(linksOf(id))
    );
  };
  // Stretches of like elements with little between them. Those that have a known record are the list.
  const stretches: number[][] = [];
  let end = Number.NEGATIVE_INFINITY;
  for (const id of all.filter(
    (one) => known.has(one) || (outline.paths[one] !== outline.paths[records[0]] && isAlike(one)),
  )) {
    if (offsets[id] - end > LONGEST_GAP) stretches.push([]);
    stretches[stretches.length - 1].push(id);
    end = Math.max(end, offsets[tree.end(id)]);
  }
  const found = stretches.filter((stretch) => stretch.some((id) => known.has(id))).flat();
  // A wrapper with the class of what it wraps is no further record.
  const isWrapper = (id: number, at: number) =>
    offsets[found[at + 1]] === offsets[id] && outline.contains(id, found[at + 1]);
  return found.some(isWrapper) ? records : [...new Set([...records, ...found])].sort((a, b) => a - b);
}
