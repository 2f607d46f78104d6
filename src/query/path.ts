import { NONE } from '../tree/layout.ts';
import { Axis, includesSelf, isDownward, rootOf } from './axes.ts';
import { Filter, NODES } from './filter.ts';
import { ALL, inDocumentOrder, type Run } from './run.ts';
import { Step } from './step.ts';
import { LARGE_SUBTREE, Walker } from './walker.ts';

/** A way from a context node to other nodes. */
export interface Selection {
  /** A new array, in document order. */
  select(run: Run, context: number): number[];
  /** The first in document order, or NONE. */
  first(run: Run, context: number): number;
  exists(run: Run, context: number): boolean;
}

export function stepAlong(axis: Axis, filter: Filter): Step {
  return new Step(new Walker(axis, filter));
}

/** Steps taken in turn, from the context or from its root. Both languages compile to these. */
export class Path implements Selection {
  readonly steps: Step[];
  readonly isAbsolute: boolean;
  private readonly isDownward: boolean;
  private prunedSteps: Step[] | null = null;

  constructor(steps: Step[], isAbsolute = false) {
    this.steps = steps;
    this.isAbsolute = isAbsolute;
    this.isDownward = steps.every((step) => isDownward(step.walker.axis));
  }

  get perRun(): boolean {
    return this.steps.some((step) => step.perRun);
  }

  select(run: Run, context: number): number[] {
    const start = this.start(run, context);
    if (this.steps.length === 0) return [start];
    return this.onwards(run, this.steps[0].from(run, start, ALL, ALL), 1);
  }

  /** Takes the steps from number `from` on, starting at several nodes. */
  onwards(run: Run, contexts: number[], from = 0, to = this.steps.length): number[] {
    let ids = contexts;
    for (let index = from; index < to && ids.length > 0; index++) ids = this.steps[index].fromEach(run, ids, ALL);
    return ids;
  }

  count(run: Run, context: number): number {
    const last = this.steps.length - 1;
    const contexts = this.onwards(run, [this.start(run, context)], 0, last);
    if (last >= 0 && contexts.length === 1) return this.steps[last].count(run, contexts[0]);
    return this.onwards(run, contexts, Math.max(0, last)).length;
  }

  exists(run: Run, context: number): boolean {
    return this.steps.length === 0 || this.pruned()[0].exists(run, this.start(run, context));
  }

  first(run: Run, context: number): number {
    const start = this.start(run, context);
    if (this.steps.length <= 1) return this.steps.length === 0 ? start : this.steps[0].first(run, start);
    if (this.isDownward && run.tree.end(start) - start < LARGE_SUBTREE) {
      const ids = this.select(run, context);
      return ids.length > 0 ? ids[0] : NONE;
    }

    // Always taking the first way on gives a result, and only what lies before it can give an earlier one.
    const steps = this.pruned();
    let result = start;
    for (const step of steps) {
      result = step.first(run, result);
      if (result === NONE) return NONE;
    }
    const lastTurn = steps.findLastIndex((step) => step.isReverse);
    let ids = [start];
    for (const [index, step] of steps.entries()) ids = step.fromEach(run, ids, index < lastTurn ? ALL : result + 1);
    return ids[0];
  }

  private start(run: Run, context: number): number {
    return this.isAbsolute ? rootOf(run.tree, context) : context;
  }

  /** The steps, each keeping only the nodes from which the later ones lead somewhere. */
  private pruned(): Step[] {
    if (this.prunedSteps === null) {
      const steps = [...this.steps];
      for (let index = steps.length - 2; index >= 0; index--) {
        const next = steps[index + 1];
        const holds = (run: Run, id: number) => next.exists(run, id);
        steps[index] = steps[index].where({ positional: false, perRun: next.perRun, holds });
      }
      this.prunedSteps = steps;
    }
    return this.prunedSteps;
  }
}

/** All that any of the parts selects. Parts that are one walk along the same axis become a single walk. */
export function unionOf(parts: Selection[]): Selection {
  const walks = new Map<string, Path[]>();
  const merged: Selection[] = [];
  for (const part of parts) {
    if (part instanceof Path && isOneWalk(part)) {
      const way = `${part.isAbsolute} ${part.steps[0].walker.axis}`;
      if (!walks.get(way)?.push(part)) walks.set(way, [part]);
    } else {
      merged.push(part);
    }
  }
  for (const paths of walks.values()) {
    const [{ steps, isAbsolute }] = paths;
    const filter = Filter.anyOf(paths.map((path) => path.steps[0].walker.filter));
    merged.push(new Path([stepAlong(steps[0].walker.axis, filter)], isAbsolute));
  }
  if (merged.length === 1) return merged[0];
  return {
    select: (run, context) => inDocumentOrder(merged.flatMap((part) => part.select(run, context))),
    exists: (run, context) => merged.some((part) => part.exists(run, context)),
    first: (run, context) =>
      merged.reduce((best, part) => {
        const id = part.first(run, context);
        return id !== NONE && (best === NONE || id < best) ? id : best;
      }, NONE),
  };
}

function isOneWalk({ steps }: Path): boolean {
  if (steps.length !== 1 || !steps[0].isPlain) return false;
  const { axis, filter } = steps[0].walker;
  return axis !== Axis.Attribute && !(includesSelf(axis) && filter.nodes === NODES);
}
