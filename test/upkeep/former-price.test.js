import { expect, test } from 'vitest';
import { parse } from '../../src/dom/document.ts';
import { isFormerPrice } from '../../src/infer/former-price.ts';
import { outlineOf } from '../../src/infer/selectors/outline.ts';

test.each([
  ['was 22', true],
  ['Was: $22', true],
  ['was22', false],
  ['<del>kr199</del>', true],
  ['$22', false],
])('"%s" is a former price: %s', (text, expected) => {
  const page = parse(`<p>A lamp of brass, with a shade of green glass. <b>${text}</b>`);
  expect(isFormerPrice(outlineOf(page.tree), page.css('b, b *').at(-1).index)).toBe(expected);
});
