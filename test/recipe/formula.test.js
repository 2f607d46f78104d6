import fc from 'fast-check';
import { expect, test } from 'vitest';
import { prepare, RunawayError } from '../../src/index.ts';
import { compileFormula } from '../../src/recipe/script/formula.ts';
import { run } from './helpers.js';

const PAGE = '<b>12.5</b><i>Straße 7, İzmir </i><u>1</u><u>2</u>';
const FIELDS = {
  price: { css: 'b', as: 'number' },
  name: 'i',
  absent: 's',
  list: { css: 'u', all: true },
  String: 'b',
};
const LEAVES = [
  'price',
  'name',
  'absent',
  'list',
  'value',
  'unknown',
  'toString',
  '0',
  '-1',
  '0.1',
  '1e21',
  'true',
  'null',
];
const METHODS = ['trim', 'toUpperCase', 'toLowerCase', 'slice', 'substring', 'includes', 'indexOf', 'replace'];
const FUNCTIONS = ['Number', 'String', 'parseFloat', 'Math.round', 'Math.max', 'Math.trunc'];
const OPERATORS = ['+', '-', '*', '/', '%', '<', '>=', '===', '!==', '&&', '||', '??'];

const { expression } = fc.letrec((tie) => {
  const [inner, list] = [tie('expression'), fc.array(tie('expression'), { maxLength: 2 })];
  const written = (parts, write) => fc.tuple(...parts).map((values) => write(...values));
  return {
    expression: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...LEAVES, '""', '"7"', '"$&a"'),
      written([inner, fc.constantFrom(...OPERATORS), inner], (a, operator, b) => `(${a}) ${operator} (${b})`),
      written([fc.constantFrom('!', '-', '+'), inner], (operator, a) => `${operator}(${a})`),
      written([inner, inner, inner], (a, b, c) => `(${a}) ? (${b}) : (${c})`),
      written(
        [inner, fc.constantFrom('.', '?.'), fc.constantFrom(...METHODS), list],
        (...all) => `(${all[0]})${all[1]}${all[2]}(${all[3]})`,
      ),
      written([fc.constantFrom(...FUNCTIONS), list], (name, values) => `${name}(${values})`),
      written([inner, fc.constantFrom('.length', '.replace(/(\\d)|s/gi, "<$1>")')], (a, end) => `(${a})${end}`),
      written([inner], (a) => `\`<\${${a}}>\``),
    ),
  };
});

test('a formula gives what the sandbox gives', async () => {
  const outcome = async (script) => {
    const { records, warnings } = run(await prepare({ fields: { ...FIELDS, out: { script } } }), PAGE);
    return [records[0].out, warnings];
  };
  const agrees = fc.asyncProperty(expression, async (code) => {
    expect(compileFormula(`return ${code}`)).toBeUndefined();
    expect(await outcome(code)).toEqual(await outcome(`return ${code}`));
  });
  await fc.assert(agrees, { seed: 7, numRuns: 400 });
});

test.each([
  ['price && Math.round(price * 1.2)', true],
  ['name?.replace(/\\s+/g, "-").toLowerCase()', true],
  ['name.constructor', false],
  ['name["length"]', false],
  ['name.repeat(9)', false],
  ['price = 1', false],
  ['1); (2', false],
])('%s is a formula: %s', (code, isOne) => expect(compileFormula(code) !== undefined).toBe(isOne));

test('a pattern in a formula is under the time limit', async () => {
  const recipe = await prepare({ fields: { out: { css: 'b', script: 'value.replace(/(a+)+$/, "")' } } });
  expect(() => recipe.extract(`<b>${'a'.repeat(80)}!`, { timeLimit: 50 })).toThrow(RunawayError);
});

test('formulas that double each other’s text run out of memory in the sandbox', async () => {
  const doubling = Array.from({ length: 40 }, (_, at) => [`f${at + 1}`, { script: `f${at} + f${at}` }]);
  const recipe = await prepare({ fields: { f0: 'i', ...Object.fromEntries(doubling) } });
  expect(() => recipe.extract(PAGE, { timeLimit: 60_000 })).toThrow('out of memory');
});
