import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CLI, runCli, startCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { drip, redirect, reply, serve } from '../support/server.js';
import { page } from './helpers.js';

const RECIPE = 'each: li\nfields: { id: . }\ncrawl: { follow: a }\n';
const idsIn = (file) =>
  fs
    .readFileSync(file, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line).id);
const range = (count) => Array.from({ length: count }, (_, index) => index);

const ITEMS = 1200;
const DAYS = 40;
const KILLS = 20;

/** The first answer to some of the items. */
const FAULTS = [
  (request) => request.socket.resetAndDestroy(),
  reply('', { 'retry-after': '0' }, 429),
  reply('', {}, 500),
  drip(['<li>half'], { ending: 'cut' }),
];

function faultySite(onRequest) {
  const faulted = new Set();
  return serve((request, response) => {
    onRequest();
    const [, kind, digits] = request.url.split('/');
    const number = Number(digits);
    const answer = (handler) => setTimeout(handler, 15, request, response);
    if (kind === '') return answer(reply(page('home', '/item/0', '/day/1', '/loop/0')));
    if (kind === 'day') return answer(reply(`<li>day ${number}</li>${page('', `/day/${number + 1}`)}`));
    if (kind === 'loop') return answer(redirect(`/loop/${1 - number}`));
    if (kind === 'old') return answer(redirect(`/item/${number}`));
    if (kind !== 'item') return answer(reply('', {}, 404));
    if (number % 97 === 5 && !faulted.has(number)) {
      faulted.add(number);
      return answer(FAULTS[number % FAULTS.length]);
    }
    const links = range(4).map((index) => `/${index === 0 ? 'old' : 'item'}/${(number * 4 + index + 1) % ITEMS}`);
    const html = `<li>${number}a</li><li>${number}b</li>${page('', '/', ...links)}`;
    return answer(number % 50 === 7 ? drip(html.match(/.{1,10}/g), { pause: 10 }) : reply(html));
  });
}

test(`killed at ${KILLS} random moments and resumed, a crawl gives every record exactly once`, async () => {
  let onRequest = () => {};
  const site = await faultySite(() => onRequest());
  const cwd = temporaryFolder({ 'r.yaml': RECIPE });
  const args = ['crawl', 'r.yaml', site.url(), ...`-o out.jsonl --delay 0 --per-host 4 --max-depth ${DAYS}`.split(' ')];
  // Counting requests, and not time alone, keeps the moments inside the crawl on a machine of any speed.
  const moments = fc.sample(fc.tuple(fc.integer({ min: 1, max: 55 }), fc.nat(15)), {
    seed: 6,
    numRuns: KILLS,
    unbiased: true,
  });
  for (const [requests, milliseconds] of moments) {
    const child = startCli(args, { cwd });
    let count = 0;
    onRequest = () => ++count === requests && setTimeout(() => child.kill('SIGKILL'), milliseconds);
    expect(await once(child, 'close')).toEqual([null, 'SIGKILL']);
  }
  expect(fs.readdirSync(cwd).sort()).toEqual(['.tagsift', 'r.yaml']);
  onRequest = () => {};
  const before = site.requests.length;
  const { status, stderr } = await runCli(args, { cwd });

  const expected = [
    ...range(ITEMS).flatMap((item) => [`${item}a`, `${item}b`]),
    ...range(DAYS).map((day) => `day ${day + 1}`),
  ];
  expect(idsIn(path.join(cwd, 'out.jsonl')).sort()).toEqual(expected.sort());
  expect([status, stderr.match(/^error: .*/gm)]).toEqual([1, [expect.stringContaining('redirect loop')]]);
  expect(site.requests.length - before).toBeLessThan(ITEMS * 1.25);
}, 180_000);

// A limit on the size of files makes writes fail as a full disk does, and needs no privileges.
test.each([
  ['journal', ['--no-cache']],
  ['cache', []],
])(
  'a full disk under the %s is named, and the crawl resumes',
  async (name, flags) => {
    const site = await serve((request, response) => {
      const number = Number(request.url.slice(1)) || 0;
      const noise = randomBytes(15_000).toString('hex');
      const body = name === 'cache' ? `<li>${number}</li>${noise}` : `<li>${number} ${noise}</li>`;
      setTimeout(reply(body + page('', `/${(number + 1) % 60}`)), 10, request, response);
    });
    const cwd = temporaryFolder({ 'r.yaml': RECIPE, 'out.jsonl': 'old' });
    const args = ['crawl', 'r.yaml', site.url('/0'), '-o', 'out.jsonl', '--delay', '0', ...flags];
    const child = spawn('bash', ['-c', 'ulimit -f 1000 && exec "$@"', 'bash', process.execPath, CLI, ...args], { cwd });
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
    expect(stderr).toMatch(new RegExp(`^error: cannot write .*${name}.sqlite: the disk is full.*resume\n$`));
    expect([status, fs.readFileSync(path.join(cwd, 'out.jsonl'), 'utf8')]).toEqual([3, 'old']);

    expect((await runCli(args, { cwd })).status).toBe(0);
    expect(idsIn(path.join(cwd, 'out.jsonl')).map((id) => Number.parseInt(id, 10))).toEqual(range(60));
    expect(site.requests.filter(({ url }) => url === '/0')).toHaveLength(1);
  },
  60_000,
);

test('the journal never gets ahead of a cache that is written on a thread, through kills and a full disk', async () => {
  const count = 400;
  const noise = randomBytes(50_000).toString('hex');
  let onRequest = () => {};
  const site = await serve((request, response) => {
    onRequest();
    const number = Number(request.url.slice(1)) || 0;
    setTimeout(reply(`<li>${number}</li>${noise}${page('', `/${(number + 1) % count}`)}`), 10, request, response);
  });
  const cwd = temporaryFolder({ 'r.yaml': RECIPE });
  const args = ['crawl', 'r.yaml', site.url('/0'), '-o', 'out.jsonl', '--delay', '0', '--max-depth', `${count}`];
  const full = spawn('bash', ['-c', 'ulimit -f 9000 && exec "$@"', 'bash', process.execPath, CLI, ...args], { cwd });
  expect(await text(full.stderr)).toMatch(/^error: cannot write .*cache.sqlite: the disk is full.*resume\n$/);
  for (const requests of [90, 95]) {
    const [child, goal] = [startCli(args, { cwd }), site.requests.length + requests];
    onRequest = () => site.requests.length === goal && child.kill('SIGKILL');
    expect(await once(child, 'close')).toEqual([null, 'SIGKILL']);
  }
  for (const more of [[], ['--offline']]) {
    expect(await runCli([...args, ...more], { cwd })).toMatchObject({ status: 0, stderr: '' });
    expect(idsIn(path.join(cwd, 'out.jsonl')).map(Number)).toEqual(range(count));
  }
}, 180_000);
