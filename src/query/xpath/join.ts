import { Kind, NONE, ROOT } from '../../tree/layout.ts';
import type { Tree } from '../../tree/tree.ts';
import { Axis, isDownward, rootOf } from '../axes.ts';
import { Path } from '../path.ts';
import { Memo } from '../run.ts';
import { stringValue } from '../string-value.ts';
import { asStrings, type Evaluate, type Expression } from './expression.ts';

const SIDEWAYS = [Axis.Following, Axis.FollowingSibling, Axis.Preceding, Axis.PrecedingSibling];

/**
 * `value = preceding::a` and the like, which is how XPath 1.0 finds repeats. Instead of comparing every
 * pair, it notes for each value its outermost holder: if any holder is on a context's axis, that one is.
 */
export function sidewaysJoin({ selection: path }: Expression, other: Expression): Evaluate<boolean> | undefined {
  if (!(path instanceof Path) || path.isAbsolute || path.perRun) return undefined;
  const [step, ...later] = path.steps;
  if (!step?.isPlain || !SIDEWAYS.includes(step.walker.axis)) return undefined;
  if (!later.every(({ walker }) => isDownward(walker.axis))) return undefined;
  if (other.type !== 'nodes' && other.type !== 'string') return undefined;

  const { axis, filter } = step.walker;
  const amongSiblings = axis === Axis.FollowingSibling || axis === Axis.PrecedingSibling;
  const keyOf = (tree: Tree, id: number, value: string) =>
    `${amongSiblings ? tree.parent(id) : rootOf(tree, id)} ${value}`;
  const rest = new Path(later);
  // For each key, the earliest end of a holder if the axis looks back, and else the latest start.
  const outermost = new Memo((run) => {
    const { tree } = run;
    const bounds = new Map<string, number>();
    for (let id = filter.find(run, ROOT, tree.size); id !== NONE; id = filter.find(run, id + 1, tree.size)) {
      for (const held of rest.select(run, id)) {
        const key = keyOf(tree, id, stringValue(tree, held));
        bounds.set(key, step.isReverse ? Math.min(tree.end(id), bounds.get(key) ?? tree.size) : id);
      }
    }
    return bounds;
  });
  const values = asStrings(other);
  return (run, node, position, size) => {
    const { tree } = run;
    if (amongSiblings && tree.kind(node) === Kind.Attribute) return false;
    return values(run, node, position, size).some((value) => {
      const bound = outermost.of(run).get(keyOf(tree, node, value));
      return bound !== undefined && (step.isReverse ? bound <= node : bound >= tree.end(node));
    });
  };
}
