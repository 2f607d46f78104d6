import { expect, test } from 'vitest';
import { compile, truncate } from '../../dist/index.js';

const page = (word) => Buffer.from(`<h1>${word}</h1><p>${word} grows in the shade`);
const recipe = compile({ fields: { name: 'h1', note: 'p' } });

test('a long page leaves nothing behind for a short one', () => {
  recipe.extract(Buffer.from('<p>\0"<h1>moss</h1>'.repeat(1000)));
  expect(recipe.extract(Buffer.from('<p title="a">fern<h1 title="'))).toEqual([{ name: null, note: 'fern' }]);
});

test('a page too large for the reused memory is read as any other', () => {
  const large = Buffer.concat([Buffer.from(`<!--${'x'.repeat(9e6)}-->`), page('fern')]);
  expect(recipe.extract(large)).toEqual(recipe.extract(page('fern')));
});

test('nodes that were handed out stay right while other pages are read', () => {
  const kept = [];
  const keeper = { name: 'keep', compile: () => ({ find: (_, reader) => kept.push(reader.document) && [] }) };
  compile({ fields: { a: { keep: true } } }, { plugins: [{ parsers: [keeper] }] }).extract(page('fern'));
  kept.push(recipe.locate(page('fern'))[0].node, recipe.explain(page('fern'))[0].node);
  recipe.extract(page('bramble'));
  truncate(page('bramble'), { chars: 3 });
  expect(kept.map((node) => node.css('h1')[0].text)).toEqual(['fern', 'fern', 'fern']);
});
