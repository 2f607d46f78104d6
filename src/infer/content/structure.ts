// Blocks are scored one by one, but a reader misses the odd item of a list, or the heading of a kept text.
import { NONE } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import { type Box, type Outline, Within } from './outline.ts';

/** Keeps the headings, code, tables and list items that stand among kept blocks. */
export function mendStructure({ tree, blocks }: Outline, kept: boolean[]): void {
  /** How much text is kept before each block. */
  const sizes = new Float64Array(blocks.length + 1);
  for (let index = 0; index < blocks.length; index++)
    sizes[index + 1] = sizes[index] + (kept[index] ? blocks[index].size : 0);
  const keptShare = (box: Box) => (sizes[box.stopBlock] - sizes[box.firstBlock]) / box.size;
  const last = kept.lastIndexOf(true);
  // From the end, so that a heading goes with code that was only now kept.
  for (let index = blocks.length - 1; index >= 0; index--) {
    const { box, linkSize } = blocks[index];
    if (kept[index] || sizes[index] === 0 || box.within & (Within.Navigation | Within.Control)) continue;
    const { wider } = box.block;
    const isBetween = kept[index - 1] && kept[index + 1] === true;
    if (box.heading !== NONE) {
      kept[index] =
        (isBetween && linkSize === 0) ||
        (kept[index + 1] === true && index + 1 < wider.stopBlock && keptShare(wider) > 0.5);
    } else if (box.isWhole) {
      kept[index] = isBetween || (index < last && tree.tag(box.block.id) === Tag.pre);
    } else if (tree.tag(box.block.id) === Tag.li) {
      kept[index] = tree.tag(wider.id) !== Tag.li && wider === box.block.parent && keptShare(wider) > 0.4;
    }
  }
}
