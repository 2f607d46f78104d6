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
  ['was $22', true],
  ['<i>was</i> <i>kr199</i>', true],
  ['<del>CHF199</del>', true],
  ['<del>Ksh.199</del>', true],
  ['<del>通常価格1980</del>', true],
  ['<a>was</a>, <a>Sofiacasdfg631</a>', false],
  ['<a>was</a> <a>contained8</a>', false],
  ['<s>ann_lee84x</s>', false],
])('"%s" is a former price: %s', (text, expected) => {
  const page = parse(`<p>A lamp of brass, with a shade of green glass. <b>${text}</b>`);
  expect(isFormerPrice(outlineOf(page.tree), page.css('b, b *').at(-1).index)).toBe(expected);
});
