import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { UsageError } from '../../src/base/errors.ts';
import { retryWait } from '../../src/net/steps/retries.ts';
import { drip, fakeLookup, inTurn, redirect, reply, serve } from '../support/server.js';
import { allClosed, client, failure, forever, textAt } from './helpers.js';

const reset = (request) => request.socket.destroy();

describe('requests', () => {
  test('to many hosts leave only the latest connections open, and none is cut off for it', async () => {
    let finish;
    const site = await serve({ '/': 'quick', '/slow': (_, response) => (finish = () => response.end('slow')) });
    const hosts = Array.from({ length: 200 }, (_, n) => `h${n}.test`);
    const lookup = fakeLookup(Object.fromEntries(hosts.map((host) => [host, '127.0.0.1'])));
    const wide = client({ lookup });
    const slow = wide.fetch(site.url('/slow'));
    for (const host of hosts) await wide.fetch(site.url('/', host));
    expect(site.open.size).toBeLessThan(150);
    finish();
    expect(String((await slow).body)).toBe('slow');
  }, 30_000);

  test('a response has its URL, status, headers and body', async () => {
    const site = await serve({ '/': reply('hello', { 'content-type': 'text/html; charset=koi8-r', etag: '"1"' }) });
    const response = await client().fetch(site.url('/?#part'));
    expect(response).toMatchObject({ status: 200, contentType: 'text/html; charset=koi8-r', stopped: false });
    expect([response.url, response.headers.etag, String(response.body)]).toEqual([site.url('/?#part'), '"1"', 'hello']);
    expect(site.requests[0].url).toBe('/?');
  });

  test('the user agent names this version', async () => {
    const site = await serve({ '/': '' });
    await textAt(site.url());
    const { version } = JSON.parse(fs.readFileSync(new URL('../../package.json', import.meta.url)));
    expect(site.requests[0].headers['user-agent']).toBe(`tagsift/${version.split('.', 2).join('.')}`);
  });

  test('one connection serves pages, redirects, errors and later clients', async () => {
    const site = await serve({ '/': 'page', '/old': reply('moved', { location: '/' }, 301) });
    await textAt(site.url('/old'));
    await failure(textAt(site.url('/missing')));
    await textAt(site.url());
    expect([site.requests.length, site.connections]).toEqual([4, 1]);
  });

  test('send makes one hop and no retry', async () => {
    const site = await serve({ '/old': redirect('/new'), '/busy': reply('', { 'retry-after': '7' }, 503) });
    expect(await client().send(site.url('/old'))).toMatchObject({ status: 302, location: site.url('/new') });
    const error = await failure(client().send(site.url('/busy')));
    expect(error).toMatchObject({ status: 503, retryable: true, retryAfter: 7000, headers: { 'retry-after': '7' } });
    expect(site.requests).toHaveLength(2);
  });

  test('HEAD and read: nothing leave the body', async () => {
    const site = await serve({ '/': reply('12345', { 'content-encoding': 'gzip' }), '/endless': drip(forever('x')) });
    const head = await client({ maxPageBytes: 1 }).fetch(site.url(), { method: 'HEAD' });
    expect([head.headers['content-length'], head.body.length]).toEqual(['5', 0]);
    expect(await client().fetch(site.url('/endless'), { read: 'nothing' })).toMatchObject({
      status: 200,
      stopped: true,
    });
    await allClosed(site);
  });

  test('304 is an answer only to a conditional request', async () => {
    const site = await serve({ '/': reply('', { 'content-length': 99 }, 304) });
    expect((await client().send(site.url(), { headers: { 'If-None-Match': '"1"' } })).status).toBe(304);
    expect((await failure(textAt(site.url()))).status).toBe(304);
  });

  test('early hints and 100 KB of headers are read', async () => {
    const site = await serve((request, response) => {
      response.writeEarlyHints({ link: '</a.css>; rel=preload' });
      reply('page', { policy: 'x'.repeat(100_000) })(request, response);
    });
    expect(await textAt(site.url())).toBe('page');
  });

  test('a signal ends requests and waits, with no warning however many share it', async () => {
    const warned = vi.spyOn(process, 'emitWarning');
    const site = await serve({ '/': drip(forever('x')), '/busy': reply('', { 'retry-after': '25' }, 429) });
    const control = new AbortController();
    const http = client({ signal: control.signal });
    const calls = Array.from({ length: 20 }, (_, index) => http.fetch(site.url(index ? '/' : '/busy')).catch((e) => e));
    await expect.poll(() => site.requests.length, { timeout: 20_000 }).toBe(20);
    control.abort('enough');
    expect(await Promise.all(calls)).toEqual(Array(20).fill('enough'));
    await expect(http.fetch(site.url())).rejects.toBe('enough');
    expect(warned).not.toHaveBeenCalled();
  });

  test.each([
    { timeout: -1 },
    { retries: '3' },
    { auth: 'secret' },
    { headers: { a: 'secret\r\nb: c' } },
    { proxy: 'ftp://u:secret@a.test' },
  ])('refuses the setting %j without showing a secret', (options) => {
    expect(() => client(options)).toThrow(UsageError);
    expect(() => client(options)).not.toThrow(/secret/);
  });
});

describe('redirects', () => {
  test('ten are followed and no more', async () => {
    const site = await serve((request, response) => {
      const left = Number(request.url.slice(1));
      (left ? redirect(`${left - 1}`, [301, 302, 303, 307, 308][left % 5]) : reply('end'))(request, response);
    });
    expect((await client().fetch(site.url('/10'))).url).toBe(site.url('/0'));
    expect((await failure(textAt(site.url('/11')))).reason).toBe('more than 10 redirects');
  });

  test('a loop is named', async () => {
    const site = await serve({ '/a': redirect('/b'), '/b': redirect('/a') });
    expect((await failure(textAt(site.url('/a')))).message).toBe(`${site.url('/a')}: redirect loop`);
  });

  test.each([
    [Buffer.from('/café?q=é').toString('latin1'), '/caf%C3%A9?q=%C3%A9'],
    ['/caf\xe9 au lait', '/caf%E9%20au%20lait'],
  ])('the bytes of the location %s come back unchanged', async (location, path) => {
    const site = await serve(
      inTurn(
        ({ socket }) =>
          socket.end(`HTTP/1.1 302 Found\r\nconnection: close\r\nlocation: ${location}\r\n\r\n`, 'latin1'),
        reply(''),
      ),
    );
    await textAt(site.url());
    expect(site.requests[1].url).toBe(path);
  });

  test.each(['file:///no/such/file', 'ftp://a.test/', 'data:text/html,x', 'javascript:1', 'http://['])(
    '%s is not followed',
    async (to) => {
      const site = await serve(redirect(to));
      expect(await failure(textAt(site.url()))).toMatchObject({ kind: 'redirect', retryable: false });
    },
  );

  test('a failure names the URL asked for and the one reached', async () => {
    const site = await serve({ '/': redirect('/gone'), '/nowhere': reply('', {}, 302) });
    const error = await failure(textAt(site.url()));
    expect(error.message).toBe(`${site.url()}: HTTP 404 Not Found (after a redirect to ${site.url('/gone')})`);
    expect(error.status).toBe(404);
    expect((await failure(textAt(site.url('/nowhere')))).status).toBe(302);
  });

  test('a POST keeps its body within its origin, or becomes a GET as in a browser', async () => {
    const other = await serve({});
    const site = await serve({
      '/': '',
      '/away': redirect(other.url(), 307),
      '/307': redirect('/', 307),
      '/301': redirect('/', 301),
      '/303': redirect('/', 303),
    });
    const post = (path) => client().fetch(site.url(path), { method: 'POST', body: '{"é":1}' });
    await post('/307');
    expect(site.requests.at(-1)).toMatchObject({ url: '/', method: 'POST', body: '{"é":1}' });
    for (const path of ['/301', '/303']) {
      await post(path);
      expect(site.requests.at(-1)).toMatchObject({ url: '/', method: 'GET', body: '' });
    }
    expect((await failure(post('/away'))).kind).toBe('redirect');
    expect(other.requests).toEqual([]);
  });
});

describe('retries', () => {
  test.each([
    ...[408, 429, 500, 502, 503, 504, 522].map((status) => [status, 4]),
    ...[400, 401, 403, 404, 410, 501, 505].map((status) => [status, 1]),
  ])('status %i is an error after %i attempts', async (status, attempts) => {
    const site = await serve(reply('<title>Oops</title>', {}, status));
    expect(await failure(textAt(site.url()))).toMatchObject({ kind: 'status', status, retryable: attempts > 1 });
    expect(site.requests).toHaveLength(attempts);
  });

  test('a reset, a cut-off body and a 500 pass', async () => {
    const site = await serve(inTurn(reset, drip(['par'], { ending: 'cut' }), reply('', {}, 500), reply('page')));
    expect(await textAt(site.url())).toBe('page');
  });

  test('Retry-After is waited for', async () => {
    const site = await serve(inTurn(reply('', { 'retry-after': '1' }, 429), reply('page')));
    expect(await textAt(site.url())).toBe('page');
    expect(site.requests[1].time - site.requests[0].time).toBeGreaterThan(990);
  });

  test('a date in the asctime form is UTC', async () => {
    vi.stubEnv('TZ', 'Asia/Tokyo');
    onTestFinished(() => vi.unstubAllEnvs());
    const headers = { date: 'Mon, 01 Jan 2001 00:00:00 GMT', 'retry-after': 'Mon Jan  1 01:00:00 2001' };
    const site = await serve(reply('', headers, 503));
    expect((await failure(textAt(site.url()))).retryAfter).toBe(3_600_000);
  });

  test('a Retry-After beyond the timeout fails at once, read by the clock of the server', async () => {
    const headers = { date: 'Mon, 01 Jan 2001 00:00:00 GMT', 'retry-after': 'Mon, 01 Jan 2001 01:00:00 GMT' };
    const site = await serve(reply('', headers, 503));
    expect((await failure(textAt(site.url()))).reason).toBe(
      'HTTP 503 Service Unavailable; the server asks to wait 3600 s',
    );
    expect(site.requests).toHaveLength(1);
  });

  test('waits double, with jitter', () => {
    const waits = Array.from({ length: 50 }, () => retryWait({}, 3, 250));
    expect(waits.every((wait) => wait >= 500 && wait <= 1000)).toBe(true);
    expect(new Set(waits).size).toBeGreaterThan(1);
  });

  test('a POST is repeated only where the server did not act', async () => {
    const site = await serve(inTurn(reply('', {}, 503), reset, reply('')));
    await failure(client().fetch(site.url(), { method: 'POST', body: 'x' }));
    expect(site.requests).toHaveLength(2);
  });
});

describe('failures', () => {
  async function rawServer(onSocket) {
    const server = net.createServer((socket) => onSocket(socket.on('error', () => {})));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    return `127.0.0.1:${server.address().port}`;
  }

  test('an unknown host', async () => {
    expect(await failure(textAt('http://nowhere.test/'))).toMatchObject({ kind: 'dns', retryable: false });
  });

  test('a refused connection', async () => {
    const site = await serve({});
    await site.close();
    for (const host of ['127.0.0.1', 'a.test']) {
      expect(await failure(textAt(site.url('/', host)))).toMatchObject({
        reason: 'the connection was refused',
        retryable: true,
      });
    }
  });

  test.each([
    ['silence', () => {}],
    ['a slow drip', drip(forever('x'))],
  ])('%s times out and is closed', async (_, handler) => {
    const site = await serve(handler);
    expect((await failure(textAt(site.url(), { timeout: 200 }))).reason).toBe('timed out after 0.2 s');
    await allClosed(site);
  });

  test('a handshake that hangs is closed when its request is given up', async () => {
    const control = new AbortController();
    let closed;
    const host = await rawServer((socket) => {
      closed = once(socket.resume(), 'close');
      control.abort('enough');
    });
    await expect(textAt(`https://${host}`, { signal: control.signal, timeout: 0 })).rejects.toBe('enough');
    await closed;
  });

  test('an endless error page is not waited for', async () => {
    const site = await serve(drip(forever('x'), { status: 404 }));
    expect((await failure(textAt(site.url()))).status).toBe(404);
    await allClosed(site);
  });

  test('an answer that is not HTTP, or not TLS', async () => {
    const host = await rawServer((socket) => socket.resume().end('220 mail ready\r\n'));
    expect((await failure(textAt(`http://${host}`))).kind).toBe('protocol');
    expect((await failure(textAt(`https://${host}`))).kind).toBe('tls');
  });

  test.each(
    [
      ['Content-Length: 1\r\nContent-Length: 2', 'length twice'],
      [`A: ${'x'.repeat(256 * 1024)}`, 'too large'],
    ].map(([headers, fault]) => [fault, headers]),
  )('bad headers are named, and not asked for again: %s', async (fault, headers) => {
    const host = await rawServer((socket) =>
      socket
        .on('error', () => {})
        .resume()
        .end(`HTTP/1.1 200 OK\r\n${headers}\r\n\r\nx`),
    );
    const reason = expect.stringContaining(fault);
    expect(await failure(textAt(`http://${host}`))).toMatchObject({ kind: 'protocol', retryable: false, reason });
  });

  test('certificates are verified', async () => {
    const site = await serve({ '/': 'page' }, { tls: true });
    expect(await textAt(site.url(), { insecure: true })).toBe('page');
    expect((await failure(textAt(site.url()))).reason).toMatch(/^TLS failed: self-signed certificate(;|$)/);
  });

  test.each(['file:///no/such/file', 'a.test/page', 'http://', ''])('%j is not fetched', async (url) => {
    expect((await failure(textAt(url))).kind).toBe('url');
  });
});
