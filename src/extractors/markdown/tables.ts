import { isDataTable } from '../../infer/data-tables.ts';
import { AttributeKey, getAttribute } from '../../tree/attributes.ts';
import { isHidden } from '../../tree/display.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import { flagsOf, Tag, tagTable } from '../../tree/tags.ts';
import { textContent } from '../../tree/text-content.ts';
import type { Tree } from '../../tree/tree.ts';

const [COLSPAN, ROWSPAN] = ['colspan', 'rowspan'].map((name) => new AttributeKey(name));
/** This bounds the empty cells that spans add. A wider table is written as blocks. */
const MOST_COLUMNS = 128;

enum Part {
  Caption = 1,
  Group,
  Row,
  Cell,
}
const PARTS = tagTable(
  [Part.Caption, 'caption'],
  [Part.Group, 'tbody tfoot thead'],
  [Part.Row, 'tr'],
  [Part.Cell, 'td th'],
);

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
  const rows: PipeTable['rows'] = [];
  let width = 0;
  for (const group of shownParts(tree, table, Part.Group)) {
    /** For each column, the row before which a cell from above covers it. */
    const coveredUntil: number[] = [];
    for (const [y, row] of shownParts(tree, group, Part.Row).entries()) {
      const cells: (number | undefined)[] = [];
      let x = 0;
      for (const cell of shownParts(tree, row, Part.Cell)) {
        while (coveredUntil[x] > y) x++;
        if (x >= MOST_COLUMNS) return null;
        cells[x] = cell;
        const until = y + spanOf(tree, cell, ROWSPAN);
        for (const stop = Math.min(x + spanOf(tree, cell, COLSPAN), MOST_COLUMNS); x < stop; x++)
          coveredUntil[x] = until;
      }
      width = Math.max(width, cells.length);
      if (cells.length > 0) rows.push(cells);
    }
  }
  if (rows.length === 0) return null;
  // A label and a value in bold are no header.
  const isLabelled = tree.htmlTag(rows[0][0] ?? table) === Tag.th && tree.htmlTag(rows[1]?.[0] ?? table) === Tag.th;
  const hasHeader = rows[0].every((cell) => isHeaderCell(tree, cell as number, !isLabelled));
  return { captions: shownParts(tree, table, Part.Caption), rows, width, hasHeader };
}

function shownParts(tree: Tree, parent: number, part: Part): number[] {
  const parts: number[] = [];
  for (let id = tree.firstChild(parent); id !== NONE; id = tree.nextSibling(id)) {
    if (flagsOf(PARTS, tree.htmlTag(id)) === part && !isHidden(tree, id)) parts.push(id);
  }
  return parts;
}

function spanOf(tree: Tree, cell: number, key: AttributeKey): number {
  const written = getAttribute(tree, cell, key);
  return written === null ? 1 : Math.max(Number.parseInt(written, 10) || 1, 1);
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
