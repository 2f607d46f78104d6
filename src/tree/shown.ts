// A browser shows some nodes elsewhere than the parser put them: those of declarative shadow roots, and those that
// React streams. The tree stays as it was parsed. What reads a page as a person sees it walks the tree through here.
import { Kind } from './layout.ts';
import { attachShadowRoots } from './shadow-roots.ts';
import { placeStreamedContent, streamingId } from './streamed-content.ts';
import { Tag } from './tags.ts';
import type { Tree } from './tree.ts';
import { childrenOf, type Visitor, walkContent } from './walk.ts';

/** From each element whose shown children are not its own to those that are shown. */
type Rearranged = ReadonlyMap<number, readonly number[]>;

const SMALL_SUBTREE = 64;

const rearrangedOfTrees = new WeakMap<Tree, Rearranged>();

/** Whether any node of a page is shown elsewhere. Both ways need a `<template>`, which most pages lack. */
export function isRearranged(tree: Tree): boolean {
  return tree.templateContents.size > 0 && rearrangedIn(tree).size > 0;
}

function rearrangedIn(tree: Tree): Rearranged {
  const known = rearrangedOfTrees.get(tree);
  if (known !== undefined) return known;
  const shown = new Map<number, number[]>();
  attachShadowRoots(tree, shown);
  placeStreamedContent(tree, shown);
  rearrangedOfTrees.set(tree, shown);
  return shown;
}

/** The children that a browser shows in an element. */
export function shownChildren(tree: Tree, parent: number): readonly number[] {
  return (isRearranged(tree) && rearrangedIn(tree).get(parent)) || childrenOf(tree, tree.contentOf(parent));
}

/** As `walkContent`, over the nodes as a browser arranges them. */
export function walkShown(tree: Tree, root: number, visitor: Visitor): void {
  if (tree.templateContents.size > 0 && mayBeRearranged(tree, root) && isRearranged(tree))
    walkRearranged(tree, root, visitor);
  else walkContent(tree, root, visitor);
}

/** Looking through a heading or a link takes far less than working out the whole page. */
function mayBeRearranged(tree: Tree, root: number): boolean {
  const end = tree.end(root);
  if (end - root > SMALL_SUBTREE || rearrangedOfTrees.has(tree)) return true;
  for (let id = root; id < end; id++) {
    if (tree.kind(id) !== Kind.Element) continue;
    if (tree.tag(id) === Tag.template || tree.tag(id) === Tag.slot || streamingId(tree, id) !== null) return true;
  }
  return false;
}

/**
 * The wanted nodes at or below `root`, in the order in which they are shown. `written` are those that the tree has
 * there. Any of them that has no place, such as a link in a placeholder, comes last.
 */
export function inShownOrder(tree: Tree, root: number, written: number[], isWanted: (id: number) => boolean): number[] {
  if (!isRearranged(tree) || tree.htmlTag(root) === Tag.template) return written;
  const shown = isWanted(root) ? [root] : [];
  walkRearranged(tree, root, {
    enter(id) {
      if (isWanted(id)) shown.push(id);
      return tree.kind(id) === Kind.Element && tree.htmlTag(id) !== Tag.template;
    },
    leave() {},
  });
  return [...new Set([...shown, ...written])];
}

function walkRearranged(tree: Tree, root: number, visitor: Visitor): void {
  const rearranged = rearrangedIn(tree);
  /** The nodes to enter, last first. The complement of an element's id stands for leaving it. */
  const waiting: number[] = [];
  const wait = (children: readonly number[]) => {
    for (let at = children.length - 1; at >= 0; at--) waiting.push(children[at]);
  };
  // The element that a segment was sent in shows nothing, but gives its content when it is asked directly.
  const top = rearranged.get(root);
  wait(top?.length ? top : childrenOf(tree, tree.contentOf(root)));
  for (let id = waiting.pop(); id !== undefined; id = waiting.pop()) {
    if (id < 0) visitor.leave(~id);
    else if (visitor.enter(id)) {
      waiting.push(~id);
      wait(rearranged.get(id) ?? childrenOf(tree, tree.contentOf(id)));
    }
  }
}
