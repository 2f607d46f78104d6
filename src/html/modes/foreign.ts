// Inside SVG and MathML.
// https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inforeign
import { Tag } from '../../tree/tags.ts';
import type { TreeBuilder } from '../builder/builder.ts';
import { FOREIGN, leavesForeignContent, takesHtmlText } from '../builder/categories.ts';

export function foreignText(builder: TreeBuilder, start: number, stop: number): void {
  const { tree } = builder;
  // A NUL is kept here, as U+FFFD, but does not count as content.
  builder.framesetOk &&= /^[\ufffd\t\n\f\r ]*$/.test(tree.source.text(start, stop));
  tree.insertText(start, stop);
}

export function foreignStartTag(builder: TreeBuilder, tag: number): void {
  const { tree } = builder;
  if (!leavesForeignContent(tree.token, tree.source)) {
    tree.insertForeign(tag, builder.adjustedCurrent.namespace);
    return;
  }
  leaveForeignContent(builder);
  builder.mode.startTag(builder, tag);
}

export function foreignEndTag(builder: TreeBuilder, tag: number): void {
  const { tree, open } = builder;
  const element = open.findForeign(tag);
  if (element !== null) {
    tree.closeByEndTag(element);
  } else if (tag === Tag.br || tag === Tag.p) {
    leaveForeignContent(builder);
    builder.mode.endTag(builder, tag);
  } else if (open.current.categories & FOREIGN) {
    builder.mode.endTag(builder, tag);
  } else {
    tree.error('unexpected-end-tag');
  }
}

function leaveForeignContent({ tree, open }: TreeBuilder): void {
  tree.error('unclosed-element');
  while (!takesHtmlText(open.current.categories)) open.pop();
}
