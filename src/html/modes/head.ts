// The modes before the body.
// https://html.spec.whatwg.org/multipage/parsing.html#the-initial-insertion-mode
import { Namespace, SPLIT, STOP } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import type { TreeBuilder } from '../builder/builder.ts';
import type { OpenElement } from '../builder/open-elements.ts';
import { skipWhitespace } from '../builder/whitespace.ts';
import { inBody } from './body.ts';
import { inFrameset } from './frameset.ts';
import { defineMode, type InsertionMode } from './mode.ts';
import { closeTemplate, openTemplate } from './template.ts';
import { openText } from './text.ts';

interface EarlyRules {
  keepsWhitespace: boolean;
  /** "Anything else": supplies what the markup leaves out, and returns the next mode. */
  leave(builder: TreeBuilder): InsertionMode;
  /** These two say whether they have dealt with the tag. */
  startTag(builder: TreeBuilder, tag: number): boolean;
  endTag(builder: TreeBuilder, tag: number): boolean;
}

/** A mode that ends at the first token that it has no rule for. */
function earlyMode({ keepsWhitespace, leave, startTag, endTag }: EarlyRules): InsertionMode {
  const next = (builder: TreeBuilder) => builder.switchTo(leave(builder));
  return defineMode({
    text(builder, start, stop) {
      const rest = skipWhitespace(builder.tree.source, start, stop);
      if (keepsWhitespace) builder.tree.insertText(start, rest);
      builder.open.position = rest;
      if (rest < stop) next(builder).text(builder, rest, stop);
    },
    startTag(builder, tag) {
      if (!startTag(builder, tag)) next(builder).startTag(builder, tag);
    },
    endTag(builder, tag) {
      if (!endTag(builder, tag)) next(builder).endTag(builder, tag);
    },
    end: next,
  });
}

function ignoreEndTag(builder: TreeBuilder): true {
  builder.tree.error('unexpected-end-tag');
  return true;
}

function ignoreStartTag(builder: TreeBuilder): true {
  builder.tree.error('unexpected-start-tag');
  return true;
}

function ignoreUnlessItStartsBody(builder: TreeBuilder, tag: number): boolean {
  return tag !== Tag.body && tag !== Tag.html && tag !== Tag.br && ignoreEndTag(builder);
}

function mergeHtmlTag(builder: TreeBuilder, tag: number): boolean {
  if (tag === Tag.html) inBody.startTag(builder, tag);
  return tag === Tag.html;
}

export const initial = earlyMode({
  keepsWhitespace: false,
  leave(builder) {
    builder.tree.error('missing-doctype');
    builder.quirks = true;
    return beforeHtml;
  },
  startTag: () => false,
  endTag: () => false,
});

export const beforeHtml = earlyMode({
  keepsWhitespace: false,
  leave(builder) {
    builder.tree.openImplied(Tag.html);
    return beforeHead;
  },
  startTag(builder, tag) {
    if (tag !== Tag.html) return false;
    builder.tree.openElement(tag);
    builder.mode = beforeHead;
    return true;
  },
  endTag: (builder, tag) => tag !== Tag.head && ignoreUnlessItStartsBody(builder, tag),
});

export const beforeHead = earlyMode({
  keepsWhitespace: false,
  leave(builder) {
    builder.head = builder.tree.openImplied(Tag.head).keep();
    return inHead;
  },
  startTag(builder, tag) {
    if (tag !== Tag.head) return mergeHtmlTag(builder, tag);
    builder.head = builder.tree.openElement(tag).keep();
    builder.mode = inHead;
    return true;
  },
  endTag: (builder, tag) => tag !== Tag.head && ignoreUnlessItStartsBody(builder, tag),
});

/** The rules for what belongs in the head, which other modes borrow. Says whether the tag is one of those. */
export function headStartTag(builder: TreeBuilder, tag: number): boolean {
  switch (tag) {
    case Tag.base:
    case Tag.basefont:
    case Tag.bgsound:
    case Tag.link:
    case Tag.meta:
      builder.tree.insertVoid(tag);
      return true;
    case Tag.noframes:
    case Tag.script:
    case Tag.style:
    case Tag.title:
      openText(builder, tag);
      return true;
    case Tag.template:
      openTemplate(builder);
      return true;
    default:
      return false;
  }
}

export const inHead = earlyMode({
  keepsWhitespace: true,
  leave(builder) {
    builder.open.pop();
    return afterHead;
  },
  startTag(builder, tag) {
    if (tag === Tag.head) return ignoreStartTag(builder);
    if (tag !== Tag.noscript) return headStartTag(builder, tag) || mergeHtmlTag(builder, tag);
    builder.tree.openElement(tag);
    builder.mode = inHeadNoscript;
    return true;
  },
  endTag(builder, tag) {
    if (tag === Tag.template) closeTemplate(builder);
    else if (tag === Tag.head) {
      builder.tree.closeByEndTag(builder.open.current);
      builder.mode = afterHead;
    } else return ignoreUnlessItStartsBody(builder, tag);
    return true;
  },
});

const IN_HEAD_NOSCRIPT = [Tag.basefont, Tag.bgsound, Tag.link, Tag.meta, Tag.noframes, Tag.style];

const inHeadNoscript = earlyMode({
  keepsWhitespace: true,
  leave(builder) {
    builder.tree.error('unclosed-element');
    builder.open.pop();
    return inHead;
  },
  startTag(builder, tag) {
    if (tag === Tag.head || tag === Tag.noscript) return ignoreStartTag(builder);
    return IN_HEAD_NOSCRIPT.includes(tag) ? headStartTag(builder, tag) : mergeHtmlTag(builder, tag);
  },
  endTag(builder, tag) {
    if (tag !== Tag.noscript) return tag !== Tag.br && ignoreEndTag(builder);
    builder.tree.closeByEndTag(builder.open.current);
    builder.mode = inHead;
    return true;
  },
});

const BACK_IN_HEAD = [...IN_HEAD_NOSCRIPT, Tag.base, Tag.script, Tag.template, Tag.title];

export const afterHead = earlyMode({
  keepsWhitespace: true,
  leave(builder) {
    builder.tree.openImplied(Tag.body);
    return inBody;
  },
  startTag(builder, tag) {
    if (tag === Tag.body || tag === Tag.frameset) {
      builder.tree.openElement(tag);
      builder.framesetOk = false;
      builder.mode = tag === Tag.body ? inBody : inFrameset;
    } else if (BACK_IN_HEAD.includes(tag)) insertBackInHead(builder, tag);
    else return tag === Tag.head ? ignoreStartTag(builder) : mergeHtmlTag(builder, tag);
    return true;
  },
  endTag: ignoreUnlessItStartsBody,
});

function insertBackInHead(builder: TreeBuilder, tag: number): void {
  const { tree, open } = builder;
  const { node, categories } = builder.head as OpenElement;
  const endTag = [tree.writer.field(node, SPLIT), tree.writer.field(node, STOP)] as const;
  tree.error('unexpected-start-tag');
  tree.writer.reorder();
  const head = open.push(node, Tag.head, Namespace.Html, categories);
  headStartTag(builder, tag);
  open.remove(head);
  tree.writer.setEndTag(node, ...endTag);
}
