// https://html.spec.whatwg.org/multipage/parsing.html#reset-the-insertion-mode-appropriately
import { knownTag, Tag } from '../../tree/tags.ts';
import type { TreeBuilder } from '../builder/builder.ts';
import type { OpenElement } from '../builder/open-elements.ts';
import { inBody } from './body.ts';
import { inFrameset } from './frameset.ts';
import { afterHead, beforeHead, inHead } from './head.ts';
import type { InsertionMode } from './mode.ts';
import { inTable } from './table.ts';
import { inCaption, inCell, inColumnGroup, inRow, inTableBody } from './table-parts.ts';

const DECIDING_TAGS = 'td th tr tbody thead tfoot caption colgroup table template head body frameset html'
  .split(' ')
  .map(knownTag);

/** Switches to the mode that the open elements call for, and returns it. */
export function resetMode(builder: TreeBuilder): InsertionMode {
  const { tag } = builder.open.findAny(DECIDING_TAGS) as OpenElement;
  if (tag !== Tag.html || builder.context === null) return builder.switchTo(modeIn(builder, tag));
  const context = builder.context.tag;
  const isPlainContent = context === Tag.td || context === Tag.th || context === Tag.head;
  return builder.switchTo(isPlainContent ? inBody : modeIn(builder, context));
}

function modeIn(builder: TreeBuilder, tag: number): InsertionMode {
  switch (tag) {
    case Tag.td:
    case Tag.th:
      return inCell;
    case Tag.tr:
      return inRow;
    case Tag.tbody:
    case Tag.thead:
    case Tag.tfoot:
      return inTableBody;
    case Tag.caption:
      return inCaption;
    case Tag.colgroup:
      return inColumnGroup;
    case Tag.table:
      return inTable;
    case Tag.template:
      return builder.templateModes[builder.templateModes.length - 1];
    case Tag.head:
      return inHead;
    case Tag.frameset:
      return inFrameset;
    case Tag.html:
      return builder.head === null ? beforeHead : afterHead;
    default:
      return inBody;
  }
}
