import fc from 'fast-check';
import { expect } from 'vitest';
import { InputError, UsageError } from '../../src/base/errors.ts';
import { writtenSeeds } from '../../src/crawl/seed-list/file.ts';
import { harPages } from '../../src/input/har.ts';
import { isMhtml, mhtmlPage } from '../../src/input/mhtml.ts';
import { Cookies } from '../../src/net/cookies.ts';
import { damaged, fuzz } from '../support/fuzz.js';

const oneOf = (values) => fc.constantFrom(...values);

/** The result, or the message if the file is refused with an error of the given kind. */
async function outcome(Refusal, read) {
  try {
    return await read();
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

async function* chunksOf(text, size = Number.POSITIVE_INFINITY) {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

async function collected(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all.flat();
}

const mhtmlOf = (body, encoding) =>
  `MIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\tboundary="--cut--"\r\n\r\n----cut--\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: ${encoding}\r\nContent-Location: https://u:secret@a.example/\r\n\r\n${body}\r\n----cut----\r\n`;
const quotedPrintable = (text) =>
  [...Buffer.from(text)]
    .map((byte) => (byte > 61 && byte < 127 ? String.fromCharCode(byte) : `=${byte.toString(16).padStart(2, '0')}`))
    .map((piece, index) => (index % 9 === 8 ? `${piece}=\r\n` : piece))
    .join('');
const harOf = (content, url = 'https://a.example/', status = 200) =>
  JSON.stringify({ log: { entries: [{ request: { url }, response: { status, content } }] } });
const html = fc.string({ unit: 'grapheme' }).map((text) => `<p>${text}`);
const orAnyValue = (value) => fc.oneof(fc.constant(value), fc.jsonValue({ maxDepth: 1 }), fc.constant({ toString: 1 }));
const oddHar = fc
  .tuple(
    fc.record({
      size: orAnyValue(3),
      mimeType: orAnyValue('text/html'),
      text: orAnyValue('<p>'),
      encoding: orAnyValue('base64'),
    }),
    orAnyValue('https://a.example/'),
    orAnyValue(200),
  )
  .map((parts) => harOf(...parts));
const MIME_PIECES = [
  ...'\r\n\t =;:"-é\0',
  '\r\n\r\n',
  '----cut--',
  'boundary=',
  'start=<a>',
  'Content-Type:',
  '=C3',
  '[',
];

fuzz(
  'MHTML and HAR files give back the page that was saved, and damaged ones a page or a refusal',
  fc.asyncProperty(
    html,
    damaged(
      html.map((page) => mhtmlOf(quotedPrintable(page), 'quoted-printable')),
      oneOf(MIME_PIECES),
    ),
    fc.oneof(oddHar, damaged(oddHar, oneOf([...'{}[],:"\\\0', 'null']))),
    async (page, damagedMhtml, damagedHar) => {
      const base64 = Buffer.from(page).toString('base64');
      const pagesOf = (har) => collected(harPages('a.har', chunksOf(har), {}));
      const copies = [
        mhtmlPage(Buffer.from(mhtmlOf(quotedPrintable(page), 'quoted-printable'))),
        mhtmlPage(Buffer.from(mhtmlOf(base64, 'base64'))),
        ...(await pagesOf(harOf({ mimeType: 'text/html', text: page }))),
        ...(await pagesOf(harOf({ mimeType: 'text/html', text: base64, encoding: 'base64' }))),
      ];
      expect(copies.map(({ bytes, url }) => [String(bytes), url])).toEqual(Array(4).fill([page, 'https://a.example/']));

      const file = Buffer.from(damagedMhtml);
      const read = [
        await outcome(InputError, () => isMhtml(file) && mhtmlPage(file)),
        await outcome(InputError, () => pagesOf(damagedHar)),
      ];
      for (const { url } of read.flat()) if (url !== undefined) expect(new URL(url).password).toBe('');
    },
  ),
  300,
);

const COOKIE_FILES = [
  '# Netscape HTTP Cookie File\n.a.example\tTRUE\t/\tFALSE\t4102444800\tid\t7\n#HttpOnly_a.example\tFALSE\t/\tTRUE\t0\tsid\té b\n',
  'a.example:8080 FALSE / FALSE 0 id 7\r\na.example\tFALSE\t/\tFALSE\t1\told\t\r\n',
];
const SEED_TABLES = [
  'name,url\r\n"Ann, B",https://a.example/1\r\né,"https://a.example/2?a,b"\r\n',
  '# list\nhttps://a.example/1;x\nhttps://a.example/2;y\n',
  'Seeds\n\nlink\tnote\nhttps://a.example/1\t"two\nlines"\n',
];
const LINE_PIECES = [...'\t\r\n ,;|"#.:/%[=é😀\0', 'TRUE', 'url', 'https://', '1e999', '__proto__'];

fuzz(
  'damaged cookie files and seed tables are refused by name, or give a sound header and the same seeds however they arrive',
  fc.asyncProperty(
    damaged(oneOf(COOKIE_FILES), oneOf(LINE_PIECES)),
    damaged(oneOf(SEED_TABLES), oneOf(LINE_PIECES)),
    oneOf(['seeds.csv', 'seeds.txt']),
    fc.integer({ min: 1, max: 40 }),
    async (cookieFile, table, name, size) => {
      const cookies = new Cookies();
      const refusal = await outcome(UsageError, () => cookies.load('cookies.txt', () => {}, cookieFile));
      if (refusal) expect(refusal).toMatch(/^cookies\.txt:\d+: /);
      expect(cookies.headerFor('https://a.example/')).toMatch(/^[\t -~\x80-\xff]*$/);

      const read = (chunks) => outcome(UsageError, () => collected(writtenSeeds(name, chunks)));
      const seeds = await read(chunksOf(table));
      expect(await read(chunksOf(table, size))).toEqual(seeds);
      if (typeof seeds === 'string') expect(seeds).toContain(name);
    },
  ),
  300,
);
