import { keepShape } from '../../base/shapes.ts';
import type { Block } from './outline.ts';

/** Sorts blocks by a hash. A group is known by the index of its first block. */
export class Groups {
  /** For each block, its group, and how many of that came before it. */
  readonly firsts: Int32Array;
  readonly ranks: Int32Array;
  readonly counts: Int32Array;
  readonly sizes: Int32Array;

  constructor(blocks: Block[], hashes: Int32Array, integers: (count: number) => Int32Array) {
    const groups = new Map<number, number>();
    this.firsts = integers(blocks.length);
    this.ranks = integers(blocks.length);
    this.counts = integers(blocks.length);
    this.sizes = integers(blocks.length);
    for (let index = 0; index < blocks.length; index++) {
      const first = groups.get(hashes[index]) ?? index;
      if (first === index) groups.set(hashes[index], index);
      this.firsts[index] = first;
      this.ranks[index] = this.counts[first]++;
      this.sizes[first] += blocks[index].size;
    }
  }
}

keepShape(new Groups([], new Int32Array(), () => new Int32Array()));
