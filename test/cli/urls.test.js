import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { drip, inTurn, redirect, reply, serve } from '../support/server.js';

const titled = (title) => `<!doctype html><meta charset=utf-8><title>${title}</title>`;

test('URLs run several at a time, within the limit for a host, and print in input order among files', async () => {
  const held = [];
  let most = 0;
  const site = await serve((request, response) => {
    most = Math.max(
      most,
      held.push(() => reply(titled(request.url))(request, response)),
    );
    if (held.length === 3)
      setTimeout(
        () =>
          held
            .splice(0)
            .reverse()
            .map((answer) => answer()),
        30,
      );
  });
  const cwd = temporaryFolder({ 'a.html': titled('file') });
  const paths = Array.from({ length: 9 }, (_, index) => `/${index}`);
  const urls = paths.map((path) => site.url(path));
  const { stdout } = await runCli(['title', '--per-host', '3', ...urls.toSpliced(2, 0, 'a.html')], { cwd });
  expect(stdout).toBe(`${paths.toSpliced(2, 0, 'file').join('\n')}\n`);
  expect(most).toBe(3);
});

test('title and --until end a download that never would', async () => {
  const site = await serve(drip([titled('Café'), '<p>one<p>two<hr><p>three'], { ending: 'hang' }));
  expect(await runCli(['title', site.url()])).toEqual({ status: 0, stdout: 'Café\n', stderr: '' });
  expect((await runCli(['query', 'p', site.url(), '--until', '<hr>'])).stdout).toBe('one\ntwo\n');
});

test('a page without a title keeps its line', async () => {
  const cwd = temporaryFolder({ 'a.html': '<p>', 'b.html': titled('B') });
  expect(await runCli(['title', 'a.html', 'b.html'], { cwd })).toMatchObject({ status: 1, stdout: '\nB\n' });
});

test('a URL that fails keeps its line among titles, unless they name their source', async () => {
  const site = await serve({ '/a': titled('A'), '/b': titled('B') });
  const urls = ['/no', '/a', '/no', '/no', '/b', '/no'].map((path) => site.url(path));
  expect(await runCli(['title', ...urls])).toMatchObject({ status: 3, stdout: '\nA\n\n\nB\n\n' });
  expect((await runCli(['title', '-H', ...urls])).stdout).toBe(`${urls[1]}\tA\n${urls[4]}\tB\n`);
});

test("a page has the header's charset and the address that it was redirected to", async () => {
  const page = reply(Buffer.from('<a href=x>\xc0</a>', 'latin1'), { 'content-type': 'text/html; charset=koi8-r' });
  const site = await serve({ '/': redirect('/deep/'), '/deep/': page });
  const cwd = temporaryFolder({ 'r.yaml': "fields: { text: a, link: { css: 'a::attr(href)', as: url } }" });
  const { stdout } = await runCli(['extract', 'r.yaml', site.url()], { cwd });
  expect(JSON.parse(stdout)).toEqual({ text: 'ю', link: site.url('/deep/x') });
});

test('credentials reach the named origin alone, and a login is never printed', async () => {
  const other = await serve(reply(titled('other')));
  const site = await serve(redirect(other.url()));
  const cwd = temporaryFolder({ 'c.txt': '127.0.0.1\tFALSE\t/\tFALSE\t0\tid\t7\n' });
  const flags = ['--header', 'X-Key: a:b', '--user-agent', 'mine', '--auth', 'u:p', '--cookies', 'c.txt'];
  await runCli(['title', site.url(), ...flags], { cwd });
  const expected = { 'x-key': 'a:b', 'user-agent': 'mine', authorization: 'Basic dTpw', cookie: 'id=7' };
  expect(site.requests[0].headers).toMatchObject(expected);
  expect(JSON.stringify(other.requests[0].headers)).not.toMatch(/x-key|authorization/);
  const { stdout } = await runCli(['title', '-H', site.url().replace('//', '//me:secret@')]);
  expect(stdout).toBe(`${site.url()}\tother\n`);
});

test('a redirect to a private host that was not named needs --allow-private', async () => {
  const inner = await serve(reply(titled('inner')), { host: '127.0.0.2' });
  const site = await serve(redirect(inner.url()));
  expect(await runCli(['title', site.url()])).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('--allow-private'),
  });
  expect(inner.connections).toBe(0);
  expect((await runCli(['title', site.url(), '--allow-private'])).stdout).toBe('inner\n');
});

test('each bad URL gets one line with its cause, and the others still run', async () => {
  const site = await serve({
    '/loop': redirect('/loop'),
    '/bomb': reply(gzipSync(Buffer.alloc(5e6, ' ')), { 'content-encoding': 'gzip' }),
    '/pdf': reply('%PDF-1.7 and so on'),
    '/cut': drip(['<p>half'], { ending: 'cut' }),
    '/good': inTurn(reply('', {}, 503), reply('<p>good')),
  });
  const closed = await serve({});
  await closed.close();
  const causes = [
    [closed.url(), 'the connection was refused'],
    [site.url('/missing'), 'HTTP 404 Not Found'],
    [site.url('/loop'), 'redirect loop'],
    [site.url('/bomb'), 'the page is over the limit of 1 MiB; raise it with --max-page-bytes'],
    [site.url('/pdf'), 'this is a PDF, not a page'],
    [site.url('/cut'), 'the response was cut off before its end'],
    ['ftp://127.0.0.1/', 'only http: and https: URLs can be fetched'],
    ['www.site.test/a?b', 'no such file or directory; a URL starts with https:// or http://'],
    ['127.0.0.1:8471/a', 'no such file or directory; a URL starts with https:// or http://'],
  ];
  const urls = [...causes.map(([url]) => url), site.url('/good')];
  expect(await runCli(['query', 'p', ...urls, '--retries', '1', '--max-page-bytes', '1M'])).toEqual({
    status: 3,
    stdout: 'good\n',
    stderr: causes.map(([url, cause]) => `error: ${url}: ${cause}\n`).join(''),
  });
});

test('silence and a slow drip time out', async () => {
  const site = await serve({ '/silent': () => {}, '/drip': drip('<p>'.repeat(9999), { pause: 20 }) });
  const urls = [site.url('/silent'), site.url('/drip')];
  const { status, stderr } = await runCli(['query', 'p', ...urls, '--timeout', '0.3']);
  expect([status, stderr]).toEqual([3, urls.map((url) => `error: ${url}: timed out after 0.3 s\n`).join('')]);
});

test.each([
  ['--header', 'secret'],
  ['--auth', 'secret'],
  ['--concurrency', '0'],
  ['--timeout', 'soon'],
  ['--cookies', 'missing.txt'],
])('%s %s is wrong usage', async (...flag) => {
  const site = await serve({});
  const { status, stderr } = await runCli(['title', site.url(), ...flag]);
  expect([status, site.connections]).toEqual([2, 0]);
  expect(stderr).not.toContain('secret');
});
