// A value that several records share may stand once above them: the day above its fixtures, the course above its dishes.
import { shareOf } from '../../base/sample.ts';
import { compileQuery, cssQuery } from '../../query/index.ts';
import { NONE } from '../../tree/layout.ts';
import { type List, listOf } from '../lists/records.ts';
import { nameTest, pathDown, xpathString } from '../selectors/label-paths.ts';
import type { Outline } from '../selectors/outline.ts';
import { lastingClasses, peersOf } from '../selectors/peers.ts';
import type { Scope } from '../selectors/scopes.ts';

/** In letters. */
const LONGEST_HEADING = 60;
const MOST_LEVELS = 3;
/** The share of their text that groups must have in their headings and rows. A card with a few rows in it has much else. */
const LEAST_COVERED = 0.75;

export function mayHeadGroup(outline: Outline, element: number): boolean {
  return element !== NONE && outline.length(element) <= LONGEST_HEADING && peersOf(outline, element).length > 1;
}

/** The XPath from any record to its heading, if `heading` is that of `record`. `valueCount` values are read in each record. */
export function pathToGroupHeading(
  outline: Outline,
  heading: number,
  record: number,
  records: readonly number[],
  valueCount: number,
): string | undefined {
  const { tree } = outline;
  const holder = outline.around([heading, record]);
  if (heading > record || holder === heading || !areRows(outline, records)) return undefined;
  const [head, ...below] = [heading, ...outline.ancestors(heading, holder)].reverse();
  const up = outline.ancestors(record, holder);
  // A linked title above like rows is that of a card, and one value is then asked of its first row.
  const isLinked = cssQuery('a[href]').first(tree, head) !== NONE || outline.name(head) === 'a';
  if (up.length > MOST_LEVELS || (isLinked && valueCount < 2)) return undefined;
  const peers = new Set(peersOf(outline, heading));
  const tests = [
    ...lastingClasses(outline, head).map((name) => `[has-class(${xpathString(name)})]`),
    '',
    ...below.slice(0, 1).flatMap((id) => [`[${nameTest(outline, id)}]`, '[*/@colspan]']),
  ];
  const paths = tests.map(
    (test) =>
      `${'../'.repeat(up.length) || './'}preceding-sibling::${nameTest(outline, head)}${test}[1]${pathDown(outline, below)}`,
  );
  return paths.find((path) => {
    const query = compileQuery(path);
    if (query.first(tree, record) !== heading) return false;
    const found = records.map((id) => query.first(tree, id));
    const headings = [...new Set(found)];
    const isShared = headings.length > 1 && headings.length < records.length;
    return (
      isShared &&
      headings.every((id) => peers.has(id)) &&
      coverGroups(outline, headings, records) &&
      !areLabelled(outline, records, found)
    );
  });
}

/** A heading in a wide cell has a row like the others. */
export function withoutHeadingRows(outline: Outline, list: List, others: readonly Scope[]): List {
  const members = list.records.filter((id) => outline.name(id) !== 'tr' || outline.children(id).length > 1);
  const isMixed = members.length > 1 && members.length < list.records.length;
  return (isMixed && listOf(outline, [{ own: members[0], members }], others)) || list;
}

/** Rows have several parts, none of which is a label. */
function areRows(outline: Outline, records: readonly number[]): boolean {
  const isRow = (record: number) => {
    const parts = partsOf(outline, record);
    return (
      parts.length > 1 &&
      !/[:：]$/.test(outline.text(parts[0])) &&
      (parts.length > 2 || !/^(?:th|dt)$/.test(outline.name(parts[0])))
    );
  };
  return shareOf(records, isRow) > 0.5;
}

function partsOf(outline: Outline, element: number): number[] {
  const parts = outline.children(element).filter((id) => outline.length(id) > 0);
  return parts.length === 1 ? partsOf(outline, parts[0]) : parts;
}

/** Rows that start with the same words under each heading are the facts of one record. */
function areLabelled(outline: Outline, records: readonly number[], headings: readonly number[]): boolean {
  const firsts = records.filter((_, at) => headings[at] !== headings[at - 1]).map((id) => partsOf(outline, id)[0]);
  const texts = new Set(firsts.map((id) => (id === undefined ? '' : outline.text(id))));
  return texts.size <= firsts.length / 2 && ![...texts].some((text) => /\d/.test(text));
}

function coverGroups(outline: Outline, headings: readonly number[], records: readonly number[]): boolean {
  const span = outline.offsets[outline.tree.end(records[records.length - 1])] - outline.offsets[headings[0]];
  return [...headings, ...records].reduce((sum, id) => sum + outline.length(id), 0) >= LEAST_COVERED * span;
}
