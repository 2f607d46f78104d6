// Mends formatting elements that overlap blocks, as in `<b>1<p>2</b>3</p>`.
// https://html.spec.whatwg.org/multipage/parsing.html#adoption-agency-algorithm
import { IMPLIED, NONE, START } from '../../tree/layout.ts';
import { SPECIAL } from './categories.ts';
import type { Construction } from './construction.ts';
import type { FormattingEntry } from './formatting.ts';
import type { OpenElement } from './open-elements.ts';

const OUTER_ROUNDS = 8;
const INNER_ROUNDS = 3;

/** Closes the formatting element with this tag. Returns false if there is none to close. */
export function adopt(tree: Construction, tag: number, isEndTag: boolean): boolean {
  const { open, formatting } = tree;
  if (open.current.tag === tag && open.current.formatting === null) return false;
  for (let round = 0; round < OUTER_ROUNDS; round++) {
    const entry = formatting.find(tag);
    if (entry === null) return false;
    const { element } = entry;
    if (element !== open.current) {
      if (round === 0) tree.error('misnested-tags');
      if (!element.isOpen) {
        formatting.remove(entry);
        break;
      }
      if (!open.isInScope(element)) break;
      if (open.current.specialLevel > element.level) {
        moveIntoFurthestBlock(tree, entry);
        continue;
      }
    }
    open.popThrough(element);
    if (isEndTag) tree.recordEndTag(element);
    formatting.remove(entry);
    break;
  }
  return true;
}

function moveIntoFurthestBlock(tree: Construction, entry: FormattingEntry): void {
  const { open, formatting, writer } = tree;
  const { element } = entry;
  let block = element;
  while (!(block.categories & SPECIAL)) block = block.above as OpenElement;
  const links = writer.reorder();
  const blockStart = writer.field(block.node, START);

  // The entry goes on to stand for a copy of its element, and the original ends before the block.
  const replaceWithCopy = (original: OpenElement): void => {
    writer.close(original.node, blockStart);
    original.node = writer.addCopy(original.node, NONE, IMPLIED);
  };

  let bookmark: FormattingEntry | null = null;
  let last = block;
  for (let between = block.below, round = 1; between !== element; between = between.below, round++) {
    if (round > INNER_ROUNDS && between.formatting) formatting.remove(between.formatting);
    if (between.formatting === null) {
      writer.close(between.node, blockStart);
      open.unlink(between);
      continue;
    }
    replaceWithCopy(between);
    bookmark ??= between.formatting;
    links.move(last.node, between.node);
    last = between;
  }
  tree.moveInto(element.below, last.node);

  replaceWithCopy(element);
  links.moveChildren(block.node, element.node);
  links.move(element.node, block.node);
  if (bookmark) formatting.moveAfter(entry, bookmark);
  open.moveAbove(element, block);
}
