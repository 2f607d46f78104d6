import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { hasChromium } from '../support/chromium.js';
import { CLI, runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { drip, redirect, reply, serve } from '../support/server.js';

const LOCAL = ['--allow-private', '--delay', '0'];
const PROSE = 'Ferns like shade, damp soil and still air. Water them when the top of the soil feels dry to the touch.';
const ARTICLE = `<html lang=en><title>Growing ferns</title><nav><a href=/>Home</a> <a href=/shop>Shop</a></nav>
  <article><h1>Growing ferns</h1><p>${PROSE}<p>${PROSE} See <a href=soil>the soil</a>.</article>`;
const listing = (names, next) =>
  `<ul>${names.map((name, at) => `<li class=plant><h2>${name}</h2><b class=price>£${at + 1}.50</b>`).join('')}</ul>${next ? `<a class=next href=${next}>Next</a>` : ''}`;
const SHOP = { '/1': listing(['Fern', 'Moss', 'Ivy'], '/2'), '/2': listing(['Oak'], '/3'), '/3': listing(['Elm']) };
const RECIPE = { each: '.plant', fields: { name: 'h2' } };

async function connect(flags = LOCAL, options = {}) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', ...flags], ...options }),
  );
  onTestFinished(() => client.close());
  const call = async (name, given, settings) => {
    const { content, isError } = await client.callTool({ name, arguments: given }, settings);
    const texts = content.map(({ text }) => text);
    return isError ? { error: texts[0] } : { data: texts[0], notes: texts.at(-1) };
  };
  return { client, call };
}

const valuesOf = ({ data }) => data.trim().split('\n').map(JSON.parse);

describe('the tools', () => {
  test('are listed with the arguments that an agent may give', async () => {
    const { tools } = await (await connect([])).client.listTools();
    expect(tools.map(({ name }) => name)).toEqual(['read', 'query', 'extract', 'learn', 'crawl']);
    expect(Object.keys(tools[4].inputSchema.properties).sort()).toEqual(
      'exclude follow include maxDepth maxPages offset recipe sites url'.split(' '),
    );
    const [read] = (await (await connect(['--allow-render'])).client.listTools()).tools;
    expect(read.inputSchema.properties).toHaveProperty('waitFor');
    expect(read.inputSchema.properties).not.toHaveProperty('chromium');
  });

  test('read gives the main content, the whole page, or JSON as it is', async () => {
    const json = reply('{"a": 1}', { 'content-type': 'application/json' });
    const site = await serve({
      '/ferns': ARTICLE,
      '/api': json,
      '/app': '<div id=app></div><script src=app.js></script>',
    });
    const { call } = await connect();
    const { data, notes } = await call('read', { url: site.url('/ferns') });
    expect(data).toBe(`# Growing ferns\n\n${PROSE}\n\n${PROSE} See [the soil](${site.url('/soil')}).`);
    expect(JSON.parse(notes)).toEqual({ url: site.url('/ferns'), title: 'Growing ferns', language: 'en' });
    expect((await call('read', { url: site.url('/ferns'), whole: true })).data).toContain('[Shop]');
    expect((await call('read', { url: site.url('/api') })).data).toBe('{"a": 1}');
    expect((await call('read', { url: site.url('/app') })).notes).toContain('needs --allow-render');
    expect((await call('read', { url: site.url('/gone') })).error).toContain('404');
  });

  test.skipIf(!hasChromium)(
    'read renders where that is allowed, as the content command does (needs chromium)',
    async () => {
      const site = await serve({ '/': `<div id=app></div><script>app.innerHTML = '<p>${PROSE}'</script>` });
      const { call } = await connect([...LOCAL, '--allow-render']);
      expect((await call('read', { url: site.url(), waitFor: 'p' })).data).toBe(PROSE);
      expect((await runCli(['content', site.url(), '--wait-for', 'p'])).stdout).toBe(`${PROSE}\n`);
    },
  );

  test('query takes CSS, XPath and JSONPath', async () => {
    const site = await serve({ ...SHOP, '/api': reply('{"a": [{"b": 1}]}', { 'content-type': 'application/json' }) });
    const { call } = await connect();
    const query = (selector, more) => call('query', { url: site.url('/1'), selector, ...more });
    expect(await query('h2')).toEqual({ data: '"Fern"\n"Moss"\n"Ivy"\n', notes: '3 values.' });
    expect(valuesOf(await query('count(//li)'))).toEqual([3]);
    expect(valuesOf(await query('(//h2)[1]', { take: 'html' }))).toEqual(['<h2>Fern</h2>']);
    expect(valuesOf(await query('$.a[*]', { url: site.url('/api') }))).toEqual([{ b: 1 }]);
    expect((await query('h2[')).error).toContain('h2[');
  });

  test('learn writes a recipe that extract runs', async () => {
    const site = await serve(SHOP);
    const { call } = await connect();
    const learned = await call('learn', { url: site.url('/1'), examples: { name: 'Fern', price: '£1.50' } });
    expect(learned.notes).toContain('3 records');
    expect(valuesOf(await call('extract', { url: site.url('/2'), recipe: learned.data }))).toMatchObject([
      { name: 'Oak' },
    ]);
    expect((await call('learn', { url: site.url('/1'), examples: { name: 'Fernn' } })).error).toContain('"Fern"');
    expect((await call('extract', { url: site.url('/1'), recipe: { felds: {} } })).error).toContain('fields');
  });

  test('crawl follows links, reports its progress and its failures, and writes nothing', async () => {
    const site = await serve({ ...SHOP, '/3': listing(['Elm'], '/4'), '/ferns': ARTICLE });
    const cwd = temporaryFolder();
    const { call } = await connect(LOCAL, { cwd });
    const onprogress = vi.fn();
    const crawled = await call('crawl', { url: site.url('/1'), recipe: RECIPE, follow: ['a.next'] }, { onprogress });
    expect(valuesOf(crawled).map(({ name }) => name)).toEqual(['Fern', 'Moss', 'Ivy', 'Oak', 'Elm']);
    expect(crawled.notes).toMatch(/\/4: .*404.*5 records from 3 pages; 1 failed/s);
    expect(onprogress).toHaveBeenCalledWith({ progress: 1 });
    expect(valuesOf(await call('crawl', { url: site.url('/ferns') }))).toEqual([
      { url: site.url('/ferns'), title: 'Growing ferns', markdown: expect.stringContaining(PROSE) },
    ]);
    expect(fs.readdirSync(cwd)).toEqual([]);
  });
});

describe('bounds', () => {
  test('a long result comes in parts that fit together, from one request', async () => {
    const names = [...Array.from({ length: 40 }, (_, at) => `Plant ${at}`), '🌿'.repeat(150)];
    const site = await serve({ '/': listing(names) });
    const { call } = await connect([...LOCAL, '--max-characters', '100']);
    const given = { url: site.url(), selector: 'h2' };
    expect((await call('query', { ...given, offset: 5 })).error).toContain('without "offset"');
    const parts = [];
    for (let offset = 0; offset >= 0; ) {
      const { data, notes } = await call('query', { offset, ...given });
      parts.push(data);
      offset = Number(/"offset": (\d+)/.exec(notes)?.[1] ?? -1);
    }
    expect(parts.filter((part) => part.length > 100 || !part.isWellFormed())).toEqual([]);
    expect(parts[0]).toMatch(/"\n$/);
    expect(valuesOf({ data: parts.join('') })).toEqual(names);
    expect(site.requests).toHaveLength(1);
  });

  test('a result that is too large to keep says so', async () => {
    const site = await serve({ '/': `<div>${'word '.repeat(200)}`.repeat(400) });
    const { notes } = await (await connect()).call('query', { url: site.url(), selector: 'div' });
    expect(notes).toContain('The result is incomplete');
  });

  test("a crawl keeps to the user's limits, and gives what it has", async () => {
    const site = await serve({ ...SHOP, '/4': listing(['Yew'], '/slow'), '/slow': drip(['<p>'], { ending: 'hang' }) });
    const crawl = async (flags, start) =>
      (await connect([...LOCAL, ...flags])).call('crawl', {
        url: site.url(start),
        recipe: RECIPE,
        follow: ['a'],
        maxPages: 50,
      });
    expect((await crawl(['--max-pages', '2'], '/1')).notes).toContain('stopped at 2 pages, with 1 more queued');
    const late = await crawl(['--crawl-timeout', '3'], '/4');
    expect(valuesOf(late)).toEqual([{ name: 'Yew' }]);
    expect(late.notes).toContain('stopped after 3 s');
  });

  test('a call that is cancelled ends its request, and the server ends with its input', async () => {
    const site = await serve({ '/': drip(['<p>'], { ending: 'hang' }) });
    const controller = new AbortController();
    const calling = (await connect()).call('read', { url: site.url() }, { signal: controller.signal });
    await vi.waitUntil(() => site.requests.length, 10_000);
    const [socket] = site.open;
    controller.abort();
    await expect(calling).rejects.toThrow();
    await vi.waitUntil(() => socket.destroyed, 10_000);
    expect(await runCli(['mcp'])).toEqual({ status: 0, stdout: '', stderr: '' });
  });
});

describe("an agent has a stranger's rights", () => {
  test('no tool reaches a private address', async () => {
    const site = await serve(SHOP);
    const url = site.url('/1');
    const { call } = await connect([]);
    for (const [name, given] of [
      ['read', { url }],
      ['read', { url: site.url('/1', 'localhost') }],
      ['query', { url, selector: 'h2' }],
      ['extract', { url, recipe: RECIPE }],
      ['learn', { url }],
      ['crawl', { url, sites: ['127.0.0.1'], include: [`${site.origin}/*`] }],
      ['crawl', { recipe: { ...RECIPE, crawl: { start: [url] } } }],
    ]) {
      expect((await call(name, given)).error).toContain('--allow-private');
    }
    expect((await call('read', { url, allowPrivate: true })).error).toContain('additional properties');
    expect((await call('read', { url, render: true })).error).toContain('additional properties');
    expect(site.connections).toBe(0);
  });

  test('files are read only within an allowed folder', async () => {
    const root = temporaryFolder({
      'pages/a.html': '<p>open',
      'pages-2/b.html': '<p>secret',
      'recipe.yaml': 'fields: {a: p}',
    });
    const inRoot = (name) => path.join(root, name);
    fs.symlinkSync(inRoot('pages-2/b.html'), inRoot('pages/link.html'));
    expect((await (await connect([], { cwd: root })).call('read', { url: 'pages/a.html' })).error).toContain(
      '--allow-files',
    );
    const { call } = await connect(['--allow-files', 'pages'], { cwd: root });
    for (const url of ['a.html', inRoot('pages/a.html'), pathToFileURL(inRoot('pages/a.html')).href]) {
      expect((await call('read', { url })).data).toBe('open');
    }
    for (const url of ['../pages-2/b.html', '../missing.html', 'link.html', inRoot('pages-2/b.html')]) {
      expect((await call('read', { url })).error).toContain('--allow-files');
    }
    expect((await call('extract', { url: 'a.html', recipe: inRoot('recipe.yaml') })).error).toBeDefined();
    expect((await call('crawl', { url: pathToFileURL(inRoot('pages/a.html')).href })).error).toContain('http:');
  });

  test('credentials go only to the origins that the user named', async () => {
    const other = await serve(SHOP);
    const named = await serve({ ...SHOP, '/away': redirect(other.url('/1')) });
    const secret = ['--header', 'X-Key: s3cret'];
    expect(await runCli(['mcp', ...secret])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--credentials-for'),
    });
    const { call } = await connect([...LOCAL, ...secret, '--credentials-for', named.origin]);
    for (const url of [named.url('/1'), named.url('/away'), other.url('/1')]) {
      expect((await call('read', { url })).data).toContain('Fern');
      expect((await call('crawl', { url, sites: [other.origin] })).data).toContain('Fern');
    }
    expect(named.requests.filter(({ headers }) => headers['x-key'] !== 's3cret')).toEqual([]);
    expect(JSON.stringify(other.requests)).not.toContain('s3cret');
  });

  test('a recipe gets only the variables that the user allowed, at the origins that the user named', async () => {
    const [named, other] = [await serve(SHOP), await serve(SHOP)];
    const env = { TAGSIFT_VAR_KEY: 'k3y', TAGSIFT_VAR_BANK: 'b4nk' };
    const { call } = await connect([...LOCAL, '--allow-var', 'KEY', '--credentials-for', named.origin], { env });
    const crawl = (site, name) =>
      call('crawl', {
        sites: [site.origin],
        recipe: { ...RECIPE, crawl: { start: [site.url(`/3?key=\${${name}}`)] } },
      });
    expect(valuesOf(await crawl(named, 'KEY'))).toEqual([{ name: 'Elm' }]);
    expect(named.requests.at(-1).url).toBe('/3?key=k3y');
    expect((await crawl(named, 'BANK')).error).toContain('--allow-var');
    expect((await crawl(other, 'KEY')).error).toContain('--credentials-for');
    expect(JSON.stringify([named.requests, other.requests])).not.toContain('b4nk');
    expect(JSON.stringify(other.requests)).not.toContain('k3y');
  });

  test('extract logs in, with an allowed variable at a named origin and nowhere else', async () => {
    const html = { 'content-type': 'text/html' };
    async function members() {
      const site = await serve({
        '/login': '<form method=post action=/session><input type=password name=pass></form>',
        '/session': (_, response) =>
          response.writeHead(303, { location: '/list', 'set-cookie': site.requests.at(-1).body }).end(),
        '/list': ({ headers }, response) =>
          response.writeHead(200, html).end(headers.cookie === 'pass=k3y' ? listing(['Fern']) : '<p>For members'),
      });
      return site;
    }
    const [named, other] = [await members(), await members()];
    const env = { TAGSIFT_VAR_KEY: 'k3y', TAGSIFT_VAR_BANK: 'b4nk' };
    const { call } = await connect([...LOCAL, '--allow-var', 'KEY', '--credentials-for', named.origin], { env });
    const extract = (site, name, caller = call) => {
      const login = { url: site.url('/login'), values: { pass: `\${${name}}` }, check: '.plant' };
      return caller('extract', { url: site.url('/list'), recipe: { ...RECIPE, crawl: { login } } });
    };
    expect(valuesOf(await extract(named, 'KEY'))).toEqual([{ name: 'Fern' }]);
    expect((await extract(named, 'BANK')).error).toContain('--allow-var');
    expect((await extract(other, 'KEY')).error).toContain('--credentials-for');
    const unnamed = await connect([...LOCAL, '--allow-var', 'KEY'], { env });
    expect((await extract(other, 'KEY', unnamed.call)).error).toContain('--credentials-for');
    expect(other.requests).toEqual([]);
  });
});
