// Blocks are scored one by one, but a reader misses the odd item of a list, or the heading of a kept text.
import { NONE } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import { type Box, type Outline, Within } from './outline.ts';

/** How much of a box must be kept for its other items, headings and paragraphs to be kept too. */
const [FOR_ITEMS, FOR_HEADINGS, FOR_PARAGRAPHS] = [0.25, 0.5, 0.8];
/** A longer heading says something by itself. */
const LONGEST_LABEL = 30;

/** Keeps the headings, code, tables, list items and paragraphs that stand among kept blocks. */
export function mendStructure(outline: Outline, kept: boolean[]): void {
  const { tree, blocks } = outline;
  /** How much text is kept before each block. */
  const sizes = new Float64Array(blocks.length + 1);
  for (let index = 0; index < blocks.length; index++)
    sizes[index + 1] = sizes[index] + (kept[index] ? blocks[index].size : 0);
  const last = kept.lastIndexOf(true);
  // From the end, so that a heading goes with code that was only now kept.
  for (let index = blocks.length - 1; index >= 0; index--) {
    const { box, linkSize } = blocks[index];
    if (kept[index] || sizes[index] === 0 || box.within & (Within.Navigation | Within.Control)) continue;
    const { id, wider, parent } = box.block;
    const tag = tree.tag(id);
    const isNextKept = index < blocks.length - 1 && kept[index + 1];
    const isBetween = kept[index - 1] && isNextKept;
    if (box.heading !== NONE) {
      kept[index] =
        (isBetween && linkSize === 0) ||
        (isNextKept && index + 1 < wider.stopBlock && keptShare(sizes, wider) > FOR_HEADINGS);
    } else if (box.isWhole) {
      const followsKept = kept[index - 1] && parent !== null && parent.firstBlock < index;
      kept[index] = isBetween || (tag === Tag.pre && (index < last || followsKept));
    } else if (tag === Tag.dt) {
      kept[index] = isNextKept;
    } else if (tag === Tag.li || tag === Tag.dd) {
      kept[index] = keptShare(sizes, parent) > FOR_ITEMS;
    } else if (tag === Tag.p && parent !== null) {
      const isInItem = tree.tag(parent.id) === Tag.li || tree.tag(parent.id) === Tag.dd;
      kept[index] = isInItem
        ? keptShare(sizes, parent.parent) > FOR_HEADINGS
        : index < last && keptShare(sizes, parent) > FOR_PARAGRAPHS;
    }
  }
  dropEmptySections(outline, kept);
}

function keptShare(sizes: Float64Array, box: Box | null): number {
  return box === null ? 0 : (sizes[box.stopBlock] - sizes[box.firstBlock]) / box.size;
}

/** Leaves out a label such as "Related posts" if all that it heads is left out. */
function dropEmptySections({ tree, blocks }: Outline, kept: boolean[]): void {
  // Of what follows, as far as the next heading that is kept.
  let hasKept = false;
  let hasDropped = false;
  let nextLevel = Tag.h1;
  for (let index = blocks.length - 1; index >= 0; index--) {
    const { box, size } = blocks[index];
    if (box.heading === NONE) {
      hasKept ||= kept[index];
      hasDropped ||= !kept[index];
    } else if (kept[index]) {
      const level = tree.tag(box.heading);
      if (hasDropped && !hasKept && nextLevel <= level && size < LONGEST_LABEL) kept[index] = false;
      else [hasKept, hasDropped, nextLevel] = [false, false, level];
    }
  }
}
