import type { Block } from './outline.ts';

const GOLDEN_RATIO = 0x9e3779b1 | 0;
/** A page made so that its hashes collide still takes linear time. Its groups are then incomplete. */
const MOST_PROBES = 32;

/** Sorts blocks by a hash. A group is known by the index of its first block. */
export class Groups {
  /** For each block, its group, and how many of that came before it. */
  readonly firsts: Int32Array;
  readonly ranks: Int32Array;
  readonly counts: Int32Array;
  readonly sizes: Int32Array;

  /** `integers` gives so many zeros. */
  constructor(blocks: Block[], hashes: Int32Array, integers: (count: number) => Int32Array) {
    const shift = Math.clz32(blocks.length + 1) - 1;
    /** Each has one more than the index of a group, or 0. */
    const slots = integers(2 ** (32 - shift) + MOST_PROBES + 1);
    this.firsts = integers(blocks.length);
    this.ranks = integers(blocks.length);
    this.counts = integers(blocks.length);
    this.sizes = integers(blocks.length);
    for (let index = 0; index < blocks.length; index++) {
      const hash = hashes[index];
      let slot = Math.imul(hash, GOLDEN_RATIO) >>> shift;
      const last = slot + MOST_PROBES;
      while (slot < last && slots[slot] !== 0 && hashes[slots[slot] - 1] !== hash) slot++;
      if (slots[slot] === 0 || slot === last) slots[slot] = index + 1;
      const first = slots[slot] - 1;
      this.firsts[index] = first;
      this.ranks[index] = this.counts[first]++;
      this.sizes[first] += blocks[index].size;
    }
  }
}
