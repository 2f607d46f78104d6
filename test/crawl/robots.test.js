import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { urlPattern, wildcard } from '../../src/base/url-pattern.ts';
import { parseRobots, productToken, robotsTest } from '../../src/crawl/robots/rules.ts';
import { sharedFiles, sharedPath, sharedTest } from '../support/shared.js';

const allows = (file, path, agent = 'tagsift') =>
  robotsTest(parseRobots(Buffer.from(file), productToken(agent)).rules)(path);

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
  expect(wrong).toEqual([]);
});

sharedTest('the robots.txt files of crawler-commons', () => {
  const read = (name) => fs.readFileSync(sharedPath('conformance/sitemaps-robots-cc/robots', `${name}.txt`));
  // The RFC allows no digits in a name, so the files' bot1 to bot4 are all groups for `bot`.
  const verdicts = [
    ['crawl-delay-group-merging', 'mybot', '/private/', false],
    ['crawl-delay-group-merging', 'other', '/private/', true],
    ['directive-typos-robots', 'bot', '/desallow/', false],
    ['directive-typos-robots', 'bot', '/useragent/', false],
    ['directive-typos-robots', 'bot', '/useg-agent/', false],
    ['directive-typos-robots', 'bot', '/useragent-no-colon/', false],
    ['extensions-group-merging', 'mybot', '/login/', false],
    ['extensions-group-merging', 'other', '/llms.txt', true],
    ['extensions-group-merging', 'other', '/a', false],
    ['extension-robots', 'mybot', '/secret/', true],
    ['format-errors-robots', 'bot', '/whitespace-before-colon/', false],
    ['format-errors-robots', 'bot', '/no-colon/', false],
    ['malformed-path', 'other', '/wiki/Wikipedia_talk%3Mediation_Committee/', false],
    ['many-user-agents', 'BlackWidow', '/', false],
    ['merge-rules', 'wget', '/foo/bar', true],
    ['merge-rules', 'other', '/foo/bar', false],
    ['precedence-of-rules', 'testy', '/foo/bar', true],
    ['precedence-of-rules', 'testy', '/foo/baz', false],
    ['precedence-of-rules', 'wget', '/other', false],
    ['rfc9309-example-longest-match-robots', 'foobot', '/example/page/disallowed.gif', false],
    ['rfc9309-example-rule-group-merging', 'ExampleBot', '/baz', false],
    ['rfc9309-example-simple-robots', 'quxbot', '/example/page.html', true],
    ['rfc9309-example-simple-robots', 'other', '/a.gif', false],
    ['twitter.com-robots', 'Googlebot', '/a/with_friends', false],
    ['wildcards', 'other', '/a/gcrnsts', false],
    ['wildcards', 'other', '/wishlist/universal', true],
    ['www.flot.com-robots', 'other', '/img/a', false],
  ];
  const wrong = verdicts.filter(([name, agent, path, allowed]) => allows(read(name), path, agent) !== allowed);
  expect(wrong).toEqual([]);

  const delay = (name, agent) => parseRobots(read(name), agent).crawlDelay;
  expect(['mybot', 'yourbot', 'other'].map((agent) => delay('crawl-delay-group-merging', agent))).toEqual([
    10_000,
    undefined,
    30_000,
  ]);
  expect([delay('astore.amazon.com-robots', 'other'), delay('dos-line-endings', 'other')]).toEqual([5000, 1000]);
  const sitemaps = ['relative-sitemap-robots', 'sitemap-robots-dedup', 'sitemap-robots', 'wildcards'];
  expect(sitemaps.map((name) => parseRobots(read(name), 'other').sitemaps.length)).toEqual([1, 1, 2, 8]);
  for (const encoding of ['utf8', 'utf16le', 'utf16be']) {
    expect(parseRobots(read(`robots-with-${encoding}-bom`), 'other').rules).not.toEqual([]);
  }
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

  test('a name in the file ends at its first digit', () => {
    const file = 'user-agent: *\ndisallow: /\nuser-agent: bot1\ndisallow: /private';
    expect(['Bot/2.0', 'bot2/2.0'].map((agent) => allows(file, '/a', agent))).toEqual([true, false]);
  });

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
  ['/cafe\u0301/*', 'https://a.test/caf%C3%A9/1', true],
  ['/cafe\u0301/*', 'https://a.test/cafe%CC%81/1', true],
])('the glob %s on %s', (glob, url, expected) => expect(urlPattern(glob).matches(url)).toBe(expected));

test.each([
  ['Mozilla/5.0 (compatible; ExampleBot/0.1)', 'examplebot'],
  [
    'Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; Example-Bot/2; +https://a.test) Chrome/1',
    'example-bot',
  ],
  ['Mozilla/5.0 (X11; Linux x86_64) Firefox/130.0', 'mozilla'],
  ['ExampleBot/0.1 (compatible; OtherBot)', 'examplebot'],
])('the name in %s is %s', (agent, name) => {
  expect(productToken(agent)).toBe(name);
});
