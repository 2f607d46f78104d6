import type { Block } from './outline.ts';

/** Sorts blocks by a hash. A group is known by the index of its first block. */
export class Groups {
  /** For each block, its group. */
  readonly firsts: Int32Array;
  readonly counts: Int32Array;
  readonly sizes: Int32Array;

  constructor(blocks: Block[], hashOf: (block: Block) => number) {
    const groups = new Map<number, number>();
    this.firsts = new Int32Array(blocks.length);
    this.counts = new Int32Array(blocks.length);
    this.sizes = new Int32Array(blocks.length);
    for (let index = 0; index < blocks.length; index++) {
      const hash = hashOf(blocks[index]);
      const first = groups.get(hash) ?? index;
      if (first === index) groups.set(hash, index);
      this.firsts[index] = first;
      this.counts[first]++;
      this.sizes[first] += blocks[index].size;
    }
  }
}
