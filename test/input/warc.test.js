import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import zlib from 'node:zlib';
import { fromBase32 } from '@exodus/bytes/base32.js';
import { describe, expect, test } from 'vitest';
import { WARCParser } from 'warcio';
import { parse } from '../../src/dom/document.ts';
import { readInputs } from '../../src/input/index.ts';
import { WarcWriter } from '../../src/input/warc/write.ts';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { sharedPath, sharedTest } from '../support/shared.js';
import { join, record, response } from '../support/warc.js';

const gzip = (bytes) => zlib.gzipSync(bytes);
const chunked = (bytes) =>
  join(
    '2;x=y\r\n',
    bytes.subarray(0, 2),
    `\r\n${(bytes.length - 2).toString(16)}\r\n`,
    bytes.subarray(2),
    '\r\n0\r\n\r\n',
  );

async function collect(inputs, options) {
  const found = [];
  for await (const page of readInputs(inputs, options)) found.push(page);
  return found;
}

/** Each page's text or failure's message, when the archive comes in pieces of `size` bytes. */
async function read(archive, { size = archive.length, ...options } = {}) {
  const pieces = [];
  for (let at = 0; at < archive.length; at += size) pieces.push(archive.subarray(at, at + size));
  const pages = await collect(['-'], { stdin: Readable.from(pieces), ...options });
  return pages.map((page) => page.error?.message ?? parse(page.bytes, page).text + (page.warning ? ' (part)' : ''));
}

describe('reading', () => {
  const page = Buffer.from('<p>hello');
  const RECORDS = [
    record({ 'WARC-Type': 'warcinfo' }, 'software: x'),
    record({ 'WARC-Type': 'request' }, 'GET / HTTP/1.1\r\n\r\n'),
    response('<p>plain\r\n\r\nWARC/1.0\r\n\r\n'),
    response(chunked(gzip(page)), { 'Transfer-Encoding': 'chunked', 'Content-Encoding': 'gzip' }),
    response(zlib.brotliCompressSync(page), { 'Content-Encoding': 'br' }),
    response(zlib.deflateRawSync(page), { 'Content-Encoding': 'deflate' }),
    response('<p>decoded', { 'Transfer-Encoding': 'chunked', 'Content-Encoding': 'gzip' }),
    response(Buffer.from('<p>\xc0', 'latin1'), { 'Content-Type': 'text/html;\r\n charset=koi8-r' }),
    response('<html>mislabelled', { 'Content-Type': 'text/plain' }),
    response('User-agent: *', { 'Content-Type': 'text/plain' }),
    response('<svg/>', { 'Content-Type': 'image/svg+xml' }),
    response('%PDF-1.7 and more'),
    response('<p>not found', {}, { status: 404 }),
    response('', { 'Content-Type': 'image/png' }, { 'WARC-Type': 'revisit' }),
    record({ 'WARC-Type': 'resource', 'Content-Type': 'text/html' }, '<p>resource'),
    response('<p>long', {}, { 'WARC-Truncated': 'length' }),
    response('<p>short', { 'Content-Length': 99 }),
    response('ff\r\n<p>chunk', { 'Transfer-Encoding': 'chunked' }),
    response(zlib.gzipSync(page, { finishFlush: zlib.constants.Z_SYNC_FLUSH }), { 'Content-Encoding': 'gzip' }),
  ];
  const TEXTS = ['plain WARC/1.0', 'hello', 'hello', 'hello', 'decoded', 'ю', 'mislabelled', 'resource'];
  const PARTS = ['long', 'short', 'chunk', 'hello'].map((text) => `${text} (part)`);

  test.each([
    ['plain', join(...RECORDS)],
    ['a gzip member for each record', join(...RECORDS.map(gzip))],
    ['one gzip member', gzip(join(...RECORDS))],
  ])('%s, however it is split', async (_, archive) => {
    for (const size of [1, 7, 700, archive.length]) expect(await read(archive, { size })).toEqual([...TEXTS, ...PARTS]);
  });

  test.each([
    ['plain', (bytes) => bytes, 4],
    ['gzip', gzip, 0],
  ])('a %s archive that is cut anywhere gives its good records and an error', async (_, pack, padding) => {
    const [first, second, last] = ['one', 'two', 'three'].map((text) => pack(response(`<p>${text}`)));
    for (let length = 1; length < last.length - padding; length++) {
      const found = await read(join(first, second, last.subarray(0, length)));
      expect(found.pop()).toMatch(/^the archive is cut off/);
      expect(found.join()).toMatch(/^one,two(,three)?$/);
    }
  });

  test('a slow reader loses nothing of a large archive that is cut off', async () => {
    const member = gzip(response(`<p>${'word '.repeat(20_000)}`));
    const cwd = temporaryFolder({ 'a.warc.gz': join(...Array(30).fill(member), member.subarray(0, 40)) });
    const found = [];
    for await (const page of readInputs([path.join(cwd, 'a.warc.gz')])) {
      found.push(page.error ? 'error' : page.bytes.length);
      await new Promise((resolve) => setTimeout(resolve, 2));
    }
    expect(found).toEqual([...Array(30).fill(100_003), 'error']);
  });

  test('a bad record is reported, and the next is read', async () => {
    const archive = join(
      response('<p>wrong length', {}, { 'Content-Length': 48 }),
      response('<p>no length', {}, { 'Content-Length': 'x' }),
      response(' '.repeat(2000)),
      response(gzip(' '.repeat(2000)), { 'Content-Encoding': 'gzip' }),
      response('\x1f junk', { 'Content-Encoding': 'gzip' }),
      response('junk', { 'Content-Encoding': 'zstd' }),
      response('<p>good'),
    );
    const causes = [
      'Content-Length',
      'header is damaged',
      'over the limit',
      'over the limit',
      'not valid gzip',
      'zstd',
    ];
    expect(await read(archive, { maxPageBytes: 1000 })).toEqual([
      ...causes.map((cause, index) =>
        expect.stringMatching(`^record ${index + 1} \\(https://site.test/\\): .*${cause}`),
      ),
      'good',
    ]);
  });

  const stored = (bytes) => zlib.gzipSync(bytes, { level: 0 });
  describe.each(['text/html', 'text/plain'])('the size limit counts the page itself, sent as %s', (type) => {
    test.each([
      ['plain', (bytes) => bytes, {}],
      ['in chunks', chunked, { 'Transfer-Encoding': 'chunked' }],
      ['compressed', gzip, { 'Content-Encoding': 'gzip' }],
      ['made larger by gzip', stored, { 'Content-Encoding': 'gzip' }],
    ])('%s', async (_name, encode, headers) => {
      const sized = (size, start = '<html>') =>
        response(encode(Buffer.from(`${start.padEnd(size - 3)}end`)), { 'Content-Type': type, ...headers });
      const archive = join(sized(1000), sized(1001), sized(200_000), sized(999));
      const tooLarge = expect.stringContaining('over the limit of 1000 bytes');
      expect(await read(archive, { maxPageBytes: 1000 })).toEqual(['end', tooLarge, tooLarge, 'end']);
      if (type === 'text/html') return;
      const others = join(sized(1001, 'notes'), sized(200_000, 'notes'), sized(999));
      expect(await read(others, { maxPageBytes: 1000 })).toEqual(['end']);
    });
  });

  test('an HTTP header over 1 MiB is an error for its page', async () => {
    const room = 2 ** 20 - 'HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nX: \r\n\r\n'.length;
    const padded = (length, status) => response('<p>good', { X: 'x'.repeat(length) }, { status });
    expect(await read(join(padded(room + 1), padded(room + 1, 404), padded(room)))).toEqual([
      'record 1 (https://site.test/): its HTTP header has no end within 1 MiB',
      'good',
    ]);
  });

  test.each([Buffer.alloc(9), Buffer.from('some junk')])(
    'stray bytes between gzip members are an error',
    async (junk) => {
      const member = gzip(response('<p>one'));
      const found = await read(join(...Array(9).fill(member), junk, member));
      expect(found.at(-1)).toMatch(/gzip data is damaged/);
    },
  );

  test('commands find archives by content, in folders and on stdin', async () => {
    const archive = gzip(response('<a href=b>', {}, { 'WARC-Target-URI': '<https://site.test/dir/a>' }));
    const cwd = temporaryFolder({ 'in/a.warc.gz': archive, 'in/b.warc': '<p>no archive', other: archive });
    expect(await runCli(['links', 'in', 'other', '-'], { cwd, input: archive })).toEqual({
      status: 3,
      stdout: 'https://site.test/dir/b\n'.repeat(3),
      stderr: `error: ${path.join('in', 'b.warc')}: this is not a WARC archive\n`,
    });
  });

  const EXAMPLE = [['http://example.com/', 'Example Domain']];
  for (const [file, expected] of Object.entries({
    'commoncrawl/whirlwind.warc.gz': [
      ['https://an.wikipedia.org/wiki/Escopete', expect.stringMatching(/^Escopete - /)],
    ],
    'commoncrawl/whirlwind.warc.wat': [expect.stringContaining('no HTML page')],
    'commoncrawl/whirlwind.warc.wet': [expect.stringContaining('no HTML page')],
    'warcio/example-iana.org-chunked.warc': [['http://www.iana.org/', 'Internet Assigned Numbers Authority']],
    'warcio/example-resource.warc.gz': EXAMPLE,
    'warcio/example-trunc.warc': [expect.stringMatching(/^record 3 \(http:\/\/example.com\/\): it is cut off/)],
    'warcio/example-wget-bad-target-uri.warc.gz': EXAMPLE,
    'warcio/example.warc': [...EXAMPLE, ...EXAMPLE],
    'warcio/example.warc.gz': [...EXAMPLE, ...EXAMPLE],
    'warcio/post-test.warc.gz': [expect.stringContaining('no HTML page')],
  })) {
    sharedTest(`${file} is read as warcio reads it`, async () => {
      const name = sharedPath(`conformance/warc-${file}`);
      const pages = await collect([name]);
      expect(pages.map((page) => page.error?.message ?? [page.url, parse(page.bytes, page).title])).toEqual(expected);
      if (pages[0].error) return;
      expect(pages[0].warning).toBeUndefined();
      const theirs = (await readWithWarcio(name)).find(({ type }) => type === 'response' || type === 'resource');
      expect(pages[0].bytes.equals(theirs.body)).toBe(true);
    });
  }
});

describe('revisit records', () => {
  const at = (name) => ({ 'WARC-Target-URI': `https://site.test/${name}` });
  const revisit = (name, fields, headers) => response('', headers, { 'WARC-Type': 'revisit', ...at(name), ...fields });
  const ARCHIVE = join(
    ...[
      revisit('early', { 'WARC-Payload-Digest': 'sha1:B' }),
      record({ 'WARC-Type': 'request', ...at('a'), 'WARC-Date': '2026' }, 'GET /a HTTP/1.1\r\n\r\n'),
      response(
        gzip('<title>A'),
        { 'Content-Encoding': 'gzip' },
        { ...at('a'), 'WARC-Record-ID': '<a>', 'WARC-Date': '2026' },
      ),
      response('<title>B', {}, { ...at('b'), 'WARC-Payload-Digest': 'sha1:B', 'WARC-Record-ID': '<b>' }),
      response('GIF89a', { 'Content-Type': 'image/gif' }, { ...at('logo'), 'WARC-Record-ID': '<logo>' }),
      revisit('by-id', { 'WARC-Refers-To': '<a>' }),
      revisit('by-both', { 'WARC-Refers-To': '<b>', 'WARC-Payload-Digest': 'sha1:B' }),
      revisit('by-date', { 'WARC-Refers-To-Target-URI': 'https://site.test/a', 'WARC-Refers-To-Date': '2026' }),
      revisit('b', { status: 304 }),
      revisit('moved', { status: 301, 'WARC-Refers-To': '<a>' }),
      record({ 'WARC-Type': 'revisit', ...at('logo'), 'WARC-Refers-To': '<logo>' }, ''),
      revisit('elsewhere', { 'WARC-Refers-To': '<in another archive>' }),
    ].map(gzip),
  );

  test.each(['1', '2'])('give the page that they refer to, or an error, with --jobs %s', async (jobs) => {
    const cwd = temporaryFolder({ archive: ARCHIVE, 'recipe.yaml': 'fields: { title: title }' });
    const { status, stdout, stderr } = await runCli(['extract', 'recipe.yaml', 'archive', '--jobs', jobs], { cwd });
    expect(stdout.match(/"[AB]"/g).join('')).toBe('"A""B""A""A""B""B""B"');
    expect(status).toBe(3);
    expect(stderr).toContain('1 revisit record could not be read, starting with https://site.test/elsewhere');
    const pages = await collect([path.join(cwd, 'archive')]);
    expect(
      pages
        .slice(0, -1)
        .map(({ url }) => url.split('/').pop())
        .join(),
    ).toBe('a,b,by-id,by-date,by-both,early,b');
  });

  test('are reported on stdin, which cannot be read again', async () => {
    expect((await read(ARCHIVE)).at(-1)).toMatch(/^7 revisit records could not be read.*give the archive as a file/);
  });
});

async function readWithWarcio(file) {
  const records = [];
  for await (const one of new WARCParser(fs.createReadStream(file))) {
    const body = Buffer.from(await one.readFully(true));
    records.push({ type: one.warcType, url: one.warcTargetURI, digest: one.warcPayloadDigest, body });
  }
  return records;
}

describe.each(['out.warc', 'out.warc.gz'])('writing %s', (name) => {
  const headers = { 'content-type': 'text/html', 'content-encoding': 'gzip', 'content-length': '3' };
  const answer = (text) => ({
    url: `https://site.test/${text}`,
    status: 200,
    headers,
    body: Buffer.from(`<p>${text}`),
  });

  test('warcio and our reader read it, also when it is continued after half a record', async () => {
    const file = path.join(temporaryFolder(), name);
    const first = new WarcWriter(file);
    first.write(answer('one'));
    const { size } = first;
    first.write(answer('lost'));
    first.close();
    fs.truncateSync(file, size + 30);
    const second = new WarcWriter(file, size);
    second.write(answer('two'));
    second.close();

    expect(await read(fs.readFileSync(file))).toEqual(['one', 'two']);
    const [info, ...responses] = await readWithWarcio(file);
    expect(info.type).toBe('warcinfo');
    expect(responses).toMatchObject(['one', 'two'].map(answer).map(({ url, body }) => ({ url, body })));
    for (const { digest, body } of responses) {
      expect(Buffer.from(fromBase32(digest.replace('sha1:', '')))).toEqual(createHash('sha1').update(body).digest());
    }
    expect(() => new WarcWriter(file, 1e6)).toThrow(/cannot be continued/);
  });

  test.skipIf(process.platform === 'win32')('a mode holds for a new file, and for one that is replaced', () => {
    const folder = temporaryFolder({ [name]: 'old '.repeat(999) });
    for (const file of [name, `new-${name}`].map((one) => path.join(folder, one))) {
      const writer = new WarcWriter(file, 0, 0o600);
      writer.close();
      expect([fs.statSync(file).mode & 0o777, fs.statSync(file).size]).toEqual([0o600, writer.size]);
    }
  });

  test('it holds no credentials', () => {
    const file = path.join(temporaryFolder(), name);
    const writer = new WarcWriter(file);
    const secrets = { 'set-cookie': ['id=hush'], 'x-auth-token': 'hush', location: 'https://me:hush@site.test/next' };
    writer.write({ ...answer('one'), url: 'https://me:hush@site.test/', headers: secrets });
    writer.close();
    const text = String(name.endsWith('.gz') ? zlib.gunzipSync(fs.readFileSync(file)) : fs.readFileSync(file));
    expect(text).toContain('location: https://site.test/next');
    expect(text).not.toContain('hush');
  });

  test('an archive takes only whole responses, and touches no other file once it is closed', () => {
    const folder = temporaryFolder();
    const writer = new WarcWriter(path.join(folder, 'out.warc'));
    const page = { url: 'https://a.test/', status: 200, headers: {}, body: Buffer.from('é') };
    for (const wrong of [null, { ...page, body: 'é' }]) expect(() => writer.write(wrong)).toThrow('takes a response');
    writer.close();
    const other = fs.openSync(path.join(folder, 'other'), 'w');
    expect(() => writer.write(page)).toThrow('is closed');
    writer.close();
    expect(fs.fstatSync(other).size).toBe(0);
    fs.closeSync(other);
  });
});
