import { KIND_AND_NAME_MASK, NAMESPACE_MASK, NONE } from '../../tree/layout.ts';
import { ELEMENTS, Filter } from '../filter.ts';
import { Memo, type Run, type Test } from '../run.ts';
import type { NthSelector } from './syntax.ts';

const UNKNOWN = 0;
const UNCOUNTED = -1;

/** Numbers the children of a parent in one pass, the first time that one of them is asked about. */
class Positions {
  private readonly known: Memo<Int32Array>;
  private readonly counted: Filter;
  private readonly byType: boolean;
  private readonly fromEnd: boolean;

  constructor(counted: Filter, byType: boolean, fromEnd: boolean) {
    this.known = new Memo(({ tree }) => new Int32Array(tree.size), counted.perRun);
    this.counted = counted;
    this.byType = byType;
    this.fromEnd = fromEnd;
  }

  of(run: Run, element: number): number {
    const positions = this.known.of(run);
    if (positions[element] === UNKNOWN) this.numberChildren(run, run.tree.parent(element), positions);
    return positions[element];
  }

  private numberChildren(run: Run, parent: number, positions: Int32Array): void {
    const { tree } = run;
    const children: number[] = [];
    for (let id = tree.firstChild(parent); id !== NONE; id = tree.nextSibling(id)) {
      if (this.counted.matches(run, id)) children.push(id);
      else positions[id] = UNCOUNTED;
    }
    if (this.fromEnd) children.reverse();
    if (!this.byType) {
      for (let index = 0; index < children.length; index++) positions[children[index]] = index + 1;
      return;
    }
    const counts = new Map<number, number>();
    for (const id of children) {
      const type = tree.head(id) & (KIND_AND_NAME_MASK | NAMESPACE_MASK);
      positions[id] = (counts.get(type) ?? 0) + 1;
      counts.set(type, positions[id]);
    }
  }
}

/** From the start and from the end. Every selector shares these. */
const bothWays = (byType: boolean) => [false, true].map((back) => new Positions(new Filter(ELEMENTS), byType, back));
const SHARED = { elements: bothWays(false), type: bothWays(true) };

export function nthTest(
  { step, offset, fromEnd }: Pick<NthSelector, 'step' | 'offset' | 'fromEnd'>,
  among: Filter | 'elements' | 'type',
): Test {
  const positions = among instanceof Filter ? new Positions(among, false, fromEnd) : SHARED[among][Number(fromEnd)];
  return (run, id) => {
    const position = positions.of(run, id);
    if (position === UNCOUNTED) return false;
    const distance = position - offset;
    return step === 0 ? distance === 0 : distance % step === 0 && distance * step >= 0;
  };
}
