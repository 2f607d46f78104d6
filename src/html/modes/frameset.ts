// https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inframeset
import { ROOT } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import type { TreeBuilder } from '../builder/builder.ts';
import { skipWhitespace } from '../builder/whitespace.ts';
import { htmlElement, noteEndTag } from './after-body.ts';
import { inBody } from './body.ts';
import { defineMode } from './mode.ts';

/** Keeps the whitespace in a text and drops the rest. */
export function keepWhitespace(builder: TreeBuilder, start: number, stop: number): void {
  const { tree } = builder;
  let hasOtherText = false;
  for (let at = start; at < stop; at++) {
    const rest = skipWhitespace(tree.source, at, stop);
    tree.insertText(at, rest);
    hasOtherText ||= rest < stop;
    at = rest;
  }
  if (hasOtherText) tree.error('unexpected-text');
}

function otherStartTag(builder: TreeBuilder, tag: number): void {
  if (tag === Tag.html || tag === Tag.noframes) inBody.startTag(builder, tag);
  else builder.tree.error('unexpected-start-tag');
}

export const inFrameset = defineMode({
  text: keepWhitespace,
  startTag(builder, tag) {
    if (tag === Tag.frameset) builder.tree.openElement(tag);
    else if (tag === Tag.frame) builder.tree.insertVoid(tag);
    else otherStartTag(builder, tag);
  },
  endTag(builder, tag) {
    const { tree, open } = builder;
    if (!tree.closeByEndTag(tag === Tag.frameset && open.current.tag === tag ? open.current : null)) return;
    if (builder.context === null && open.current.tag !== Tag.frameset) builder.mode = afterFrameset;
  },
  end(builder) {
    if (builder.open.current.tag !== Tag.html) builder.tree.error('eof-in-element');
    return null;
  },
});

const afterFrameset = defineMode({
  text: keepWhitespace,
  startTag: otherStartTag,
  endTag(builder, tag) {
    if (tag !== Tag.html) {
      builder.tree.error('unexpected-end-tag');
      return;
    }
    noteEndTag(builder, htmlElement(builder), true);
    builder.mode = afterAfterFrameset;
  },
  end: () => null,
});

const afterAfterFrameset = defineMode({
  text: keepWhitespace,
  startTag: otherStartTag,
  endTag: (builder) => builder.tree.error('unexpected-end-tag'),
  end: () => null,
  lateNoteParent: () => ROOT,
});
