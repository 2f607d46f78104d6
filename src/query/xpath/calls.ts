import { isStackOverflow } from '../../base/errors.ts';
import { Path } from '../path.ts';
import type { Value } from '../run.ts';
import { didYouMean } from '../scanner.ts';
import { inPlaceTest } from './comparison.ts';
import {
  asBoolean,
  asFirstNode,
  asNodes,
  asNumber,
  asString,
  asStrings,
  type Compiler,
  type Evaluate,
  type Expression,
  USES_POSITION,
  usesOf,
} from './expression.ts';
import { type Definition, FUNCTIONS, type Parameter } from './functions.ts';
import { PatternError, regexFor } from './patterns.ts';
import type { Syntax, SyntaxOf } from './syntax.ts';
import { tokenList } from './tokens.ts';

const CONVERSIONS: Record<Parameter, (operand: Expression) => Evaluate<unknown>> = {
  string: asString,
  number: asNumber,
  boolean: asBoolean,
  node: asFirstNode,
  nodes: (operand) => operand.evaluate,
  strings: asStrings,
};

export function compileCall(compiler: Compiler, call: SyntaxOf<'call'>): Expression {
  const { name } = call;
  if (name === 'position' || name === 'last') {
    checkArity(compiler, call, 0, 0);
    const evaluate: Evaluate<number> = (_run, _node, position, size) => (name === 'last' ? size : position);
    return { type: 'number', uses: USES_POSITION, evaluate };
  }
  if (name === 'count') return compileCount(compiler, call);
  const definition = FUNCTIONS.get(name);
  if (!definition) {
    const names = [...FUNCTIONS.keys(), 'position', 'last', 'count', 'text', 'node', 'comment'];
    return compiler.fail(`unknown function ${name}()`, call, didYouMean(name, names, '', '()'));
  }
  return applying(compiler, call, definition);
}

function applying(compiler: Compiler, call: SyntaxOf<'call'>, definition: Definition): Expression {
  const { parameters, required = parameters.length, gives, uses = 0, pattern } = definition;
  checkArity(compiler, call, required, definition.repeats ? Number.POSITIVE_INFINITY : parameters.length);
  const context: Syntax = { type: 'path', origin: 'context', steps: [], offset: call.offset };
  const written = call.operands.length === 0 && parameters.length > 0 ? [context] : call.operands;
  const types = written.map((_, index) => parameters[Math.min(index, parameters.length - 1)]);
  const operands = written.map((syntax, index) =>
    types[index].startsWith('node') ? compiler.nodes(syntax, `${call.name}()`) : compiler.compile(syntax),
  );
  const inPlace = definition.operator && inPlaceTest(definition.operator, operands[0], operands[1]);
  if (inPlace) return { type: 'boolean', uses: usesOf(operands), evaluate: inPlace };
  const values = operands.map((operand, index) => CONVERSIONS[types[index]](operand));
  let evaluate = invoking(definition.apply as Apply, values);
  if (pattern) {
    const { literal } = operands[pattern.source] ?? {};
    const blamed = written[pattern.source] ?? call;
    const check = <Result>(action: () => Result) => reportingPatterns(compiler, blamed, action);
    if (literal !== undefined) check(() => regexFor(literal, operands[pattern.flags]?.literal ?? ''));
    const unchecked = evaluate;
    evaluate = (...focus) => check(() => unchecked(...focus));
  }
  if (gives === 'strings') return tokenList(usesOf(operands), evaluate as Evaluate<string[]>);
  return { type: gives, uses: uses | usesOf(operands), evaluate: evaluate as Evaluate<Value> };
}

type Apply = (...values: unknown[]) => unknown;

/** The usual numbers of operands are passed without making an array. */
function invoking(apply: Apply, values: Evaluate<unknown>[]): Evaluate<unknown> {
  const [a, b] = values;
  if (values.length === 1) return (run, node, position, size) => apply(run, node, a(run, node, position, size));
  if (values.length === 2) {
    return (run, node, position, size) => apply(run, node, a(run, node, position, size), b(run, node, position, size));
  }
  return (run, node, position, size) => apply(run, node, ...values.map((value) => value(run, node, position, size)));
}

function reportingPatterns<Result>(compiler: Compiler, blamed: Syntax, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    if (error instanceof PatternError) compiler.fail(error.message, blamed);
    if (isStackOverflow(error)) compiler.fail('the pattern ran out of memory on a long text; simplify it', blamed);
    throw error;
  }
}

function compileCount(compiler: Compiler, call: SyntaxOf<'call'>): Expression {
  checkArity(compiler, call, 1, 1);
  const counted = compiler.compile(call.operands[0]);
  const { selection, uses } = counted;
  const list = counted.tokens?.list ?? asNodes(compiler.nodes(call.operands[0], 'count()', counted));
  const count: Evaluate<number> =
    selection instanceof Path
      ? (run, node) => selection.count(run, node)
      : (run, node, position, size) => list(run, node, position, size).length;
  return { type: 'number', uses, evaluate: count };
}

function checkArity(compiler: Compiler, call: SyntaxOf<'call'>, least: number, most: number): void {
  const given = call.operands.length;
  if (given >= least && given <= most) return;
  const range = most === least ? least : `${least} ${Number.isFinite(most) ? `to ${most}` : 'or more'}`;
  compiler.fail(`${call.name}() takes ${range} argument${range === 1 ? '' : 's'}, not ${given}`, call);
}
