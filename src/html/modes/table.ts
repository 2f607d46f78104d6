// https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-intable
import { Tag } from '../../tree/tags.ts';
import type { TreeBuilder } from '../builder/builder.ts';
import { FOSTERS } from '../builder/categories.ts';
import type { OpenElement } from '../builder/open-elements.ts';
import { isBlank } from '../builder/whitespace.ts';
import { bodyText, endInBody } from './body.ts';
import { bodyEndTag } from './body-end-tags.ts';
import { bodyStartTag, isHiddenInput } from './body-start-tags.ts';
import { mayOpenForm, openForm } from './forms.ts';
import { headStartTag } from './head.ts';
import { defineMode, type InsertionMode } from './mode.ts';
import { resetMode } from './reset.ts';
import { inCaption, inColumnGroup, inTableBody, isTablePart } from './table-parts.ts';
import { closeTemplate } from './template.ts';

export const inTable = defineMode({ text: tableText, startTag: tableStartTag, endTag: tableEndTag, end: endInBody });

/** "Clear the stack back to a table context", or to a table body or row context. */
export function clearBackTo({ open }: TreeBuilder, context: readonly number[]): void {
  if (!context.includes(open.current.tag)) open.popAbove(open.findAny(context) as OpenElement);
}

const TABLE_CONTEXT = [Tag.table, Tag.template, Tag.html];

export function tableStartTag(builder: TreeBuilder, tag: number): void {
  const { tree, open } = builder;
  if (isTablePart(tag)) {
    clearBackTo(builder, TABLE_CONTEXT);
    openTablePart(builder, tag);
    return;
  }
  if (tag === Tag.script || tag === Tag.style || tag === Tag.template) {
    headStartTag(builder, tag);
    return;
  }
  tree.error('unexpected-start-tag');
  if (tag === Tag.table) {
    const table = open.inTableScope(open.find(tag));
    if (table === null) return;
    open.popThrough(table);
    resetMode(builder).startTag(builder, tag);
  } else if (tag === Tag.input && isHiddenInput(builder)) {
    tree.insertVoid(tag);
  } else if (tag === Tag.form) {
    insertEmptyForm(builder);
  } else {
    tree.fosterParenting = true;
    bodyStartTag(builder, tag);
    tree.fosterParenting = false;
  }
}

function openTablePart(builder: TreeBuilder, tag: number): void {
  const { tree } = builder;
  switch (tag) {
    case Tag.col:
      tree.openImplied(Tag.colgroup);
      builder.switchTo(inColumnGroup).startTag(builder, tag);
      return;
    case Tag.td:
    case Tag.th:
    case Tag.tr:
      tree.openImplied(Tag.tbody);
      builder.switchTo(inTableBody).startTag(builder, tag);
      return;
    case Tag.caption:
      tree.formatting.pushMarker();
      builder.mode = inCaption;
      break;
    default:
      builder.mode = tag === Tag.colgroup ? inColumnGroup : inTableBody;
  }
  tree.openElement(tag);
}

function insertEmptyForm(builder: TreeBuilder): void {
  if (!mayOpenForm(builder)) return;
  openForm(builder);
  builder.open.position = builder.tree.token.stop;
  builder.open.pop();
}

export function tableEndTag(builder: TreeBuilder, tag: number): void {
  const { tree, open } = builder;
  if (tag === Tag.table) {
    if (tree.closeByEndTag(open.inTableScope(open.find(tag)))) resetMode(builder);
  } else if (tag === Tag.template) {
    closeTemplate(builder);
  } else if (isTablePart(tag) || tag === Tag.body || tag === Tag.html) {
    tree.error('unexpected-end-tag');
  } else {
    tree.error('unexpected-end-tag');
    tree.fosterParenting = true;
    bodyEndTag(builder, tag);
    tree.fosterParenting = false;
  }
}

export function tableText(builder: TreeBuilder, start: number, stop: number): void {
  if (builder.open.current.categories & FOSTERS) {
    builder.originalMode = builder.mode;
    builder.switchTo(inTableText).text(builder, start, stop);
  } else {
    fosterText(builder, start, stop);
  }
}

function fosterText(builder: TreeBuilder, start: number, stop: number): void {
  if (!isBlank(builder.tree.source, start, stop)) builder.tree.error('unexpected-text', start);
  builder.tree.fosterParenting = true;
  bodyText(builder, start, stop);
  builder.tree.fosterParenting = false;
}

/** Whitespace stays in the table, unless other text stands beside it. */
function flushText(builder: TreeBuilder): InsertionMode {
  const { tree, tableText: ranges } = builder;
  let allBlank = true;
  for (let i = 0; i < ranges.length; i += 2) allBlank &&= isBlank(tree.source, ranges[i], ranges[i + 1]);
  for (let i = 0; i < ranges.length; i += 2) {
    if (!allBlank) fosterText(builder, ranges[i], ranges[i + 1]);
    else tree.insertText(ranges[i], ranges[i + 1]);
  }
  while (ranges.length > 0) ranges.pop();
  return builder.switchTo(builder.originalMode);
}

const inTableText = defineMode({
  text: (builder, start, stop) => builder.tableText.push(start, stop),
  startTag: (builder, tag) => flushText(builder).startTag(builder, tag),
  endTag: (builder, tag) => flushText(builder).endTag(builder, tag),
  end: flushText,
  flush: flushText,
});
