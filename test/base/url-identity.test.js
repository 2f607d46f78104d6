import { expect, test } from 'vitest';
import { urlIdentity } from '../../src/base/url-identity.ts';

const SITE = 'https://shop.example';
const HEX = '0123456789abcdef'.repeat(2);

test.each([
  [`/a;jsessionid=${HEX}.node2?b=1`, '/a?b=1'],
  ['/a;JSESSIONID=x!-12/b;v=2', '/a/b;v=2'],
  ['/a?b=1;jsessionid=x', '/a?b=1'],
  ['/a?PHPSESSID=k2&b=1', '/a?b=1'],
  [`/a?t=5&sid=${HEX}`, '/a?t=5'],
  [`/a?osCsid=x&session_id=${HEX}`, '/a'],
  ['/a?CFID=12&CFTOKEN=34&p=1', '/a?p=1'],
  [`/showthread.php?s=${HEX}&t=1`, '/showthread.php?t=1'],
  ['/(S(lit3py55t21z5v55vlm25s55))/a.aspx', '/a.aspx'],
  ['/app/(X(1)S(abc)F(d-e_f))/a?AspxAutoDetectCookieSupport=1', '/app/a'],
  ['/a?utm_source=x&UTM_Medium=y&gclid=1&fbclid#part', '/a#part'],
  ['/a?z=1&b=2&&a-b=0&a=9&b=1', '/a?a=9&a-b=0&b=2&b=1&z=1'],
])('%s is %s', (url, identity) => {
  expect(urlIdentity(SITE + url)).toBe(SITE + identity);
  expect(urlIdentity(SITE + identity)).toBe(SITE + identity);
});

test.each([
  '/a',
  '/a?',
  '/a?sid=42',
  `/a?sid=${HEX.slice(0, 24)}`,
  '/talks?sessionid=1234',
  `/?s=${HEX}`,
  `/a?id=${HEX}`,
  '/a?cfid=3&ref=main&source=web',
  '/a?q=utm_source%3Dx&xutm_source=1',
  '/wiki/Mercury_(planet)/(draft)/a',
  '/a;colour=red',
  '/a#b?z=1&utm_source=x',
])('%s may choose content, and stays', (url) => {
  expect(urlIdentity(SITE + url)).toBe(SITE + url);
});
