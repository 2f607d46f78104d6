import type { Node } from '../dom/node.ts';
import { findElement } from '../tree/document.ts';
import { NONE, ROOT } from '../tree/layout.ts';
import { readableText } from '../tree/readable-text.ts';
import { Tag } from '../tree/tags.ts';
import { rootsOf, type Selection } from './scope.ts';

/** The readable text of a page, a node, or a selection with each node on lines of its own. */
export function text(selection: Selection): string {
  return rootsOf(selection, 'text')
    .map(textOf)
    .filter((piece) => piece !== '')
    .join('\n');
}

function textOf(node: Node): string {
  // Many pages hide their body until a script has run, so it is asked directly.
  const body = node.index === ROOT ? findElement(node.tree, Tag.body) : NONE;
  return readableText(node.tree, body === NONE ? node.index : body);
}
