// Snapshots travel in git, so they name nothing on the user's behalf.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { baselineOf, compile, snapshot, testRecipe, watch } from '../../dist/index.js';
import { CLI, runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { reply, serve } from '../support/server.js';
import { openWorkbench } from '../workbench/support.js';

const RECIPE = 'fields: { name: h1 }\n';
const recipe = compile(RECIPE);
const SECRET = '<h1>secret</h1>';
const OLD = { bytes: Buffer.from('<h1>old</h1>') };
const COOKIES = '127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\t1\n';

/** A recipe in `cwd`, with a secret beside that folder, and a user who has named nothing yet. */
function checkout(files = {}) {
  const top = temporaryFolder({ 'secret.html': SECRET, 'repo/r.yaml': RECIPE, ...files });
  const cwd = path.join(top, 'repo');
  vi.stubEnv('TAGSIFT_USER_STATE', path.join(top, 'state'));
  onTestFinished(() => vi.unstubAllEnvs());
  const baseline = baselineOf(path.join(cwd, 'r.yaml'));
  const saved = (end) =>
    fs.readdirSync(baseline.folder).flatMap((name) => (name.endsWith(end) ? path.join(baseline.folder, name) : []));
  return {
    ...{ top, cwd, baseline, saved },
    /** Leaves a snapshot as a pull or version 0.1.0 does. */
    pull: (kind, source) => baseline.save({ kind, source }, OLD, [{ name: 'old' }]),
    /** With no stdin, as under cron. */
    async run(...args) {
      const child = spawn(process.execPath, [CLI, ...args], { cwd, stdio: ['ignore', 'pipe', 'pipe'] });
      const [out, err, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
      return { status, said: out + err };
    },
    async look(options) {
      const seen = {};
      const all = watch({ recipe, baseline }, { proxy: false, update: false, ...options });
      for await (const { page, verdict, error } of all) seen[page] = error ?? verdict;
      return seen;
    },
  };
}

test('no command reads a private URL or an outside file that only a snapshot names', async () => {
  const site = await serve({ '/': SECRET });
  const { pull, run, saved } = checkout();
  await pull('url', site.url());
  await pull('file', '../secret.html');
  for (const args of [['watch'], ['watch', '--reset'], ['repair'], ['snapshot'], ['snapshot', '--force']]) {
    const { status, said } = await run(args[0], 'r.yaml', ...args.slice(1));
    expect([status, said.match(/name it once/g)?.length], said).toEqual([3, 2]);
  }
  expect((await run('test', 'r.yaml', '--update')).status).toBe(0);
  expect(site.requests).toEqual([]);
  expect(saved('.html').map((file) => fs.readFileSync(file))).toEqual([OLD.bytes, OLD.bytes]);

  // Renewing with leave for one run is no naming.
  await run('snapshot', 'r.yaml', '--allow-private');
  expect((await run('watch', 'r.yaml')).said.match(/fetch failed/g)).toHaveLength(2);
  // This is the step that brings an older baseline up to date.
  expect((await run('watch', 'r.yaml', site.url(), '../secret.html')).status).toBe(0);
  for (const command of ['watch', 'repair', 'snapshot']) expect((await run(command, 'r.yaml')).status).toBe(0);
});

test("the user's own page keeps its rights, and lends them to no other URL and no other checkout", async () => {
  const site = await serve(reply('<h1>old</h1>', { 'set-cookie': 'session=1' }));
  const { baseline, pull, look, cwd, top } = checkout();
  const [mine, pulled] = [site.url('/mine'), site.url('/admin')];
  await snapshot(recipe, baseline, { ...OLD, name: mine });
  await pull('url', pulled);
  expect(await look()).toEqual({ [mine]: 'unchanged', [pulled]: expect.stringContaining('private or local') });
  for (const credentials of [{ auth: 'a:b' }, { headers: { 'x-key': '1' } }, { cookiesText: COOKIES }]) {
    const seen = await look({ ...credentials, allowPrivate: true });
    expect(seen).toEqual({ [mine]: 'unchanged', [pulled]: expect.stringContaining('gets no credentials') });
  }
  expect(site.requests.map(({ url }) => url)).toEqual(['/mine', '/mine', '/mine', '/mine']);
  expect(site.requests[1].headers.authorization).toBe('Basic YTpi');

  await look({ allowPrivate: true });
  expect(site.requests.at(-1).url).toBe('/admin');
  expect(site.requests.at(-1).headers.cookie).toBeUndefined();
  expect((await look({ namedUrls: [pulled] }))[pulled]).toBe('unchanged');

  fs.cpSync(cwd, path.join(top, 'clone'), { recursive: true });
  const clone = watch({ recipe, baseline: baselineOf(path.join(top, 'clone/r.yaml')) }, { proxy: false });
  const verdicts = [];
  for await (const { verdict } of clone) verdicts.push(verdict);
  expect(verdicts).toEqual(['fetch failed', 'fetch failed']);
});

test('cookies go to the pages of a recipe or a snapshot only with --credentials-for', async () => {
  const site = await serve({ '/': '<h1>old</h1>' });
  const { pull, run } = checkout({
    'cookies.txt': COOKIES,
    'repo/start.yaml': `${RECIPE}crawl: { start: '${site.url()}' }`,
  });
  await pull('url', site.url().replace('//', '//user:password@'));
  const flags = ['--cookies', '../cookies.txt', '--allow-private'];
  expect((await run('watch', 'r.yaml', ...flags)).status).toBe(3);
  expect((await run('snapshot', 'start.yaml', ...flags)).status).toBe(2);
  expect(site.requests).toEqual([]);
  flags.push('--credentials-for', site.origin);
  expect((await run('watch', 'r.yaml', ...flags)).status).toBe(0);
  expect((await run('snapshot', 'start.yaml', ...flags)).status).toBe(0);
  const sent = site.requests.map(({ headers }) => [headers.cookie, headers.authorization]);
  expect(sent).toEqual([0, 1].map(() => ['sid=1', undefined]));
});

test("a snapshot's source is one plain file in view in the recipe's folder", async () => {
  const { top, cwd, pull, look } = checkout({ 'repo/.env': SECRET, 'repo/pages/a.html': '<h1>old</h1>' });
  fs.symlinkSync('../secret.html', path.join(cwd, 'link.html'));
  fs.symlinkSync('..', path.join(cwd, 'up'));
  fs.symlinkSync('pages/a.html', path.join(cwd, 'inner.html'));
  const secret = path.join(top, 'secret.html');
  const files = [
    secret,
    '../*.html',
    '{..,x}/secret.html',
    '..',
    '',
    'pages',
    '-',
    '.env',
    'link.html',
    'up/secret.html',
  ];
  for (const source of [...files, 'pages/a.html', 'inner.html']) await pull('file', source);
  const others = ['../secret.html', `${top}/*.html`, `file://${secret}`, `a:/../..${secret}`];
  for (const [index, source] of others.entries()) await pull(index % 2 ? 'url' : 'other', source);
  await pull('url', path.relative('.', secret));
  const verdicts = [];
  for await (const { page, verdict } of watch({ recipe, baseline: baselineOf(path.join(cwd, 'r.yaml')) }))
    if (verdict !== 'fetch failed') verdicts.push([path.basename(page), verdict]);
  expect(verdicts).toEqual([
    ['inner.html', 'unchanged'],
    ['a.html', 'unchanged'],
  ]);
  expect(JSON.stringify(await look())).toContain('hidden or outside');
});

test('a named file is read again until a pull makes it lead elsewhere', async () => {
  const { top, run } = checkout({ 'saved/a.html': '<h1>a</h1>', 'saved/b.html': '<h1>b</h1>' });
  await run('snapshot', 'r.yaml', '../saved');
  expect((await run('watch', 'r.yaml')).status).toBe(0);
  fs.rmSync(path.join(top, 'saved/a.html'));
  fs.symlinkSync('../secret.html', path.join(top, 'saved/a.html'));
  expect((await run('watch', 'r.yaml')).said).toMatch(/^fetch failed: \S+a\.html\n.*\nunchanged: \S+b\.html\n$/);
});

test('a piped page does not name a file called stdin', async () => {
  const { cwd, pull, run } = checkout();
  fs.symlinkSync('../secret.html', path.join(cwd, 'stdin'));
  await runCli(['snapshot', 'r.yaml', '-'], { cwd, input: '<h1>piped</h1>' });
  await pull('file', 'stdin');
  expect((await run('watch', 'r.yaml')).status).toBe(3);
});

test.each(['.html', '.json'])('nothing is read or written through a link in the place of %s', async (end) => {
  const { top, baseline, pull, saved } = checkout();
  await pull('other', 'page');
  const [file] = saved(end);
  const outside = path.join(top, 'outside');
  fs.renameSync(file, outside);
  fs.symlinkSync(outside, file);
  const before = fs.readFileSync(outside);
  expect(() => testRecipe(recipe, baseline)).toThrow('symbolic link');
  const page = { name: 'page', bytes: Buffer.from('<h1>new</h1>') };
  await expect(snapshot(recipe, baseline, page, { force: true })).rejects.toThrow('symbolic link');
  expect(fs.readFileSync(outside)).toEqual(before);
});

test('nor through one in the place of the folder, its .gitattributes or .tagsift-watch', async () => {
  const { top, cwd, baseline, pull, run } = checkout({ 'elsewhere/.keep': '', 'repo/a.html': '<h1>a</h1>' });
  for (const link of [baseline.folder, path.join(cwd, '.tagsift-watch')]) fs.symlinkSync('../elsewhere', link);
  expect(() => baseline.list()).toThrow('symbolic link');
  await expect(pull('other', 'page')).rejects.toThrow('symbolic link');
  expect((await run('watch', 'a.html')).status).toBe(2);
  fs.rmSync(baseline.folder);
  fs.mkdirSync(baseline.folder);
  fs.symlinkSync('../../elsewhere/new', path.join(baseline.folder, '.gitattributes'));
  await pull('other', 'page');
  expect(fs.readdirSync(path.join(top, 'elsewhere'))).toEqual(['.keep']);
});

test('what was named is private, counts only while it is, and costs no snapshot if it cannot be kept', async () => {
  const site = await serve({ '/': '<h1>old</h1>' });
  const { top, baseline, look } = checkout();
  const page = { ...OLD, name: site.url() };
  await snapshot(recipe, baseline, page);
  const folder = path.join(top, 'state/named');
  const entry = path.join(folder, fs.readdirSync(folder)[0]);
  expect([folder, entry].map((name) => fs.statSync(name).mode & 0o777)).toEqual([0o700, 0o600]);
  fs.chmodSync(entry, 0o644);
  expect((await look())[page.name]).toContain('private or local');
  await look({ inputs: [page.name] });
  expect((await look())[page.name]).toBe('unchanged');

  vi.stubEnv('TAGSIFT_USER_STATE', path.join(top, 'secret.html'));
  const warnings = [];
  const { breaks } = await snapshot(recipe, baseline, page, { onWarning: (message) => warnings.push(message) });
  expect([breaks, warnings]).toEqual([[], [expect.stringContaining('cannot remember')]]);
});

test('.tagsift-watch is private and ignored by git, also where an older version made it', async () => {
  const { cwd, run } = checkout({ 'repo/a.html': '<h1>a</h1>' });
  const inState = (name) => path.join(cwd, '.tagsift-watch', name);
  const git = (...args) => String(execFileSync('git', args, { cwd }));
  const state = () => [fs.statSync(inState('text')).mode & 0o777, git('ls-files', '-o', '--exclude-standard')];
  git('init', '-q');
  await run('watch', 'a.html');
  expect([fs.statSync(inState('')).mode & 0o777, ...state()]).toEqual([0o700, 0o700, 'a.html\nr.yaml\n']);
  fs.chmodSync(inState('text'), 0o755);
  fs.rmSync(inState('.gitignore'));
  expect((await run('watch', 'a.html')).said).toBe('unchanged: a.html\n');
  expect(state()).toEqual([0o700, 'a.html\nr.yaml\n']);
});

test('the workbench names the URL that was typed, and not one that a recipe led to', async () => {
  const site = await serve(reply('<h1>old</h1>'));
  const { call, recipe: file } = await openWorkbench({ files: { 'recipe.yaml': RECIPE } });
  await call('fetchPage', { url: site.origin });
  await call('fetchPage', { url: site.url('/led'), isCrawled: true });
  await call('snapshot');
  const seen = {};
  for await (const { page, verdict } of watch({ recipe, baseline: baselineOf(file) }, { proxy: false }))
    seen[page] = verdict;
  expect(seen).toEqual({ [site.url()]: 'unchanged', [site.url('/led')]: 'fetch failed' });
});
