import { type CssQuery, cssQuery } from '../../query/index.ts';
import { ROOT } from '../../tree/layout.ts';
import type { Outline } from './outline.ts';

/** Sifts lists of nodes by one CSS selector, which is asked about no element twice. */
export class CachedFilter {
  private readonly outline: Outline;
  private readonly query: CssQuery;
  /** Whether an element matches; and whether it or one above it does. */
  private readonly own = new Map<number, boolean>();
  private readonly inherited = new Map<number, boolean>();
  /** For each way to sift, what is left of each list. */
  private readonly results: Map<readonly number[], readonly number[]>[] = [];
  private keptNodes = 0;

  constructor(outline: Outline, selector: string) {
    this.outline = outline;
    this.query = cssQuery(selector);
  }

  /** How many nodes it remembers. */
  get size(): number {
    return this.own.size + this.inherited.size + this.keptNodes;
  }

  /** The nodes that meet a `Condition` with this selector; the very same array if all do. */
  sift(nodes: readonly number[], levels: number, orAbove: boolean): readonly number[] {
    const way = 2 * levels + Number(orAbove);
    this.results[way] ??= new Map();
    let result = this.results[way].get(nodes);
    if (result === undefined) {
      const passed = this.passing(nodes, levels, orAbove);
      result = passed.length === nodes.length ? nodes : passed;
      if (result === passed) this.keptNodes += passed.length;
      this.results[way].set(nodes, result);
    }
    return result;
  }

  private passing(nodes: readonly number[], levels: number, orAbove: boolean): number[] {
    const { outline } = this;
    const passed: number[] = [];
    for (let at = 0; at < nodes.length; at++) {
      let element = outline.elementOf(nodes[at]);
      for (let level = 0; level < levels; level++) element = outline.tree.parent(element);
      if (orAbove ? this.matchesAtOrAbove(element) : this.matches(element)) passed.push(nodes[at]);
    }
    return passed;
  }

  private matches(element: number): boolean {
    let verdict = this.own.get(element);
    if (verdict === undefined) {
      verdict = this.query.matches(this.outline.tree, element);
      this.own.set(element, verdict);
    }
    return verdict;
  }

  private matchesAtOrAbove(element: number): boolean {
    const { tree } = this.outline;
    let top = element;
    while (top !== ROOT && !this.inherited.has(top) && !this.matches(top)) top = tree.parent(top);
    const verdict = this.inherited.get(top) ?? top !== ROOT;
    for (let id = element; id !== top; id = tree.parent(id)) this.inherited.set(id, verdict);
    return verdict;
  }
}
