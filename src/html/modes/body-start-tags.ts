// https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inbody
import { Namespace, ROOT } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import type { TreeBuilder } from '../builder/builder.ts';
import type { OpenElement } from '../builder/open-elements.ts';
import { Content } from '../tokenizer/tokens.ts';
import { closeFormatting } from './body-end-tags.ts';
import { BodyRule, bodyRuleOf, isHeading } from './body-rules.ts';
import { mayOpenForm, openForm } from './forms.ts';
import { inFrameset } from './frameset.ts';
import { headStartTag } from './head.ts';
import { inTable } from './table.ts';
import { openText } from './text.ts';

/** The rules that ordinary pages use most. The others are apart, to keep this small enough to optimise well. */
export function bodyStartTag(builder: TreeBuilder, tag: number): void {
  const { tree } = builder;
  const rule = bodyRuleOf(tag);
  switch (rule) {
    case BodyRule.Ordinary:
      tree.reopenFormatting();
      break;
    case BodyRule.Block:
      tree.closeParagraph();
      break;
    case BodyRule.Formatting:
      if (tag === Tag.a) closeEarlierLink(builder);
      else if (tag === Tag.nobr) closeEarlierNobr(builder);
      tree.reopenFormatting();
      break;
    case BodyRule.ListItem:
      closeEarlierItem(builder, tag);
      break;
    case BodyRule.Heading:
      tree.closeParagraph();
      if (isHeading(builder.open.current.tag)) closeUnexpectedly(builder, builder.open.current);
      break;
    case BodyRule.Void:
      insertVoid(builder, tag);
      return;
    case BodyRule.Head:
      headStartTag(builder, tag);
      return;
    case BodyRule.Ignored:
      tree.error('unexpected-start-tag');
      return;
    default:
      otherStartTag(builder, tag);
      return;
  }
  const element = tree.openElement(tag);
  if (rule === BodyRule.Formatting) tree.formatting.push(element);
}

function otherStartTag(builder: TreeBuilder, tag: number): void {
  const { tree, open } = builder;
  switch (tag) {
    case Tag.html:
    case Tag.body:
      repeatRoot(builder, tag);
      return;
    case Tag.frameset:
      replaceBody(builder);
      return;
    case Tag.form:
      if (mayOpenForm(builder)) {
        tree.closeParagraph();
        openForm(builder);
      } else tree.error('unexpected-start-tag');
      return;
    case Tag.plaintext:
      tree.closeParagraph();
      tree.openElement(tag);
      builder.tokenizer.expect(Content.Plaintext, '');
      return;
    case Tag.param:
    case Tag.source:
    case Tag.track:
      tree.insertVoid(tag);
      return;
    case Tag.image:
      tree.error('unexpected-start-tag');
      insertVoid(builder, Tag.img);
      return;
    case Tag.input:
      insertInput(builder);
      return;
    case Tag.noembed:
      openText(builder, tag);
      return;
    case Tag.option:
    case Tag.optgroup:
      if (open.inScope(Tag.select)) open.popImplied(tag === Tag.option ? Tag.optgroup : Tag.none);
      else if (open.current.tag === Tag.option) open.pop();
      openInline(builder, tag);
      return;
    case Tag.selectedcontent:
      builder.hasSelectedContent = true;
      openInline(builder, tag);
      return;
    case Tag.rb:
    case Tag.rtc:
    case Tag.rp:
    case Tag.rt:
      if (open.inScope(Tag.ruby)) open.popImplied(tag === Tag.rp || tag === Tag.rt ? Tag.rtc : Tag.none);
      tree.openElement(tag);
      return;
    case Tag.math:
    case Tag.svg:
      tree.reopenFormatting();
      tree.insertForeign(tag, tag === Tag.svg ? Namespace.Svg : Namespace.MathMl);
      return;
    default:
      visibleStartTag(builder, tag);
  }
}

/** The remaining tags, after which a <frameset> can no longer replace the body. */
function visibleStartTag(builder: TreeBuilder, tag: number): void {
  const { tree, open } = builder;
  builder.framesetOk = false;
  switch (tag) {
    case Tag.pre:
    case Tag.listing:
      tree.closeParagraph();
      tree.openElement(tag);
      builder.newlineSkippedAt = tree.token.stop;
      return;
    case Tag.button:
      closeUnexpectedly(builder, open.inScope(tag));
      openInline(builder, tag);
      return;
    case Tag.applet:
    case Tag.marquee:
    case Tag.object:
      openInline(builder, tag);
      tree.formatting.pushMarker();
      return;
    case Tag.table:
      if (!builder.quirks) tree.closeParagraph();
      tree.openElement(tag);
      builder.mode = inTable;
      return;
    case Tag.hr:
      tree.closeParagraph();
      if (open.inScope(Tag.select)) open.popImplied();
      tree.insertVoid(tag);
      return;
    case Tag.textarea:
      openText(builder, tag);
      builder.newlineSkippedAt = tree.token.stop;
      return;
    case Tag.xmp:
      tree.closeParagraph();
      tree.reopenFormatting();
      openText(builder, tag);
      return;
    case Tag.iframe:
      openText(builder, tag);
      return;
    case Tag.select:
      if (builder.context?.tag === Tag.select) tree.error('unexpected-start-tag');
      else if (!closeUnexpectedly(builder, open.inScope(tag))) openInline(builder, tag);
      return;
  }
}

function openInline({ tree }: TreeBuilder, tag: number): void {
  tree.reopenFormatting();
  tree.openElement(tag);
}

function insertVoid(builder: TreeBuilder, tag: number): void {
  builder.tree.reopenFormatting();
  builder.tree.insertVoid(tag);
  builder.framesetOk = false;
}

function insertInput(builder: TreeBuilder): void {
  const { tree, open } = builder;
  if (builder.context?.tag === Tag.select) {
    tree.error('unexpected-start-tag');
    return;
  }
  closeUnexpectedly(builder, open.inScope(Tag.select));
  const framesetOk = builder.framesetOk && isHiddenInput(builder);
  insertVoid(builder, Tag.input);
  builder.framesetOk = framesetOk;
}

export function isHiddenInput({ tree }: TreeBuilder): boolean {
  return /^hidden$/i.test(tree.token.attribute(tree.source, 'type') ?? '');
}

/** Closes an element, if there is one, because of a start tag that cannot be in it. */
function closeUnexpectedly({ tree, open }: TreeBuilder, element: OpenElement | null): boolean {
  if (element === null) return false;
  tree.error('unexpected-start-tag');
  open.popThrough(element);
  return true;
}

const DEFINITION_ITEMS = [Tag.dd, Tag.dt];

function closeEarlierItem(builder: TreeBuilder, tag: number): void {
  const { tree, open } = builder;
  builder.framesetOk = false;
  const item = tag === Tag.li ? open.find(tag) : open.findAny(DEFINITION_ITEMS);
  if (item !== null && item.level >= open.current.listItemLevel) tree.close(item);
  tree.closeParagraph();
}

function closeEarlierLink(builder: TreeBuilder): void {
  const { tree, open } = builder;
  const entry = tree.formatting.find(Tag.a);
  if (entry === null) return;
  const { element } = entry;
  const { node } = element;
  tree.error('unexpected-start-tag');
  closeFormatting(builder, Tag.a, false);
  // If the entry now stands for a copy, the element itself is gone already.
  if (element.node !== node) return;
  tree.formatting.remove(entry);
  if (element.isOpen) open.remove(element);
}

function closeEarlierNobr(builder: TreeBuilder): void {
  builder.tree.reopenFormatting();
  if (builder.open.inScope(Tag.nobr) === null) return;
  builder.tree.error('unexpected-start-tag');
  closeFormatting(builder, Tag.nobr, false);
}

/** A second <html> or <body> only adds attributes to the first. */
function repeatRoot(builder: TreeBuilder, tag: number): void {
  const { tree, open } = builder;
  const element = open.find(tag);
  tree.error('unexpected-start-tag');
  if (element === null || element.node === ROOT || open.find(Tag.template) !== null) return;
  if (tag === Tag.body) builder.framesetOk = false;
  tree.mergeAttributes(element);
}

function replaceBody(builder: TreeBuilder): void {
  const { tree, open } = builder;
  const body = open.find(Tag.body);
  tree.error('unexpected-start-tag');
  if (body === null || !builder.framesetOk) return;
  tree.writer.reorder().remove(body.node);
  open.popThrough(body);
  builder.addLateNotes(open.current);
  tree.openElement(Tag.frameset);
  builder.mode = inFrameset;
}
