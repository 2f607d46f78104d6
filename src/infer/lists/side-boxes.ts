// A shop's page may have a box of best sellers beside its list, with cards of the same build.
import { addToGroup } from '../../base/groups.ts';
import { AttributeKey, getAttribute } from '../../tree/attributes.ts';
import type { Outline } from '../selectors/outline.ts';
import { markupOf } from '../selectors/peers.ts';
import { type ListScorer, mostShowAmounts } from './list-score.ts';

const ID = new AttributeKey('id');
const SIDE_NAME = /featured|widget|hot-?s|promo|special|highlight|top-?sell|viewed/i;
/** Fewer records may be one row of a grid. */
const FEWEST_IN_MAIN_BOX = 6;

/** Products without those in smaller boxes of another kind, which the list's pager does not turn. */
export function withoutSideBoxes(outline: Outline, records: number[], scorer: ListScorer): number[] {
  if (!mostShowAmounts(outline, records)) return records;
  const holder = outline.around(records);
  const boxOf = (id: number) => outline.ancestors(id, holder).at(-1) ?? id;
  const boxes = new Map<number, number[]>();
  for (const id of records) addToGroup(boxes, boxOf(id), id);
  const [[main, own], second] = [...boxes].sort((one, other) => other[1].length - one[1].length);
  if (second === undefined || own.length < FEWEST_IN_MAIN_BOX || own.length === second[1].length) return records;
  const end = outline.tree.end(own[own.length - 1]);
  const isPaged = scorer.isBesidePager(own[0], end);
  const isNamed = (box: number) =>
    SIDE_NAME.test(`${outline.classes(box)} ${getAttribute(outline.tree, box, ID) ?? ''}`);
  const isAside = (box: number, ids: number[]) => {
    if (ids.length < 2 || (markupOf(outline, box) === markupOf(outline, main) && !isNamed(box))) return false;
    const hasHeading = outline.offsets[ids[0]] > outline.offsets[box];
    return (isNamed(box) && !isNamed(main)) || (isPaged && (hasHeading || scorer.hasPagerBetween(end, box)));
  };
  const aside = new Set([...boxes].flatMap(([box, ids]) => (box !== main && isAside(box, ids) ? ids : [])));
  return records.filter((id) => !aside.has(id));
}
