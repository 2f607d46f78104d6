// https://www.w3.org/TR/1999/REC-xpath-19991116/
import { didYouMean, Scanner } from '../scanner.ts';
import { AXES } from './steps.ts';
import type { Arithmetic, Comparison, NodeTestSyntax, StepSyntax, Syntax } from './syntax.ts';

const MAX_DEPTH = 256;
// XML's own ranges. Classes such as \p{L} would take milliseconds to build at every start.
const NAME_START =
  String.raw`A-Za-z_\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02ff\u0370-\u037d\u037f-\u1fff\u200c\u200d` +
  String.raw`\u2070-\u218f\u2c00-\u2fef\u3001-\ud7ff\uf900-\ufdcf\ufdf0-\ufffd\u{10000}-\u{effff}`;
const NAME_PART = String.raw`[${NAME_START}\d.\u00b7\u0300-\u036f\u203f\u2040-]`;
const LOCAL_NAME = `[${NAME_START}]${NAME_PART}*`;
const NAME = `${LOCAL_NAME}(?::${LOCAL_NAME})?`;
const sticky = (pattern: string) => new RegExp(pattern, 'uy');

const NAME_TOKEN = sticky(NAME);
const NAME_TEST = sticky(String.raw`\*|${LOCAL_NAME}:\*|${NAME}`);
const AXIS_NAME = sticky(String.raw`${LOCAL_NAME}(?=\s*::)`);
const NODE_TYPE = /(?:node|text|comment|processing-instruction)(?=\s*\()/y;
const FUNCTION_NAME = sticky(String.raw`${NAME}(?=\s*\()`);
const STEP_START = sticky(`[${NAME_START}.@*]`);
const NUMBER = /\d+(?:\.\d*)?|\.\d+/y;
const OPERATOR = sticky(`!=|<=|>=|[=<>+*-]|(?:or|and|div|mod)(?![${NAME_START}])`);

/** From the loosest to the tightest. */
const PRECEDENCE = [['or'], ['and'], ['=', '!='], ['<', '<=', '>', '>='], ['+', '-'], ['*', 'div', 'mod']];
const precedenceOf = (operator: string) => PRECEDENCE.findIndex((operators) => operators.includes(operator));

const OPERATOR_HINTS: [RegExp, string][] = [
  [/=/y, 'compare with a single ='],
  [/&&?|AND\b/y, 'write "and"'],
  [/\||OR\b/y, 'write "or"'],
  [/!/y, 'write not(…)'],
  [/%/y, 'write "mod"'],
];

const anyNodeOn = (axis: string): StepSyntax => ({ axis, test: { type: 'node' }, predicates: [] });

export function parseXPath(text: string): Syntax {
  return new Parser(text, MAX_DEPTH).whole();
}

class Parser extends Scanner {
  whole(): Syntax {
    this.token('');
    const syntax = this.expression(0);
    if (!this.atEnd) this.unexpected('an operator or the end');
    return syntax;
  }

  /** Takes a token and the space after it. */
  private token(wanted: string | RegExp): string | undefined {
    const found = this.take(wanted);
    if (found !== undefined) this.take(/\s*/y);
    return found;
  }

  private unexpected(what: string): never {
    return this.expected(what, OPERATOR_HINTS.find(([pattern]) => this.peek(pattern))?.[1]);
  }

  private close(bracket: string): void {
    if (this.atEnd) this.expected(`"${bracket}"`, `add the closing ${bracket}`);
    if (!this.token(bracket)) this.unexpected(`"${bracket}"`);
  }

  private expression(loosest: number): Syntax {
    const { depth, offset } = this;
    if (loosest === 0) this.descend();
    let left = this.unary();
    for (let operator = this.peek(OPERATOR); operator; operator = this.peek(OPERATOR)) {
      const precedence = precedenceOf(operator);
      if (precedence < loosest) break;
      this.token(operator);
      const right = this.expression(precedence + 1);
      if (operator === 'or' || operator === 'and') {
        if (left.type === operator) left.operands.push(right);
        else left = { type: operator, operands: [left, right], offset };
        continue;
      }
      this.descend();
      left =
        precedence < precedenceOf('+')
          ? { type: 'comparison', operator: operator as Comparison, left, right, offset }
          : { type: 'arithmetic', operator: operator as Arithmetic, left, right, offset };
    }
    this.depth = depth;
    return left;
  }

  private unary(): Syntax {
    const { offset } = this;
    let sign: number | undefined;
    while (this.token('-')) sign = -(sign ?? 1);
    const operands = [this.path()];
    while (this.token('|')) operands.push(this.path());
    const right: Syntax = operands.length > 1 ? { type: 'union', operands, offset } : operands[0];
    if (sign === undefined) return right;
    return { type: 'arithmetic', operator: '*', left: { type: 'constant', value: sign, offset }, right, offset };
  }

  private path(): Syntax {
    const { depth, offset } = this;
    const primary = this.primary();
    const predicates = primary ? this.predicates() : [];
    const source: Syntax | undefined =
      primary && predicates.length > 0 ? { type: 'filter', source: primary, predicates, offset } : primary;
    const steps: StepSyntax[] = [];
    const origin = source ?? (this.peek('/') ? 'root' : 'context');
    if (origin === 'context') steps.push(this.peek(STEP_START) ? this.step() : this.unexpected('an expression'));
    for (let slash = this.token(/\/\/?/y); slash; slash = this.token(/\/\/?/y)) {
      if (slash === '//') steps.push(anyNodeOn('descendant-or-self'));
      else if (origin === 'root' && steps.length === 0 && !this.peek(STEP_START)) break;
      this.descend();
      steps.push(this.step());
    }
    this.depth = depth;
    return source && steps.length === 0 ? source : { type: 'path', origin, steps, offset };
  }

  private primary(): Syntax | undefined {
    const { offset } = this;
    const number = this.token(NUMBER);
    const value = number ? Number(number) : this.literal();
    if (value !== undefined) return { type: 'constant', value, offset };
    if (this.take('$')) return { type: 'variable', name: this.token(NAME_TOKEN) ?? this.expected('a name'), offset };
    if (this.token('(')) {
      const inner = this.expression(0);
      this.close(')');
      return inner;
    }
    const name = this.peek(NODE_TYPE) ? undefined : this.token(FUNCTION_NAME);
    if (!name) return undefined;
    const operands: Syntax[] = [];
    this.token('(');
    if (!this.peek(')')) {
      do operands.push(this.expression(0));
      while (this.token(','));
    }
    this.close(')');
    return { type: 'call', name, operands, offset };
  }

  private literal(): string | undefined {
    const quote = this.peek(/["']/y);
    if (!quote) return undefined;
    const written = this.token(/"[^"]*"|'[^']*'/y);
    return written?.slice(1, -1) ?? this.fail('this string is never closed', `add the closing ${quote}`);
  }

  private step(): StepSyntax {
    const dots = this.token(/\.\.?/y);
    if (dots) return { ...anyNodeOn(dots === '.' ? 'self' : 'parent'), predicates: this.predicates() };
    return { axis: this.axis(), test: this.nodeTest(), predicates: this.predicates() };
  }

  private axis(): string {
    const { offset } = this;
    if (this.token('@')) return 'attribute';
    const axis = this.token(AXIS_NAME);
    if (!axis) return 'child';
    if (!AXES.has(axis)) this.fail(`unknown axis ${axis}::`, didYouMean(axis, AXES.keys(), '', '::'), offset);
    this.token('::');
    return axis;
  }

  private nodeTest(): NodeTestSyntax {
    const type = this.token(NODE_TYPE) as Exclude<NodeTestSyntax['type'], 'name'> | undefined;
    if (type) {
      this.token('(');
      const test = type === 'processing-instruction' ? { type, target: this.literal() } : { type };
      this.close(')');
      return test;
    }
    const call = this.peek(FUNCTION_NAME);
    if (call && precedenceOf(call) < 0) {
      const hint = didYouMean(call, ['text', 'node', 'comment'], '', '()') ?? `put the path inside it: ${call}(path)`;
      this.fail(`${call}() cannot be a step of a path in XPath 1.0`, hint);
    }
    const hint = this.peek('[') && 'put * before a predicate to test any element';
    return { type: 'name', name: this.token(NAME_TEST) ?? this.expected('a name or a node test', hint) };
  }

  private predicates(): Syntax[] {
    const { depth } = this;
    const predicates: Syntax[] = [];
    while (this.token('[')) {
      predicates.push(this.expression(0));
      this.close(']');
      // A step's predicates are tested in a chain, but with far less stack than nesting takes.
      if (predicates.length % 8 === 0) this.descend();
    }
    this.depth = depth;
    return predicates;
  }
}
