// Most scripts are one small expression over strings and numbers, and entering the sandbox costs more than parsing a
// page. Such a formula is worked out here, from its syntax tree. No code of the recipe runs, and it never holds an
// object or a function. Whatever else it meets, an error too, is left to the sandbox; a formula has no effects to undo.
import type { AnyNode, CallExpression, MemberExpression } from 'acorn';
import type { PageReader } from '../page.ts';
import { Pattern } from '../pattern.ts';
import type { Fields } from '../plan.ts';
import { acorn, MODERN } from './acorn.ts';

type Primitive = string | number | boolean | null | undefined;
type Call = (this: unknown, ...values: Primitive[]) => unknown;
/** `names` has the variables that the script sees. */
type Part = (names: Fields, page: PageReader) => Primitive;

export const NEEDS_SANDBOX = Symbol('needs the sandbox');

/** These keep each step short. */
const LONGEST_CODE = 500;
const LONGEST_STRING = 1000;
const STEPS_PER_CHARACTER = 100;

const named = (owner: object, names: string, prefix = '') =>
  names.split(' ').map((name): [string, Call] => [prefix + name, (owner as Record<string, Call>)[name]]);
const FUNCTIONS = new Map([
  ...named(globalThis, 'Number String Boolean parseFloat'),
  ...named(Math, 'round floor ceil trunc abs min max', 'Math.'),
]);
const STRING_METHODS = new Map(
  named(String.prototype, 'trim toUpperCase toLowerCase slice substring startsWith endsWith includes indexOf replace'),
);
// The types say number, but each works on any primitive as it does in a script.
const OPERATORS: Record<string, (left: number, right: number) => unknown> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '%': (left, right) => left % right,
  '<': (left, right) => left < right,
  '>': (left, right) => left > right,
  '<=': (left, right) => left <= right,
  '>=': (left, right) => left >= right,
  '===': (left, right) => left === right,
  '!==': (left, right) => left !== right,
};

/** A function that gives the script's value as JSON would keep it, or `undefined` if the script is no formula. */
export function compileFormula(code: string): ((names: Fields, page: PageReader) => unknown) | undefined {
  if (code.length > LONGEST_CODE) return undefined;
  let whole: Part;
  try {
    const [statement, more] = acorn().parse(`(${code}\n)`, MODERN).body;
    whole = statement.type === 'ExpressionStatement' && !more ? part(statement.expression) : giveUp();
  } catch {
    return undefined;
  }
  return (names, page) => {
    page.mayTake(code.length * STEPS_PER_CHARACTER);
    try {
      const value = whole(names, page) ?? null;
      // JSON has no NaN, Infinity or -0.
      return typeof value !== 'number' ? value : Number.isFinite(value) ? value + 0 : null;
    } catch (error) {
      if (error === NEEDS_SANDBOX) return NEEDS_SANDBOX;
      throw error;
    }
  };
}

function giveUp(): never {
  throw NEEDS_SANDBOX;
}

function small(value: unknown): Primitive {
  if (typeof value === 'string') return value.length <= LONGEST_STRING ? value : giveUp();
  return value === null || typeof value === 'number' || typeof value === 'boolean' ? value : giveUp();
}

function part(node: AnyNode): Part {
  switch (node.type) {
    case 'Literal': {
      const value = node.regex ? giveUp() : small(node.value);
      return () => value;
    }
    case 'Identifier':
      return (names) => (Object.hasOwn(names, node.name) ? small(names[node.name]) : giveUp());
    case 'TemplateLiteral': {
      const [texts, holes] = [node.quasis.map(({ value }) => value.cooked as string), node.expressions.map(part)];
      return (names, page) =>
        small(holes.reduce((text, hole, at) => text + hole(names, page) + texts[at + 1], texts[0]));
    }
    case 'UnaryExpression': {
      const operand = part(node.argument);
      if (node.operator === '!') return (names, page) => !operand(names, page);
      const sign = node.operator === '-' ? -1 : node.operator === '+' ? 1 : giveUp();
      return (names, page) => sign * Number(operand(names, page));
    }
    case 'BinaryExpression': {
      const [left, right, operate] = [part(node.left), part(node.right), OPERATORS[node.operator] ?? giveUp()];
      return (names, page) => small(operate(left(names, page) as number, right(names, page) as number));
    }
    case 'LogicalExpression': {
      const [left, right] = [part(node.left), part(node.right)];
      if (node.operator === '&&') return (names, page) => left(names, page) && right(names, page);
      if (node.operator === '||') return (names, page) => left(names, page) || right(names, page);
      return (names, page) => left(names, page) ?? right(names, page);
    }
    case 'ConditionalExpression': {
      const [test, yes, no] = [node.test, node.consequent, node.alternate].map(part);
      return (names, page) => (test(names, page) ? yes : no)(names, page);
    }
    case 'ChainExpression':
      // "?." matters only for null, which no member is read of here.
      return part(node.expression);
    case 'MemberExpression': {
      const text = propertyOf(node) === 'length' ? stringPart(node.object) : giveUp();
      return (names, page) => text(names, page).length;
    }
    default:
      return node.type === 'CallExpression' ? call(node) : giveUp();
  }
}

function stringPart(node: AnyNode): (names: Fields, page: PageReader) => string {
  const read = part(node);
  return (names, page) => {
    const value = read(names, page);
    return typeof value === 'string' ? value : giveUp();
  };
}

function propertyOf({ computed, property }: MemberExpression): string {
  return !computed && property.type === 'Identifier' ? property.name : giveUp();
}

function call({ callee, arguments: written }: CallExpression): Part {
  const [owner, method] = callee.type === 'MemberExpression' ? [callee.object, propertyOf(callee)] : [callee, ''];
  const [first, second] = written;
  if (method === 'replace' && first?.type === 'Literal' && first.regex && written.length === 2) {
    return replacing(owner, first.regex, second);
  }
  const parts = written.map(part);
  const values = (names: Fields, page: PageReader) => parts.map((one) => one(names, page));
  const global = owner.type === 'Identifier' && FUNCTIONS.get(method ? `${owner.name}.${method}` : owner.name);
  // A field may have the name of a global.
  if (global) return (names, page) => (owner.name in names ? giveUp() : small(global(...values(names, page))));
  const [text, run] = [stringPart(owner), STRING_METHODS.get(method) ?? giveUp()];
  return (names, page) => {
    const [subject, given] = [text(names, page), values(names, page)];
    page.mayTake(subject.length * String(given).length);
    return small(run.apply(subject, given));
  };
}

function replacing(owner: AnyNode, { pattern, flags }: { pattern: string; flags: string }, by: AnyNode): Part {
  // "$`" and "$'" copy the text at each match.
  const isPlain = by.type === 'Literal' && typeof by.value === 'string' && !/\$[`']/.test(by.value);
  if (!isPlain || /[^gi]/.test(flags)) return giveUp();
  const [text, regex, timed] = [
    stringPart(owner),
    new RegExp(pattern, flags),
    new Pattern(pattern, flags.replace('g', '')),
  ];
  return (names, page) => {
    const subject = text(names, page);
    timed.readyFor(subject, page);
    return small(subject.replace(regex, by.value as string));
  };
}
