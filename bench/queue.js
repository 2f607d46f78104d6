// A crawl through a Redis of its own, with an append-only file, on loopback. It needs redis-server on the PATH.
// QUEUE_PAGES and QUEUE_WORKERS change its size.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { exportCrawl } from '../dist/index.js';
import { startRedis } from '../test/support/redis-server.js';
import { rounded } from './support/timing.js';

const PAGES = Number(process.env.QUEUE_PAGES ?? 10_000);
const WORKERS = Number(process.env.QUEUE_WORKERS ?? 2);
const QUEUED = 100_000;
const RECIPE = { fields: { title: 'h1', price: { css: '.price', as: 'number' }, url: { page: 'url' } } };
const SETTINGS = { delay: 0, concurrency: 32, perHost: 32 * WORKERS, proxy: false, allowPrivate: true, onEvent() {} };

const support = (name) => path.join(import.meta.dirname, 'support', name);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const answerOf = async (child) => (await once(child, 'message'))[0];

/** Running totals: CPU seconds, the commands that Redis was sent, and those with the ones inside scripts. */
async function totals({ client }, workers) {
  const info = await client.info('everything');
  const figure = (name) => Number(new RegExp(`^${name}[:=]([\\d.]+)`, 'm').exec(info)?.[1] ?? 0);
  const { user, system } = process.cpuUsage();
  return {
    seconds: performance.now() / 1000,
    coordinator: (user + system) / 1e6,
    workers: sum(await Promise.all(workers.map((worker) => worker.send('cpu') && answerOf(worker)))),
    redis: figure('used_cpu_sys') + figure('used_cpu_user'),
    scripts: figure('cmdstat_evalsha:calls') + figure('cmdstat_eval:calls'),
    commands: figure('total_commands_processed'),
    bytes: figure('total_net_input_bytes') + figure('total_net_output_bytes'),
  };
}

/** The bytes of the one crawl's key with this name. */
async function memoryOf({ client }, name) {
  const [key] = await client.keys(`tagsift:*}:${name}`);
  return client.memory('USAGE', key, 'SAMPLES', 0);
}

async function speed(redis, port) {
  const workers = Array.from({ length: WORKERS }, () => fork(support('queue-worker.js'), [redis.url]));
  const output = { file: path.join(redis.folder, 'out.jsonl') };
  const options = { ...SETTINGS, queue: redis.url, seeds: `http://127.0.0.1:${port}/page/0`, follow: ['a'], output };
  try {
    await exportCrawl(RECIPE, { ...options, maxPages: Math.min(PAGES, 1000) });
    const before = await totals(redis, workers);
    const { records } = await exportCrawl(RECIPE, options);
    const after = await totals(redis, workers);
    const distinct = new Set(fs.readFileSync(output.file, 'utf8').trim().split('\n')).size;
    if (records !== PAGES || distinct !== PAGES)
      throw new Error(`${records} records, ${distinct} distinct, of ${PAGES}`);
    const perPage = (name) => (after[name] - before[name]) / PAGES;
    console.log(`${PAGES} pages of 79 KB with 50 links, ${WORKERS} workers; all processes share this machine`);
    console.table({
      'pages/s': Math.round(1 / perPage('seconds')),
      'Redis script calls a page': rounded(perPage('scripts')),
      'Redis commands a page, with those inside scripts': rounded(perPage('commands')),
      'Redis traffic, bytes a page': Math.round(perPage('bytes')),
      'worker CPU, ms a page': rounded(perPage('workers') * 1000, 3),
      'coordinator CPU, ms a page': rounded(perPage('coordinator') * 1000, 3),
      'Redis CPU, ms a page': rounded(perPage('redis') * 1000, 3),
    });
    // A failed page keeps the finished crawl in Redis, where its results can be weighed.
    const seeds = [`http://127.0.0.1:${port}/absent`, options.seeds];
    const { done } = await exportCrawl(RECIPE, { ...options, seeds, maxPages: Math.min(PAGES, 1000) });
    return (await memoryOf(redis, 'results')) / done;
  } finally {
    for (const worker of workers) worker.kill('SIGKILL');
  }
}

/** Queues URLs with no worker there to fetch them, and stops. */
async function memory(redis, port, resultBytes) {
  await redis.client.flushall();
  const url = (number) => `http://127.0.0.1:${port}/catalogue/some-product-name-${number}/index.html`;
  const seeds = Array.from({ length: QUEUED }, (_, number) => ({ url: url(number), from: url(number + 1) }));
  const stop = new AbortController();
  const onEvent = ({ type }) => type === 'start' && stop.abort();
  const output = { file: path.join(redis.folder, 'none.jsonl') };
  await exportCrawl(RECIPE, { queue: redis.url, seeds, output, onEvent, signal: stop.signal }).catch((error) => {
    if (error !== stop.signal.reason) throw error;
  });
  console.log(`Redis memory in bytes, with ${QUEUED} URLs of ${url(QUEUED).length} characters`);
  console.table({
    'a seen URL': Math.round((await memoryOf(redis, 'seen')) / QUEUED),
    'a queued URL, beyond that': Math.round((await memoryOf(redis, 'queue')) / QUEUED),
    "a page's result, with a record of three fields": Math.round(resultBytes),
  });
}

export async function run() {
  const redis = await startRedis();
  const site = fork(support('crawl-site.js'), [PAGES]);
  try {
    const port = await answerOf(site);
    await memory(redis, port, await speed(redis, port));
  } finally {
    site.kill();
    await redis.close();
  }
}
