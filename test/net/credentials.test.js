import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { inspect } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { inTurn, redirect, reply, serve } from '../support/server.js';
import { client, failure, textAt } from './helpers.js';

const basic = (login) => `Basic ${Buffer.from(login).toString('base64')}`;
const sent = (site, name) => site.requests.map(({ headers }) => headers[name]);

describe('credentials', () => {
  const SECRETS = {
    auth: 'mé:pa:ss',
    headers: { Cookie: 'a=1', 'X-Key': 'k', 'Accept-Language': 'fr' },
    userAgent: 'mine',
  };

  test.each(['another port', 'another host'])('do not follow a redirect to %s, and return with it', async (where) => {
    const routes = {};
    const [home, other] = [await serve(routes), await serve(routes)];
    routes['/'] = redirect(where === 'another port' ? other.url('/away') : home.url('/away', 'b.test'));
    routes['/away'] = redirect(home.url('/back'));
    routes['/back'] = '';
    await textAt(home.url(), SECRETS, { headers: { 'x-own': 'o' } });

    const at = (url) => [...home.requests, ...other.requests].find((request) => request.url === url).headers;
    const secrets = { authorization: basic('mé:pa:ss'), cookie: 'a=1', 'x-key': 'k', 'x-own': 'o' };
    expect(at('/')).toMatchObject(secrets);
    expect(at('/back')).toMatchObject(secrets);
    expect(Object.keys(at('/away')).filter((name) => name in secrets)).toEqual([]);
    expect(at('/away')).toMatchObject({ 'accept-language': 'fr', 'user-agent': 'mine' });
  });

  test('go only to the listed origins where there is a list', async () => {
    const site = await serve(reply(''));
    const http = client({
      ...SECRETS,
      namedUrls: [site.url('/', 'a.test')],
      credentialUrls: [site.url('/', 'b.test')],
    });
    for (const host of ['a.test', 'b.test', 'sub.a.test']) await http.send(site.url('/page', host));
    expect(sent(site, 'x-key')).toEqual(['k', 'k', undefined]);
  });

  test('in a URL serve its origin, and are left out of the response', async () => {
    const site = await serve({
      '/': redirect('/in'),
      '/in': '',
      '/out': (...call) => redirect(site.url('/in', 'b.test'))(...call),
    });
    const url = site.url('/', 'mé:p%40ss%@a.test');
    expect((await client().fetch(url)).url).toBe(site.url('/in', 'a.test'));
    await client({ namedUrls: [url] }).fetch(site.url('/out', 'a.test'));
    expect(sent(site, 'authorization')).toEqual([...Array(3).fill(basic('mé:p@ss%')), undefined]);
  });

  test('are in no error', async () => {
    const site = await serve({
      '/ftp': redirect('ftp://me:hunter2@a.test/'),
      '/on': redirect('//me:hunter2@nowhere.test/'),
    });
    const urls = ['/missing', '/ftp', '/on'].map((page) => site.url(page, 'me:hunter2@a.test'));
    urls.push(
      'ftp://me:hunter2@a.test/',
      'me:hunter2@a.test',
      'http://me:hunter2@a.test:port/',
      'http://me:hunter2/#@a.test',
    );
    for (const url of urls) expect(inspect(await failure(textAt(url)), { depth: 9 })).not.toContain('hunter2');
  });
});

describe('cookies', () => {
  test('are kept across redirects, also to the same URL, and stay with their host', async () => {
    const site = await serve(
      inTurn(
        redirect('/', 302, { 'set-cookie': ['a=1', 'b=2; Domain=a.test', 'c=3; Domain=b.test', 'd=4; Path=/else'] }),
        (...call) => redirect(site.url('/', 'sub.a.test'))(...call),
        (...call) => redirect(site.url('/', 'b.test'))(...call),
        reply(''),
      ),
    );
    await textAt(site.url('/', 'a.test'));
    await textAt(site.url('/', 'a.test'));
    expect(sent(site, 'cookie')).toEqual([undefined, 'a=1; b=2', 'b=2', undefined, undefined]);
  });

  function fileWith(content) {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tagsift-'));
    onTestFinished(() => fs.rmSync(folder, { recursive: true }));
    fs.writeFileSync(path.join(folder, 'cookies.txt'), content);
    return path.join(folder, 'cookies.txt');
  }

  const JAR = `# Netscape HTTP Cookie File

.a.test|TRUE|/|FALSE|0|wide|1 2
#HttpOnly_a.test|FALSE|/|FALSE|99999999999|narrow|3
a.test|FALSE|/|FALSE||empty|
a.test|FALSE|/|TRUE|0|secure|4
a.test|FALSE|/|FALSE|1|expired|5
127.0.0.1|FALSE|/|FALSE|0|ip|6
localhost|FALSE|/|FALSE|0|local|7`.replaceAll('|', '\t');

  test.each([
    ['clean', JAR],
    ['with a BOM and CRLF', `\ufeff${JAR.replaceAll('\n', '\r\n')}\r\n`],
    ['in UTF-16', Buffer.from(`\ufeff${JAR}`, 'utf16le')],
    ['with spaces for tabs', JAR.replaceAll('\t', '    ')],
  ])('come from a cookies.txt file, %s', async (_, content) => {
    const site = await serve(reply(''));
    const http = client({ cookiesFile: fileWith(content) });
    for (const host of ['a.test', 'sub.a.test', 'b.test', '127.0.0.1', 'localhost'])
      await http.send(site.url('/', host));
    const cookies = sent(site, 'cookie').map((header) => header?.split('; ').sort().join('; '));
    expect(cookies).toEqual(['empty=; narrow=3; wide=1 2', 'wide=1 2', undefined, 'ip=6', 'local=7']);
  });

  test.each([
    ['# Netscape HTTP Cookie File\n\n', 'has no cookies'],
    ['a.test\tFALSE\t/\tFALSE\t4,102,444,800\tid\t1', ":1: the cookie's expiry"],
    ['a.test\tFALSE\t/\tFALSE\t0\tid\ta\0b', ':1: the cookie has a control'],
  ])('a file with %j is refused', (text, message) => {
    const cookiesFile = path.join(temporaryFolder({ 'cookies.txt': text }), 'cookies.txt');
    expect(() => client({ cookiesFile })).toThrow(message);
  });

  test('a file that is missing or of another format is refused', () => {
    const cookiesFile = fileWith('# export\n[{"value":"hunter2"}]');
    expect(() => client({ cookiesFile })).toThrow(/cookies.txt:2: not a cookies.txt line/);
    expect(() => client({ cookiesFile: `${cookiesFile}.gone` })).toThrow(/cannot read the cookies file/);
  });
});

describe('notices', () => {
  test('the command names expired cookies and dropped credentials once each, without their values', async () => {
    const other = await serve(reply('<title>Guest</title>'));
    const site = await serve(redirect(other.url()));
    const cwd = temporaryFolder({ 'c.txt': 'a.test FALSE / FALSE 9 sid secret\na.test FALSE / FALSE 9 cart secret' });
    const args = ['title', site.url('/1'), site.url('/2'), '--cookies', 'c.txt', '--auth', 'me:secret'];
    const { status, stderr } = await runCli(args, { cwd });
    expect([status, ...stderr.trim().split('\n')]).toEqual([
      0,
      'warning: c.txt: 2 expired cookies will not be sent (sid for a.test, cart for a.test)',
      `warning: ${site.origin} redirects to ${other.origin}, which gets no credentials; to send them, name that address`,
    ]);
  });

  test('a redirect that drops nothing gets none', async () => {
    const other = await serve(reply(''));
    const site = await serve(redirect(other.url()));
    const warnings = [];
    const onWarning = (message) => warnings.push(message);
    await textAt(site.url(), { onWarning, headers: { accept: '*/*' } });
    await textAt(site.url(), { onWarning, auth: 'me:secret', namedUrls: [site.url(), other.url()] });
    expect(warnings).toEqual([]);
    await client({ onWarning }).send(site.url().replace('//', '//me:secret@'));
    expect(warnings).toHaveLength(1);
  });
});
