import { Kind, NONE, ROOT } from '../tree/layout.ts';
import type { Tree } from '../tree/tree.ts';

/** XPath's axes, and the two that CSS's `+` needs. The order groups them for the functions below. */
export enum Axis {
  Self,
  Attribute,
  Child,
  Descendant,
  DescendantOrSelf,
  Following,
  FollowingSibling,
  NextElement,
  Parent,
  Ancestor,
  AncestorOrSelf,
  Preceding,
  PrecedingSibling,
  PreviousElement,
}

/** Whether the axis stays within the context's subtree. */
export function isDownward(axis: Axis): boolean {
  return axis <= Axis.DescendantOrSelf;
}

/** Whether the axis runs against document order. */
export function isReverse(axis: Axis): boolean {
  return axis >= Axis.Parent;
}

/** Whether the axis is an unbroken range of ids, from `rangeStart` up to `rangeStop`. */
export function isRange(axis: Axis): boolean {
  return axis >= Axis.Descendant && axis <= Axis.Following;
}

/** Whether the axis never holds more than one node. */
export function isSingle(axis: Axis): boolean {
  return axis === Axis.Self || axis === Axis.Parent || axis === Axis.NextElement || axis === Axis.PreviousElement;
}

export function includesSelf(axis: Axis): boolean {
  return axis === Axis.Self || axis === Axis.DescendantOrSelf || axis === Axis.AncestorOrSelf;
}

export function rangeStart(axis: Axis, tree: Tree, context: number): number {
  if (axis === Axis.Following) return tree.end(context);
  return axis === Axis.Descendant ? context + 1 : context;
}

export function rangeStop(axis: Axis, tree: Tree, context: number): number {
  return tree.end(axis === Axis.Following ? rootOf(tree, context) : context);
}

/** The document, or the fragment of the <template> that holds the node. */
export function rootOf(tree: Tree, id: number): number {
  if (id < tree.end(ROOT)) return ROOT;
  let root = id;
  while (tree.parent(root) !== NONE) root = tree.parent(root);
  return root;
}

/** The first node on an axis that is not a range, or NONE. */
export function firstOn(axis: Axis, tree: Tree, context: number): number {
  switch (axis) {
    case Axis.Self:
    case Axis.AncestorOrSelf:
      return context;
    case Axis.Child:
      return tree.firstChild(context);
    case Axis.Parent:
      return tree.parent(context);
    case Axis.NextElement:
      return adjacentElement(Axis.FollowingSibling, tree, context);
    case Axis.PreviousElement:
      return adjacentElement(Axis.PrecedingSibling, tree, context);
    case Axis.FollowingSibling:
    case Axis.PrecedingSibling:
      return tree.kind(context) === Kind.Attribute ? NONE : nextOn(axis, tree, context, context);
    default:
      return nextOn(axis, tree, context, context);
  }
}

/** The node after `id` on an axis that is not a range, or NONE. */
export function nextOn(axis: Axis, tree: Tree, context: number, id: number): number {
  switch (axis) {
    case Axis.Child:
    case Axis.FollowingSibling:
      return tree.nextSibling(id);
    case Axis.Ancestor:
    case Axis.AncestorOrSelf:
      return tree.parent(id);
    case Axis.PrecedingSibling:
      return previousSibling(tree, id);
    case Axis.Preceding:
      return previousOutside(tree, context, id);
    default:
      return NONE;
  }
}

export function adjacentElement(side: Axis.FollowingSibling | Axis.PrecedingSibling, tree: Tree, id: number): number {
  let sibling = nextOn(side, tree, id, id);
  while (sibling !== NONE && tree.kind(sibling) !== Kind.Element) sibling = nextOn(side, tree, id, sibling);
  return sibling;
}

/** The row before a node is the last of its previous sibling's subtree. */
function previousSibling(tree: Tree, id: number): number {
  const parent = tree.parent(id);
  if (parent === NONE || parent === id - 1) return NONE;
  let sibling = id - 1;
  while (tree.parent(sibling) !== parent) sibling = tree.parent(sibling);
  return tree.kind(sibling) === Kind.Attribute ? NONE : sibling;
}

/** The nearest row before `id` that is no ancestor of `context`. */
function previousOutside(tree: Tree, context: number, id: number): number {
  for (let previous = id; tree.parent(previous) !== NONE; ) {
    previous--;
    if (tree.end(previous) <= context) return previous;
  }
  return NONE;
}

/**
 * Of contexts in document order, some whose axes together cover the axes of all. It keeps
 * `//tr/following-sibling::tr` and `//div//div` linear.
 */
export function coveringContexts(axis: Axis, tree: Tree, contexts: number[]): number[] {
  switch (axis) {
    case Axis.Descendant:
    case Axis.DescendantOrSelf: {
      let covered = 0;
      return contexts.filter((id) => {
        if (id < covered) return tree.kind(id) === Kind.Attribute;
        covered = tree.end(id);
        return true;
      });
    }
    case Axis.Following:
      return [contexts.reduce((best, id) => (tree.end(id) < tree.end(best) ? id : best))];
    case Axis.Preceding:
      return contexts.slice(-1);
    case Axis.Parent:
      return firstOfEachParent(tree, contexts);
    case Axis.FollowingSibling:
    case Axis.PrecedingSibling: {
      const children = contexts.filter((id) => tree.kind(id) !== Kind.Attribute);
      return firstOfEachParent(tree, isReverse(axis) ? children.reverse() : children);
    }
    default:
      return contexts;
  }
}

function firstOfEachParent(tree: Tree, ids: number[]): number[] {
  const seen = new Set<number>();
  return ids.filter((id) => !seen.has(tree.parent(id)) && seen.add(tree.parent(id)));
}
