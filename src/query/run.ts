import type { AttributeKey } from '../tree/attributes.ts';
import type { Tree } from '../tree/tree.ts';

/** What an XPath expression gives. Nodes are in document order, without repeats. */
export type Value = number[] | string | number | boolean;
export type Variables = Readonly<Record<string, Value>>;

/** One evaluation of a query. */
export interface Run {
  readonly tree: Tree;
  /** The node that the query was asked of. */
  readonly scope: number;
  readonly variables: Variables | undefined;
}

export interface Test {
  (run: Run, id: number): boolean;
  /** An attribute without which no element passes. */
  readonly needs?: AttributeKey;
}

/** As a count or an id: no limit. Unlike Infinity, it is a small integer to V8. */
export const ALL = 2 ** 30 - 1;

/** Bounds what a long-held tree keeps for queries that are no longer asked. */
const MOST_MEMOS = 1000;

/** Something worked out once for each tree and dropped with it, or once for each run if it depends on the run. */
export class Memo<Kept> {
  private readonly keptByRun = new WeakMap<Run, Kept>();
  private readonly create: (run: Run) => Kept;
  private readonly perRun: boolean;

  constructor(create: (run: Run) => Kept, perRun = false) {
    this.create = create;
    this.perRun = perRun;
  }

  of(run: Run): Kept {
    if (this.perRun) {
      if (!this.keptByRun.has(run)) this.keptByRun.set(run, this.create(run));
      return this.keptByRun.get(run) as Kept;
    }
    // Not a WeakMap of trees: an entry for every page makes each garbage collection slower.
    run.tree.memos ??= new Map();
    const { memos } = run.tree;
    let kept = memos.get(this) as Kept | undefined;
    if (kept === undefined) {
      kept = this.create(run);
      if (memos.size === MOST_MEMOS) memos.clear();
      memos.set(this, kept);
    }
    return kept;
  }
}

export function needing(needs: AttributeKey | undefined, test: Test): Test {
  return Object.assign(test, { needs });
}

export function allOf(tests: Test[]): Test {
  return tests.length === 1 ? tests[0] : needing(tests.find((test) => test.needs)?.needs, inTurn(tests));
}

function inTurn(tests: Test[]): Test {
  const [first, second] = tests;
  if (tests.length === 2) return (run, id) => first(run, id) && second(run, id);
  return (run, id) => {
    for (const test of tests) if (!test(run, id)) return false;
    return true;
  };
}

/** The ids in document order without repeats: the same array if they already are. */
export function inDocumentOrder(ids: number[]): number[] {
  let ordered = 1;
  while (ordered < ids.length && ids[ordered - 1] < ids[ordered]) ordered++;
  if (ordered >= ids.length) return ids;
  const distinct: number[] = [];
  let previous = -1;
  for (const id of Int32Array.from(ids).sort()) {
    if (id !== previous) distinct.push(id);
    previous = id;
  }
  return distinct;
}
