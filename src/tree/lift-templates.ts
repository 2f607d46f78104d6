import {
  contentStart,
  END,
  elementHead,
  HEAD,
  IMPLIED,
  KIND_AND_NAME_MASK,
  Kind,
  NAMESPACE_MASK,
  NONE,
  PARENT,
  ROOT,
  ROW,
  writeRow,
} from './layout.ts';
import { Tag } from './tags.ts';
import type { TreeParts } from './tree.ts';

const HTML_NAME_MASK = KIND_AND_NAME_MASK | NAMESPACE_MASK;

export type OrderedRows = Pick<TreeParts, 'rows' | 'literals'>;

/**
 * Copies rows to `lifted`, with the children of each template in a fragment after the document. It has room for
 * those fragments.
 */
export function liftTemplates(
  { rows, literals }: OrderedRows,
  lifted: Int32Array,
): OrderedRows & Pick<TreeParts, 'templateContents'> {
  /** For each row, its copy; for a template whose children have their turn, its fragment. */
  const copies = new Int32Array(rows.length / ROW);
  const templateContents = new Map<number, number>();
  // Templates join this list while it is read.
  const roots = [ROOT];
  let count = 0;
  for (const root of roots) {
    const stop = rows[root * ROW + END];
    let id = contentStart(rows, root);
    if (root === ROOT) {
      lifted.set(rows.subarray(0, ROW));
    } else {
      templateContents.set(copies[root], count);
      writeFragment(lifted, count, stop - id);
    }
    copies[root] = count++;
    while (id < stop) {
      const template = findTemplate(rows, id, stop);
      const content = template === NONE ? stop : contentStart(rows, template);
      count = copyRows(rows, id, content, lifted, count, copies);
      if (template === NONE) break;
      roots.push(template);
      id = rows[template * ROW + END];
      for (let outer = copies[template]; outer !== NONE; outer = lifted[outer * ROW + PARENT])
        lifted[outer * ROW + END] -= id - content;
    }
  }
  const moved = new Map(Array.from(literals, ([id, text]) => [copies[id], text]));
  return { rows: lifted.subarray(0, count * ROW), literals: moved, templateContents };
}

function findTemplate(rows: Int32Array, start: number, stop: number): number {
  const head = elementHead(Tag.template);
  for (let id = start; id < stop; id++) if ((rows[id * ROW + HEAD] & HTML_NAME_MASK) === head) return id;
  return NONE;
}

function writeFragment(rows: Int32Array, id: number, descendants: number): void {
  writeRow(rows, id, Kind.Fragment | IMPLIED, NONE, 0, 0, 0);
  rows[id * ROW + END] += descendants;
}

/** Gives the id after the last copy. */
function copyRows(from: Int32Array, start: number, stop: number, to: Int32Array, first: number, copies: Int32Array) {
  const shift = first - start;
  to.set(from.subarray(start * ROW, stop * ROW), first * ROW);
  for (let id = start; id < stop; id++) {
    copies[id] = id + shift;
    const row = (id + shift) * ROW;
    to[row + PARENT] = copies[to[row + PARENT]];
    to[row + END] += shift;
  }
  return stop + shift;
}
