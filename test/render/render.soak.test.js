import { createHash } from 'node:crypto';
import dgram from 'node:dgram';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createClient, fetchDocument, readInputs, runWorker } from '../../dist/index.js';
import { asked, crawled, TITLES } from '../crawl/helpers.js';
import { hasChromium } from '../support/chromium.js';
import { runCli, startCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { hasRedis } from '../support/redis.js';
import { startRedis } from '../support/redis-server.js';
import { inTurn, redirect, reply, serve } from '../support/server.js';

const browserTest = (name, body) => test.skipIf(!hasChromium)(`${name} (needs chromium)`, body, 180_000);
const script = (code) => reply(code, { 'content-type': 'text/javascript' });
const shell = (code) => `<!doctype html><div id=app></div><script type=module>${code}</script>`;
const show = (value) => `app.innerHTML = '<h1>' + ${value} + '</h1>';`;
const fetched = (url, init = '{}') => `await (await fetch('${url}', ${init})).text()`;
const LOCAL = { allowPrivate: true, proxy: false, waitFor: 'h1' };
const heading = async (url, options) => (await fetchDocument(url, { ...LOCAL, ...options })).css('h1')[0].text;

const APP = {
  '/': '<noscript><h1>Turn on scripts</h1></noscript><div id=app></div><script type=module src=/old.js></script>',
  '/old.js': redirect('/lib/app.js'),
  '/lib/app.js': script(
    `import { name } from './name.js'; ${show(`name + ${fetched('/api', "{ method: 'POST', body: 'é' }")}`)}`,
  ),
  '/lib/name.js': script("export const name = 'Crème '"),
  '/api': 'brûlée',
};

browserTest('a crawl keeps the routes of its seeds and links', async () => {
  const links = "'<a href=#/cart></a><a href=#top></a>'";
  const site = await serve({
    '/old': redirect('/'),
    '/': shell(`app.innerHTML = '<h1>' + location.hash + '</h1>' + ${links};`),
  });
  const seeds = [site.url('/#/list'), site.url('/#tab=2'), site.url('/old#/moved')];
  expect((await crawled(TITLES, { ...LOCAL, seeds, follow: 'a' })).titles).toEqual([
    '',
    '#/cart',
    '#/list',
    '#/moved',
    '#tab=2',
  ]);
});

browserTest('query, extract and crawl read what a script builds', async () => {
  const site = await serve(APP);
  const cwd = temporaryFolder({ 'recipe.json': JSON.stringify(TITLES) });
  const record = { status: 0, stderr: '', stdout: '{"title":"Crème brûlée"}\n' };
  expect(await runCli(['query', 'h1', site.url(), '--render'])).toEqual({ ...record, stdout: 'Crème brûlée\n' });
  expect(asked(site)).toEqual(['/', '/old.js', '/lib/app.js', '/lib/name.js', '/api']);
  expect(site.requests.at(-1)).toMatchObject({ method: 'POST', body: 'é', headers: { 'user-agent': 'tagsift/0.1' } });
  expect(await runCli(['extract', 'recipe.json', site.url(), '--wait-for', '//div/h1'], { cwd })).toEqual(record);
  const crawl = ['crawl', 'recipe.json', site.url(), '--render', '--delay', '0'];
  expect(await runCli(crawl, { cwd })).toEqual(record);
  await site.close();
  expect(await runCli([...crawl, '--offline'], { cwd })).toEqual(record);
});

browserTest('a page in a legacy encoding, which fills itself late', async () => {
  const late = `<meta charset=windows-1252>${shell(`setTimeout(() => { ${show("'café'")} }, 1200)`)}`;
  const site = await serve({ '/': Buffer.from(late, 'latin1') });
  expect(await heading(site.url())).toBe('café');
});

browserTest('links go by the address that an app gives itself, unless it has a base', async () => {
  const app = shell(`history.replaceState(null, '', '/shop/tools/'); ${show("'<a href=rake></a>'")}`);
  const site = await serve({ '/': app, '/based': `<base href=/other/>${app}` });
  const recipe = { fields: { link: { css: 'a', as: 'url' } } };
  const { records } = await crawled(recipe, { seeds: [site.url(), site.url('/based')], waitFor: 'h1' });
  expect(records.map(({ link }) => link).sort()).toEqual([site.url('/other/rake'), site.url('/shop/tools/rake')]);
});

browserTest('nothing that a page does reaches a host that the address rules bar', async () => {
  const barred = await serve(reply('secret', { 'access-control-allow-origin': '*' }));
  const udp = dgram.createSocket('udp4');
  const packets = [];
  await once(udp.on('message', (packet) => packets.push(packet)).bind(0, '127.0.0.1'), 'listening');
  onTestFinished(() => udp.close());
  const url = barred.url();
  const socketUrl = url.replace('http', 'ws');
  const tries = `fetch('${url}').catch(() => {}); new WebSocket('${socketUrl}'); new EventSource('${url}');`;
  const site = await serve({
    '/': `<link rel=preconnect href=${url}><link rel=prefetch href=${url}><link rel=stylesheet href=${url}>
      <img src=${url}><iframe src=${url}></iframe><script src=${url}></script><script src=/away></script>
      <script type=speculationrules>{"prefetch":[{"urls":["${url}"]}]}</script>${shell(`${tries}
      open('${url}'); navigator.sendBeacon('${url}'); new Worker('/worker.js'); new SharedWorker('/worker.js');
      navigator.serviceWorker.register('/worker.js');
      new WebTransport('https://127.0.0.1:${udp.address().port}/').ready.catch(() => {});
      const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${udp.address().port}' },
        { urls: 'turn:127.0.0.1:${barred.port}?transport=tcp', username: 'a', credential: 'b' }] });
      peer.createDataChannel(''); await peer.setLocalDescription();
      setTimeout(() => { ${show("'tried'")} }, 2000);`)}`,
    '/away': redirect(url),
    '/worker.js': script(tries),
    '/leave': shell(`location = '${url}'`),
  });
  const pages = [];
  const inputs = ['/', '/leave'].map((page) => site.url(page, 'localhost'));
  for await (const page of readInputs(inputs, { waitFor: 'h1', namedUrls: inputs, proxy: false })) pages.push(page);
  expect(String(pages[0].bytes)).toContain('<h1>tried</h1></div>');
  expect(pages[0].warning).toContain('private or local address');
  expect(pages[1].error.message).toContain('private or local address');
  expect(asked(site)).toContain('/worker.js');
  expect({ connections: barred.connections, packets }).toEqual({ connections: 0, packets: [] });
});

browserTest("a worker's requests and a WebSocket are relayed", async () => {
  const site = await serve({
    '/': shell(`const said = (source) => new Promise((resolve) => { source.onmessage = ({ data }) => resolve(data) });
      const socket = new WebSocket('ws://' + location.host); socket.onopen = () => socket.send('hello');
      ${show("(await Promise.all([new Worker('/worker.js', { type: 'module' }), socket].map(said))).join()")}`),
    '/worker.js': script(`postMessage(${fetched('/api')})`),
    '/api': 'worker',
  });
  answerSockets(site, '\x81\x06socket');
  expect(await heading(site.url())).toBe('worker,socket');
});

browserTest("a WebSocket's message over the size limit closes it, with a warning", async () => {
  const site = await serve({
    '/': shell(`const socket = new WebSocket('ws://' + location.host); socket.onopen = () => socket.send('hello');
      socket.onmessage = socket.onclose = ({ type }) => { ${show('type')} }`),
  });
  answerSockets(site, `\x81\x7e\x04\x01${'x'.repeat(1025)}`);
  const { titles, warnings } = await crawled(TITLES, { seeds: site.url(), waitFor: 'h1', maxPageBytes: 1024 });
  expect(titles).toEqual(['close']);
  expect(warnings).toEqual([expect.stringMatching(/WebSocket broke off.*size/)]);
});

browserTest("the command ends though a server never answers a WebSocket's close", async () => {
  const site = await serve({
    '/': shell(`const socket = new WebSocket('ws://' + location.host); socket.onopen = () => socket.send('hello');
      socket.onmessage = ({ data }) => { ${show('data')} }`),
  });
  answerSockets(site, '\x81\x06socket');
  const result = await runCli(['query', 'h1', site.url(), '--wait-for', 'h1']);
  expect(result).toEqual({ status: 0, stdout: 'socket\n', stderr: '' });
});

browserTest('a page with many WebSockets draws no warning from Node', async () => {
  const site = await serve({
    '/': shell(`const open = () => new Promise((resolve) => { new WebSocket('ws://' + location.host).onopen = resolve; });
      for (let count = 0; count < 12; count++) await open();
      await new Promise((resolve) => setTimeout(resolve, 1000));
      ${show("'opened'")}`),
  });
  answerSockets(site, '\x81\x06socket');
  const result = await runCli(['query', 'h1', site.url(), '--wait-for', 'h1']);
  expect(result).toEqual({ status: 0, stdout: 'opened\n', stderr: '' });
});

browserTest('the limit of requests is named, however many have failed before it', async () => {
  // The address rules refuse these at once.
  const barred = await serve({});
  const site = await serve({
    '/': shell(`const ask = (_, index) => fetch('${barred.url('/')}' + index);
      await Promise.allSettled(Array.from({ length: 999 }, ask));
      const last = await Promise.allSettled([fetch('/a'), fetch('/b')]);
      ${show('last.map(({ status }) => status).sort()')}`),
    '/a': '',
    '/b': '',
  });
  const inputs = [site.url('/', 'localhost')];
  const pages = [];
  const options = { waitFor: 'h1', namedUrls: inputs, proxy: false, timeout: 150_000 };
  for await (const page of readInputs(inputs, options)) pages.push(page);
  expect(String(pages[0].bytes)).toContain('<h1>fulfilled,rejected</h1>');
  expect(pages[0].warning).toContain('rendered without its requests beyond the first 1000');
});

browserTest('a page too large for the browser is refused before it starts', async () => {
  const site = await serve(reply(Buffer.alloc(72 * 1024 ** 2 + 1, 'x')));
  await expect(heading(site.url(), { maxPageBytes: 2 ** 27 })).rejects.toThrow('no file over 72 MiB');
});

/** Answers the first message of each WebSocket with a frame. */
function answerSockets(site, frame) {
  site.server.on('upgrade', ({ headers }, socket) => {
    const accept = createHash('sha1').update(`${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`);
    const head = `Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept.digest('base64')}`;
    socket.on('error', () => {}).write(`HTTP/1.1 101 OK\r\n${head}\r\n\r\n`);
    socket.once('data', () => socket.write(Buffer.from(frame, 'latin1')));
  });
}

browserTest('credentials go only to their origin, and only for its own pages', async () => {
  const open = { 'access-control-allow-origin': '*', 'access-control-allow-headers': '*' };
  const other = await serve({
    '/api': reply('', open),
    '/': (request, response) =>
      reply(shell(`${fetched(site.url('/for-other'))}; ${show("'other'")}`))(request, response),
  });
  const site = await serve({
    '/': reply(
      shell(`document.cookie = 'script=1'; ${fetched('/own')}; ${fetched('/away')};
        ${fetched(other.url('/api'), "{ headers: { 'x-page': 1 } }")}; location = '${other.url()}'`),
      { 'set-cookie': 'server=1' },
    ),
    '/own': '',
    '/away': redirect(other.url('/api')),
    '/for-other': reply('', open),
  });
  expect(await heading(site.url(), { auth: 'user:password', headers: { 'x-key': 'secret' } })).toBe('other');
  const headersOf = (page) => site.requests.find(({ url }) => url === page).headers;
  expect(headersOf('/own')).toMatchObject({ 'x-key': 'secret', authorization: /Basic/, cookie: 'server=1; script=1' });
  expect(JSON.stringify([other.requests, headersOf('/for-other')])).not.toMatch(/secret|Basic/);
});

browserTest("a crawl's politeness, scope and robots.txt hold for scripts", async () => {
  const load = { now: 0, most: 0 };
  const routes = {
    '/robots.txt': 'User-agent: *\nDisallow: /private',
    '/app.js': script(`await Promise.allSettled(['/a', '/b', '/c', '/private'].map((url) => fetch(url)));
      app.innerHTML = '<h1>' + location.pathname + '</h1><a href=/two></a><a href=/leave></a>'`),
    '/leave': shell("location = '/private/page'"),
  };
  const site = await serve((request, response) => {
    load.most = Math.max(load.most, ++load.now);
    const route = routes[request.url] ?? '<div id=app></div><script type=module src=/app.js></script>';
    setTimeout(() => {
      load.now--;
      (typeof route === 'function' ? route : reply(route))(request, response);
    }, 20);
  });
  const options = { seeds: site.url(), follow: ['a'], render: true, delay: 50, perHost: 1 };
  const { titles, warnings, skipped } = await crawled(TITLES, options);
  expect(titles).toEqual(['/', '/two']);
  expect(warnings[0]).toContain('/private: disallowed by robots.txt');
  expect(skipped).toMatchObject([{ url: site.url('/private/page') }]);
  expect(asked(site).filter((url) => /private|app/.test(url))).toEqual(['/app.js']);
  expect(load.most).toBe(1);
  const gaps = site.requests.slice(1).map(({ time }, index) => time - site.requests[index].time);
  expect(Math.min(...gaps)).toBeGreaterThanOrEqual(50);
});

browserTest('a warning names the request of the page, and not the robots.txt that failed before it', async () => {
  const other = await serve({ '/robots.txt': reply('', {}, 503) });
  const site = await serve({ '/': `<h1>home</h1><script src=${other.url('/lib.js')}></script>` });
  const { warnings } = await crawled(TITLES, { seeds: site.url(), render: true, allowPrivate: true });
  expect(warnings).toEqual([expect.stringContaining(`rendered without ${other.url('/lib.js')}: HTTP 503`)]);
});

browserTest('content is fresh under an unchanged shell, and a failed request for it is retried', async () => {
  const site = await serve({
    '/': (request, response) =>
      reply(
        shell(show(fetched('/api'))),
        { etag: '"1"' },
        request.headers['if-none-match'] ? 304 : 200,
      )(request, response),
    '/api': inTurn(reply('', {}, 503), reply('old'), reply('new')),
  });
  const options = { seeds: site.url(), state: temporaryFolder() };
  expect((await crawled(TITLES, options)).titles).toEqual([null]);
  expect((await crawled(TITLES, { ...options, render: true })).titles).toEqual(['old']);
  expect((await crawled(TITLES, { ...options, render: true })).titles).toEqual(['new']);
});

browserTest('a page that hangs or never shows the selector fails alone', async () => {
  const site = await serve({
    '/hang': shell('for (;;);'),
    '/empty': shell('alert(1)'),
    '/good': shell(show("'good'")),
  });
  const urls = ['/hang', '/empty', '/good'].map((page) => site.url(page));
  const { status, stdout, stderr } = await runCli(['query', 'h1', ...urls, '--wait-for', 'h1', '--timeout', '8']);
  expect({ status, stdout }).toEqual({ status: 3, stdout: 'good\n' });
  expect(stderr).toMatch(/\/hang: the page hung.*\n.*\/empty: nothing matched "h1" within 8 s/);
});

browserTest('a selector that never appears is named, whatever else goes wrong', async () => {
  const site = await serve({ '/hang': shell('for (;;);'), '/': shell("fetch('/api')"), '/api': reply('', {}, 500) });
  const { status, stderr } = await runCli([
    'query',
    'h1',
    site.url('/hang'),
    site.url(),
    '--wait-for',
    '.never',
    '--timeout',
    '4',
  ]);
  expect(status).toBe(3);
  expect(stderr).toMatch(/the page hung.*; nothing matched ".never"\n.*HTTP 500 .*; nothing matched ".never"\n/);
});

browserTest('the wait for a selector ends although there is no timeout', async () => {
  const site = await serve({ '/': '<p>nothing more is coming' });
  await expect(fetchDocument(site.url(), { ...LOCAL, timeout: 0 })).rejects.toThrow('nothing matched "h1" within 30 s');
});

/** A program that starts Chromium with `flags`, and the process ids of those that it has started. */
function ownBrowser(flags = '') {
  const folder = temporaryFolder({ browser: `#!/bin/sh\necho $$ >> "$0.pids"\nexec chromium ${flags} "$@"\n` });
  const chromium = path.join(folder, 'browser');
  fs.chmodSync(chromium, 0o755);
  return { chromium, pids: () => fs.readFileSync(`${chromium}.pids`, 'utf8').trim().split('\n').map(Number) };
}

browserTest('a page that crashes its tab fails alone', async () => {
  const { chromium } = ownBrowser('--js-flags=--max-old-space-size=32');
  const site = await serve({
    '/greedy': shell('for (let all = []; ; ) all = [all, {}];'),
    '/good': shell(show("'good'")),
  });
  const seeds = [site.url('/greedy'), site.url('/good')];
  const { titles, failed } = await crawled(TITLES, { seeds, waitFor: 'h1', chromium, timeout: 120_000 });
  expect({ titles, failed }).toMatchObject({ titles: ['good'], failed: [{ reason: 'the page crashed the browser' }] });
});

browserTest('one browser serves all pages, and is started again if it dies', async () => {
  const { chromium, pids } = ownBrowser();
  const site = await serve({
    '/page': shell(show(fetched('/api'))),
    '/api': inTurn(reply('good'), () => process.kill(pids()[0], 'SIGKILL'), reply('good')),
  });
  const seeds = [1, 2, 3, 4].map((number) => site.url(`/page?${number}`));
  expect((await crawled(TITLES, { seeds, waitFor: 'h1', chromium, perHost: 1 })).titles).toEqual(Array(4).fill('good'));
  expect(pids()).toHaveLength(2);
});

browserTest('a browser that freezes is ended, and its pages go to a new one', async () => {
  const { chromium, pids } = ownBrowser();
  const signal = (name) => {
    try {
      return process.kill(pids()[0], name);
    } catch {
      return false;
    }
  };
  let wasEnded;
  const freeze = async (request, response) => {
    signal('SIGSTOP');
    reply('lost')(request, response);
    // It has a minute and a half to come round, which passes quickly here.
    for (let seconds = 0; seconds < 200 && signal(0); seconds++) {
      vi.advanceTimersByTime(1000);
      await sleep(20);
    }
    wasEnded = !signal('SIGKILL');
  };
  const site = await serve({ '/page': shell(show(fetched('/api'))), '/api': inTurn(freeze, reply('good')) });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const seeds = [1, 2, 3].map((number) => site.url(`/page?${number}`));
  const { titles } = await crawled(TITLES, { seeds, waitFor: 'h1', chromium });
  expect({ titles, wasEnded }).toEqual({ titles: Array(3).fill('good'), wasEnded: true });
  expect(pids()).toHaveLength(2);
});

test.skipIf(!hasChromium || !hasRedis)(
  'workers render, and keep the delay between all their requests (needs chromium and redis-server)',
  { timeout: 180_000 },
  async () => {
    const { url: queue, close } = await startRedis();
    onTestFinished(close);
    const api = await serve(reply('data', { 'access-control-allow-origin': '*' }));
    // Each page goes on asking until the other has begun to, so their requests overlap.
    const asking = (name) =>
      shell(`while (${fetched('/state')} === 'alone') await fetch('${api.url(`/${name}`)}'); ${show(`'${name}'`)}`);
    const state = (request, response) => {
      const isOver = ['/a', '/b'].every((path) => asked(api).filter((url) => url === path).length >= 4);
      reply(isOver ? 'over' : 'alone')(request, response);
    };
    const sites = await Promise.all(['a', 'b'].map((name) => serve({ '/': asking(name), '/state': state })));
    const stop = new AbortController();
    const workers = sites.map(() => runWorker({ queue, concurrency: 1, signal: stop.signal }).catch(() => {}));
    const options = { queue, seeds: sites.map(({ origin }) => origin), waitFor: 'h1', delay: 200, timeout: 0 };
    const { titles } = await crawled(TITLES, { ...options, robots: false }).finally(() => stop.abort());
    await Promise.all(workers);
    expect(titles).toEqual(['a', 'b']);
    // On a busy machine the first may arrive late.
    expect(api.requests.at(-1).time - api.requests[0].time).toBeGreaterThan(200 * (api.requests.length - 3));
  },
);

test('--render is suggested for an empty shell, and not for a page with text', { timeout: 60_000 }, async () => {
  const site = await serve({ '/': shell(''), '/text': `${shell('')}<p>${'word '.repeat(100)}` });
  const cwd = temporaryFolder({ 'recipe.json': JSON.stringify(TITLES) });
  for (const command of [
    ['query', 'h1'],
    ['extract', 'recipe.json'],
    ['crawl', 'recipe.json'],
  ]) {
    expect((await runCli([...command, site.url()], { cwd })).stderr).toContain('--render');
    expect((await runCli([...command, site.url('/text')], { cwd })).stderr).not.toContain('--render');
  }
});

test('what cannot be rendered is a mistake of usage', { timeout: 60_000 }, async () => {
  const site = await serve(APP);
  const cwd = temporaryFolder({ 'page.html': shell('') });
  const mistake = (text) => ({ status: 2, stdout: '', stderr: expect.stringContaining(text) });
  expect(await runCli(['query', 'h1', 'page.html', '--render'], { cwd })).toEqual(mistake('page.html is not one'));
  expect(await runCli(['query', 'h1', site.url(), '--render', '--chromium', 'absent'])).toEqual(
    mistake('no browser at absent'),
  );
});

browserTest('Ctrl-C leaves no temporary folder', async () => {
  let arrive;
  const reached = new Promise((resolve) => {
    arrive = resolve;
  });
  const site = await serve({ '/': shell(fetched('/hang')), '/hang': () => arrive() });
  const TMPDIR = temporaryFolder({});
  const child = startCli(['query', 'h1', site.url(), '--render'], { env: { TMPDIR, NODE_DISABLE_COMPILE_CACHE: '1' } });
  await reached;
  expect(fs.readdirSync(TMPDIR)).not.toEqual([]);
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
  expect(fs.readdirSync(TMPDIR)).toEqual([]);
});

browserTest('a page gets and sets cookies as in a browser', async () => {
  const other = await serve(reply('', { 'set-cookie': 'theirs=guest' }), { host: '127.0.0.2' });
  const post = (url, credentials) =>
    `await fetch('${url}', { method: 'POST', mode: 'no-cors', credentials: '${credentials}' })`;
  const site = await serve({
    '/': shell(`${post(other.url('/omit'), 'omit')}; ${post(other.url('/include'), 'include')};
      ${post('/omit', 'omit')}; ${post('/own', 'same-origin')};
      for (const url of ['${other.url('/socket')}', '/socket'])
        await new Promise((done) => { new WebSocket(url).onclose = done });
      ${show('document.cookie')}`),
    '/omit': reply('', { 'set-cookie': 'session=guest' }),
    '/own': reply('', { 'set-cookie': ['renewed=1; HttpOnly', 'old=; Max-Age=0'] }),
    '/next': '',
  });
  const cookiesText = `#HttpOnly_127.0.0.1 FALSE / FALSE 0 session mine
    127.0.0.1 FALSE / FALSE 0 theme crème
    127.0.0.1 FALSE / FALSE 0 old 1
    127.0.0.2 FALSE / FALSE 0 theirs secret`;
  const client = await createClient({ ...LOCAL, cookiesText });
  expect(await heading(site.url(), { client })).toBe('theme=crème');
  await client.fetch(site.url('/next'));
  await client.fetch(other.url('/next'));
  const sent = ({ requests }) =>
    Object.fromEntries(requests.map(({ url, headers }) => [url, headers.cookie?.split('; ').sort()]));
  const theme = Buffer.from('theme=crème').toString('latin1');
  const [before, after] = [
    ['old=1', 'session=mine', theme],
    ['renewed=1', 'session=mine', theme],
  ];
  expect(sent(site)).toStrictEqual({
    '/': before,
    '/omit': undefined,
    '/own': before,
    '/socket': after,
    '/next': after,
  });
  expect(sent(other)).toStrictEqual({
    '/omit': undefined,
    '/include': undefined,
    '/socket': undefined,
    '/next': ['theirs=secret'],
  });
});
