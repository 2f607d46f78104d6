// Inside <script>, <style>, <title> and the like.
// https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-incdata
import { Tag } from '../../tree/tags.ts';
import type { TreeBuilder } from '../builder/builder.ts';
import { contentOf } from '../tokenizer/tokens.ts';
import { defineMode } from './mode.ts';

export function openText(builder: TreeBuilder, tag: number): void {
  builder.tree.openElement(tag);
  builder.tokenizer.expect(contentOf(tag), Tag[tag]);
  builder.originalMode = builder.mode;
  builder.mode = inText;
}

const inText = defineMode({
  text(builder, start, stop) {
    builder.tree.insertText(start, stop);
  },
  startTag() {
    // The tokenizer finds none here.
  },
  endTag(builder) {
    builder.tree.closeByEndTag(builder.open.current);
    builder.mode = builder.originalMode;
  },
  end(builder) {
    builder.tree.error('eof-in-element');
    builder.open.pop();
    return builder.switchTo(builder.originalMode);
  },
});

/** For a fragment that is all text, because its context is one of these elements. */
export const inPlainText = defineMode({ ...inText, end: () => null });
