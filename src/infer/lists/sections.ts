// A page may have its records in several sections, and other things in sections that have the same outer markup.
import { lastAtOrBelow } from '../../base/binary-search.ts';
import { addToGroup } from '../../base/groups.ts';
import { sample, shareOf } from '../../base/sample.ts';
import { cssQuery } from '../../query/index.ts';
import { ROOT } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import { overlap } from '../selectors/names.ts';
import type { Outline } from '../selectors/outline.ts';
import { markupOf } from '../selectors/peers.ts';
import { type ListScorer, mostShowAmounts, showsAmount } from './list-score.ts';
import { FEWEST_RECORDS } from './look-alikes.ts';
import {
  contentOf,
  FEWEST_TELLING_KINDS,
  LINKED_HEADING,
  SAMPLED_RECORDS,
  STRANGER_LIKENESS,
  textKindsOf,
  usualTextKinds,
} from './record-content.ts';
import { endsOfRuns } from './sibling-records.ts';
import { hasColumnHeaders } from './table-rows.ts';

/** The share of a section's text that its entries have, if it is no more than a heading above them. */
const ENTRY_SHARE = 0.75;
/** Many letters of an index have too few entries to look like a list. */
const LISTING_SHARE = 0.25;
const FEWEST_ENTRIES_IN_SECTION = 3;
const SECTION_LIKENESS = 0.3;
const [MOST_SECTIONS, MOST_LEADING] = [40, 5];
/** In one row of a grid, all products may be sold out and have no price. */
const LONGEST_ROW = 4;

/** The letters of an index and the months of an archive are no records: the links under them are. */
export function entriesOf(outline: Outline, members: number[]): number[] {
  const { tree, offsets } = outline;
  const ends = endsOfRuns(outline, members) ?? members.map((id) => tree.end(id));
  const holdsList = (at: number) => contentOf(outline, members[at], ends[at]).holdsList;
  if (
    hasColumnHeaders(outline, members[0]) ||
    shareOf(sample([...members.keys()], SAMPLED_RECORDS), holdsList) < LISTING_SHARE
  )
    return members;
  const byPath = new Map<number, number[]>();
  for (const [at, member] of members.entries()) {
    for (let id = member + 1; id < ends[at]; id++) {
      if (tree.htmlTag(id) !== Tag.li) continue;
      addToGroup(byPath, outline.paths[id], id);
      id = tree.end(id) - 1;
    }
  }
  const letters = members.reduce((sum, id, at) => sum + offsets[ends[at]] - offsets[id], 0);
  const areEntries = (ids: number[]) =>
    ids.length >= FEWEST_ENTRIES_IN_SECTION * members.length && lengthOf(outline, ids) >= ENTRY_SHARE * letters;
  return [...byPath.values()].find(areEntries) ?? members;
}

/** A grid's columns may hold products in one section and boasts in the next. Gives those of the likeliest build. */
export function ofOneBuild(outline: Outline, members: number[], scorer: ListScorer): number[] {
  const sections = new Map<number, number[]>();
  for (const id of members) addToGroup(sections, outline.tree.parent(id), id);
  if (sections.size === 1 || sections.size > MOST_SECTIONS) return members;
  const builds: { texts: Set<string>; isPriced: boolean; members: number[] }[] = [];
  // Tiles for categories may be built like products. Some teasers mention an amount too, but not all of a section.
  const hasPrices = [...sections.values()].some(
    (ids) => ids.length > LONGEST_ROW && ids.every((id) => showsAmount(outline, id)),
  );
  // One record alone, such as a featured one, shows no build.
  const single = [...sections.values()].filter((ids) => ids.length === 1).flat();
  for (const ids of [...sections.values()].filter(({ length }) => length > 1)) {
    const texts = usualTextKinds(outline, ids);
    const isPriced = hasPrices && ids.some((id) => showsAmount(outline, id));
    const like = builds.find((build) => build.isPriced === isPriced && overlap(build.texts, texts) >= SECTION_LIKENESS);
    if (like) like.members.push(...ids);
    else builds.push({ texts, isPriced, members: [...ids] });
  }
  const [best] = builds
    .filter((build) => builds.length > 1 && build.members.length >= FEWEST_RECORDS)
    .map((build) => ({ ...build, score: scorer.score(build.members) }))
    .sort((one, other) => other.score - one.score);
  return best ? [...best.members, ...single].sort((a, b) => a - b) : members;
}

/** Whether an element stands under another heading of the sort that the records stand under. `all` have headings of their own. */
export function furtherSectionTest(outline: Outline, records: number[], all: number[]): (element: number) => boolean {
  const headings = cssQuery('h1, h2, h3, h4')
    .select(outline.tree, ROOT)
    .filter((id) => id < all[0] || !outline.contains(all[lastAtOrBelow(all, id)], id));
  const headingOf = (id: number): number | undefined => headings[lastAtOrBelow(headings, id)];
  const sortOf = (heading: number) => `${outline.paths[heading]} ${markupOf(outline, heading)}`;
  const own = headingOf(records[0]);
  return (element) => {
    const heading = headingOf(element);
    return own !== undefined && heading !== undefined && heading !== own && sortOf(heading) === sortOf(own);
  };
}

/** A blog may set its first articles apart, in other wrappers but with the same parts. */
export function leadingRecords(outline: Outline, records: number[], scorer: ListScorer): number[] {
  const usual = usualTextKinds(outline, records);
  const titlesIn = (id: number) => cssQuery(LINKED_HEADING).select(outline.tree, id);
  if (usual.size < FEWEST_TELLING_KINDS || titlesIn(records[0]).length !== 1) return [];
  const titles = new Set(records.flatMap(titlesIn).map((id) => outline.text(id)));
  const areProducts = mostShowAmounts(outline, records);
  const isLeading = (id: number) =>
    outline.tree.end(id) <= records[0] &&
    titlesIn(id).length === 1 &&
    (showsAmount(outline, id) || !areProducts) &&
    !titles.has(outline.text(titlesIn(id)[0])) &&
    overlap(usual, textKindsOf(outline, id)) >= STRANGER_LIKENESS &&
    scorer.regionOf(id) === scorer.regionOf(records[0]);
  const all = [...records];
  while (all.length < records.length + MOST_LEADING && outline.offsets[all[0]] > 0) {
    const leading = outline.ancestors(outline.textNodeAt(outline.offsets[all[0]] - 1)).find(isLeading);
    if (leading === undefined) break;
    all.unshift(leading);
  }
  return all.slice(0, -records.length);
}

export function lengthOf(outline: Outline, elements: number[]): number {
  return elements.reduce((sum, id) => sum + outline.length(id), 0);
}
