import { countSteps } from '../base/deadline.ts';
import { NONE } from '../tree/layout.ts';
import { Axis, coveringContexts, isReverse, isSingle } from './axes.ts';
import { ALL, inDocumentOrder, type Run, type Test } from './run.ts';
import { Walker } from './walker.ts';

/** A run of positions, as `slice` takes it: from 0, and from the end if negative. */
export interface Window {
  readonly start: number;
  readonly stop: number;
}

export type Predicate =
  | { readonly positional: false; readonly perRun: boolean; readonly holds: Test }
  | {
      readonly positional: true;
      readonly perRun: boolean;
      readonly holds: (run: Run, id: number, position: number, size: number) => boolean;
      /** The positions that it keeps, if it asks for nothing else, as `[1]` and `[last()]` do. */
      readonly window: Window | null;
      /** Whether it names one position. */
      readonly picksOne?: boolean;
    };

const WHOLE: Window = { start: 0, stop: ALL };

export function keepWhere(run: Run, ids: number[], predicate: Predicate): number[] {
  countSteps(ids.length);
  if (predicate.positional && predicate.window) return ids.slice(predicate.window.start, predicate.window.stop);
  return ids.filter((id, index) => predicate.holds(run, id, index + 1, ids.length));
}

/** One step of a path: a walk, then a window on its matches, then the predicates that could join neither. */
export class Step {
  readonly walker: Walker;
  /** Whether it is only a walk. */
  readonly isPlain: boolean;
  readonly isReverse: boolean;
  /** Whether a context never has more than one result. */
  private readonly givesOne: boolean;
  private readonly window: Window;
  private readonly rest: Predicate[];
  private readonly restCounts: boolean;

  constructor(walker: Walker, window = WHOLE, rest: Predicate[] = []) {
    this.walker = walker;
    this.isPlain = window === WHOLE && rest.length === 0;
    this.isReverse = isReverse(walker.axis);
    this.givesOne = walker.key !== null || isSingle(walker.axis);
    this.window = window;
    this.rest = rest;
    this.restCounts = rest.some((predicate) => predicate.positional);
  }

  get perRun(): boolean {
    return this.walker.filter.perRun || this.rest.some((predicate) => predicate.perRun);
  }

  where(predicate: Predicate): Step {
    const { walker, window, rest } = this;
    if (!predicate.positional) {
      const { holds, perRun } = predicate;
      if (this.isPlain) return new Step(new Walker(walker.axis, walker.filter.and(holds, perRun), walker.key));
    } else if (predicate.window && rest.length === 0) {
      if (this.isPlain) return new Step(walker, predicate.window);
      const { start, stop } = predicate.window;
      if (Math.min(start, stop, window.start, window.stop) >= 0) {
        return new Step(walker, { start: window.start + start, stop: Math.min(window.stop, window.start + stop) });
      }
    }
    return new Step(walker, window, [...rest, predicate]);
  }

  exists(run: Run, context: number): boolean {
    return (this.isPlain ? this.walker.first(run, context) : this.first(run, context)) !== NONE;
  }

  /** The first result in document order, or NONE. */
  first(run: Run, context: number): number {
    if (this.isPlain && (!this.isReverse || this.givesOne)) return this.walker.first(run, context);
    const found = this.from(run, context, 1, ALL);
    return found.length > 0 ? found[0] : NONE;
  }

  count(run: Run, context: number): number {
    return (this.isPlain ? this.walker.along(run, context, ALL, ALL) : this.from(run, context, ALL, ALL)).length;
  }

  /** The results in document order. It may stop after `limit` of them, and at ids from `before` on. */
  from(run: Run, context: number, limit: number, before: number): number[] {
    const { walker, window, rest, isReverse } = this;
    const matches =
      this.isPlain && !isReverse
        ? walker.along(run, context, limit, before)
        : walker.along(run, context, window.start >= 0 && window.stop >= 0 ? window.stop : ALL, ALL);
    if (this.isPlain && Array.isArray(matches)) return isReverse ? matches.reverse() : matches;

    const start = indexIn(matches.length, window.start);
    const stop = indexIn(matches.length, window.stop);
    let found: number[] = [];
    if (this.restCounts) {
      for (let index = start; index < stop; index++) found.push(matches.at(index) as number);
      for (const predicate of rest) found = keepWhere(run, found, predicate);
      return isReverse ? found.reverse() : found;
    }
    let taken = 0;
    for (; taken < stop - start && found.length < limit; taken++) {
      const id = matches.at(isReverse ? stop - 1 - taken : start + taken) as number;
      if (id >= before) break;
      if (rest.length === 0 || rest.every((predicate) => predicate.holds(run, id, 0, 0))) found.push(id);
    }
    countSteps(taken);
    return found;
  }

  /** The results from all of the contexts, in document order. */
  fromEach(run: Run, contexts: number[], before: number): number[] {
    if (contexts.length <= 1) return contexts.length === 0 ? [] : this.from(run, contexts[0], ALL, before);
    const { walker, window } = this;
    if (this.isPlain && (walker.axis === Axis.Ancestor || walker.axis === Axis.AncestorOrSelf)) {
      return this.ancestorsOfEach(run, contexts);
    }
    // A window that only trims the ends keeps of a longer axis all that it keeps of a part of it.
    const onlyTrims = !this.restCounts && window.start >= 0 && (window.stop < 0 || window.stop === ALL);
    const found: number[] = [];
    for (const context of onlyTrims ? coveringContexts(walker.axis, run.tree, contexts) : contexts) {
      if (this.isPlain && this.givesOne) {
        const id = walker.first(run, context);
        if (id !== NONE) found.push(id);
      } else {
        for (const id of this.from(run, context, ALL, before)) found.push(id);
      }
    }
    return inDocumentOrder(found);
  }

  private ancestorsOfEach(run: Run, contexts: number[]): number[] {
    const found = new Set<number>();
    for (const context of contexts) {
      let id = this.walker.first(run, context);
      while (id !== NONE && !found.has(id)) {
        found.add(id);
        const next = this.walker.axis === Axis.Ancestor ? id : run.tree.parent(id);
        id = next === NONE ? NONE : this.walker.first(run, next);
      }
    }
    return inDocumentOrder([...found]);
  }
}

function indexIn(length: number, bound: number): number {
  return bound < 0 ? Math.max(0, length + bound) : Math.min(length, bound);
}
