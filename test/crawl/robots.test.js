import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { urlPattern, wildcard } from '../../src/base/url-pattern.ts';
import { parseRobots, robotsTest } from '../../src/crawl/robots/rules.ts';
import { sharedFiles, sharedPath, sharedTest } from '../support/shared.js';

const allows = (file, path, agent = 'tagsift/0.1') => robotsTest(parseRobots(Buffer.from(file), agent).rules)(path);

/** The cases of a file in protobuf's text format. */
function* casesOf(file) {
  const text = fs.readFileSync(file, 'latin1');
  const unescaped = (_, code) =>
    code[0] === 'x' || /\d/.test(code)
      ? String.fromCharCode(code[0] === 'x' ? Number.parseInt(code.slice(1), 16) : Number.parseInt(code, 8))
      : ({ n: '\n', r: '\r', t: '\t' }[code] ?? code);
  let robots;
  let current = {};
  for (const [token, key, value] of text.matchAll(/#.*|\}|(\w+):\s*((?:"(?:[^"\\]|\\.)*"\s*)+|\w+)/g)) {
    if (token === '}' && current.expected_outcome) yield { robots, ...current };
    if (token === '}') current = {};
    if (!key) continue;
    const pieces = [...value.matchAll(/"((?:[^"\\]|\\.)*)"/g)].map(([, piece]) =>
      piece.replace(/\\(x[\da-f]{2}|[0-7]{1,3}|.)/gi, unescaped),
    );
    const bytes = Buffer.from(pieces.length > 0 ? pieces.join('') : value, 'latin1');
    if (key === 'robotstxt') robots = bytes;
    else current[key] = bytes.toString();
  }
}

sharedTest("the standard cases of Google's suite", () => {
  const cases = sharedFiles('conformance/robots-google', '.textproto').flatMap((file) => [...casesOf(file)]);
  const standard = cases.filter(({ test_type }) => test_type !== 'GOOGLE_SPECIFIC');
  expect([cases.length, standard.length]).toEqual([400, 378]);
  const wrong = standard.filter(({ robots, testurl, useragent, expected_outcome }) => {
    const path = testurl.replace(/^\w+:\/\/[^/?]*\/?|^$/, '/').replace(/#.*/, '');
    return allows(robots, path, useragent) !== (expected_outcome === 'ALLOWED');
  });
  expect(
    wrong.map(({ robots, testurl, useragent, expected_outcome }) => [
      String(robots).slice(0, 300),
      testurl,
      useragent,
      expected_outcome,
    ]),
  ).toEqual([]);
});

describe('rules', () => {
  test.each([
    ['user-agent: *\ndisallow: /a\nallow: /a/b', '/a/b/c', true],
    ['user-agent: *\ndisallow: /a\nallow: /a', '/a', true],
    ['user-agent: *\ndisallow: /*.pdf$', '/a.pdf', false],
    ['user-agent: *\ndisallow: /*.pdf$', '/a.pdf?x', true],
    ['user-agent: *\ndisallow: /\nuser-agent: TagSift/2\ndisallow:', '/a', true],
    ['user-agent: tagsift\ndisallow: /a\nuser-agent: x\nallow: /\nuser-agent: tagsift\ndisallow: /b', '/b', false],
    ['user-agent: tagsift-news\ndisallow: /', '/a', true],
    ['user-agent: *\ndisallow: /%62', '/b', false],
    ['user-agent: *\ndisallow: /~b', '/%7eb', false],
    ['user-agent: *\ndisallow: /a/b', '/a%2Fb', true],
    ['user-agent: *\ndisallow: /é', '/%c3%a9', false],
    ['user-agent: *\ndisallow: /a%2A', '/a*', false],
    ['\ufeffUser-agent:\t*\r\nDissallow: /a # why\r', '/a', false],
    ['disallow: /', '/a', true],
  ])('%j on %s', (file, path, expected) => expect(allows(file, path)).toBe(expected));

  test('the delay is that of our own group, and sitemaps belong to none', () => {
    const file =
      'sitemap: /a.xml\nuser-agent: *\ncrawl-delay: 9\ndisallow:\nuser-agent: tagsift\ncrawl-delay: 0.5\nsitemap: /a.xml';
    expect(parseRobots(Buffer.from(file), 'tagsift')).toEqual({ rules: [], crawlDelay: 500, sitemaps: ['/a.xml'] });
  });

  test('a pattern of many stars takes no time', () => {
    expect(wildcard(`${'*a'.repeat(500)}b`)('a'.repeat(100_000))).toBe(false);
  });
});

test.each([
  ['/a/*', 'https://x.test/a/b/c', true],
  ['/a/*', 'https://x.test/b/a/c', false],
  ['**/a/**', 'https://x.test/b/a/c', true],
  ['/a', 'https://x.test/a?page=2', true],
  ['*?sort=*', 'https://x.test/a?sort=up', true],
  ['https://*.X.test/*', 'https://a.x.test/', true],
  ['https://*.x.test/*', 'https://other.test/.x.test/', false],
  ['*://bücher.test/é*', 'http://xn--bcher-kva.test/%c3%a9', true],
])('the glob %s on %s', (glob, url, expected) => expect(urlPattern(glob).matches(url)).toBe(expected));
