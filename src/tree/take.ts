import { oneLine } from '../base/whitespace.ts';
import { AttributeKey, getAttribute } from './attributes.ts';
import { readableText } from './readable-text.ts';
import { innerHtml, outerHtml } from './serialize.ts';
import { Tag } from './tags.ts';
import { textContent } from './text-content.ts';
import type { Tree } from './tree.ts';

const CONTENT = new AttributeKey('content');

function lines(tree: Tree, node: number): string {
  return tree.htmlTag(node) === Tag.meta ? (getAttribute(tree, node, CONTENT) ?? '') : readableText(tree, node);
}

/** The ways to take a node's value: a recipe's `take`, and `--take`. */
export const TAKE = {
  text: (tree: Tree, node: number) => oneLine(lines(tree, node)),
  lines,
  raw: textContent,
  html: outerHtml,
  inner: innerHtml,
};

export type Take = keyof typeof TAKE;
