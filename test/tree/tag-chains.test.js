import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from '../../dist/index.js';
import { USUAL_ROWS } from '../../src/tree/layout.ts';
import { runs, tagSoup } from '../support/tag-soup.js';

const QUERIES = ['p', 'a', 'b', 'td', 'title', 'div p', 'b b', 'table td', 'svg a', 'p ~ p'];

function found(document) {
  const elements = document.css('*');
  const places = (nodes) => nodes.map((node) => elements.indexOf(node));
  const within = elements.map((element) => ['p', 'b'].map((query) => places(element.css(query))));
  return [QUERIES.map((query) => places(document.css(query))), within, document.title];
}

test('the page that was parsed last gives the same matches as an earlier one', () => {
  const property = fc.property(tagSoup, tagSoup, (html, other) => {
    const earlier = parse(html);
    const whileLast = found(parse(html));
    parse(other);
    expect(whileLast).toEqual(found(earlier));
  });
  fc.assert(property, runs(500));
});

test.each([-1, 0, 1, 1000])('a page with %i rows more than is usual is searched to its end', (more) => {
  const ownRows = '#document html head body p'.split(' ').length;
  const count = USUAL_ROWS + more - ownRows;
  const document = parse(`${'<br>'.repeat(count)}<p>`);
  expect([document.css('br').length, document.css('p').length, document.css('a').length]).toEqual([count, 1, 0]);
  expect(parse('<p><br>').css('br')).toHaveLength(1);
});
