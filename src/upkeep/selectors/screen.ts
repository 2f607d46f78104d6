import { cssQuery, isXPath } from '../../query/index.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import type { Tree } from '../../tree/tree.ts';
import { sample } from '../sample.ts';

const MOST_REQUIRED = 4;
const MOST_STRAYS = 12;
/** What `matches` cannot tell of one element. */
const NOT_OF_ONE_ELEMENT = /^\s*[>+]|::|:scope/;

/** Spares most searches of a whole page: a selector tends to fail on the same elements as those tried before it. */
export class Screen {
  private readonly tree: Tree;
  private readonly wanted: Set<number>;
  private readonly required: number[];
  private readonly strays: number[] = [];

  constructor(tree: Tree, wanted: readonly number[]) {
    this.tree = tree;
    this.wanted = new Set(wanted);
    this.required = sample(wanted, MOST_REQUIRED).filter((id) => tree.kind(id) === Kind.Element);
  }

  /** Is told of a match that made a selector fail. */
  add(node: number): void {
    if (node === NONE || this.wanted.has(node) || this.tree.kind(node) !== Kind.Element) return;
    if (this.strays.unshift(node) > MOST_STRAYS) this.strays.pop();
  }

  /** Whether a selector is sure to fail. */
  stops(selector: string): boolean {
    if (isXPath(selector) || NOT_OF_ONE_ELEMENT.test(selector)) return false;
    const query = cssQuery(selector);
    const matches = (id: number) => query.matches(this.tree, id);
    return !this.required.every(matches) || this.strays.some(matches);
  }
}
