import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { prepare, RunawayError } from '../../src/index.ts';
import { createSandbox } from '../../src/recipe/script/sandbox.ts';
import { useSandbox } from '../../src/recipe/script/session.ts';
import { run } from './helpers.js';

const listing = (count) =>
  Array.from({ length: count }, (_, at) => `<li><b>${at}</b><u>{"k":${at}}</u><u>x</u>`).join('');
const NUMBER = { css: 'b', as: 'number' };

const field = fc.constantFrom(
  { script: 'n * 2' },
  { script: 'typeof f0 + typeof f1' },
  { script: 'JSON.stringify(fields).length' },
  { script: 'if (n % 2) throw new Error("odd"); [n, null]', all: true },
  { script: 'n % 3 ? null : n + " kg"', as: 'number', default: -1 },
  { script: 'n > 1 ? 1n : value', required: true },
  { script: '"a" + n', regex: '\\d' },
  { css: 'u', script: 'value === "x" ? value + n : null' },
  { css: 'u', script: 'value.length + n', all: true },
  { css: 'u', path: '$', script: 'value.k' },
  { css: 's', script: 'value', default: 'none' },
  { variable: 'code', script: 'value' },
  { any: [{ script: 'n % 2 ? "" : n' }, { script: '-n' }] },
  { css: 'u', all: true, fields: { own: { script: 'value' } } },
  { css: 'u', as: 'number' },
);

test('records that are read in batches are those that are read one by one', async () => {
  const property = fc.asyncProperty(
    fc.array(field, { maxLength: 4 }),
    fc.nat(5),
    fc.boolean(),
    async (list, count, each) => {
      const fields = { n: NUMBER, ...Object.fromEntries(list.map((one, at) => [`f${at}`, one])) };
      const recipe = await prepare(each ? { each: 'li', fields } : { fields });
      const page = `<script>code = go()</script>${listing(count)}`;
      const warnings = [];
      const records = recipe
        .explain(page, { onWarning: (warning) => warnings.push(warning) })
        .map(({ record }) => record);
      expect(run(recipe, page)).toEqual({ records, warnings });
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 400 });
});

test('a script enters the sandbox once for many records', async () => {
  const fields = {
    n: NUMBER,
    half: { script: 'const half = n / 2; half' },
    text: { css: 'b', script: 'value + half' },
  };
  const recipe = await prepare({ each: 'li', fields });
  const sandbox = await createSandbox();
  useSandbox(sandbox);
  const entries = vi.spyOn(sandbox, 'run');
  const records = recipe.extract(listing(300));
  expect(records).toEqual(records.map((_, n) => ({ n, half: n / 2, text: `${n}${n / 2}` })));
  expect([records.length, entries.mock.calls.length]).toEqual([300, 4]);
});

test.each(['kept = n', 'page.kept = n', 'Object.assign(page, { kept: n }).kept'])(
  '%s is seen in its own record',
  async (script) => {
    const later = { script: 'page.kept ?? kept' };
    const recipe = await prepare({ each: 'li', fields: { n: NUMBER, first: { script }, later } });
    expect(recipe.extract(listing(3)).map(({ later }) => later)).toEqual([0, 1, 2]);
  },
);

test('a field may have any name', async () => {
  const names = ['class', 'enum', 'await', 'page', 'value', 'chunks', 'String', 'größe'];
  const out = { script: '[fields.class, fields.enum, await, page, value, chunks, String, größe].join("")' };
  const recipe = await prepare({ fields: { ...Object.fromEntries(names.map((name) => [name, 'b'])), out } });
  expect(recipe.extract('<b>1')[0].out).toBe('11111111');
});

test('a script that runs away in a batch names its field', async () => {
  const recipe = await prepare({
    each: 'li',
    fields: { out: { css: 'b', script: 'value.replace(/(a+)+$/, "")' }, n: 'b' },
  });
  const runaway = () => recipe.extract(`<li><b>a</b><li><b>${'a'.repeat(80)}!`, { timeLimit: 50 });
  expect(runaway).toThrow(RunawayError);
  expect(runaway).toThrow('field "out"');
});

test('scripts that double each other’s text run out of memory', async () => {
  const doubling = Array.from({ length: 40 }, (_, at) => [`f${at + 1}`, { script: `f${at} + f${at}` }]);
  const recipe = await prepare({ fields: { f0: 'b', ...Object.fromEntries(doubling) } });
  expect(() => recipe.extract('<b>Straße 7, İzmir', { timeLimit: 60_000 })).toThrow(RunawayError);
});

test('a value that all records share enters the sandbox once, and long ones go in parts', async () => {
  const shared = { xpath: '//script', script: 'JSON.parse(value).list' };
  const recipe = await prepare({ each: 'li', fields: { shared, own: { css: 'b', script: 'value.length' } } });
  const sandbox = await createSandbox();
  useSandbox(sandbox);
  const entries = vi.spyOn(sandbox, 'run');
  const items = Array.from({ length: 5 }, (_, at) => `<li><b>${'x'.repeat(400_000 + at)}</b>`);
  const records = recipe.extract(`<script>{"list":[1],"more":"${'x'.repeat(600)}"}</script>${items.join('')}`);
  expect(records.map(({ shared, own }) => [shared.pop(), own])).toEqual(items.map((_, at) => [1, 400_000 + at]));
  expect(entries).toHaveBeenCalledTimes(3);
});
