// https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-afterbody
import { ROOT } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import type { TreeBuilder } from '../builder/builder.ts';
import type { OpenElement } from '../builder/open-elements.ts';
import { skipWhitespace } from '../builder/whitespace.ts';
import { inBody } from './body.ts';
import { defineMode, type InsertionMode } from './mode.ts';

/** Notes where the markup of <body> or <html> stops: after the current end tag if it is its own, else before. */
export function noteEndTag({ lateEndTags, tree: { token } }: TreeBuilder, element: OpenElement, isOwn: boolean): void {
  lateEndTags.set(element, [token.start, isOwn ? token.stop : token.start]);
}

export function htmlElement({ open }: TreeBuilder): OpenElement {
  return open.bottom.above as OpenElement;
}

/** Content after the end of the body goes into the body all the same. */
function backInBody(builder: TreeBuilder): InsertionMode {
  builder.tree.error('content-after-body');
  builder.lateEndTags.clear();
  return builder.switchTo(inBody);
}

function text(builder: TreeBuilder, start: number, stop: number): void {
  const rest = skipWhitespace(builder.tree.source, start, stop);
  // Chromium reopens no formatting elements for this whitespace, though the standard would.
  builder.tree.insertText(start, rest);
  if (rest < stop) backInBody(builder).text(builder, rest, stop);
}

function startTag(builder: TreeBuilder, tag: number): void {
  (tag === Tag.html ? inBody : backInBody(builder)).startTag(builder, tag);
}

export const afterBody = defineMode({
  text,
  startTag,
  endTag(builder, tag) {
    if (tag !== Tag.html) {
      backInBody(builder).endTag(builder, tag);
      return;
    }
    noteEndTag(builder, htmlElement(builder), true);
    builder.mode = afterAfterBody;
  },
  end: () => null,
  lateNoteParent: (builder) => htmlElement(builder).node,
});

const afterAfterBody = defineMode({
  text,
  startTag,
  endTag: (builder, tag) => backInBody(builder).endTag(builder, tag),
  end: () => null,
  lateNoteParent: () => ROOT,
});
