// A <selectedcontent> in a <select> holds a copy of the content of the selected option.
// https://html.spec.whatwg.org/multipage/form-elements.html#the-selectedcontent-element
import { IMPLIED, Kind, LITERAL, NONE } from '../../tree/layout.ts';
import { choicesOf, isMultiple } from '../../tree/select.ts';
import { Tag } from '../../tree/tags.ts';
import type { Tree } from '../../tree/tree.ts';
import { walkContent } from '../../tree/walk.ts';
import { type RowLimit, TreeWriter } from '../../tree/writer.ts';

/** Writes the tree again with those copies. Few pages need it, so it is kept out of the builder's way. */
export function fillSelectedContent(tree: Tree, limit: RowLimit): Tree {
  const fillings = findFillings(tree);
  if (fillings.size === 0) return tree;
  const writer = new TreeWriter(tree.source, limit);
  writer.reorder();

  const copy = (id: number, parent: number, flags: number): number => {
    const node = writer.add(tree.head(id) | flags, parent, tree.start(id), tree.stop(id), tree.split(id));
    if (tree.head(id) & LITERAL) writer.literals.set(node, tree.literals.get(id) as string);
    if (tree.htmlTag(id) === Tag.template) writer.noteTemplate();
    for (let next = id + 1, end = tree.contentStart(id); next < end; next++) copy(next, node, 0);
    return node;
  };
  const copyContent = (from: number, to: number, flags: number): void => {
    const parents = [to];
    walkContent(tree, from, {
      enter(id) {
        const node = copy(id, parents[parents.length - 1], flags);
        const option = flags === 0 ? fillings.get(id) : undefined;
        if (option !== undefined) copyContent(option, node, IMPLIED);
        else if (tree.kind(id) === Kind.Element) return parents.push(node) > 0;
        return false;
      },
      leave: () => parents.pop(),
    });
  };
  copyContent(0, copy(0, NONE, 0), 0);
  return writer.finish(tree.tagNames, tree.doctype, tree.quirks);
}

/** From each <selectedcontent> that shows an option to that option. */
function findFillings(tree: Tree): Map<number, number> {
  const fillings = new Map<number, number>();
  for (let id = 0; id < tree.size; id++) {
    if (tree.htmlTag(id) !== Tag.select) continue;
    const [option] = isMultiple(tree, id) ? [] : choicesOf(tree, id).selected;
    if (option !== undefined) for (const holder of holdersIn(tree, id)) fillings.set(holder, option);
    id = tree.end(id) - 1;
  }
  return fillings;
}

function holdersIn(tree: Tree, select: number): number[] {
  const holders: number[] = [];
  for (let id = select + 1; id < tree.end(select); id++) {
    const tag = tree.htmlTag(id);
    if (tag === Tag.selectedcontent) holders.push(id);
    else if (tag !== Tag.option && tag !== Tag.select && tag !== Tag.datalist) continue;
    id = tree.end(id) - 1;
  }
  return holders;
}
