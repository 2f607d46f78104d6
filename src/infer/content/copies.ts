// Pages show a passage twice: once for each size of screen, in a carousel that goes round, or quoted in a reply.
import { Kind } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import { textValue } from '../../tree/text-content.ts';
import { type Outline, SHORTEST_PROSE, Within } from './outline.ts';

/** A manual, known by its code, may well repeat a note or two. A passage of this size is a copy even there. */
const SHORTEST_PASSAGE = 400;
/** Of a text that comes twice in a row. */
const SHORTEST_ECHO = 20;

/** Leaves out the later copies of kept passages. */
export function dropCopies(outline: Outline, kept: boolean[]): void {
  const { tree, blocks } = outline;
  const order: number[] = [];
  for (let index = 0; index < blocks.length; index++) if (kept[index]) order.push(index);
  const originals = originalsOf(outline, order);
  const isManual = originals.size > 0 && order.some((index) => tree.tag(blocks[index].box.block.id) === Tag.pre);
  for (const [start, original] of originals) {
    if (originals.has(start - 1)) continue;
    const run: number[] = [];
    while (originals.has(start + run.length)) run.push(order[start + run.length]);
    const followsOriginal = start - original <= run.length;
    // A heading belongs to what follows it.
    while (run.length > 0 && blocks[run[run.length - 1]].box.within & Within.Heading) run.pop();
    // Code, tables and lists of parameters mean something in each place where they stand.
    if (run.every((index) => blocks[index].box.isWhole || blocks[index].box.within & Within.Item)) continue;
    const isQuoted = blocks[run[0]].box.within & Within.Quote;
    const least = followsOriginal ? SHORTEST_ECHO : isQuoted || !isManual ? SHORTEST_PROSE : SHORTEST_PASSAGE;
    if (run.reduce((sum, index) => sum + blocks[index].size, 0) >= least) for (const index of run) kept[index] = false;
  }
}

/** By places in `order`: for each block with the very text of an earlier one, the last such one. */
function originalsOf({ tree, blocks, leaves }: Outline, order: number[]): Map<number, number> {
  const lasts = new Map<number, number>();
  const originals = new Map<number, number>();
  const isCompared = new Uint8Array(blocks.length);
  for (let place = 0; place < order.length; place++) {
    const { hash } = blocks[order[place]];
    const last = lasts.get(hash);
    lasts.set(hash, place);
    if (last === undefined) continue;
    originals.set(place, last);
    isCompared[order[place]] = isCompared[order[last]] = 1;
  }
  if (originals.size === 0) return originals;
  // The hash knows only how each text starts, and its size.
  const texts = new Array<string>(blocks.length).fill('');
  for (const { id, block } of leaves) {
    if (tree.kind(id) === Kind.Text && isCompared[block]) texts[block] += textValue(tree, id).trim();
  }
  for (const [copy, original] of originals) {
    if (texts[order[copy]] !== texts[order[original]]) originals.delete(copy);
  }
  return originals;
}
