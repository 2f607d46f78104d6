// Captions, column groups, row groups, rows and cells.
// https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-incaption
import { flagsOf, Tag, tagTable } from '../../tree/tags.ts';
import type { TreeBuilder } from '../builder/builder.ts';
import { FOSTERS, HTML_CATEGORIES } from '../builder/categories.ts';
import type { OpenElement } from '../builder/open-elements.ts';
import { skipWhitespace } from '../builder/whitespace.ts';
import { bodyText, endInBody } from './body.ts';
import { bodyEndTag } from './body-end-tags.ts';
import { bodyStartTag } from './body-start-tags.ts';
import { keepWhitespace } from './frameset.ts';
import { defineMode, type InsertionMode } from './mode.ts';
import { clearBackTo, inTable, tableEndTag, tableStartTag, tableText } from './table.ts';

const TABLE_PARTS = tagTable([1, 'caption col colgroup tbody td tfoot th thead tr']);
const ROW_GROUPS = [Tag.tbody, Tag.tfoot, Tag.thead];
const CELLS = [Tag.td, Tag.th];
const ROW_GROUP_CONTEXT = [...ROW_GROUPS, Tag.template, Tag.html];
const ROW_CONTEXT = [Tag.tr, Tag.template, Tag.html];

export function isTablePart(tag: number): boolean {
  return flagsOf(TABLE_PARTS, tag) !== 0;
}

function isCell(tag: number): boolean {
  return tag === Tag.td || tag === Tag.th;
}

function inTableScope({ open }: TreeBuilder, tag: number): OpenElement | null {
  return open.current.tag === tag ? open.current : open.inTableScope(open.find(tag));
}

/** Closes `part` for the current tag, and returns the mode to go on in; `null` if there is no such part. */
function leave(builder: TreeBuilder, part: OpenElement | null, next: InsertionMode, isOwnEndTag = false) {
  const { tree } = builder;
  if (part === null) {
    tree.error(tree.token.nameStart === tree.token.start + '<'.length ? 'unexpected-start-tag' : 'unexpected-end-tag');
    return null;
  }
  tree.close(part);
  if (isOwnEndTag) tree.recordEndTag(part);
  if (isCell(part.tag) || part.tag === Tag.caption) tree.formatting.clearToMarker();
  return builder.switchTo(next);
}

/** For an end tag in a caption or a cell that closes neither. */
function contentEndTag(builder: TreeBuilder, tag: number): void {
  if (isTablePart(tag) || tag === Tag.body || tag === Tag.html) builder.tree.error('unexpected-end-tag');
  else bodyEndTag(builder, tag);
}

export const inCaption = defineMode({
  text: bodyText,
  startTag(builder, tag) {
    if (isTablePart(tag)) leave(builder, inTableScope(builder, Tag.caption), inTable)?.startTag(builder, tag);
    else bodyStartTag(builder, tag);
  },
  endTag(builder, tag) {
    if (tag === Tag.caption) leave(builder, inTableScope(builder, tag), inTable, true);
    else if (tag === Tag.table) leave(builder, inTableScope(builder, Tag.caption), inTable)?.endTag(builder, tag);
    else contentEndTag(builder, tag);
  },
  end: endInBody,
});

function columnGroup({ open }: TreeBuilder): OpenElement | null {
  return open.current.tag === Tag.colgroup ? open.current : null;
}

export const inColumnGroup = defineMode({
  text(builder, start, stop) {
    const rest = skipWhitespace(builder.tree.source, start, stop);
    builder.tree.insertText(start, rest);
    if (rest >= stop) return;
    builder.open.position = rest;
    if (columnGroup(builder)) leave(builder, columnGroup(builder), inTable)?.text(builder, rest, stop);
    else keepWhitespace(builder, rest, stop);
  },
  startTag(builder, tag) {
    if (tag === Tag.col) builder.tree.insertVoid(tag);
    else if (tag === Tag.html || tag === Tag.template) bodyStartTag(builder, tag);
    else leave(builder, columnGroup(builder), inTable)?.startTag(builder, tag);
  },
  endTag(builder, tag) {
    if (tag === Tag.colgroup) leave(builder, columnGroup(builder), inTable, true);
    else if (tag === Tag.col || tag === Tag.template) contentEndTag(builder, tag);
    else leave(builder, columnGroup(builder), inTable)?.endTag(builder, tag);
  },
  end: endInBody,
});

function leaveRowGroup(builder: TreeBuilder): InsertionMode | null {
  return leave(builder, builder.open.inTableScope(builder.open.findAny(ROW_GROUPS)), inTable);
}

export const inTableBody = defineMode({
  text: tableText,
  startTag(builder, tag) {
    if (tag === Tag.tr) {
      clearBackTo(builder, ROW_GROUP_CONTEXT);
      builder.tree.openElement(tag);
      builder.mode = inRow;
    } else if (isCell(tag)) {
      builder.tree.error('unexpected-start-tag');
      clearBackTo(builder, ROW_GROUP_CONTEXT);
      builder.tree.openImplied(Tag.tr);
      builder.switchTo(inRow).startTag(builder, tag);
    } else if (isTablePart(tag)) leaveRowGroup(builder)?.startTag(builder, tag);
    else tableStartTag(builder, tag);
  },
  endTag(builder, tag) {
    if (ROW_GROUPS.includes(tag)) leave(builder, inTableScope(builder, tag), inTable, true);
    else if (tag === Tag.table) leaveRowGroup(builder)?.endTag(builder, tag);
    else tableEndTag(builder, tag);
  },
  end: endInBody,
});

function leaveRow(builder: TreeBuilder, isOwnEndTag = false): InsertionMode | null {
  return leave(builder, inTableScope(builder, Tag.tr), inTableBody, isOwnEndTag);
}

export const inRow = defineMode({
  text: tableText,
  startTag(builder, tag) {
    if (isCell(tag)) {
      clearBackTo(builder, ROW_CONTEXT);
      builder.tree.openElement(tag);
      builder.tree.formatting.pushMarker();
      builder.mode = inCell;
    } else if (isTablePart(tag)) leaveRow(builder)?.startTag(builder, tag);
    else tableStartTag(builder, tag);
  },
  endTag(builder, tag) {
    if (tag === Tag.tr) leaveRow(builder, true);
    else if (tag === Tag.table || (ROW_GROUPS.includes(tag) && inTableScope(builder, tag))) {
      leaveRow(builder)?.endTag(builder, tag);
    } else tableEndTag(builder, tag);
  },
  end: endInBody,
});

function leaveCell(builder: TreeBuilder): InsertionMode | null {
  return leave(builder, builder.open.inTableScope(builder.open.findAny(CELLS)), inRow);
}

export const inCell = defineMode({
  text: bodyText,
  startTag(builder, tag) {
    if (isTablePart(tag)) leaveCell(builder)?.startTag(builder, tag);
    else bodyStartTag(builder, tag);
  },
  endTag(builder, tag) {
    if (isCell(tag)) leave(builder, inTableScope(builder, tag), inRow, true);
    else if (!(flagsOf(HTML_CATEGORIES, tag) & FOSTERS)) contentEndTag(builder, tag);
    else if (inTableScope(builder, tag)) leaveCell(builder)?.endTag(builder, tag);
    else builder.tree.error('unexpected-end-tag');
  },
  end: endInBody,
});
