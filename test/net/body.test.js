import { randomBytes } from 'node:crypto';
import { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import zlib from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { drip, inTurn, reply, serve } from '../support/server.js';
import { allClosed, client, failure, forever, pieces, textAt } from './helpers.js';

const PAGE = Array.from({ length: 9000 }, (_, index) => `<p>é ${index * 7919}`).join('');
const { gzipSync: gzip, deflateSync, deflateRawSync } = zlib;
const brotli = (bytes) => zlib.brotliCompressSync(bytes, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 4 } });
const encoded = (bytes, coding) => reply(bytes, { 'content-encoding': coding });
const withName = (bytes) =>
  Buffer.concat([Buffer.from('1f8b0808000000000003', 'hex'), Buffer.from('a.html\0'), bytes.subarray(10)]);

const CODINGS = [
  ['gzip', 'gzip', gzip(PAGE)],
  ['x-gzip', 'X-GZip', gzip(PAGE)],
  ['deflate', 'deflate', deflateSync(PAGE)],
  ['raw deflate', 'deflate', deflateRawSync(PAGE)],
  ['brotli', 'br', brotli(PAGE)],
  ['a stack', 'deflate, identity, gzip', gzip(deflateRawSync(PAGE))],
  ['a stack in two headers', ['gzip', 'br'], brotli(gzip(PAGE))],
];

describe('compression', () => {
  test.each([
    ...CODINGS,
    ['two gzip members', 'gzip', Buffer.concat([gzip(PAGE.slice(0, 9)), gzip(PAGE.slice(9))])],
    [
      'two gzip members and a footer',
      'gzip',
      Buffer.concat([gzip(PAGE.slice(0, 9)), withName(gzip(PAGE.slice(9))), Buffer.from('<hr>')]),
    ],
    ['gzip without its trailer', 'gzip', gzip(PAGE).subarray(0, -8)],
    ['gzip with half its trailer', 'gzip', gzip(PAGE).subarray(0, -3)],
    ['gzip with padding after it', 'gzip', Buffer.concat([gzip(PAGE), Buffer.alloc(30_000)])],
    ['gzip with a line break after it', 'gzip', Buffer.concat([gzip(PAGE), Buffer.from('\n')])],
    ['gzip with a footer after it', 'gzip', Buffer.concat([gzip(PAGE), Buffer.alloc(30_000, '<!-- -->')])],
    ['gzip with a file name and a footer', 'gzip', Buffer.concat([withName(gzip(PAGE)), Buffer.from('<hr>')])],
    ['Brotli with a footer after it', 'br', Buffer.concat([brotli(PAGE), Buffer.from('<hr>')])],
    ['deflate with text after it', 'deflate', Buffer.concat([deflateSync(PAGE), Buffer.alloc(30_000, '<!-- -->')])],
    ['a word that is no coding', 'utf-8', Buffer.from(PAGE)],
  ])('reads %s', async (_, coding, bytes) => {
    const parts = [bytes.subarray(0, 1), ...pieces(bytes.subarray(1), 9000)];
    const site = await serve({
      '/': encoded(bytes, coding),
      '/drip': drip(parts, { headers: { 'content-encoding': coding } }),
    });
    expect(await textAt(site.url())).toBe(PAGE);
    expect(await textAt(site.url('/drip'))).toBe(PAGE);
  });

  test.each(CODINGS)('truncated %s is cut off', async (_, coding, bytes) => {
    const site = await serve(encoded(bytes.subarray(0, -20), coding));
    expect(await failure(client().send(site.url()))).toMatchObject({ kind: 'cut-off', retryable: true });
  });

  test.each([
    ['a wrong checksum', Buffer.concat([gzip(PAGE).subarray(0, -8), Buffer.alloc(8, 1), Buffer.from('<hr>')])],
    ['a second member that is cut off', Buffer.concat([gzip('<p>'), gzip(PAGE).subarray(0, 99)])],
  ])('gzip with %s is not taken for data with a footer', async (_, bytes) => {
    const site = await serve(encoded(bytes, 'gzip'));
    expect((await failure(textAt(site.url()))).kind).toMatch(/^(compression|cut-off)$/);
  });

  test('an empty body needs no decompressing', async () => {
    const site = await serve(encoded('', 'gzip'));
    expect(await textAt(site.url())).toBe('');
  });

  test.each(['gzip', 'zstd', 'gzip,'.repeat(9)])('a body that cannot be read as %s', async (coding) => {
    const site = await serve(encoded(PAGE, coding));
    expect(await failure(textAt(site.url()))).toMatchObject({ kind: 'compression', retryable: false });
  });
});

describe('zstd', () => {
  // Made by the zstd command: "<p>tide " 40,000 times, which takes three blocks, and "<p>short".
  const LONG = Buffer.from('KLUv/QRYhAAAQDxwPnRpZGUgAQD1/8sLF0wAAAg8AQD8/zkQAk0AAAg8AQD8YR0IAVaFCLc=', 'base64');
  const SHORT = Buffer.from('KLUv/SAIQQAAPHA+c2hvcnQ=', 'base64');
  const SKIPPABLE = Buffer.from('502a4d1802000000abcd', 'hex');
  const frame = (window, blocks) => Buffer.from(`28b52ffd00${window}${blocks}`, 'hex');

  test('frames are read, however they are split', async () => {
    const bytes = Buffer.concat([SKIPPABLE, LONG, SKIPPABLE, SHORT, Buffer.from('<hr>')]);
    for (const size of [3, bytes.length]) {
      const site = await serve(drip(pieces(bytes, size), { headers: { 'content-encoding': 'zstd' }, pause: 0 }));
      expect(await textAt(site.url())).toBe(`${'<p>tide '.repeat(40_000)}<p>short`);
    }
  });

  test.each([
    ['a bomb of 13 GB', frame('58', '02001041'.repeat(100_000)), 'too-large'],
    ['a window of 1 GiB', frame('a0', '03001041'), 'compression'],
  ])('%s is refused', async (_, bytes, kind) => {
    const site = await serve(encoded(bytes, 'zstd'));
    expect((await failure(textAt(site.url(), { maxPageBytes: 1e6 }))).kind).toBe(kind);
  });

  test.each([
    ['zstd', LONG],
    ['gzip', withName(gzip('<p>tide '.repeat(99))).subarray(0, -8)],
  ])('%s that ends anywhere within its data is cut off', async (coding, bytes) => {
    const site = await serve((request, response) =>
      encoded(bytes.subarray(0, Number(request.url.slice(1))), coding)(request, response),
    );
    for (let length = 1; length < bytes.length; length++)
      expect((await failure(client().send(site.url(`/${length}`)))).kind).toBe('cut-off');
  });
});

describe('a destination', () => {
  function sink(wait = () => {}) {
    const chunks = [];
    const stream = new Writable({
      write(chunk, _, done) {
        chunks.push(chunk);
        Promise.resolve(wait()).then(() => done(), done);
      },
    });
    return Object.assign(stream, { bytes: () => Buffer.concat(chunks) });
  }

  test.each([['no coding', 'identity', Buffer.from(PAGE)], ...CODINGS])(
    'gets the body, with %s',
    async (_, coding, bytes) => {
      const site = await serve(encoded(bytes, coding));
      const stream = sink(() => sleep(1));
      const { body } = await client().fetch(site.url(), { destination: () => stream, read: 'page' });
      expect([body.length, String(stream.bytes()), stream.writableFinished]).toEqual([0, PAGE, true]);
      const chunks = [];
      const taken = await client().fetch(site.url(), {
        destination: () => (chunk) => chunks.push(chunk),
        read: 'page',
      });
      expect([taken.body.length, String(Buffer.concat(chunks))]).toEqual([0, PAGE]);
    },
  );

  test.each(['identity', 'gzip'])('holds back the server while it is busy, with %s', async (coding) => {
    const megabyte = randomBytes(2 ** 20);
    const piece = coding === 'gzip' ? gzip(megabyte, { level: 0 }) : megabyte;
    let sent = 0;
    const site = await serve(async (_, response) => {
      // Without a length or chunks, so the connection closes while the client is paused.
      response.socket.write(`HTTP/1.1 200 OK\r\ncontent-encoding: ${coding}\r\n\r\n`);
      for (; sent < 60; sent++) await new Promise((resolve) => response.socket.write(piece, resolve));
      response.socket.end();
    });
    const sentWhileBusy = sleep(400).then(() => sent);
    const stream = sink(() => sentWhileBusy);
    await client().fetch(site.url(), { destination: () => stream });
    expect(await sentWhileBusy).toBeLessThan(30);
    expect(stream.bytes().equals(Buffer.concat(Array(60).fill(megabyte)))).toBe(true);
  });

  test('is destroyed when its attempt fails, and a retry gets a new one', async () => {
    const site = await serve(inTurn(reply('', {}, 503), drip(['first'], { ending: 'cut' }), reply('second')));
    const streams = [];
    await client().fetch(site.url(), { destination: () => streams[streams.push(sink()) - 1] });
    expect(streams.map((one) => [String(one.bytes()), one.writableFinished, one.destroyed])).toEqual([
      ['first', false, true],
      ['second', true, true],
    ]);
  });

  test('gets nothing more once its attempt has failed', async () => {
    const site = await serve(encoded(gzip(Buffer.alloc(2 ** 22)), 'gzip'));
    const stop = new AbortController();
    let calls = 0;
    const take = () => stop.abort(new Error(`stopped at ${++calls}`));
    await expect(textAt(site.url(), {}, { destination: () => take, signal: stop.signal })).rejects.toThrow('at 1');
    await sleep(100);
    expect(calls).toBe(1);
  });

  test('the size limit, the timeout and its own error each end the call', async () => {
    const site = await serve(drip(forever('x'.repeat(999))));
    const [limited, stalled] = [sink(), sink(() => new Promise(() => {}))];
    expect((await failure(textAt(site.url(), {}, { destination: () => limited, maxBytes: 5000 }))).kind).toBe(
      'too-large',
    );
    expect(limited.bytes().length).toBeLessThanOrEqual(5000);
    expect((await failure(textAt(site.url(), { timeout: 200 }, { destination: () => stalled }))).kind).toBe('timeout');
    expect([limited.destroyed, stalled.destroyed]).toEqual([true, true]);
    const full = sink(() => Promise.reject(new Error('the disk is full')));
    await expect(textAt(site.url(), {}, { destination: () => full })).rejects.toThrow('the disk is full');
    await allClosed(site);
  });
});

describe('completeness and size', () => {
  test.each([{}, { 'content-length': 99 }, { 'content-length': 99, connection: 'close' }, { connection: 'close' }])(
    'a body cut off under the headers %j',
    async (headers) => {
      const site = await serve(drip(['<p>half'], { headers, ending: 'cut' }));
      expect((await failure(client().send(site.url()))).kind).toBe('cut-off');
    },
  );

  test('a part of a page is not a page', async () => {
    const part = (range) => reply('12345', { 'content-range': `bytes ${range}` }, 206);
    const site = await serve({ '/part': part('0-4/9'), '/whole': part('0-4/5') });
    expect((await failure(textAt(site.url('/part'), {}, { read: 'page' }))).kind).toBe('cut-off');
    expect(await textAt(site.url('/whole'), {}, { read: 'page' })).toBe('12345');
  });

  test('the limit is exact, and counts decompressed bytes', async () => {
    const site = await serve({ '/plain': '12345', '/gzip': encoded(gzip('12345'), 'gzip'), '/drip': drip('12345') });
    for (const path of ['/plain', '/gzip', '/drip']) {
      expect(await textAt(site.url(path), { maxPageBytes: 5 })).toBe('12345');
      expect((await failure(textAt(site.url(path), {}, { maxBytes: 4 }))).reason).toMatch(/limit of 4 bytes/);
    }
  });

  test('a bomb of 10 GB ends at the default limit', async () => {
    const site = await serve(encoded(gzip(Buffer.concat(Array(1000).fill(gzip(Buffer.alloc(1e7))))), 'gzip, gzip'));
    expect(await failure(textAt(site.url()))).toMatchObject({ kind: 'too-large', retryable: false });
  });

  test('endless compressed input that gives no output ends too', async () => {
    const nothing = Buffer.concat(Array(2000).fill(gzip('')));
    const site = await serve(drip(forever(nothing), { headers: { 'content-encoding': 'gzip' } }));
    expect((await failure(textAt(site.url(), { maxPageBytes: 1000 }))).kind).toBe('too-large');
    await allClosed(site);
  });
});

describe('what is a page', () => {
  test.each([
    ['image/png', '', 'image/png'],
    ['Application/PDF; x=1', '', 'application/pdf'],
    ['application/wasm', '', 'application/wasm'],
    ['text/html', '%PDF-1.7', 'a PDF'],
    ['text/html', '\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'an image'],
    ['text/plain', 'GIF89a\x01\0\x01\0\0\0\0', 'an image'],
    ['application/octet-stream', 'PK\x03\x04\x14\0\0\0\0\0\0\0\0', 'a zip archive'],
    ['', '\0\0\0\x18ftypmp42\0\0', 'audio or video'],
  ])('%s starting %j is none', async (type, start, what) => {
    const bytes = Buffer.from(start, 'latin1');
    const site = await serve(drip(pieces(bytes, 3), { headers: { 'content-type': type } }));
    expect((await failure(textAt(site.url(), {}, { read: 'page' }))).reason).toBe(`this is ${what}, not a page`);
    expect((await client().fetch(site.url())).body).toEqual(bytes);
  });

  test.each([
    'text/plain',
    'application/octet-stream',
    'application/xhtml+xml',
    'text/xml',
    'application/ld+json',
    '',
    'html',
  ])('markup sent as %j is one', async (type) => {
    for (const bytes of [
      Buffer.from('<p>hi'),
      Buffer.from('\ufeff<p>hello you', 'utf16le'),
      Buffer.from('GIF or ID3?'),
    ]) {
      const site = await serve(reply(bytes, { 'content-type': type }));
      expect((await client().fetch(site.url(), { read: 'page' })).body).toEqual(bytes);
    }
  });
});

describe('stopWhen', () => {
  test('sees decompressed bytes and closes the connection', async () => {
    const start = gzip('<p>enough', { finishFlush: zlib.constants.Z_SYNC_FLUSH });
    const site = await serve(drip([start], { headers: { 'content-encoding': 'gzip' }, ending: 'hang' }));
    const response = await client().fetch(site.url(), { stopWhen: () => (chunk) => chunk.includes('enough') });
    expect([String(response.body), response.stopped]).toEqual(['<p>enough', true]);
    await allClosed(site);
  });

  test('starts afresh on a retry', async () => {
    const site = await serve(inTurn(drip(['first'], { ending: 'cut' }), reply('second')));
    const seen = [];
    const stopWhen = () => {
      const index = seen.push('') - 1;
      return (chunk) => {
        seen[index] += chunk;
        return false;
      };
    };
    await client().fetch(site.url(), { stopWhen });
    expect(seen).toEqual(['first', 'second']);
  });

  test('its own error is passed on', async () => {
    const site = await serve({ '/': 'page' });
    await expect(client().fetch(site.url(), { stopWhen: () => (chunk) => JSON.parse(chunk) })).rejects.toThrow(
      SyntaxError,
    );
  });
});
