import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../support/server.js';
import { client, failure, pieces, textAt } from './helpers.js';

const OK = 'HTTP/1.1 200 OK\r\n';
const CHUNKED = `${OK}Transfer-Encoding: chunked\r\n\r\n`;
const REST = 'Content-Length: 4\r\n\r\npage';

/** Answers each request with `text`, in pieces of `size` bytes. */
async function rawSite(text, { size = text.length, close = false } = {}) {
  const site = { requests: 0, sockets: [] };
  const server = net.createServer({ noDelay: true }, (socket) => {
    site.sockets.push(socket.on('error', () => {}));
    socket.on('data', async (data) => {
      if (!data.includes(' HTTP/1.1\r\n')) return;
      site.requests++;
      for (const [index, piece] of pieces(Buffer.from(text, 'latin1'), size).entries()) {
        if (index > 0) await sleep(0);
        socket.write(piece);
      }
      if (close) socket.end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of site.sockets) socket.destroy();
    server.close();
  });
  return Object.assign(site, { url: `http://127.0.0.1:${server.address().port}/` });
}

test.each([
  ['bare line feeds', 'HTTP/1.1 200 OK\nA: 1\nContent-Length: 4\n\npage'],
  ['an odd status line', `\r\n\xef\xbb\xbfhttp/1.1  200\r\n${REST}`],
  ['odd names', `${OK}A B: 1\r\n: 2\r\nno colon\r\nCaf\xe9: 3\r\nContent-Length : 4\r\n\r\npage`],
  ['control characters', `${OK}A: \x00\x01\x7f\rb\r\n${REST}`],
  ['a repeated length', `${OK}Content-Length: 4, 04\r\n${REST}`],
  [
    'a length beside chunks',
    `${OK}Content-Length: 99\r\nTransfer-Encoding: chunked, chunked\r\n\r\n4\r\npage\r\n0\r\n\r\n`,
  ],
  ['padded chunk sizes', `${CHUNKED}0002  \r\npa\r\n2\t; a b\nge\n0 \r\nA B: 1\r\n\n`],
  ['interim replies', `HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n${OK}${REST}`],
])('a reply with %s is read, however it is split, and each request is sent once', async (_, text) => {
  for (const size of [1, text.length]) {
    const site = await rawSite(text, { size });
    const http = client();
    for (const request of [{}, { method: 'POST', body: 'x' }])
      expect(String((await http.fetch(site.url, request)).body)).toBe('page');
    expect([site.requests, site.sockets.length]).toEqual([2, 1]);
  }
});

test('folded lines are joined, and other headers stay as they are', async () => {
  const site = await rawSite(`${OK}Policy: a;\n   b;\r\n\tc\r\nSet-Cookie: a=\xe9\r\nSet-Cookie: b=2\r\n${REST}`);
  expect((await client().fetch(site.url)).headers).toEqual({
    policy: 'a; b; c',
    'set-cookie': ['a=\xe9', 'b=2'],
    'content-length': '4',
  });
});

test('a length that is no number counts as none', async () => {
  expect(await textAt((await rawSite(`${OK}Content-Length: -1\r\n\r\npage`, { close: true })).url)).toBe('page');
});

test.each(['</html>', '</html>\n'])('%j after the stated length spoils no later reply', async (rest) => {
  const site = await rawSite(OK + REST + rest);
  for (let turn = 0; turn < 3; turn++) expect(await textAt(site.url, { retries: 0 })).toBe('page');
});

test('a reply to HEAD spoils no later reply', async () => {
  const site = await serve({ '/': 'page' });
  await client().fetch(site.url(), { method: 'HEAD' });
  expect(await textAt(site.url(), { retries: 0 })).toBe('page');
});

test.each([
  'HTTP/1.1 200 OK\nContent-Length: 9\nContent-Length: 9\n\npage',
  `${CHUNKED}9 \r\npage`,
  `${CHUNKED}4 \r\npage\r\n`,
  `${CHUNKED}4 \r\npage\r\nnonsense\r\n\r\n`,
  `${CHUNKED}2 \r\npage\r\n0\r\n\r\n`,
])('%j is cut off', async (text) => {
  const site = await rawSite(text, { close: true });
  expect((await failure(client().send(site.url))).kind).toBe('cut-off');
});

test('replies through a proxy are repaired, and the limits hold', async () => {
  const { url: proxy } = await rawSite('HTTP/1.1 200 OK\nA B: 1\nContent-Length: 4\n\npage');
  expect(await textAt('http://far.test/', { proxy })).toBe('page');
  expect((await failure(textAt('http://far.test/', { proxy, maxPageBytes: 3 }))).kind).toBe('too-large');
  const interim = await rawSite('HTTP/1.1 100 Continue\n\n'.repeat(20_000));
  expect((await failure(textAt(interim.url))).reason).toBe('the response headers are too large');
});

test('replies over TLS are repaired', async () => {
  const site = await serve((_, { socket }) => socket.end(`HTTP/1.1 100 Continue\n\n${OK}A B: 1\n${REST}`), {
    tls: true,
  });
  expect(await textAt(site.url(), { insecure: true })).toBe('page');
});
