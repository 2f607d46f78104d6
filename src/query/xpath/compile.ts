import { QueryError } from '../../base/errors.ts';
import { inDocumentOrder, type Run, type Value } from '../run.ts';
import { didYouMean } from '../scanner.ts';
import { compileCall } from './calls.ts';
import { comparison } from './comparison.ts';
import {
  asBoolean,
  asFirstNode,
  asNodes,
  asNumber,
  type Compiler,
  type Evaluate,
  type Expression,
  isShared,
  remembered,
  USES_ROOT,
  USES_VARIABLES,
  usesOf,
} from './expression.ts';
import { compileFilter, compilePath, compileUnion } from './node-sets.ts';
import type { Arithmetic, Syntax, SyntaxOf } from './syntax.ts';

export interface CompiledXPath {
  yieldsNodes: boolean;
  isAbsolute: boolean;
  select(run: Run): number[];
  first(run: Run): number;
  evaluate(run: Run): Value;
}

export function compileXPath(syntax: Syntax, text: string): CompiledXPath {
  const compiler = new ExpressionCompiler(text);
  const expression = compiler.compile(syntax);
  if (expression.tokens?.isSingle === false) {
    const hint = 'write tokenize(text, pattern)[2] for one token, or put it inside string-join() or count()';
    compiler.fail('a query cannot give a list of strings', syntax, hint);
  }
  const nodes = compiler.checkedAtRunTime(expression, (type) =>
    compiler.fail(`this expression gives a ${type}, not nodes`, syntax, 'use evaluate() to get its value'),
  );
  const first = asFirstNode(nodes);
  // The caller owns what it gets, so an array that may be remembered is copied.
  const isNew = (run: Run) => expression.selection && (!isShared(expression.uses) || run.tree.parent(run.scope) < 0);
  const owned = <Result extends Value>(run: Run, evaluate: Evaluate<Result>) => {
    const value = evaluate(run, run.scope, 1, 1);
    return typeof value === 'object' && !isNew(run) ? (value.slice() as Result) : value;
  };
  return {
    yieldsNodes: expression.type === 'nodes' || expression.type === 'unknown',
    isAbsolute: expression.uses === USES_ROOT,
    select: (run) => owned(run, asNodes(nodes)),
    first: (run) => first(run, run.scope, 1, 1),
    evaluate: (run) => owned(run, expression.evaluate),
  };
}

const ARITHMETIC: Record<Arithmetic, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  div: (a, b) => a / b,
  mod: (a, b) => a % b,
};

class ExpressionCompiler implements Compiler {
  private readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  fail(reason: string, { offset }: Syntax, hint?: string): never {
    throw new QueryError(reason, { text: this.text, offset, hint });
  }

  compile(syntax: Syntax): Expression {
    const expression = this.translate(syntax);
    return { ...expression, evaluate: remembered(expression.uses, expression.evaluate) };
  }

  nodes(syntax: Syntax, user: string, expression = this.compile(syntax)): Expression {
    const refuse = (type: string) => this.fail(`${user} needs nodes, but this is a ${type}`, syntax);
    if (expression.type !== 'nodes' && expression.type !== 'unknown') refuse(expression.type);
    return this.checkedAtRunTime(expression, refuse);
  }

  checkedAtRunTime(expression: Expression, refuse: (type: string) => never): Expression {
    if (expression.type === 'nodes') return expression;
    const evaluate: Evaluate<Value> = (run, node, position, size) => {
      const value = expression.evaluate(run, node, position, size);
      return typeof value === 'object' ? value : refuse(typeof value);
    };
    return { type: 'nodes', uses: expression.uses, evaluate };
  }

  private translate(syntax: Syntax): Expression {
    switch (syntax.type) {
      case 'constant':
        return constant(syntax.value);
      case 'variable':
        return { type: 'unknown', uses: USES_VARIABLES, evaluate: (run) => this.variable(run, syntax) };
      case 'call':
        return compileCall(this, syntax);
      case 'path':
        return compilePath(this, syntax);
      case 'filter':
        return compileFilter(this, syntax);
      case 'union':
        return compileUnion(this, syntax);
      case 'or':
      case 'and':
        return logical(syntax.type === 'or', syntax.operands.map(this.compile, this));
      case 'comparison':
        return comparison(syntax.operator, this.compile(syntax.left), this.compile(syntax.right));
      case 'arithmetic':
        return arithmetic(syntax.operator, this.compile(syntax.left), this.compile(syntax.right));
    }
  }

  private variable({ variables = {} }: Run, syntax: SyntaxOf<'variable'>): Value {
    const { name } = syntax;
    const value = Object.hasOwn(variables, name) ? variables[name] : undefined;
    if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') return value;
    if (Array.isArray(value)) return inDocumentOrder([...value]);
    if (value !== undefined) this.fail(`$${name} must be a string, a number, a boolean or nodes`, syntax);
    const others = Object.keys(variables).filter((other) => other !== name);
    return this.fail(`the variable $${name} has no value`, syntax, didYouMean(name, others, '$'));
  }
}

function constant(value: string | number): Expression {
  const evaluate = () => value;
  return typeof value === 'string'
    ? { type: 'string', uses: 0, evaluate, literal: value }
    : { type: 'number', uses: 0, evaluate };
}

/** `or` if the deciding verdict is true, `and` if it is false. */
function logical(deciding: boolean, operands: Expression[]): Expression {
  const conditions = operands.map(asBoolean);
  const evaluate: Evaluate<boolean> = (run, node, position, size) => {
    for (const condition of conditions) if (condition(run, node, position, size) === deciding) return deciding;
    return !deciding;
  };
  return { type: 'boolean', uses: usesOf(operands), evaluate };
}

function arithmetic(operator: Arithmetic, left: Expression, right: Expression): Expression {
  const apply = ARITHMETIC[operator];
  const a = asNumber(left);
  const b = asNumber(right);
  return {
    type: 'number',
    uses: left.uses | right.uses,
    evaluate: (run, node, position, size) => apply(a(run, node, position, size), b(run, node, position, size)),
  };
}
