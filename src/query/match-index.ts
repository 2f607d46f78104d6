import { lastAtOrBelow } from '../base/binary-search.ts';
import { countSteps } from '../base/deadline.ts';
import { NONE } from '../tree/layout.ts';
import type { Tree } from '../tree/tree.ts';
import { Axis, rangeStart, rangeStop, rootOf } from './axes.ts';
import type { Filter } from './filter.ts';
import type { Run } from './run.ts';

/** Nodes in the order of their axis. An array is one; the index gives views that copy nothing. */
export interface Sequence {
  readonly length: number;
  at(index: number): number | undefined;
}

/** Every node of a tree that passes a filter, arranged so that the matches on any axis are found by bisection. */
export class MatchIndex {
  private readonly tree: Tree;
  private readonly matches: number[] = [];
  private byParent: Map<number, number[]> | undefined = undefined;
  /** For each row, the nearest match among itself and its ancestors. */
  private enclosing: Int32Array | undefined = undefined;

  constructor(run: Run, filter: Filter) {
    this.tree = run.tree;
    const { size } = run.tree;
    for (let id = filter.find(run, 0, size); id !== NONE; id = filter.find(run, id + 1, size)) this.matches.push(id);
  }

  /** The matches on an axis; at least the first `limit` of them. */
  along(axis: Axis, context: number, limit: number): Sequence {
    const { tree, matches } = this;
    switch (axis) {
      case Axis.Child:
        return new Span(this.childrenOf(context), 0, tree.size, false);
      case Axis.FollowingSibling:
        return new Span(this.childrenOf(tree.parent(context)), context + 1, tree.size, false);
      case Axis.PrecedingSibling:
        return new Span(this.childrenOf(tree.parent(context)), 0, context, true);
      case Axis.Ancestor:
        return this.upFrom(tree.parent(context), limit);
      case Axis.AncestorOrSelf:
        return this.upFrom(context, limit);
      case Axis.Preceding:
        return this.preceding(context);
      default:
        return new Span(matches, rangeStart(axis, tree, context), rangeStop(axis, tree, context), false);
    }
  }

  private childrenOf(parent: number): number[] {
    if (parent === NONE) return [];
    if (!this.byParent) {
      this.byParent = new Map();
      for (const id of this.matches) {
        const siblings = this.byParent.get(this.tree.parent(id));
        if (siblings) siblings.push(id);
        else this.byParent.set(this.tree.parent(id), [id]);
      }
    }
    return this.byParent.get(parent) ?? [];
  }

  private upFrom(start: number, limit: number): number[] {
    this.enclosing ??= this.findEnclosing();
    const found: number[] = [];
    for (let id = start; id !== NONE && found.length < limit; id = this.tree.parent(id)) {
      id = this.enclosing[id];
      if (id === NONE) break;
      found.push(id);
    }
    countSteps(found.length);
    return found;
  }

  private findEnclosing(): Int32Array {
    const enclosing = new Int32Array(this.tree.size).fill(NONE);
    for (const id of this.matches) enclosing[id] = id;
    for (let id = 0; id < enclosing.length; id++) {
      const parent = this.tree.parent(id);
      if (enclosing[id] === NONE && parent !== NONE) enclosing[id] = enclosing[parent];
    }
    return enclosing;
  }

  private preceding(context: number): Sequence {
    const earlier = new Span(this.matches, rootOf(this.tree, context), context, true);
    const ancestors = this.upFrom(this.tree.parent(context), earlier.length);
    const at = (index: number) => {
      let skipped = 0;
      while (skipped < ancestors.length && ancestors[skipped] >= earlier.at(index + skipped)) skipped++;
      return earlier.at(index + skipped);
    };
    return { length: earlier.length - ancestors.length, at };
  }
}

/** Those of the ascending `ids` that lie from `from` up to `to`. */
class Span implements Sequence {
  readonly length: number;
  private readonly ids: number[];
  private readonly origin: number;
  private readonly stride: number;

  constructor(ids: number[], from: number, to: number, backwards: boolean) {
    const first = lastAtOrBelow(ids, from - 1) + 1;
    const last = lastAtOrBelow(ids, to - 1);
    this.length = last - first + 1;
    this.ids = ids;
    this.origin = backwards ? last : first;
    this.stride = backwards ? -1 : 1;
  }

  at(index: number): number {
    return this.ids[this.origin + index * this.stride];
  }
}
