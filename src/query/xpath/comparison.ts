// Picks the cheapest way to evaluate a comparison. compare.ts says what one means.

import { attributeTest, type Operator, valueTest } from '../attribute-tests.ts';
import { Path } from '../path.ts';
import type { Test, Value } from '../run.ts';
import { stringValue } from '../string-value.ts';
import { compare, MIRRORED } from './compare.ts';
import { type Evaluate, type Expression, USES_NODE, USES_PARENT, USES_POSITION, USES_VARIABLES } from './expression.ts';
import { sidewaysJoin } from './join.ts';
import type { Comparison } from './syntax.ts';

export function comparison(operator: Comparison, left: Expression, right: Expression): Expression {
  const evaluate: Evaluate<boolean> =
    compareTokens(operator, left, right) ??
    (operator === '=' ? (inPlaceTest('=', left, right) ?? inPlaceTest('=', right, left)) : undefined) ??
    searchFor(operator, left, right) ??
    searchFor(MIRRORED[operator], right, left) ??
    (operator === '=' ? (sidewaysJoin(left, right) ?? sidewaysJoin(right, left)) : undefined) ??
    ((run, node, position, size) =>
      compare(run.tree, operator, left.evaluate(run, node, position, size), right.evaluate(run, node, position, size)));
  return { type: 'boolean', uses: left.uses | right.uses, evaluate };
}

function compareTokens(operator: Comparison, left: Expression, right: Expression): Evaluate<boolean> | undefined {
  if (!left.tokens && !right.tokens) return undefined;
  return (...focus) => {
    const [lefts, rights] = [left, right].map(
      (side): Value[] => side.tokens?.list(...focus) ?? [side.evaluate(...focus)],
    );
    return lefts.some((a) => rights.some((b) => compare(focus[0].tree, operator, a, b)));
  };
}

/** `path = value` as `path[. = value]`, which stops at the first such node and can be indexed. */
function searchFor(operator: Comparison, { selection: path }: Expression, other: Expression): Test | undefined {
  const isFixed = (other.uses & (USES_NODE | USES_PARENT | USES_POSITION)) === 0;
  if (!(path instanceof Path) || !isFixed || other.type === 'boolean' || other.type === 'unknown') return undefined;
  const last = path.steps.at(-1);
  if (!last) return undefined;
  const holds: Test = (run, id) =>
    compare(run.tree, operator, stringValue(run.tree, id), other.evaluate(run, id, 1, 1));
  const perRun = (other.uses & USES_VARIABLES) !== 0;
  const found = new Path(path.steps.with(-1, last.where({ positional: false, perRun, holds })), path.isAbsolute);
  return (run, node) => found.exists(run, node);
}

/** A test of `@name` against a literal as the CSS attribute selector that means the same, which decodes less. */
export function inPlaceTest(
  operator: Operator,
  { selection: path }: Expression,
  { literal }: Expression,
): Test | undefined {
  if (!literal || !(path instanceof Path) || path.isAbsolute || path.steps.length !== 1) return undefined;
  const [{ isPlain, walker }] = path.steps;
  return isPlain && walker.key && !walker.filter.test
    ? attributeTest(walker.key, valueTest(operator, literal))
    : undefined;
}
