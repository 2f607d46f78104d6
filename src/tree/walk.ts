import { Kind, NONE } from './layout.ts';
import type { Tree } from './tree.ts';

export interface Visitor {
  /** Called for every node but attributes. Return true to visit an element's content and then `leave` it. */
  enter(id: number): boolean;
  leave(element: number): void;
}

/**
 * Visits the nodes below `root` in order, without recursion. Templates are entered if the visitor
 * asks for it, so that it sees what the markup holds.
 */
export function walkContent(tree: Tree, root: number, visitor: Visitor): void {
  const open: number[] = [];
  let holder = tree.contentOf(root);
  let id = holder + 1;
  for (;;) {
    if (id >= tree.end(holder)) {
      const element = open.pop();
      if (element === undefined) return;
      visitor.leave(element);
      holder = tree.parent(element);
      id = tree.end(element);
    } else if (tree.kind(id) !== Kind.Attribute && visitor.enter(id)) {
      open.push(id);
      holder = tree.contentOf(id);
      id = holder + 1;
    } else {
      id = tree.end(id);
    }
  }
}

export function childrenOf(tree: Tree, parent: number): number[] {
  const children: number[] = [];
  for (let id = tree.firstChild(parent); id !== NONE; id = tree.nextSibling(id)) children.push(id);
  return children;
}
