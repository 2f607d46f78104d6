import type { Scope } from '../../infer/selectors/scopes.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import type { Part } from '../parts.ts';
import type { Comparison } from './comparison.ts';
import { Suitors } from './suitors.ts';
import { attributeRivalTest, targetsFor } from './targets.ts';

export interface Hints {
  /** The part's scopes on further new pages. */
  others?: readonly Scope[];
  /** Nodes of the new page that have proved not to belong. */
  refused?: readonly number[];
}

/** The search for one part of a recipe on a changed page. */
export interface Task extends Hints {
  comparison: Comparison;
  suitors: Suitors;
  /** The part as read on the old page, and the nodes that it read. */
  old: Part;
  oldNodes: number[];
  /** The records of the new page that the part is read in. */
  records: number[] | undefined;
  /** The nodes of a new piece that could stand for the old ones, likeliest first. */
  targetsOf(piece: number): readonly number[];
}

/** Nothing if the part read no element or attribute. */
export function taskFor(comparison: Comparison, old: Part, now: Part, hints: Hints): Task | undefined {
  const { before, after } = comparison;
  const oldNodes = old.readings
    .map(({ node }) => node)
    .filter((node) => node !== NONE && before.pieceAt(node) !== undefined);
  if (oldNodes.length === 0) return undefined;
  const records = now.parent && now.scopes;
  const targetsOf = targetsFor(comparison, old, oldNodes, records);
  const refused = new Set(hints.refused?.map((node) => after.pieceAt(node)));
  const isAttribute = before.outline.tree.kind(oldNodes[0]) === Kind.Attribute;
  const suitors = new Suitors(comparison, old, {
    isEligible: (piece) => !refused.has(piece) && targetsOf(piece).length > 0,
    isRival: isAttribute ? attributeRivalTest(before, oldNodes[0]) : undefined,
  });
  return { ...hints, comparison, suitors, old, oldNodes, records, targetsOf };
}
