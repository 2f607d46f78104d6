import { once } from 'node:events';
import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { usefulWorkerCount } from '../../src/threads/autoscaler.ts';
import { runCli, startCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { reply, serve } from '../support/server.js';

const SLOW = 60_000;
const PAGES = 12;
const NUMBERS = Array.from({ length: PAGES }, (_, n) => n);
const RECIPE = 'fields: { n: { css: title, as: act }, b: { css: b, as: integer } }\ncrawl: { follow: [a] }';
const PLUGIN = `
import { isMainThread } from 'node:worker_threads';
const burn = (ms) => { for (const start = process.cpuUsage(); process.cpuUsage(start).user < ms * 1000; ) Array(1e4).fill(0); };
const read = (text) => {
  while (text === process.env.HANG_ON);
  if (process.env.TELL && isMainThread) burn(400);
  return process.env.TELL ? isMainThread : Number(text);
};
export default { types: [{ name: 'act', read }] };`;

/** Each page links to the next two. They are large enough to be moved to a worker whole. */
function page(request, response) {
  const n = Number(request.url.slice(1));
  const links = [n + 1, n + 2].filter((next) => next < PAGES).map((next) => `<a href=/${next}></a>`);
  const html = `<title>${n}</title><b>${n % 5 || 'x'}</b>${links.join('')}${' '.repeat(9000)}`;
  reply(gzipSync(html), { 'content-encoding': 'gzip', 'set-cookie': 'id=hush' })(request, response);
}

const folder = (files) => temporaryFolder({ 'r.yaml': RECIPE, 'p.mjs': PLUGIN, ...files });
const crawl = (url, ...flags) => ['crawl', 'r.yaml', url, '--plugin', 'p.mjs', '--delay', '0', '--no-robots', ...flags];
const numbers = (lines) =>
  lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).n);

test(
  'a crawl on threads gives the records and warnings of one thread',
  async () => {
    const site = await serve(page);
    const run = (jobs) => runCli(crawl(site.url('/0'), '--concurrency', '1', '-j', jobs), { cwd: folder() });
    const one = await run('1');
    expect(numbers(one.stdout)).toEqual(NUMBERS);
    expect(one.stderr).toContain('warning');
    expect(await run('2')).toEqual(one);
  },
  SLOW,
);

test(
  'a crawl that extraction holds back moves to workers',
  async () => {
    const site = await serve(page);
    const onMain = numbers((await runCli(crawl(site.url('/0')), { cwd: folder(), env: { TELL: '1' } })).stdout);
    expect([onMain.length, onMain[0], onMain.at(-1)]).toEqual([PAGES, true, availableParallelism() === 1]);
  },
  SLOW,
);

test('a crawl starts only the workers that its main thread can feed', () => {
  expect([0.45, 0.65, 0.8, 1].map(usefulWorkerCount)).toEqual([1, 2, 4, Number.POSITIVE_INFINITY]);
});

test(
  'a page that hangs a worker fails, and the crawl goes on',
  async () => {
    const site = await serve(page);
    const args = crawl(site.url('/0'), '-j', '2', '--page-timeout', '3');
    const { status, stdout, stderr } = await runCli(args, { cwd: folder(), env: { HANG_ON: '4' } });
    expect([status, numbers(stdout).sort((a, b) => a - b)]).toEqual([1, NUMBERS.filter((n) => n !== 4)]);
    expect(stderr).toContain(`${site.url('/4')}: its worker thread was stopped after 3 s`);
    // A link is a problem that the crawl found, and a seed is an input.
    expect((await runCli([...args, site.url('/4')], { cwd: folder(), env: { HANG_ON: '4' } })).status).toBe(3);
  },
  SLOW,
);

test.each(['1', '2'])(
  'an archive has each page and no secret after a kill and a resume (--jobs %s)',
  async (jobs) => {
    const reached = new EventTarget();
    let isKilled = false;
    const site = await serve((request, response) => {
      if (request.url === '/8' && !isKilled) reached.dispatchEvent(new Event('page'));
      // The pause lets the journal keep the pages before, but not those just after.
      else setTimeout(page, request.url === '/6' ? 300 : 0, request, response);
    });
    const cwd = folder({ 'a.warc.gz': 'of an earlier run' });
    const flags = ['--warc', 'a.warc.gz', '--concurrency', '1', '-j', jobs, '--header', 'X-Key: hush', '--no-cache'];
    const args = crawl(site.url('/0').replace('//', '//me:hush@'), ...flags);
    const child = startCli(args, { cwd });
    await once(reached, 'page');
    isKilled = child.kill('SIGKILL');
    await once(child, 'close');
    const file = path.join(cwd, 'a.warc.gz');
    fs.appendFileSync(file, gzipSync('WARC/1.1\r\nhalf a record').subarray(0, 25));

    expect(numbers((await runCli(args, { cwd })).stdout)).toEqual(NUMBERS);
    expect(site.requests.filter(({ url }) => url === '/0')).toHaveLength(1);
    const titles = await runCli(['title', '-H', file]);
    expect(titles.stderr).toBe('');
    const lines = titles.stdout.trim().split('\n');
    expect([...new Set(lines)]).toEqual(NUMBERS.map((n) => `${site.url(`/${n}`)}\t${n}`));
    // The one page that the kill may have caught between the archive and the journal.
    expect(lines.length).toBeLessThanOrEqual(PAGES + 1);
    expect(String(gunzipSync(fs.readFileSync(file)))).not.toMatch(/hush|Basic/);
  },
  SLOW,
);

test(
  'an archive that cannot be written is refused at once, and a run with no page leaves the old one',
  async () => {
    const site = await serve({});
    const cwd = folder({ 'old.warc': 'kept' });
    for (const flags of [['no/a.warc'], ['.'], ['r.yaml'], ['x', '-o', 'x']]) {
      expect((await runCli(crawl(site.url(), '--warc', ...flags), { cwd })).status).toBe(2);
    }
    expect(site.connections).toBe(0);
    await runCli(crawl(site.url(), '--warc', 'old.warc'), { cwd });
    expect(fs.readFileSync(path.join(cwd, 'old.warc'), 'utf8')).toBe('kept');
  },
  SLOW,
);
