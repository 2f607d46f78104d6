import { LimitError } from '../base/errors.ts';
import { checkedLimit } from '../base/limits.ts';
import { checkedOptions } from '../base/options.ts';
import { oneLineText } from '../tree/readable-text.ts';
import { inShownOrder } from '../tree/shown.ts';
import { Tag } from '../tree/tags.ts';
import type { Tree } from '../tree/tree.ts';
import { elementsIn, type ProblemHandler, problemAt, rootsOf, type Selection } from './scope.ts';
import { GridBuilder } from './table-grid.ts';
import { countHeaderRows } from './table-header.ts';

export interface Table {
  caption: string | null;
  /** The whole rectangular grid, with the value of a spanning cell repeated. */
  rows: string[][];
  /** How many of the first rows name the columns. */
  headerRows: number;
}

export interface TableOptions {
  /** Keeps the rows and cells that `hidden` or an inline `display: none` hides. */
  includeHidden?: boolean;
  /** How many cells spans, padding and nesting may add to the tables of one call. Default: 5 million. */
  maxSpanCells?: number;
  /** Is told of a table over that limit, which then has no rows. Without it, a `LimitError` is thrown. */
  onProblem?: ProblemHandler;
}

export const DEFAULT_MAX_SPAN_CELLS = 5_000_000;

/** The tables of a page or selection, in order. A nested table follows the one that holds it. */
export function tables(selection: Selection, options: TableOptions = {}): Table[] {
  const { includeHidden = false, maxSpanCells = DEFAULT_MAX_SPAN_CELLS, onProblem } = checkedOptions(options);
  const allowance = { cells: checkedLimit('maxSpanCells', maxSpanCells) };
  const tooLarge = `spans and nested tables add more than ${maxSpanCells} cells; raise the limit with \`maxSpanCells\``;
  return rootsOf(selection, 'tables').flatMap((node) => {
    const builder = new GridBuilder(node.tree, includeHidden, allowance);
    const isTable = (id: number) => node.tree.tag(id) === Tag.table;
    return inShownOrder(node.tree, node.index, elementsIn(node, Tag.table), isTable).map((id) => {
      const table = readTable(node.tree, id, builder);
      if (table !== null) return table;
      const problem = problemAt(node, id, tooLarge);
      if (onProblem === undefined) throw new LimitError(`line ${problem.line}: ${tooLarge}`);
      onProblem(problem);
      return { caption: null, rows: [], headerRows: 0 };
    });
  });
}

function readTable(tree: Tree, table: number, builder: GridBuilder): Table | null {
  const grid = builder.build(table);
  if (grid === null) return null;
  const [caption] = builder.children(table, Tag.caption);
  return {
    caption: caption === undefined ? null : oneLineText(tree, caption),
    rows: grid.map(({ values }) => values),
    headerRows: countHeaderRows(tree, grid),
  };
}
