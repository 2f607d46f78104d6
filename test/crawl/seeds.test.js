import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { parseRobots, robotsTest } from '../../src/crawl/robots/rules.ts';
import { seeds } from '../../src/index.ts';
import { readListing } from '../../src/jobs/seeds/listing.ts';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { drip, fakeLookup, redirect, reply, serve } from '../support/server.js';
import { sharedFiles, sharedPath, sharedTest } from '../support/shared.js';
import { asked, page, QUICK } from './helpers.js';

const urlset = (...locs) => `<urlset>${locs.map((loc) => `<url><loc>${loc}</loc></url>`).join('')}</urlset>`;
const index = (...locs) =>
  urlset(...locs)
    .replaceAll('urlset', 'sitemapindex')
    .replaceAll('url>', 'sitemap>');
const read = (text, url) => readListing(Buffer.from(text), { url });
const urlsIn = (text, url) => read(text, url).entries.map((entry) => entry.url);
const A = 'https://a.test';

async function listed(sources, options) {
  const result = { paths: [], failures: [], warnings: [] };
  const onFailure = ({ reason }) => result.failures.push(reason);
  const onEvent = ({ message }) => message && result.warnings.push(message);
  for await (const { url } of seeds(sources, { ...QUICK, lookup: fakeLookup({}), onFailure, onEvent, ...options }))
    result.paths.push(url.replace(/^.*?\/\/[^/]*/, ''));
  return result;
}

test.each([
  ['{8..11}', '8 9 10 11'],
  ['{08..11}', '08 09 10 11'],
  ['{0..25..10}', '0 10 20'],
  ['{3..1}', '3 2 1'],
  ['{x..z}', 'x y z'],
  ['{a,b}-{1..2}', 'a-1 a-2 b-1 b-2'],
  ['p{,1..2,9,9}', 'p p1 p2 p9'],
  ['{9007199254740993..9007199254740994}', '9007199254740993 9007199254740994'],
])('the template %s', async (template, expected) => {
  expect((await listed(`${A}/${template}`)).paths).toEqual(expected.split(' ').map((end) => `/${end}`));
});

test('a wrong or huge template is refused, unless a limit is given', async () => {
  for (const bad of ['{1..}', '{1..5', '{1..5..0}', '{1-5}'])
    await expect(listed(`${A}/${bad}`)).rejects.toThrow(/no range or list/);
  await expect(listed('a.test/{1..2}')).rejects.toThrow(/not an http/);
  await expect(listed(`${A}/{1..99999999999}`)).rejects.toThrow(/99999999999 URLs.*`limit`/);
  expect((await listed(`${A}/{1..99999999999}`, { limit: 2 })).paths).toEqual(['/1', '/2']);
});

test('a site stands for its sitemaps, which come in order and once, however they are packed', async () => {
  const site = await serve({
    '/robots.txt': 'Sitemap: /index.xml\nSitemap: /text',
    '/index.xml': index('/slow.xml', '/index.xml', '/moved', '/gone.xml', '/soft.xml', '/twice.gz', '/loop'),
    '/slow.xml': drip(['\ufeff \n<?xml version="1.0"?>', urlset('/1', '/2?a=1&b')], { pause: 40 }),
    '/moved': redirect('/inner.xml'),
    '/inner.xml': index('/index.xml', '/moved', '/plain.gz'),
    '/plain.gz': gzipSync(urlset('/3', '/1')),
    '/twice.gz': reply(gzipSync(gzipSync(urlset('/4'))), { 'content-encoding': 'gzip' }),
    '/soft.xml': page('Home', '/wrong'),
    '/loop': redirect('/loop'),
    '/text': Buffer.from(`\ufeff${A}/5\r\n\r\n# note\r\n  ${A}/6`, 'utf16le'),
  });
  const { paths, failures } = await listed(site.origin);
  expect(paths).toEqual(['/1', '/2?a=1&b', '/3', '/4', '/5', '/6']);
  expect(failures).toEqual(['HTTP 404 Not Found', 'this is a page, not a sitemap or a feed', 'redirect loop']);
  expect(asked(site).filter((url) => url === '/index.xml')).toHaveLength(1);
  expect((await listed(site.origin, { shallow: true })).paths).toEqual(['/index.xml', '/text']);
});

test('without a word in robots.txt, the usual places are tried, and then the page', async () => {
  const routes = { '/': page('Home', '/a', '#top', 'mailto:a@a.test'), '/sitemap.xml': page('Not found') };
  const site = await serve(routes);
  expect(await listed(site.origin)).toMatchObject({ paths: ['/a'], warnings: [expect.stringMatching(/no sitemap/)] });
  routes['/sitemap_index.xml'] = urlset('/b');
  expect(await listed(site.origin)).toEqual({ paths: ['/b'], warnings: [], failures: [] });
});

test('a robots.txt that forbids nearly all still gives its sitemaps', async () => {
  const robots = 'User-agent: *\nDisallow: /\nAllow: /open.xml\nSitemap: /open.xml\nSitemap: /closed.xml';
  const site = await serve({ '/robots.txt': robots, '/open.xml': urlset('/1') });
  expect(await listed(site.origin)).toMatchObject({ paths: ['/1'], failures: ['disallowed by robots.txt'] });
});

test('an endless chain of indexes ends', async () => {
  const site = await serve((request, response) => response.end(index(`${request.url}x`)));
  expect((await listed(site.url('/x'), { robots: false })).failures).toEqual([
    expect.stringMatching(/nested over 10 deep/),
  ]);
});

test('pages give their links or their feeds', async () => {
  const site = await serve({
    '/1': '<link rel=alternate type=application/atom+xml href=/feed><h3><a href=/a>a</a></h3><a href=/x>x</a>',
    '/2': '<h3><a href=/b>b</a></h3>',
    '/feed': `<feed xml:base="/posts/"><link href="/no"/>
      <entry><link rel="edit" href="no"/><link href="new"/><updated>2026-03-01T00:30:00+01:00</updated></entry>
      <entry><source><link href="no"/></source><link href="old"/><updated>2025-01-01</updated></entry></feed>`,
  });
  for (const select of ['h3', 'h3 a::attr(href)'])
    expect((await listed(site.url('/{1..2}'), { select })).paths).toEqual(['/a', '/b']);
  expect((await listed(site.url('/1'), { exclude: ['/a'] })).paths).toEqual(['/x']);
  expect((await listed(site.url('/1'), { from: 'feed' })).paths).toEqual(['/posts/new', '/posts/old']);
  expect((await listed(site.url('/feed'), { since: '2026-02-28' })).paths).toEqual(['/posts/new']);
  expect((await listed(site.url('/feed'), { since: '2026-03-01' })).paths).toEqual([]);
});

test('RSS 1.0 and JSON feeds are read', () => {
  expect(urlsIn(`<rdf:RDF><channel><link>${A}/</link></channel><item><link>${A}/1</link></item></rdf:RDF>`)).toEqual([
    `${A}/1`,
  ]);
  expect(urlsIn(`{"items":[{"url":"${A}/1"}]}`)).toEqual([`${A}/1`]);
});

test('a JSON feed whose dates are no text gives its URLs without them', async () => {
  const items = [2020, '', null, {}].map((date, index) => ({ url: `${A}/${index}`, date_published: date }));
  const site = await serve({ '/feed': JSON.stringify({ items }) });
  const found = [];
  for await (const seed of seeds(site.url('/feed'), { ...QUICK, since: '2025-01-01' })) found.push(seed);
  expect(found).toMatchObject(items.map(({ url }) => ({ url, lastModified: null })));
});

test('entities are not expanded, and bombs and cut files are named', () => {
  const entities = Array.from({ length: 30 }, (_, n) => `<!ENTITY e${n + 1} "&e${n};&e${n};">`).join('');
  const bomb = read(`<!DOCTYPE urlset [<!ENTITY e0 "ha">${entities}]>${urlset(`${A}/&e30;`, `${A}/&e0;`, `${A}/ok`)}`);
  expect(bomb).toMatchObject({ entries: [{ url: `${A}/ok` }], warnings: [expect.stringMatching(/2 of 3/)] });
  expect(() => readListing(gzipSync(Buffer.alloc(5000)), { maxPageBytes: 1000 })).toThrow(/over the limit/);
  expect(() => read('Service unavailable')).toThrow(/no sitemap/);
  expect(read(urlset(`${A}/1`, `${A}/234`).slice(0, -23))).toMatchObject({
    entries: [{ url: `${A}/1` }],
    failure: expect.stringMatching(/cut off/),
  });
});

test('XML may nest 500 deep, and beyond that gives the entries so far and an error', () => {
  const entry = (name) => `<url><loc>${A}/${name}</loc></url>`;
  const nested = (depth) =>
    read(`<urlset>${entry(1)}${'<a>'.repeat(depth - 1)}${'</a>'.repeat(depth - 1)}${entry(2)}</urlset>`);
  expect(nested(500)).toMatchObject({ entries: [{ url: `${A}/1` }, { url: `${A}/2` }], failure: undefined });
  for (const depth of [501, 100_000]) {
    expect(nested(depth)).toMatchObject({
      entries: [{ url: `${A}/1` }],
      failure: 'the XML is nested more than 500 deep after 1 entry',
    });
  }
});

test('the sitemaps that a file names are under the address rules, and a failure is thrown last', async () => {
  const site = await serve({ '/map.xml': urlset('/1') });
  const file = path.join(temporaryFolder({ 'index.xml': index(site.url('/map.xml')) }), 'index.xml');
  await expect(listed(file, { onFailure: undefined })).rejects.toThrow(/private or local/);
  expect(site.requests).toEqual([]);
  expect((await listed(file, { allowPrivate: true })).paths).toEqual(['/1']);
});

test('no private address is listed that the source does not have', async () => {
  const routes = {};
  const [site, other] = [await serve(routes), await serve({ '/map.xml': urlset('/other') })];
  const hosts = { 'public.test': '8.8.8.8', 'inner.test': '127.0.0.2', 'both.test': ['8.8.8.8', '127.0.0.2'] };
  const asked = [];
  const lookup = (host, ...rest) => asked.push(host) && fakeLookup(hosts)(host, ...rest);
  const barred = ['inner.test', 'both.test', 'localhost', '[::1]', '0x7f.2', `127.0.0.1:${other.port}`];
  const urls = barred.map((host, place) => `http://${host}/barred${place}`);
  routes['/map.xml'] = urlset(...urls, urls[0], '/own', 'http://public.test/1', 'http://public.test/2', `${A}/unknown`);
  const map = site.url('/map.xml');
  expect(await listed(map, { lookup })).toEqual({
    paths: ['/own', '/1', '/2', '/unknown'],
    failures: [],
    warnings: [
      expect.stringMatching(/^left out 6 URLs .*\(inner.test, both.test, localhost, \.\.\.\).*`allowPrivate`/),
    ],
  });
  expect(asked.sort()).toEqual(['a.test', 'both.test', 'inner.test', 'public.test']);
  expect((await listed(map, { lookup, limit: 2 })).paths).toEqual(['/own', '/1']);
  expect((await listed(map, { lookup, allowPrivate: true })).paths).toHaveLength(10);

  // Neither a list on another port nor a second source lends its address.
  routes['/index.xml'] = index(other.url('/map.xml'));
  routes['/moved'] = redirect(other.url('/map.xml'));
  routes['/page'] = page('Home', other.url('/link'));
  for (const path of ['/index.xml', '/moved', '/page']) expect((await listed(site.url(path))).paths, path).toEqual([]);
  expect((await listed(site.url('/index.xml'), { shallow: true })).paths).toEqual([]);
  expect((await listed([site.url('/page'), other.url('/map.xml')])).paths).toEqual(['/other']);
  expect((await listed(other.url('/{1..2}'))).paths).toEqual(['/1', '/2']);
});

test('a file has the address that it is given, and socks5h keeps its names from the resolver', async () => {
  const site = await serve({});
  const file = path.join(temporaryFolder({ 'map.xml': urlset(site.url('/1'), `${A}/2`) }), 'map.xml');
  expect((await listed(file)).paths).toEqual(['/2']);
  expect((await listed(file, { url: site.url() })).paths).toEqual(['/1', '/2']);
  const lookup = fakeLookup({ 'a.test': '127.0.0.2' });
  expect((await listed(file, { lookup })).paths).toEqual([]);
  expect((await listed(file, { lookup, proxy: `socks5h://127.0.0.1:${site.port}` })).paths).toEqual(['/2']);
  expect(site.connections).toBe(0);
});

test('the command prints a list, and keeps an old one if nothing could be read', async () => {
  const cwd = temporaryFolder({ 'map.xml': urlset(`${A}/1`), 'empty.xml': urlset(), 'old.txt': 'old' });
  expect(await runCli(['seeds', 'map.xml', `${A}/{1..2}`, '--url', A], { cwd })).toEqual({
    status: 0,
    stdout: `${A}/1\n${A}/2\n`,
    stderr: '',
  });
  expect((await runCli(['seeds', 'empty.xml'], { cwd })).status).toBe(1);
  expect((await runCli(['seeds', 'none.xml', '-o', 'old.txt'], { cwd })).status).toBe(3);
  expect(fs.readFileSync(path.join(cwd, 'old.txt'), 'utf8')).toBe('old');
  expect((await runCli(['seeds', 'map.xml', '--url', A, '-o', 'old.txt'], { cwd })).status).toBe(0);
  expect(fs.readFileSync(path.join(cwd, 'old.txt'), 'utf8')).toBe(`${A}/1\n`);
}, 30_000);

// These files name real sites, so they are only ever read as bytes.
const SUITE = 'conformance/sitemaps-robots-cc';
const suiteFile = (name) => fs.readFileSync(sharedPath(SUITE, name));

sharedTest('the sitemaps and feeds of crawler-commons are read', () => {
  const com = (...ends) => ends.map((end) => `https://www.example.com/${end}`);
  const feeds = {
    'atom.xml': ['http://example.org/2003/12/13/atom03'],
    'feed.rss': com('blog/post/1', 'guid.html', 'foo?q=a&l=en', 'foo?q=a&l=fr'),
    'xmlRss_pubDate.xml': [1, 2, 3, 4, 5, 6, 7].map((n) => `http://www.example.com/article_${n}`),
  };
  const files = ['sitemaps', 'rss']
    .flatMap((folder) => sharedFiles(`${SUITE}/${folder}`, ''))
    .filter((file) => path.extname(file));
  expect(files).toHaveLength(19);
  for (const file of files) {
    const bytes = fs.readFileSync(file);
    const text = String(file.endsWith('.gz') ? gunzipSync(bytes) : bytes).replaceAll('&amp;', '&');
    const written = [...text.matchAll(/<(?:(?:sit:)?loc|sitemap)>\s*(http[^\s<]+)/g)].map((match) => match[1]);
    const expected = feeds[path.basename(file)] ?? (file.includes('.txt') ? text.trim().split(/\s+/) : written);
    const { entries, lists, warnings, failure } = readListing(bytes, {});
    expect(expected.length).toBeGreaterThan(0);
    expect(file.includes('index') ? lists : entries.map(({ url }) => url), file).toEqual(expected);
    expect([warnings, failure], file).toEqual([[], undefined]);
  }
  const dates = readListing(suiteFile('rss/xmlRss_pubDate.xml'), {}).entries.map(({ lastModified }) => lastModified);
  expect(dates).toEqual([
    ...['12:34:51', '12:34:52', '12:34:53', '12:34:54', '13:34:55'].map((time) => `2017-01-05T${time}Z`),
    undefined,
    undefined,
  ]);
});

sharedTest('the robots files of crawler-commons give their sitemaps', () => {
  const files = sharedFiles(`${SUITE}/robots`, '.txt');
  expect(files).toHaveLength(24);
  for (const file of files) {
    const bytes = fs.readFileSync(file);
    const written = [
      ...String(bytes)
        .replaceAll('\0', '')
        .matchAll(/^sitemap ?: *(\S+)/gim),
    ].map(([, href]) => new URL(href, A).href);
    expect(readListing(bytes, { url: `${A}/robots.txt` }).lists, file).toEqual([...new Set(written)]);
  }
});

/** Model-labelled, from the files and RFC 9309: file, agent, paths with + for allowed, and the delay in seconds. */
const RULES = [
  ['astore.amazon.com-robots', 'bot', '+/', 5],
  ['crawl-delay-group-merging', 'mybot', '-/private/ +/', 10],
  ['crawl-delay-group-merging', 'bot', '+/private/', 30],
  // The groups of bot1 to bot4 also name "bot".
  ['directive-typos-robots', 'bot', '-/dissalow/ -/useragent/ -/useragent-no-colon/ +/'],
  ['dos-line-endings', 'bot', '+/', 1],
  ['extended-standard-robots', 'bot', '+/a'],
  ['extension-robots', 'mybot', '-/private/ +/admin/ +/secret/'],
  ['extensions-group-merging', 'mybot', '-/private/ +/a'],
  ['extensions-group-merging', 'bot', '+/llms.txt -/a'],
  ['format-errors-robots', 'bot', '-/whitespace-before-colon/ +/whitespace-before-colon -/no-colon/'],
  [
    'malformed-path',
    'bot',
    '-/wiki/Wikipedia_talk:Mediation_Committee/ -/wiki/Wikipedia_talk%3Mediation_Committee/ +/wiki/',
  ],
  ['many-user-agents', 'BlackWidow', '-/a'],
  ['many-user-agents', 'other', '+/a -/bot-trap/'],
  ['merge-rules', 'wget', '+/foo/bar -/tmp/bar'],
  ['merge-rules', 'bot', '-/foo/bar +/ckh/bar'],
  ['precedence-of-rules', 'testy', '-/foo +/foo/bar -/foo/baz'],
  ['precedence-of-rules', 'wget', '+/foo +/index.html -/a'],
  ['relative-sitemap-robots', 'bot', '-/files/ +/a'],
  ['rfc9309-example-longest-match-robots', 'foobot', '+/example/page/ -/example/page/disallowed.gif'],
  ['rfc9309-example-rule-group-merging', 'examplebot', '-/foo -/bar -/baz'],
  ['rfc9309-example-rule-group-merging', 'bazbot', '+/foo -/baz'],
  ['rfc9309-example-simple-robots', 'bot', '-/a.gif -/example/ +/publications/'],
  ['rfc9309-example-simple-robots', 'foobot', '-/a +/example/allowed.gif'],
  ['rfc9309-example-simple-robots', 'quxbot', '+/example/'],
  ...['utf16be', 'utf16le', 'utf8'].map((name) => [`robots-with-${name}-bom`, 'bot', '-/profile -/a/output/print +/a']),
  ['sitemap-robots-dedup', 'bot', '+/a'],
  ['sitemap-robots', 'bot', '+/a'],
  ['twitter.com-robots', 'googlebot', '-/a?b -/a/with_friends +/a'],
  ['twitter.com-robots', 'msnbot', '+/a', 10],
  ['wildcards', 'bot', '-/gp/cart -/a/gcrnsts +/a'],
  ['www.flot.com-robots', 'bot', '-/img/ +/a'],
];

sharedTest('the robots files of crawler-commons give their rules', () => {
  expect(new Set(RULES.map(([name]) => name)).size).toBe(24);
  for (const [name, agent, paths, delay] of RULES) {
    const { rules, crawlDelay } = parseRobots(suiteFile(`robots/${name}.txt`), agent);
    const verdicts = paths.replace(/[+-](\/\S*)/g, (_, path) => (robotsTest(rules)(path) ? '+' : '-') + path);
    expect.soft([verdicts, crawlDelay], `${name} for ${agent}`).toEqual([paths, delay && delay * 1000]);
  }
});

test.each([
  ['<br />\n<b>Notice</b>: x in <b>a.php</b> on line <b>2</b><br />\n<urlset><url><loc>U/a</loc></url></urlset>', '/a'],
  [
    '<font><table><tr><th><span>( ! )</span> Warning</table></font><?xml version="1.0"?><rss><item><link>U/a</link></item></rss>',
    '/a',
  ],
  ['<b>Notice</b>: x on line <b>2</b><br />\n{"version":"1","items":[{"attachments":[{"url":"U/a.mp3"}]}]}', '/a.mp3'],
  ['<html><p><a href="U/a">a</a><feed><entry><link href="U/x"/></entry></feed>', '/a'],
  ['<urlset><url><loc>U/m&uuml;sli?a=1&amp;amp;b=2&amp;copy=3</loc></url></urlset>', '/m%C3%BCsli?a=1&b=2&copy=3'],
  ['<feed><entry><link href="U/caf&eacute;"/></entry></feed>', '/caf%C3%A9'],
  ['<rss><item><guid isPermaLink="false">U/?p=1</guid><enclosure url="U/a.mp3"/></item></rss>', '/a.mp3'],
  ['<rss><item><enclosure url="U/a.mp3"/><link>U/a</link></item></rss>', '/a'],
  ['<feed><entry><id>urn:1</id><link rel="enclosure" href="U/a.ogg"/></entry></feed>', '/a.ogg'],
  [
    '<feed><entry><link type="application/pdf" href="U/1"/><link href="U/2.pdf"/><link type="text/html" href="U/a"/></entry></feed>',
    '/a',
  ],
  ['<feed><entry><link type="application/pdf" href="U/1"/></entry></feed>', '/1'],
])('%s lists %s', (text, path) => {
  const { entries, failure } = readListing(Buffer.from(text.replaceAll('U/', 'https://a.example/')), {});
  expect([entries.map(({ url }) => url), failure]).toEqual([[`https://a.example${path}`], undefined]);
});
