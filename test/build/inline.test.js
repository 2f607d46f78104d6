import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as built from '../../dist/index.js';
import { inline } from '../../scripts/inline.js';
import * as source from '../../src/core.ts';
import { fuzz } from '../support/fuzz.js';
import { tagSoup } from '../support/tag-soup.js';

const resultOf = (code) => new Function(`'use strict'; ${code}; return main();`)();
/** With a statement in front, `main` is no helper itself, and so has others written into it. */
const inlined = (code) => inline(code.replace(/function main\(.*?\) \{/, '$& void 0;'));
const bodyOfMain = (code) => code.slice(code.indexOf('function main'));

test('constants and helpers are written out, also within each other', () => {
  const code = `
    const BITS = 3;
    const SIZE = 1 << BITS;
    function scaled(x) { return x * SIZE; }
    function slot(x, y) { const sum = x + y; return scaled(sum) - sum; }
    function main() { return slot(2, scaled(1) + 1); }`;
  expect(bodyOfMain(inlined(code))).not.toMatch(/slot|scaled|SIZE|BITS/);
  expect(resultOf(inlined(code))).toBe(77);
});

test.each([
  ['an argument with an effect', 'function f(x) { return x + x; } function main() { let n = 0; return [f(++n), n]; }'],
  ['arguments in order', 'function f(a, b) { return b * 10 + a; } function main() { let n = 1; return f(n, ++n); }'],
  ['an unused argument', 'function f(a, b) { return a; } function main() { let n = 1; f(0, n++); return n; }'],
  ['a missing argument', 'function f(a, b) { return b ?? a; } function main() { return f(1); }'],
  ['a spread', 'function f(a) { return a; } function main() { return f(...[1, 2]); }'],
  ['a shadowed constant', 'const N = 1; function main() { const N = 2; return N; }'],
  ['a shadowed helper', 'function f() { return 1; } function main(f = () => 2) { return f(); }'],
  [
    'a name that the caller shadows',
    'const t = [5]; function f(i) { return t[i]; } function main() { const t = [6]; return f(0) + t[0]; }',
  ],
  [
    'a global that the caller shadows',
    'function f(x) { return String(x); } function main() { const String = 1; return f(String); }',
  ],
  [
    'a name that is also a property',
    'const N = 1; function f(a) { return a.a + a.N; } function main() { return [{ N }, f({ a: 2, N: 3 })]; }',
  ],
  [
    'precedence',
    'const N = 1 + 2; function f(x) { return x - 1; } function main() { return [2 * N, 2 * f(N), -f(-N)]; }',
  ],
  [
    'a statement that starts with a call',
    'function f(x) { return x.push(1); } function main() { const a = []; f(a); return a; }',
  ],
  ['recursion', 'function f(n) { return n < 2 ? 1 : n * f(n - 1); } function main() { return f(5); }'],
  [
    'mutual recursion',
    'function f(n) { return n === 0 || g(n - 1); } function g(n) { return n > 0 && f(n - 1); } function main() { return f(6); }',
  ],
  [
    'a call within a callback',
    'function f(x) { return x * x; } function main() { return [1, 2].map((x) => f(x + 1)); }',
  ],
  [
    'a call within an argument',
    'function f(a, b) { return a - b; } function main() { return f(f(9 + 0, 1), f(4 + 0, 3)); }',
  ],
])('%s means what it did', (_, code) => {
  expect(resultOf(inlined(code))).toEqual(resultOf(code));
});

const QUERIES = ['//*', '//text()[2]', '//@*', '//b/ancestor::*[1]', '//*[not(following-sibling::p)]'];

fuzz(
  'the built engine gives what its source gives',
  fc.property(tagSoup, (html) => {
    const [actual, expected] = [built, source].map(({ parse }) => {
      const doc = parse(Buffer.from(html));
      const found = [...QUERIES.map((query) => doc.xpath(query)), doc.css('p > *, [id], td:nth-child(2n) ~ *')];
      return [doc.outerHTML, doc.text, doc.errors, found.map((nodes) => nodes.map((node) => [node.name, node.source]))];
    });
    expect(actual).toEqual(expected);
  }),
);
