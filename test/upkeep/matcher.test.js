import { expect, test } from 'vitest';
import { parse } from '../../src/index.ts';
import { candidatesFor } from '../../src/infer/selectors/candidates.ts';
import { filtersFor, withFilter } from '../../src/infer/selectors/filters.ts';
import { matcherOf } from '../../src/infer/selectors/matcher.ts';
import { outlineOf } from '../../src/infer/selectors/outline.ts';
import { compileQuery } from '../../src/query/index.ts';

const comment = (depth) =>
  `<div class="comment" id="c${depth}"><h4>By:</h4><p class="body"><a href="/u/${depth}">Ann</a><a>Bo</a></p>
   <div class="replies">${depth > 0 ? `${comment(depth - 1)}<hr>${comment(0)}` : ''}</div></div>`;

test('sifting gives what the whole selector matches, in any scope', () => {
  const page = parse(`<h1>Talk</h1><main>${comment(3)}${comment(1)}</main><p><a href="/">Home</a>`);
  const outline = outlineOf(page.tree);
  const idsOf = (selector) => page.css(selector).map(({ index }) => index);
  const scopes = [page.index, ...idsOf('.comment, a[href="/"]')];
  const candidates = idsOf('#c2 > p > a, #c1 > p > a::attr(href), #c2 + hr + div').flatMap((node) =>
    scopes.slice(0, 3).flatMap((scope) => {
      const found = candidatesFor(outline, node, scope);
      const filters = filtersFor(outline, node, idsOf('#c0 a'));
      const inCss = found.filter(({ text }) => !/^\.?\//.test(text)).slice(0, 4);
      return [...found, ...inCss.flatMap((base) => filters.map((filter) => withFilter(base, filter)))];
    }),
  );
  expect(candidates.filter(({ basis }) => basis).length).toBeGreaterThan(500);
  const tableOf = (matchesIn) => candidates.map((one) => `${one.text}: ${scopes.map(matchesIn(one)).join(' | ')}`);
  expect(tableOf((one) => matcherOf(outline).inScopes(one))).toEqual(
    tableOf((one) => (scope) => compileQuery(one.text).select(page.tree, scope)),
  );
});
