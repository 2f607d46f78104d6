import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { compile, prepare, RunawayError } from '../../dist/index.js';
import { run } from './helpers.js';

const RECIPE = { fields: { items: { variable: 'window.__NUXT__', path: '$.data[0].items' } } };
const BODY = 'function(a,b,c){b[0]={name:"Fern\\u002F2",sale:a};b[1]={name:c,sale:a};return {data:[{items:b}]}}';
const ITEMS = [
  { name: 'Fern/2', sale: false },
  { name: 'Moss', sale: false },
];
const page = (value) => `<script>window.__NUXT__=${value};</script>`;
const WRAPPED = [`(${BODY}(false,Array(2),"Moss"))`, `(${BODY})(!1,[],"Moss"),window.other=go()`];

test('without prepare, a literal is read and a call is explained', () => {
  expect(compile(RECIPE).extract(page('{data:[{items:[1]}]}'))).toEqual([{ items: [1] }]);
  // In a process of its own, as the sandbox stays loaded once any test has prepared a recipe.
  const script = `import { compile } from 'tagsift';
    compile(${JSON.stringify(RECIPE)}).extract(process.argv[1], { onWarning: ({ message }) => console.log(message) });`;
  const args = ['--input-type=module', '-e', script, page(WRAPPED[0])];
  expect(execFileSync(process.execPath, args, { encoding: 'utf8' })).toContain('prepare');
});

test.each(WRAPPED)('%s is read', async (value) => {
  expect(run(await prepare(RECIPE), page(value))).toEqual({ records: [{ items: ITEMS }], warnings: [] });
});

test("the page's function reaches nothing, and is under the time limit", async () => {
  const recipe = await prepare(RECIPE);
  const { records, warnings } = run(recipe, page('(function(){return process.env}())'));
  expect([records, warnings]).toMatchObject([
    [{ items: null }],
    [{ message: expect.stringContaining('ReferenceError') }],
  ]);
  expect(() => recipe.extract(page('(function(){for(;;);}())'), { timeLimit: 50 })).toThrow(RunawayError);
});

test("other variables' functions are never run", async () => {
  const { records } = run(
    await prepare({ fields: { a: { variable: 'shop' } } }),
    '<script>shop=(function(){return 1})()</script>',
  );
  expect(records).toEqual([{ a: null }]);
});
