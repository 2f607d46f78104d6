import { isDataTable } from '../../infer/data-tables.ts';
import { AttributeKey, getAttribute } from '../../tree/attributes.ts';
import { isHidden } from '../../tree/display.ts';
import { Kind } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import { textContent } from '../../tree/text-content.ts';
import type { Tree } from '../../tree/tree.ts';
import { childrenOf } from '../../tree/walk.ts';

const [COLSPAN, ROWSPAN] = ['colspan', 'rowspan'].map((name) => new AttributeKey(name));
/** This bounds the empty cells that spans add. A wider table is written as blocks. */
const MOST_COLUMNS = 128;

export interface PipeTable {
  captions: number[];
  /** The cell that starts in each column. Markdown has no spans, so the places that one covers stay empty. */
  rows: (number | undefined)[][];
  width: number;
  hasHeader: boolean;
}

/** `null` for a table that only lays out its content. */
export function pipeTable(tree: Tree, table: number): PipeTable | null {
  if (!isDataTable(tree, table)) return null;
  const shownIn = (parent: number, ...tags: Tag[]) =>
    childrenOf(tree, parent).filter((id) => tags.includes(tree.htmlTag(id)) && !isHidden(tree, id));
  const span = (cell: number, key: AttributeKey) =>
    Math.max(Number.parseInt(getAttribute(tree, cell, key) ?? '', 10) || 1, 1);
  const rows: PipeTable['rows'] = [];
  let width = 0;
  for (const group of shownIn(table, Tag.thead, Tag.tbody, Tag.tfoot)) {
    /** For each column, the row before which a cell from above covers it. */
    const coveredUntil: number[] = [];
    for (const [y, row] of shownIn(group, Tag.tr).entries()) {
      const cells: (number | undefined)[] = [];
      let x = 0;
      for (const cell of shownIn(row, Tag.td, Tag.th)) {
        while (coveredUntil[x] > y) x++;
        if (x >= MOST_COLUMNS) return null;
        cells[x] = cell;
        const until = y + span(cell, ROWSPAN);
        for (const stop = Math.min(x + span(cell, COLSPAN), MOST_COLUMNS); x < stop; x++) coveredUntil[x] = until;
      }
      width = Math.max(width, cells.length);
      if (cells.length > 0) rows.push(cells);
    }
  }
  if (rows.length === 0) return null;
  // A label and a value in bold are no header.
  const isLabelled = tree.htmlTag(rows[0][0] ?? table) === Tag.th && tree.htmlTag(rows[1]?.[0] ?? table) === Tag.th;
  const hasHeader = rows[0].every((cell) => isHeaderCell(tree, cell as number, !isLabelled));
  return { captions: shownIn(table, Tag.caption), rows, width, hasHeader };
}

function isHeaderCell(tree: Tree, cell: number, mayBeBold: boolean): boolean {
  if (tree.htmlTag(cell) === Tag.th || tree.htmlTag(tree.parent(tree.parent(cell))) === Tag.thead) return true;
  // Editors make a header by setting its text in bold.
  for (let id = cell + 1; id < tree.end(cell); id++) {
    if (tree.htmlTag(id) === Tag.b || tree.htmlTag(id) === Tag.strong) return mayBeBold;
    if (tree.kind(id) === Kind.Text && textContent(tree, id).trim() !== '') return false;
  }
  return true;
}
