// A crawl through a Redis of its own on loopback, beside the same crawl by version 0.1.0. It needs redis-server on the PATH.
// QUEUE_PART=memory watches Redis's memory over a long crawl instead. QUEUE_PAGES and QUEUE_WORKERS change its size.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { startRedis } from '../test/support/redis-server.js';
import { versions } from './support/release.js';
import { median, rounded } from './support/timing.js';

const PAGES = Number(process.env.QUEUE_PAGES ?? 8000);
const WORKERS = Number(process.env.QUEUE_WORKERS ?? 2);
const ROUNDS = 3;
const PAGES_A_DAY = 100e6;
const LONG_RUN = { pages: 200_000, pageBytes: 6000 };
const SETTINGS = { delay: 0, concurrency: 32, perHost: 32 * WORKERS, proxy: false, allowPrivate: true, follow: ['a'] };

const support = (name) => path.join(import.meta.dirname, 'support', name);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const answerOf = async (child) => (await once(child, 'message'))[0];
const figure = (info, name) => Number(new RegExp(`^${name}[:=]([\\d.]+)`, 'm').exec(info)?.[1] ?? 0);

/** Gives `use` a function that crawls, and one that gives the running totals of all processes. */
async function withCluster(library, site, use) {
  const redis = await startRedis();
  const server = fork(support('crawl-site.js'), site);
  const processes = ['coordinator', ...Array(WORKERS).fill('worker')].map((role) =>
    fork(support('queue-process.js'), [library, role, redis.url]),
  );
  const started = Promise.all(processes.map(answerOf));
  const ask = (child, message) => child.send(message) && answerOf(child);
  const seeds = `http://127.0.0.1:${await answerOf(server)}/page/0`;
  await started;
  const [file, state] = ['out.jsonl', 'state'].map((name) => path.join(redis.folder, name));
  async function crawl(options) {
    const { records } = await ask(processes[0], { ...SETTINGS, seeds, state, output: { file }, ...options });
    const distinct = new Set(fs.readFileSync(file, 'utf8').trim().split('\n')).size;
    if (records !== options.maxPages || distinct !== records)
      throw new Error(`${records} records, ${distinct} distinct, of ${options.maxPages}`);
    return fs.statSync(path.join(state, 'journal.sqlite'), { throwIfNoEntry: false })?.size;
  }
  async function totals() {
    const info = await redis.client.info('everything');
    const [coordinator, ...workers] = await Promise.all(processes.map((child) => ask(child, 'cpu')));
    const bytes = figure(info, 'total_net_input_bytes') + figure(info, 'total_net_output_bytes');
    return {
      seconds: performance.now() / 1000,
      coordinator,
      workers: sum(workers),
      redis: figure(info, 'used_cpu_sys') + figure(info, 'used_cpu_user'),
      bytes,
    };
  }
  try {
    return await use({ crawl, totals, redis });
  } finally {
    for (const child of [server, ...processes]) child.kill('SIGKILL');
    await redis.close();
  }
}

function costsOf(library, cache) {
  return withCluster(library, [PAGES], async ({ crawl, totals }) => {
    await crawl({ cache, maxPages: Math.min(PAGES, 1000) });
    const before = await totals();
    await crawl({ cache, maxPages: PAGES });
    const after = await totals();
    return Object.fromEntries(Object.keys(after).map((name) => [name, (after[name] - before[name]) / PAGES]));
  });
}

async function speed({ release, current }) {
  const lanes = { '0.1.0, which had no cache': [release, false], 'no cache': [current, false], cache: [current, true] };
  const runs = [];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, lane] of Object.entries(lanes)) runs.push({ name, ...(await costsOf(...lane)) });
  }
  const cost = (lane, what) => median(runs.filter(({ name }) => name === lane).map((run) => run[what]));
  const rowOf = (lane) => ({
    'pages/s': Math.round(1 / cost(lane, 'seconds')),
    'times 0.1.0': rounded(cost(Object.keys(lanes)[0], 'seconds') / cost(lane, 'seconds'), 2),
    ...Object.fromEntries(
      ['coordinator', 'workers', 'redis'].map((what) => [
        `${what}, CPU ms a page`,
        rounded(cost(lane, what) * 1000, 3),
      ]),
    ),
    'Redis traffic, bytes a page': Math.round(cost(lane, 'bytes')),
  });
  console.log(
    `${PAGES} pages of 79 KB with 50 links, ${WORKERS} workers, all on this machine. Medians of ${ROUNDS}. Target: 0.8 times 0.1.0.`,
  );
  console.table(Object.fromEntries(Object.keys(lanes).map((lane) => [lane, rowOf(lane)])));
  const rate = PAGES_A_DAY / (24 * 3600);
  const needsOf = (lane) => ({
    ...Object.fromEntries(
      ['coordinator', 'workers', 'redis'].map((what) => [`${what}, cores`, rounded(cost(lane, what) * rate, 2)]),
    ),
    'Redis traffic, Mbit/s': Math.round((cost(lane, 'bytes') * rate * 8) / 1e6),
  });
  console.log(`At ${Math.round(rate)} pages a second, which are 100 million a day:`);
  console.table({ 'no cache': needsOf('no cache'), cache: needsOf('cache') });
}

async function memory({ current }) {
  const { pages, pageBytes } = LONG_RUN;
  await withCluster(current, [pages, pageBytes], async ({ crawl, redis }) => {
    const samples = [];
    const timer = setInterval(async () => samples.push(figure(await redis.client.info('memory'), 'used_memory')), 200);
    const journalBytes = await crawl({ cache: false, maxPages: pages }).finally(() => clearInterval(timer));
    const quarter = (index) => samples.slice((samples.length * index) / 4, (samples.length * (index + 1)) / 4);
    console.log(`Redis's peak memory in MB, in each quarter of a crawl of ${pages} small pages. Target: flat.`);
    console.log([0, 1, 2, 3].map((index) => rounded(Math.max(...quarter(index)) / 1e6, 1)).join(', '));
    console.log(`The journal took ${Math.round(journalBytes / pages)} bytes a page, with a record of three fields.`);
  });
}

export async function run() {
  await (process.env.QUEUE_PART === 'memory' ? memory : speed)(versions());
}
