// Tells the tables that hold data from those that only lay out a page.
import { AttributeKey, getAttribute } from '../tree/attributes.ts';
import { flagsOf, Tag, tagTable } from '../tree/tags.ts';
import type { Tree } from '../tree/tree.ts';

const ROLE = new AttributeKey('role');
const NEVER_IN_DATA = 1;
const RARE_IN_DATA = 2;
const CONTENTS = tagTable(
  [NEVER_IN_DATA, 'article blockquote h1 nav pre table'],
  [RARE_IN_DATA, 'dl form h2 h3 hr ol ul'],
);
/** The most nodes and attributes in a cell of a table that has no header cells. */
const LARGEST_CELL = 80;

export function isDataTable(tree: Tree, table: number): boolean {
  if (/^(?:presentation|none)$/i.test(getAttribute(tree, table, ROLE) ?? '')) return false;
  let rows = 0;
  let cells = 0;
  let hasHeader = false;
  let hasLayout = false;
  for (let id = table + 1, end = tree.end(table); id < end; id++) {
    const tag = tree.htmlTag(id);
    const flags = flagsOf(CONTENTS, tag);
    if (flags === NEVER_IN_DATA) return false;
    if (tag === Tag.tr) rows++;
    if (tag === Tag.td || tag === Tag.th) cells++;
    hasHeader ||= tag === Tag.th || tag === Tag.thead;
    hasLayout ||= flags === RARE_IN_DATA || (tag === Tag.td && tree.end(id) - id > LARGEST_CELL);
  }
  return rows > 1 && (hasHeader || (cells > rows && !hasLayout));
}
