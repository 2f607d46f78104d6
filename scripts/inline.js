// Writes numeric constants and one-expression functions out where they are used. V8 inlines only so much bytecode
// into a function, and the engine's small helpers would use that up; before V8 optimises, each is a real call.
import { parse } from 'acorn';
import { ancestor, full } from 'acorn-walk';
import MagicString from 'magic-string';

const LONGEST_BODY = 240;
const DEEPEST_NESTING = 5;
/** An expression with one of these may mean something else in another place. */
const UNMOVABLE = /Function|Class|This|Assignment|Update|Await|Yield|Object|Template/;

export function inlineHelpers(...chunkNames) {
  return { name: 'inline-helpers', renderChunk: (code, { name }) => (chunkNames.includes(name) ? inline(code) : null) };
}

/** In several rounds, since what is written out may itself use helpers. */
export function inline(code) {
  const counter = { temporaries: 0 };
  let result = code;
  for (let round = 0; round < DEEPEST_NESTING; round++) result = inlineOnce(result, counter);
  return result;
}

function inlineOnce(code, counter) {
  const program = parse(code, { ecmaVersion: 'latest' });
  const { constants, helpers } = findInlinable(program, code);
  const output = new MagicString(code);
  const textOf = (node) => output.slice(node.start, node.end);
  const declared = new Map();
  ancestor(program, {
    Identifier(node, ancestors) {
      if (constants.has(node.name) && !ancestors.at(-2).shorthand)
        output.overwrite(node.start, node.end, `(${constants.get(node.name)})`);
    },
    CallExpression(call, ancestors) {
      const helper = helpers.get(call.callee.name);
      const owner = ancestors.findLast(({ type }) => /Function|PropertyDefinition/.test(type));
      const isInBody = owner?.body?.type === 'BlockStatement' && call.start > owner.body.start;
      if (!helper || !isInBody || helpers.has(owner.id?.name) || call.arguments.length !== helper.params.length) return;
      if (call.arguments.some(({ type }) => type === 'SpreadElement')) return;

      // Arguments are worked out once and in order, unless all are so plain that it makes no difference.
      const arePlain = call.arguments.every(({ type }) => type === 'Identifier' || type === 'Literal');
      const values = new Map();
      const steps = [];
      const bind = (name, text) => {
        values.set(name, `$$${counter.temporaries++}`);
        declared.set(owner, [...(declared.get(owner) ?? []), values.get(name)]);
        steps.push(`${values.get(name)} = (${text})`);
      };
      for (const [index, argument] of call.arguments.entries()) {
        if (arePlain || argument.type === 'Literal') values.set(helper.params[index], `(${textOf(argument)})`);
        else bind(helper.params[index], textOf(argument));
      }
      for (const { id, init } of helper.locals) bind(id.name, substituted(code, init, values));
      output.overwrite(call.start, call.end, `(${[...steps, substituted(code, helper.result, values)].join(', ')})`);
    },
  });
  for (const [{ body }, names] of declared) output.appendLeft(body.start + 1, ` var ${names.join(', ')};`);
  return output.toString();
}

function substituted(code, expression, values) {
  let text = '';
  let copied = expression.start;
  for (const { type, name, start, end } of nodesOf(expression).sort((a, b) => a.start - b.start)) {
    if (type !== 'Identifier' || !values.has(name)) continue;
    text += code.slice(copied, start) + values.get(name);
    copied = end;
  }
  return text + code.slice(copied, expression.end);
}

function findInlinable(program, code) {
  // A name that a function binds, or that is assigned to, may not mean the same everywhere.
  const unsure = new Set();
  ancestor(program, {
    VariablePattern(node, ancestors) {
      const isTopLevel =
        ancestors.slice(1, -1).every(({ type }) => type.includes('Declarat')) && ancestors.at(-2).id === node;
      if (!isTopLevel) unsure.add(node.name);
    },
  });
  const isFixed = (name) => !unsure.has(name);

  const constants = new Map();
  const helpers = new Map();
  for (const node of program.body) {
    for (const { id, init } of node.kind === 'const' ? node.declarations : []) {
      const isNumber = nodesOf(init).every(({ type, value }) => /Unary|Binary/.test(type) || typeof value === 'number');
      if (isNumber && id.type === 'Identifier' && isFixed(id.name))
        constants.set(id.name, code.slice(init.start, init.end));
    }
    const helper = node.type === 'FunctionDeclaration' && isFixed(node.id.name) && asHelper(node, isFixed);
    if (helper) helpers.set(node.id.name, helper);
  }
  return { constants, helpers };
}

/** The parts of a function that only declares constants and returns an expression; else `null`. */
function asHelper({ id, params, body, async, generator }, isFixed) {
  const declarations = body.body.slice(0, -1);
  const result = body.body.at(-1)?.argument;
  if (async || generator || body.end - body.start > LONGEST_BODY || body.body.at(-1)?.type !== 'ReturnStatement')
    return null;
  if (!result || declarations.some(({ kind }) => kind !== 'const')) return null;
  const locals = declarations.flatMap((statement) => statement.declarations);
  const own = [...params, ...locals.map((local) => local.id)];
  if (own.some(({ type }) => type !== 'Identifier')) return null;
  const isOwn = (name) => own.some((one) => one.name === name);
  const canMove = ({ type, name, callee }) =>
    !UNMOVABLE.test(type) &&
    callee?.name !== id.name &&
    (type !== 'Identifier' || isOwn(name) || (isFixed(name) && name !== 'arguments'));
  const expressions = [...locals.map(({ init }) => init), result];
  return expressions.flatMap(nodesOf).every(canMove)
    ? { params: params.map(({ name }) => name), locals, result }
    : null;
}

function nodesOf(expression) {
  const nodes = [];
  full(expression, (node) => nodes.push(node));
  return nodes;
}
