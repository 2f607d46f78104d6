// The parts of a node's markup, as offsets into the source's view. None of these is for implied nodes.
import { Kind } from './layout.ts';
import type { Tree } from './tree.ts';

/** The quote around an attribute's value, or '' if it has none. */
export function quoteOf(tree: Tree, attribute: number): string {
  const { codes } = tree.source;
  const after = String.fromCharCode(codes[tree.stop(attribute)]);
  return (after === '"' || after === "'") && codes[tree.split(attribute) - 1] === after.charCodeAt(0) ? after : '';
}

/** Where a node's markup stops. An attribute's includes its closing quote. */
export function markupStop(tree: Tree, id: number): number {
  return tree.stop(id) + (tree.kind(id) === Kind.Attribute ? quoteOf(tree, id).length : 0);
}
