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

// First, as the sandbox stays loaded.
test('without prepare, a literal is read and a call is explained', () => {
  expect(compile(RECIPE).extract(page('{data:[{items:[1]}]}'))).toEqual([{ items: [1] }]);
  expect(run(compile(RECIPE), page(WRAPPED[0])).warnings).toMatchObject([
    { message: expect.stringContaining('prepare') },
  ]);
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
