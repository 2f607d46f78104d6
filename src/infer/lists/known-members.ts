// The selector of a list whose records are known, and that must leave out the strangers and adverts among them.
import { cssQuery, isXPath } from '../../query/index.ts';
import type { Outline } from '../selectors/outline.ts';
import type { Scope } from '../selectors/scopes.ts';
import { byCost, type Candidate, stepsFor } from '../selectors/steps.ts';
import { withoutAdverts } from './adverts.ts';
import { type Level, type List, listOf, listOfSiblings } from './records.ts';

/** From this cost on, a selector is likely to be pieced together. */
export const DEAR_COST = 6;
/** For a selector that takes in strangers. */
const UNFIT_COST = 10;
const HEADER_COST = 3;
const MOST_TRIED_PARTS = 40;
const MOST_WRAPPERS = 4;

/**
 * The best selector for these records or for what they merely wrap; or for their `head`s, where each has one.
 * The `loose` ones, with strangers among them, will do if nothing lasting tells those apart.
 */
export function listOfMembers(
  outline: Outline,
  members: number[],
  loose: number[],
  others: readonly Scope[],
  head?: number,
): List | undefined {
  const tier: Level[] = [{ own: members[0], members }];
  const holdsSeveral = (id: number): boolean => {
    const children = outline.children(id);
    return children.length > 1 || (children.length === 1 && holdsSeveral(children[0]));
  };
  for (let level = members; tier.length < MOST_WRAPPERS; ) {
    const inner = level.map((id) => outline.children(id));
    if (!inner.every((ids) => ids.length === 1 && holdsSeveral(ids[0]))) break;
    level = inner.flat();
    tier.push({ own: level[0], members: level });
  }
  const list = (head !== undefined && listOfSiblings(outline, head, others)) || listOf(outline, tier, others);
  if (list && (list.cost < DEAR_COST || head !== undefined)) return list;
  const parents = new Set(members.map((id) => outline.tree.parent(id)));
  const siblings = outline.samePath(members[0]).filter((id) => parents.has(outline.tree.parent(id)));
  const [wider, widest] = [loose, siblings].map((ids) =>
    String(ids) === String(members) ? undefined : listOf(outline, [{ own: members[0], members: ids }], others),
  );
  const narrowed = [wider, widest].map((one) => one && narrowedTo(outline, one, members));
  return [list, ...narrowed, wider && { ...wider, cost: wider.cost + UNFIT_COST }]
    .filter((one) => one !== undefined)
    .sort(byCost)[0];
}

/** A list's selector with a test for a part that only the `members` have, or without a table's first rows. */
function narrowedTo(outline: Outline, list: List, members: number[]): List | undefined {
  const { tree } = outline;
  const [first] = members;
  const parts = cssQuery('*').select(tree, first).slice(0, MOST_TRIED_PARTS);
  const filters = parts
    .flatMap((id) => stepsFor(outline, id).slice(0, 2))
    // Any record may lack a line break or a word in italics.
    .map(({ text, cost }) => ({
      text: `:has(${text})`,
      cost: /^(?:br|b|i|em|span|img)$/.test(text) ? cost + HEADER_COST : cost,
    }));
  if (outline.name(first) === 'tr') {
    const [belowHeaders, unspanned] = [`:nth-of-type(n+${outline.position(first)})`, ':not(:has(> [colspan]))'];
    filters.push(...[unspanned, belowHeaders, belowHeaders + unspanned].map((text) => ({ text, cost: HEADER_COST })));
  }
  const isMember = new Set(members);
  const fits = ({ text }: Candidate) =>
    list.records.every((id) => cssQuery(text).matches(tree, id) === isMember.has(id));
  const filter = isXPath(list.text) ? undefined : filters.sort(byCost).find(fits);
  return filter && members.every((id) => list.records.includes(id))
    ? {
        text: (/,[^)]*(?:\(|$)/.test(list.text) ? `:is(${list.text})` : list.text) + filter.text,
        cost: list.cost + filter.cost,
        records: members,
      }
    : undefined;
}

/** A list without its marked adverts, unless the record that was pointed out is one. */
export function organicList(outline: Outline, list: List, record: number, others: readonly Scope[]): List {
  const members = withoutAdverts(outline, list.records);
  if (members.length === list.records.length || members.length < 2 || !members.includes(record)) return list;
  const organic = listOf(outline, [{ own: record, members }], others);
  // Whether there is a list at all does not depend on its adverts.
  return organic ? { ...organic, cost: list.cost } : list;
}
