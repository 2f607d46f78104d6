import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SNIFFING_WINDOW } from '../../src/base/encoding.ts';
import { createClient, fetchDocument, fetchTitle, parse, UsageError } from '../../src/index.ts';
import { drip, inTurn, redirect, reply, serve } from '../support/server.js';
import { allClosed, failure, ISOLATED, LOCAL, pieces } from './helpers.js';

const utf8 = (text) => Buffer.from(text);
const latin1 = (text) => Buffer.from(text, 'latin1');
const META = '<meta charset=utf-8>';
const FILLER = `<!--${' '.repeat(1500)}-->`;
const PRIVET_1251 = '\xcf\xf0\xe8\xe2\xe5\xf2';

/** A server that sends these bytes and never ends, so only an early stop gives an answer. */
const stalling = (bytes, size, headers) => serve(drip(pieces(bytes, size), { pause: 0, headers, ending: 'hang' }));

describe('fetchDocument', () => {
  test('has the final URL and the charset of the header', async () => {
    const page = reply(latin1(`${META}<title>${PRIVET_1251}`), { 'content-type': 'text/html; charset=windows-1251' });
    const site = await serve({ '/': redirect('/new/'), '/new/': page });
    const doc = await fetchDocument(new URL(site.url()), LOCAL);
    expect([doc.url, doc.title]).toEqual([site.url('/new/'), 'Привет']);
    expect(await fetchTitle(site.url(), { ...LOCAL, encoding: 'latin1' })).toBe(PRIVET_1251);
  });

  test.each([fetchDocument, fetchTitle])('%o refuses loopback by default, errors and other files', async (call) => {
    const site = await serve({
      '/404': reply('<title>Gone</title>', {}, 404),
      '/pdf': `%PDF-1.7 ${META}<title>x</title>`,
    });
    expect((await failure(call(site.url(), ISOLATED))).kind).toBe('private-address');
    expect((await failure(call(site.url('/404'), LOCAL))).status).toBe(404);
    expect((await failure(call(site.url('/pdf'), LOCAL))).kind).toBe('not-a-page');
  });

  test('shares cookies only through a client', async () => {
    const site = await serve((request, response) =>
      reply(`<title>${request.headers.cookie}`, { 'set-cookie': 'a=1' })(request, response),
    );
    const client = await createClient(LOCAL);
    const titles = [];
    for (const options of [LOCAL, LOCAL, { client }, { client }]) titles.push(await fetchTitle(site.url(), options));
    expect(titles).toEqual(['undefined', 'undefined', 'undefined', 'a=1']);
  });

  test('loads undici on first use, and leaves nothing that holds the process', async () => {
    const site = await serve({ '/': '<title>Hi</title>' });
    site.server.keepAliveTimeout = 600_000;
    const script = `
      import { createRequire } from 'node:module';
      const loaded = () => Object.keys(createRequire(import.meta.url).cache).some((file) => file.includes('undici'));
      const { fetchDocument } = await import(${JSON.stringify(new URL('../../dist/index.js', import.meta.url))});
      const before = loaded();
      const doc = await fetchDocument('${site.url()}', { allowPrivate: true, proxy: false, timeout: 600000 });
      console.log(before, loaded(), doc.title);`;
    const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], {
      timeout: 50_000,
    });
    expect(stdout.replace(/\p{Cc}\[\d+m/gu, '')).toBe('false true Hi\n');
  });
});

const TRAPS = [
  ['a comment', utf8(`${META}<!-- <title>no</title> --><title>yes</title>`), 'yes'],
  ['a script', utf8(`${META}<script>"<title>no</title>"</script><title>yes</title>`), 'yes'],
  ['an attribute', utf8(`${META}<link title="<title>no</title>"><title>yes</title>`), 'yes'],
  ['a template', utf8(`${META}<template><title>no</title></template><title>yes</title>`), 'yes'],
  ['a near end tag', utf8(`${META}<title>a</titles> &amp; b</TITLE\n>`), 'a</titles> & b'],
  ['characters of several bytes', utf8(`${META}<title>é日本😀</title>`), 'é日本😀'],
  ['UTF-16', Buffer.from('\ufeff<title>é日本😀</title>', 'utf16le'), 'é日本😀'],
  ['a charset after the title', latin1(`<title>${PRIVET_1251}</title><meta charset=windows-1251>`), 'Привет'],
  ['a charset long after it', latin1(`<title>${PRIVET_1251}</title>${FILLER}<meta charset=cp1251>`), 'Привет'],
];
const REST = `</head><body>${'<p>text'.repeat(20)}`;

describe('fetchTitle', () => {
  test.each(TRAPS)('stops early and is not fooled by %s', async (name, start, title) => {
    const page = Buffer.concat([start, Buffer.from(REST, name === 'UTF-16' ? 'utf16le' : 'utf8')]);
    expect(parse(page).title).toBe(title);
    const site = await stalling(page, page.length > 1000 ? 50 : 1);
    expect(await fetchTitle(site.url(), LOCAL)).toBe(title);
    await allClosed(site);

    const zipped = await stalling(zlib.gzipSync(page).subarray(0, -8), 5, { 'content-encoding': 'gzip' });
    expect(await fetchTitle(zipped.url(), LOCAL)).toBe(title);
  });

  test.each([
    ['an SVG title', utf8(`${META}<svg><title>no</title></svg>${FILLER}<title>yes</title>`), 'yes'],
    ['only an SVG title', utf8(`${META}<svg><title>no</title></svg>`), null],
    ['no end tag', utf8(`${META}<title>a <b>`), 'a <b>'],
    ['an empty page', utf8(''), null],
    ['undeclared UTF-8', utf8(`<title>é</title>${REST}`), 'é'],
  ])('reads on for %s', async (_, page, title) => {
    const site = await serve(drip(pieces(page, 20), { pause: 0 }));
    expect(await fetchTitle(site.url(), LOCAL)).toBe(title);
  });

  test('equals a full download for random pages and cuts', async () => {
    const parts = [
      '<title>',
      '</title>',
      '<!--',
      '-->',
      '<script>',
      '</script>',
      '<svg>',
      '</svg>',
      '<table>',
      '<td>',
      '</table>',
    ];
    parts.push(
      '<body>',
      '<frameset>',
      '<template>',
      '</template>',
      META,
      '<meta charset=koi8-r>',
      'a',
      '\xc3\xa9',
      '\xe9',
      '<title>t</title>',
    );
    let handler;
    const site = await serve((...call) => handler(...call));
    const pages = fc
      .array(fc.constantFrom(...parts), { minLength: 4, maxLength: 14 })
      .map((list) => latin1(list.join('')));
    const agrees = fc.asyncProperty(pages, fc.integer({ min: 5, max: 40 }), async (page, size) => {
      handler = drip(pieces(page, size), { pause: 0 });
      expect(await fetchTitle(site.url(), LOCAL)).toBe(parse(page).title);
    });
    await fc.assert(agrees, { seed: 3, numRuns: 150 });
  });

  test('forgets a cut-off attempt', async () => {
    const site = await serve(
      inTurn(drip([`${META}<title>fir`], { ending: 'cut' }), reply(`${META}<title>second</title>`)),
    );
    expect(await fetchTitle(site.url(), LOCAL)).toBe('second');
  });

  test('gets the title of a page that is over the size limit', async () => {
    const site = await serve(reply(`${META}<title>yes</title>${REST.repeat(100)}`));
    expect(await fetchTitle(site.url(), { ...LOCAL, maxPageBytes: 2000 })).toBe('yes');
  });
});

describe('headOnly', () => {
  test('gives the head of a full download, with what follows </head>', async () => {
    const page = latin1(`<title>${PRIVET_1251}</title><meta charset=cp1251></head><link rel=late><body><p>text<p>more`);
    const site = await stalling(page, 3);
    const doc = await fetchDocument(site.url(), { ...LOCAL, headOnly: true });
    const head = (document) => document.children[0].children[0].outerHTML;
    expect([head(doc), doc.url]).toEqual([head(parse(page)), site.url()]);
    expect(head(doc)).toMatch(/Привет.*late/);
  });

  test('gives the whole page where the head never ends', async () => {
    const site = await serve(reply('<title>a</title>'));
    expect((await fetchDocument(site.url(), { ...LOCAL, headOnly: true })).title).toBe('a');
  });
});

describe('until', () => {
  const FEED =
    '<?xml version="1.0" encoding="latin1"?><rss><i a="1>"><b/>é</i><!-- <c> --><i><![CDATA[<x> y]]></i></rss>';
  const REPLY = '{"total": 123, "items": [{"a": "x\\"]", "b": true}, {"a": 2}], "next": "n"}';

  test.each([
    ['</i>', ['é']],
    ['<!-- <c', ['é']],
    ['a="1>', []],
    ['<x>', ['é', '<x>']],
  ])('closes XML that is cut at %s', async (until, texts) => {
    const site = await serve({ '/': reply(Buffer.from(FEED, 'latin1'), { 'content-type': 'text/xml' }) });
    expect((await fetchDocument(site.url(), { ...LOCAL, until })).css('i').map((one) => one.textContent)).toEqual(
      texts,
    );
  });

  test.each([
    ['12', {}],
    ['"items"', { total: 123 }],
    ['"]', { total: 123, items: [{}] }],
    ['}', { total: 123, items: [{ a: 'x"]', b: true }] }],
    ['"n"}', JSON.parse(REPLY)],
  ])('closes JSON that is cut at %s', async (until, value) => {
    const site = await serve({ '/': reply(REPLY, { 'content-type': 'application/json' }) });
    expect((await fetchDocument(site.url(), { ...LOCAL, until })).json).toEqual(value);
  });

  const SHIFT_JIS = '<meta charset=shift_jis>';

  test.each([
    ['ASCII', utf8('<p>one</p><p>two</p>'), '</p>', '<p>one</p>'],
    ['UTF-8', utf8(`${META}é日本😀 more`), '本😀', `${META}é日本😀`],
    ['windows-1251', latin1(`<meta charset=cp1251>${PRIVET_1251} more`), 'вет', '<meta charset=cp1251>Привет'],
    ['Shift_JIS', latin1(`${SHIFT_JIS}\x93\xfa\x96\x7b more`), '本', `${SHIFT_JIS}日本`],
    ['Shift_JIS, whose characters hold ASCII bytes', latin1(`${SHIFT_JIS}\x96\x7b {a`), '{', `${SHIFT_JIS}本 {`],
    ['UTF-16', Buffer.from('\ufeff<p>one</p><p>two', 'utf16le'), '</p>', '<p>one</p>'],
    [
      'a charset declared later',
      latin1(`<title>${PRIVET_1251}</title><meta charset=cp1251><p>a`),
      '</title>',
      '<title>Привет</title>',
    ],
    [
      'a text before its charset',
      latin1(`<title>${PRIVET_1251}</title><meta charset=cp1251><p>a`),
      'При',
      '<title>При',
    ],
  ])('ends the page at the text in %s, however it is cut', async (_, page, until, source) => {
    for (const size of [1, 3, 1000]) {
      const site = await stalling(page, size);
      expect((await fetchDocument(site.url(), { ...LOCAL, until })).sourceText).toBe(source);
      await allClosed(site);
    }
  });

  test.each([
    [utf8('<p>5 € or so'), 'UTF-8'],
    [latin1('<p>5 \x80 or so'), 'windows-1252'],
  ])('waits for enough of a page to tell an undeclared encoding', async (start, encoding) => {
    const site = await stalling(Buffer.concat([start, Buffer.alloc(SNIFFING_WINDOW, ' ')]), 5000);
    const doc = await fetchDocument(site.url(), { ...LOCAL, until: '€' });
    expect([doc.sourceText, doc.encoding]).toEqual(['<p>5 €', encoding]);
  });

  test('gives the whole page where the text never comes', async () => {
    const site = await serve(reply(latin1('<meta charset=cp1251><p>all')));
    expect((await fetchDocument(site.url(), { ...LOCAL, until: '日本' })).text).toBe('all');
  });

  test('cuts a page that ends while its encoding is open', async () => {
    const site = await serve(reply('<title>é</title><link>'));
    expect((await fetchDocument(site.url(), { ...LOCAL, until: '</title>' })).sourceText).toBe('<title>é</title>');
  });

  test('bounds fetchTitle too', async () => {
    const site = await stalling(utf8('<p>no title here<title>late</title>'), 4);
    expect(await fetchTitle(site.url(), { ...LOCAL, until: 'here' })).toBe(null);
  });

  test('refuses an empty text', async () => {
    await expect(fetchDocument('http://nowhere.test/', { ...LOCAL, until: '' })).rejects.toThrow(UsageError);
  });
});
