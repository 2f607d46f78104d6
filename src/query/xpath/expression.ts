import { countSteps } from '../../base/deadline.ts';
import { NONE } from '../../tree/layout.ts';
import { rootOf } from '../axes.ts';
import type { Selection } from '../path.ts';
import { Memo, type Run, type Value } from '../run.ts';
import { stringValue } from '../string-value.ts';
import { LARGE_SUBTREE } from '../walker.ts';
import type { Syntax } from './syntax.ts';
import { booleanOf, numberOf, parseNumber, stringOf } from './values.ts';

export type Evaluate<Result> = (run: Run, node: number, position: number, size: number) => Result;

// What the value of an expression depends on, as flags.
export const USES_NODE = 1;
/** Only the context's parent, as in `../a`. */
export const USES_PARENT = 2;
export const USES_ROOT = 4;
/** The context's position or size. */
export const USES_POSITION = 8;
export const USES_VARIABLES = 16;

export interface Expression {
  /** A variable's type is unknown until it is read. */
  readonly type: 'nodes' | 'string' | 'number' | 'boolean' | 'unknown';
  readonly uses: number;
  /** An array that it returns may be returned again, so nobody may change it. */
  readonly evaluate: Evaluate<Value>;
  /** For nodes that can be found without finding them all. */
  readonly selection?: Selection;
  /** For a string in quotes. */
  readonly literal?: string;
  /** For what comes from `tokenize()`; see tokens.ts. */
  readonly tokens?: { list: Evaluate<string[]>; isSingle: boolean };
}

/** What the parts of the compiler need from the whole. */
export interface Compiler {
  compile(syntax: Syntax): Expression;
  /** Compiles what must give nodes, if it is not `compiled` yet. `user` needs them, and is named if it gets none. */
  nodes(syntax: Syntax, user: string, compiled?: Expression): Expression;
  fail(reason: string, syntax: Syntax, hint?: string): never;
}

export function usesOf(expressions: Expression[]): number {
  return expressions.reduce((uses, expression) => uses | expression.uses, 0);
}

export function selecting(selection: Selection, uses: number): Expression {
  return { type: 'nodes', uses, selection, evaluate: (run, node) => selection.select(run, node) };
}

export function asNodes(expression: Expression): Evaluate<number[]> {
  return expression.evaluate as Evaluate<number[]>;
}

export function asFirstNode(expression: Expression): Evaluate<number> {
  const { selection, uses } = expression;
  if (selection) return remembered(uses, (run, node) => selection.first(run, node));
  const nodes = asNodes(expression);
  return (run, node, position, size) => nodes(run, node, position, size)[0] ?? NONE;
}

export function asString(expression: Expression): Evaluate<string> {
  const { type, uses, evaluate } = expression;
  if (type === 'string') return evaluate as Evaluate<string>;
  if (type !== 'nodes') return (run, node, position, size) => stringOf(run.tree, evaluate(run, node, position, size));
  const first = asFirstNode(expression);
  return remembered(uses, (run, node, position, size) => {
    const id = first(run, node, position, size);
    return id === NONE ? '' : stringValue(run.tree, id);
  });
}

/** The tokens, the string-values of the nodes, or else the one string. */
export function asStrings({ tokens, evaluate }: Expression): Evaluate<string[]> {
  if (tokens) return tokens.list;
  return (run, node, position, size) => {
    const value = evaluate(run, node, position, size);
    return typeof value === 'object' ? value.map((id) => stringValue(run.tree, id)) : [stringOf(run.tree, value)];
  };
}

export function asNumber(expression: Expression): Evaluate<number> {
  const { type, evaluate } = expression;
  if (type === 'number') return evaluate as Evaluate<number>;
  if (type !== 'nodes') return (run, node, position, size) => numberOf(run.tree, evaluate(run, node, position, size));
  const text = asString(expression);
  return (run, node, position, size) => parseNumber(text(run, node, position, size));
}

export function asBoolean({ type, uses, evaluate, selection, tokens }: Expression): Evaluate<boolean> {
  if (tokens) return (...focus) => tokens.list(...focus).length > 0;
  if (type === 'boolean') return evaluate as Evaluate<boolean>;
  if (selection) return remembered(uses, (run, node) => selection.exists(run, node));
  return (run, node, position, size) => booleanOf(evaluate(run, node, position, size));
}

/** Whether many contexts share the value, which `remembered` then works out once. */
export function isShared(uses: number): boolean {
  return uses !== 0 && (uses & (USES_NODE | USES_POSITION)) === 0;
}

/** Keeps the last value of what depends only on the root or the parent, such as `//input/@id` in a predicate. */
export function remembered<Result>(uses: number, evaluate: Evaluate<Result>): Evaluate<Result> {
  if (!isShared(uses)) return evaluate;
  const memo = new Memo(() => ({ anchor: NONE, value: undefined as Result }), (uses & USES_VARIABLES) !== 0);
  return (run, node, position, size) => {
    const { tree } = run;
    const anchor = uses & USES_PARENT ? tree.parent(node) : rootOf(tree, node);
    // A query of the whole document is asked once, and from a small parent it is asked only a few times.
    const isRare =
      anchor === node || anchor === NONE || (uses & USES_PARENT && tree.end(anchor) - anchor < LARGE_SUBTREE);
    if (isRare) return evaluate(run, node, position, size);
    const last = memo.of(run);
    if (last.anchor !== anchor) {
      last.value = evaluate(run, node, position, size);
      last.anchor = anchor;
    }
    // It is at hand, but whoever asks may go through all of it.
    const { value } = last;
    if (typeof value === 'string' || Array.isArray(value)) countSteps(value.length);
    return value;
  };
}
