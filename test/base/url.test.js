import fc from 'fast-check';
import { expect, test } from 'vitest';
import { resolveUrl } from '../../src/base/url.ts';

const STARTS = ['', '', '/', '//', 'http://', 'https://', 'https://a.com/', '//b.org', '?', '#', 'HTTP://', 'http:'];
const PIECES = [
  'a',
  'a',
  'B',
  '/',
  '/',
  '.',
  '..',
  '%2e',
  '%2E',
  '%',
  '0x1',
  '1',
  'xn--',
  '-',
  ':80',
  ':443',
  '.com',
  'é',
];
const BASES = [
  undefined,
  'https://example.com',
  'https://example.com/a/b.html?q=/1#f/?',
  'http://user:pw@example.com:8080//a/?',
  'http://user:pw@example.com:8080//a/',
  'http://[::1]/a#',
  'HTTP://EXAMPLE.com/a/../b/',
  'file:///c:/a/b',
  'mailto:a@example.com',
  'no base',
];

test('resolves as the URL parser does', () => {
  const piece = fc.oneof(
    { weight: 3, arbitrary: fc.constantFrom(...PIECES) },
    { weight: 1, arbitrary: fc.string({ unit: 'binary-ascii', minLength: 1, maxLength: 1 }) },
  );
  const property = fc.property(fc.constantFrom(...STARTS), fc.array(piece, { maxLength: 7 }), (start, pieces) => {
    const href = start + pieces.join('');
    for (const base of BASES) expect(resolveUrl(href, base), base).toBe(URL.parse(href, base)?.href ?? null);
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});

test('treats every ASCII character in every part as the URL parser does', () => {
  for (let code = 0; code < 128; code++) {
    for (const shape of ['_', 'a_b', '/_/', '?_', '#_', '//a_b/', 'https://_/', 'https://a.b/c_?_#_']) {
      const href = shape.replaceAll('_', () => String.fromCharCode(code));
      expect(resolveUrl(href, BASES[2]), href).toBe(URL.parse(href, BASES[2])?.href ?? null);
    }
  }
});

test.each([
  ['windows-1252', '/é?q=é€ "#é ', 'https://example.com/%C3%A9?q=%E9%80%20%22#%C3%A9'],
  ['windows-1252', '??庭\n ', 'https://example.com/??%26%2324237%3B'],
  ['Shift_JIS', '?q=日本', 'https://example.com/?q=%93%FA%96{'],
  ['UTF-16LE', '?q=é', 'https://example.com/?q=%C3%A9'],
  ['windows-1252', 'mailto:a?subject=é', 'mailto:a?subject=%C3%A9'],
])('writes a query in %s: %j', (encoding, href, expected) => {
  expect(resolveUrl(href, 'https://example.com/', encoding)).toBe(expected);
});
