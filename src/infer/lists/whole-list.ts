// From elements that look alike to all the records of their list, without the headers, pagers and banners among them.
import { median, sample, shareOf } from '../../base/sample.ts';
import { cssQuery } from '../../query/index.ts';
import { NONE, ROOT } from '../../tree/layout.ts';
import { kindOfName, NameKind, overlap } from '../selectors/names.ts';
import type { Outline } from '../selectors/outline.ts';
import { lastingClasses } from '../selectors/peers.ts';
import { cssIdentifier } from '../selectors/steps.ts';
import { ITEM_NAME, type ListScorer, showsAmount } from './list-score.ts';
import {
  contentOf,
  FEWEST_TELLING_KINDS,
  isLinkedPicture,
  LINKED_HEADING,
  SAMPLED_RECORDS,
  STRANGER_LIKENESS,
  shareOfKinds,
  textKindsOf,
  usualIn,
  usualTextKinds,
} from './record-content.ts';
import { sharesClasses, structureOf } from './records.ts';
import { furtherSectionTest, ofOneBuild } from './sections.ts';
import { dataRows } from './table-rows.ts';

const LEAST_LIKENESS = 0.3;
/** In letters: a heading or a button may stand between two stretches of one list. */
const LONGEST_GAP = 100;
/** At most this share of a list is taken for strangers. */
const MOST_STRANGERS = 0.25;

export function wholeList(outline: Outline, members: number[], scorer: ListScorer): number[] {
  const alike = ofOneBuild(outline, withoutCategories(outline, builtAlike(outline, members, scorer)), scorer);
  return alike.length > 2 ? withoutStrangers(outline, alike) : alike;
}

/** A shop may start its grid with tiles for the categories below this one. */
function withoutCategories(outline: Outline, all: number[]): number[] {
  const rest = all.filter((id) => !/categor/i.test(String(outline.classes(id))) || showsAmount(outline, id));
  const areProducts =
    rest.length > 1 && rest.length < all.length && shareOf(rest, (id) => showsAmount(outline, id)) > 1 - MOST_STRANGERS;
  return areProducts && all.indexOf(rest[0]) === all.length - rest.length ? rest : all;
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
  const hasText = shareOf(members, (id) => outline.length(id) > 0) > 0.5;
  const isTitledAlike = titleTest(outline, members);
  const texts = usualTextKinds(outline, members);
  const hasUsualTexts = (id: number) =>
    texts.size === 0 || overlap(texts, textKindsOf(outline, id)) > LEAST_LIKENESS / 2;
  const isVariant = variantTest(outline, members, classes);
  const belongs = (id: number) => {
    const isNeighbour =
      parents.has(tree.parent(id)) ||
      (outline.classes(id).some((name) => classes.includes(name)) &&
        scorer.regionOf(id) === scorer.regionOf(members[0]));
    if (
      (outline.length(id) === 0 && (hasText || !isLinkedPicture(outline, id))) ||
      !(known.has(id) || isNeighbour) ||
      (usualCells > 2 && cellsOf(id) < 2) ||
      (usualCells > 0 && cellsOf(id) === 0)
    )
      return false;
    const structure = structureOf(outline, id);
    if (parents.has(tree.parent(id)) && outline.classes(id).some((name) => classes.includes(name)) && isTitledAlike(id))
      return true;
    if (!known.has(id) && parents.has(tree.parent(id)) && isVariant(id)) return true;
    if (!known.has(id))
      return (
        usual.size > 2 &&
        hasUsualTexts(id) &&
        overlap(usual, structure) >= STRANGER_LIKENESS &&
        sharesClasses(outline, members[0], id)
      );
    return shareOf([...usual], (path) => structure.has(path)) >= LEAST_LIKENESS;
  };
  return outline.samePath(members[0]).filter((id) => belongs(id) && !scorer.isPager(id));
}

/** A thread's first post or a featured product has other classes and wrappers than the members, but the same parts. */
function variantTest(outline: Outline, members: number[], classes: string[]): (sibling: number) => boolean {
  const { tree } = outline;
  const texts = usualTextKinds(outline, members);
  const isProduct = (id: number) => showsAmount(outline, id) && cssQuery(LINKED_HEADING).select(tree, id).length === 1;
  const areProducts = shareOf(sample(members, SAMPLED_RECORDS), isProduct) > 1 - MOST_STRANGERS;
  const hasSameTexts = (id: number) =>
    texts.size >= FEWEST_TELLING_KINDS && overlap(texts, textKindsOf(outline, id)) >= STRANGER_LIKENESS;
  const wrapsRecord = (id: number) => outline.children(id).some((child) => outline.classes(child).includes(classes[0]));
  return (sibling) => (hasSameTexts(sibling) || (areProducts && isProduct(sibling))) && !wrapsRecord(sibling);
}

/** Whether an element has its title where the members do. A search result may have anything below that. */
function titleTest(outline: Outline, members: number[]): (element: number) => boolean {
  const placeIn = (id: number) => {
    const title = cssQuery(LINKED_HEADING).first(outline.tree, id);
    return title === NONE ? NONE : outline.paths[title];
  };
  const usual = usualIn(sample(members, SAMPLED_RECORDS).map((id) => new Set([placeIn(id)])));
  return (element) => !usual.has(NONE) && usual.has(placeIn(element));
}

/** A banner in a grid has the grid's wrapper, and a row of headers its cells, but neither has the records' texts. */
function withoutStrangers(outline: Outline, all: number[]): number[] {
  const records = outline.name(all[0]) === 'tr' ? dataRows(outline, all) : all;
  const kinds = sample(records, 2 * SAMPLED_RECORDS).map((id) => textKindsOf(outline, id));
  const usual = usualIn(kinds, 1 - MOST_STRANGERS);
  if (usual.size < FEWEST_TELLING_KINDS) return records;
  const isTitledAlike = titleTest(outline, records);
  const kept = records.filter((id) => shareOfKinds(outline, usual, id) > LEAST_LIKENESS || isTitledAlike(id));
  return kept.length >= (1 - MOST_STRANGERS) * records.length ? kept : records;
}

/** Replies stand within what they answer, and the first records of a page often in a box of their own. */
export function withOtherDepths(outline: Outline, records: number[], scorer: ListScorer): number[] {
  const { tree, offsets } = outline;
  const some = sample(records, SAMPLED_RECORDS);
  const shared = usualIn(
    some.map((id) => new Set(lastingClasses(outline, id))),
    1,
  );
  const named = [...shared].filter((name) => kindOfName(name) === NameKind.Meaningful);
  const kind = named.find((name) => ITEM_NAME.test(name)) ?? named[0];
  // Classes for looks say what an element is only all together.
  if (kind === undefined && shared.size < FEWEST_TELLING_KINDS) return records;
  const markup = [outline.name(records[0]), ...(kind === undefined ? shared : [kind])].map(cssIdentifier).join('.');
  const usual = usualTextKinds(outline, records);
  const known = new Set(records);
  const all = cssQuery(markup).select(tree, ROOT);
  if (usual.size < FEWEST_TELLING_KINDS || all.length === records.length) return records;
  const linksOf = (id: number) => contentOf(outline, id).links || outline.text(id);
  const links = new Set(records.map(linksOf));
  const isAlike = (id: number) =>
    shareOfKinds(outline, usual, id) >= STRANGER_LIKENESS &&
    scorer.regionOf(id) === scorer.regionOf(records[0]) &&
    (!links.has(linksOf(id)) || outline.ancestors(id).some((outer) => known.has(outer)));
  // At the records' own depth all is decided, but for a comment that lacks the replies which the others have.
  const areNested = all.some((id, at) => known.has(id) && outline.contains(id, all[at + 1]));
  const mayJoin = (id: number) => areNested || outline.paths[id] !== outline.paths[records[0]];
  // Stretches of like elements with little between them. The list has those with a known record, and its further sections.
  const stretches: number[][] = [];
  let end = Number.NEGATIVE_INFINITY;
  for (const id of all.filter((one) => known.has(one) || (mayJoin(one) && isAlike(one)))) {
    if (offsets[id] - end > LONGEST_GAP) stretches.push([]);
    stretches[stretches.length - 1].push(id);
    end = Math.max(end, offsets[tree.end(id)]);
  }
  const isFurtherSection = furtherSectionTest(outline, records, all);
  const found = stretches
    .filter((stretch) => stretch.some((id) => known.has(id)) || isFurtherSection(stretch[0]))
    .flat();
  // Of a wrapper and what it wraps, with one class and the same start, only one is a record.
  const wraps = (outer: number, inner: number) => offsets[outer] === offsets[inner] && outline.contains(outer, inner);
  const further = found.filter(
    (id, at) => !wraps(id, found[at + 1]) && !(known.has(found[at - 1]) && wraps(found[at - 1], id)),
  );
  return [...new Set([...records, ...further])].sort((a, b) => a - b);
}
