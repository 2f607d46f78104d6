import { oneLine } from '../base/whitespace.ts';
import { AttributeKey, getAttribute } from './attributes.ts';
import { oneLineText } from './readable-text.ts';
import { Tag } from './tags.ts';
import type { Tree } from './tree.ts';

const CONTENT = new AttributeKey('content');

/** A node's value as a recipe reads it by default: its text on one line, or a `<meta>`'s content. */
export function plainValue(tree: Tree, id: number): string {
  return tree.htmlTag(id) === Tag.meta ? oneLine(metaContent(tree, id)) : oneLineText(tree, id);
}

export function metaContent(tree: Tree, id: number): string {
  return getAttribute(tree, id, CONTENT) ?? '';
}
