// https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-intemplate
import { Tag } from '../../tree/tags.ts';
import type { TreeBuilder } from '../builder/builder.ts';
import { bodyText, inBody } from './body.ts';
import { headStartTag } from './head.ts';
import { defineMode, type InsertionMode } from './mode.ts';
import { resetMode } from './reset.ts';
import { inTable } from './table.ts';
import { inColumnGroup, inRow, inTableBody, isTablePart } from './table-parts.ts';

export function openTemplate(builder: TreeBuilder): void {
  const { tree } = builder;
  tree.openElement(Tag.template);
  tree.writer.noteTemplate();
  tree.formatting.pushMarker();
  builder.framesetOk = false;
  builder.templateModes.push(builder.switchTo(inTemplate));
}

export function closeTemplate(builder: TreeBuilder): void {
  if (builder.tree.closeByEndTag(builder.open.find(Tag.template))) afterTemplate(builder);
}

export function endInTemplate(builder: TreeBuilder): InsertionMode | null {
  const template = builder.open.find(Tag.template);
  if (template === null) return null;
  builder.tree.error('eof-in-element');
  builder.open.popThrough(template);
  return afterTemplate(builder);
}

function afterTemplate(builder: TreeBuilder): InsertionMode {
  builder.tree.formatting.clearToMarker();
  builder.templateModes.pop();
  return resetMode(builder);
}

/** Chromium's list, which is shorter than the standard's. */
const UNDECIDING_TAGS = [Tag.link, Tag.meta, Tag.script, Tag.style, Tag.template];

/** The first other tag in a template decides what kind of content it holds. */
function modeFor(tag: number): InsertionMode {
  if (tag === Tag.col) return inColumnGroup;
  if (tag === Tag.tr) return inTableBody;
  if (tag === Tag.td || tag === Tag.th) return inRow;
  return isTablePart(tag) ? inTable : inBody;
}

export const inTemplate = defineMode({
  text: bodyText,
  startTag(builder, tag) {
    if (UNDECIDING_TAGS.includes(tag) && headStartTag(builder, tag)) return;
    builder.templateModes[builder.templateModes.length - 1] = builder.switchTo(modeFor(tag));
    builder.mode.startTag(builder, tag);
  },
  endTag(builder, tag) {
    if (tag === Tag.template) closeTemplate(builder);
    else builder.tree.error('unexpected-end-tag');
  },
  end: endInTemplate,
});
