import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import tls from 'node:tls';
import { Queue } from 'bullmq';
import { expect, onTestFinished, test, vi } from 'vitest';
import { optionalPeer } from '../../src/base/optional-peer.ts';
import { runWorker } from '../../src/index.ts';
import { runCli, startCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { redisTest } from '../support/redis.js';
import { startRedis } from '../support/redis-server.js';
import { inTurn, reply, selfSigned, serve } from '../support/server.js';
import { asked, crawled, page, TITLES } from './helpers.js';

const RECIPE = 'fields:\n  title: h1\ncrawl:\n  follow: [a]\n';
const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 10 });
const titlesIn = (lines) =>
  lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).title);
const numbers = (count) => Array.from({ length: count }, (_, index) => String(index));

/** Pages 0 to `count` - 1, each linked from several. `load.most` is the most requests that it had at once. */
async function web(count, pause = 15) {
  const load = { now: 0, most: 0, pause };
  const site = await serve((request, response) => {
    load.most = Math.max(load.most, ++load.now);
    const number = Number(request.url.slice(1));
    const links = [number * 2 + 1, number * 2 + 2, number >> 1, number + 1].filter((link) => link < count);
    const leave = () => {
      clearTimeout(timer);
      request.socket.off('end', leave).off('error', leave);
      load.now--;
    };
    // A request that its worker has withdrawn is no longer under way.
    request.socket.on('end', leave).on('error', leave);
    const timer = setTimeout(() => {
      leave();
      reply(page(number, ...links), {}, Number.isNaN(number) ? 404 : 200)(request, response);
    }, load.pause);
  });
  return Object.assign(site, { load });
}

/** Gives the function that tells what a process has written to stderr so far. */
function saidBy(child) {
  const chunks = [];
  child.stderr.on('data', (chunk) => chunks.push(chunk));
  return () => chunks.join('');
}

function workHere(options) {
  const stop = new AbortController();
  const working = runWorker({ onTrouble() {}, ...options, signal: stop.signal }).catch((error) => error);
  onTestFinished(async () => {
    stop.abort('enough');
    expect(await working).toBe('enough');
  });
}

redisTest('each record arrives once through kills of a worker, of Redis and of the coordinator', async (redis) => {
  const site = await web(600, 500);
  const cwd = temporaryFolder({ 'recipe.yaml': RECIPE });
  const limits = ['--delay', '0', '--per-host', '3', '--concurrency', '2', '--worker-timeout', '3'];
  const command = ['crawl', 'recipe.yaml', site.url('/0'), '--queue', redis.url, '-o', 'out.jsonl', ...limits];
  const workers = numbers(3).map(() => startCli(['worker', '--queue', redis.url], { cwd: temporaryFolder() }));
  const first = startCli(command, { cwd });
  const further = (pages) => {
    const goal = site.requests.length + pages;
    return until(() => site.requests.length >= goal);
  };
  await until(async () => (await redis.client.client('LIST')).match(/name=\S+:cmVxdWVzdHM=/g)?.length === 3);
  // Until now the site was slow, so that the crawl could not end before all had joined.
  site.load.pause = 15;
  await further(20);
  workers[0].kill('SIGKILL');
  await further(40);
  await redis.kill();
  await redis.start();
  await further(40);
  first.kill('SIGKILL');
  await once(first, 'exit');
  const { status, stderr } = await runCli(command, { cwd });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(titlesIn(fs.readFileSync(path.join(cwd, 'out.jsonl'), 'utf8')).sort()).toEqual(numbers(600).sort());
  expect(site.load.most).toBe(3);
  // It resumed, and did not start again.
  expect(asked(site).length).toBeLessThan(660);

  workers[1].kill('SIGTERM');
  const [said, [code]] = await Promise.all([text(workers[1].stderr), once(workers[1], 'close')]);
  expect(code).toBe(143);
  expect(said).toContain('lost the connection to Redis at redis://127.0.0.1:');
  expect(said).not.toContain(redis.password);
});

redisTest('no living worker is taken for dead, however many there are', async ({ url: queue }) => {
  // Each page takes longer than several looks for the dead.
  const site = await web(6, 2000);
  const seeds = numbers(6).map((number) => site.url(`/${number}`));
  for (const _ of seeds) workHere({ queue, concurrency: 1 });
  const { titles } = await crawled(TITLES, { queue, seeds, perHost: 6, robots: false, workerTimeout: 3000 });
  expect(titles.sort()).toEqual(numbers(6));
  expect(asked(site)).toHaveLength(6);
  expect(site.load.most).toBe(6);
});

redisTest('a worker keeps its lock through a batch of pages that together outlast it', async ({ url: queue }) => {
  const count = 24;
  const waiting = [];
  const site = await serve((request, response) => {
    waiting.push(() => reply(page(request.url.slice(1)))(request, response));
    if (site.requests.length >= count) for (const answer of waiting.splice(0)) answer();
  });
  const cwd = temporaryFolder({
    'recipe.yaml': 'fields:\n  title: { css: h1, as: slow }\n',
    'seeds.txt': numbers(count)
      .map((number) => site.url(`/${number}`))
      .join('\n'),
    'slow.mjs': `const block = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
      export default { types: [{ name: 'slow', read: (text) => block() && text }] };`,
  });
  const shared = ['--queue', queue, '--plugin', 'slow.mjs'];
  // One takes all of the pages, and the other looks for the dead.
  for (const _ of numbers(2)) startCli(['worker', ...shared, '--jobs', '1'], { cwd });
  const limits = ['--delay', '0', '--per-host', `${count}`, '--concurrency', `${count}`, '--worker-timeout', '3'];
  const { stdout, stderr } = await runCli(
    ['crawl', 'recipe.yaml', '--seeds', 'seeds.txt', '--no-robots', ...shared, ...limits],
    { cwd },
  );
  expect(stderr).not.toContain('workers died');
  expect(titlesIn(stdout).sort()).toEqual(numbers(count).sort());
  expect(asked(site)).toHaveLength(count);
});

redisTest(
  "a killed worker's page, and its host's only slot, go to a worker that joins later",
  async ({ url: queue }) => {
    const doomed = startCli(['worker', '--queue', queue]);
    const kill = () => {
      doomed.kill('SIGKILL');
      workHere({ queue });
    };
    const site = await serve({ '/': inTurn(kill, reply(page('home', '/next'))), '/next': page('next') });
    const { titles } = await crawled(RECIPE, { queue, seeds: site.url(), perHost: 1, workerTimeout: 3000 });
    expect(titles).toEqual(['home', 'next']);
    expect(asked(site)).toEqual(['/', '/', '/next']);
  },
);

redisTest('the user is told when the last worker has been killed', async ({ url: queue }) => {
  const doomed = startCli(['worker', '--queue', queue]);
  const site = await serve({ '/': inTurn(() => doomed.kill('SIGKILL'), reply(page('home'))) });
  const cwd = temporaryFolder({ 'recipe.yaml': RECIPE });
  const coordinator = startCli(['crawl', 'recipe.yaml', site.url(), '--queue', queue, '--worker-timeout', '3'], {
    cwd,
  });
  const said = saidBy(coordinator);
  await until(() => asked(site).length > 0);
  const before = said().length;
  await until(() => said().slice(before).includes('waiting for a worker'));
  workHere({ queue });
  expect(titlesIn(await text(coordinator.stdout))).toEqual(['home']);
});

/** BullMQ's queue of requests for the one crawl that is open, once a job waits in it. */
async function requestsIn({ client }) {
  const waiting = await until(async () => (await client.keys('tagsift:*:requests:wait'))[0]);
  const requests = new Queue('requests', { connection: client, prefix: waiting.replace(/:requests:wait$/, '') });
  onTestFinished(() => requests.close());
  return requests;
}

redisTest('a job that is lost from Redis is sent again', async (redis) => {
  const site = await serve({ '/': page('home') });
  const crawling = crawled(TITLES, { queue: redis.url, seeds: site.url() });
  await (await requestsIn(redis)).drain();
  workHere({ queue: redis.url });
  expect((await crawling).titles).toEqual(['home']);
});

redisTest('workers can join after a coordinator was killed while it removed its queues', async (redis) => {
  const site = await serve({ '/': page('home') });
  const cwd = temporaryFolder({ 'recipe.yaml': RECIPE });
  const command = ['crawl', 'recipe.yaml', site.url(), '--queue', redis.url];
  const first = startCli(command, { cwd });
  // This is the first step of BullMQ's removal.
  await (await requestsIn(redis)).pause();
  first.kill('SIGKILL');
  await once(first, 'exit');
  workHere({ queue: redis.url });
  expect(titlesIn((await runCli(command, { cwd })).stdout)).toEqual(['home']);
});

redisTest("a killed coordinator's requests end before the next one's begin", async ({ url: queue }) => {
  const site = await web(4, 60_000);
  const cwd = temporaryFolder({ 'recipe.yaml': RECIPE });
  const command = [
    'crawl',
    'recipe.yaml',
    ...numbers(4).map((number) => site.url(`/${number}`)),
    '--queue',
    queue,
    '--delay',
    '0',
    '--no-robots',
  ];
  workHere({ queue });
  const first = startCli(command, { cwd });
  await until(() => site.load.now === 2);
  first.kill('SIGKILL');
  await once(first, 'exit');
  site.load.pause = 15;
  expect(titlesIn((await runCli(command, { cwd })).stdout).sort()).toEqual(numbers(4));
  expect(site.load.most).toBe(2);
});

redisTest('a page that kills its workers fails alone', async ({ url: queue }) => {
  const site = await serve((request, response) => reply(page(request.url.slice(1)))(request, response));
  const cwd = temporaryFolder({
    'recipe.yaml': 'fields:\n  title: { css: h1, as: risky }\n',
    'risky.mjs':
      "export default { types: [{ name: 'risky', read: (text) => (text === '2' ? process.kill(process.pid, 'SIGKILL') : text) }] };",
  });
  const shared = ['--queue', queue, '--plugin', 'risky.mjs'];
  let isOver = false;
  const work = () => isOver || startCli(['worker', ...shared, '--jobs', '1'], { cwd }).on('exit', work);
  work();
  const seeds = numbers(6).map((number) => site.url(`/${number}`));
  const limits = ['--delay', '0', '--per-host', '6', '--no-robots', '--worker-timeout', '1.5'];
  const { stdout, stderr } = await runCli(['crawl', 'recipe.yaml', ...seeds, ...shared, ...limits], { cwd });
  isOver = true;
  expect(titlesIn(stdout).sort()).toEqual(['0', '1', '3', '4', '5']);
  expect(stderr).toContain('/2: 5 workers died');
});

redisTest('a slow page holds up no other of its batch', async ({ url: queue }) => {
  const held = [];
  const fast = await serve((request, response) => {
    reply(page('fast'))(request, response);
    if (fast.requests.length === 20) for (const answer of held) answer();
  });
  const slow = await serve((request, response) => held.push(() => reply(page('slow'))(request, response)));
  workHere({ queue });
  const seeds = [...numbers(20).map((number) => fast.url(`/${number}`)), slow.url('/1'), slow.url('/2')];
  expect((await crawled(TITLES, { queue, seeds, robots: false, retries: 0 })).titles).toHaveLength(22);
});

redisTest('a shared crawl has the cache, the archive, one session and the verdict', async ({ url: queue }) => {
  let last = 9;
  const site = await serve((request, response) => {
    const number = Number(request.url.slice(1));
    if (number > 0 && request.headers.cookie !== `step=${number}`) return reply('', {}, 403)(request, response);
    const headers = { 'set-cookie': `step=${number + 1}`, etag: `"${number < last}"` };
    if (request.headers['if-none-match'] === headers.etag) return response.writeHead(304, headers).end();
    return reply(number < last ? page(number, number + 1) : page(number), headers)(request, response);
  });
  const seen = [0, 0, 0];
  for (const index of seen.keys()) workHere({ queue, concurrency: 1, onEvent: () => seen[index]++ });
  const cwd = temporaryFolder({ 'recipe.yaml': RECIPE });
  const read = (name) => fs.readFileSync(path.join(cwd, name), 'utf8');
  const night = (...more) =>
    runCli(
      [
        'crawl',
        'recipe.yaml',
        site.url('/0'),
        '--queue',
        queue,
        '--delay',
        '30',
        '--no-robots',
        '-o',
        'out.jsonl',
        '--warc',
        'out.warc',
        ...more,
      ],
      { cwd },
    );
  expect(await night()).toMatchObject({ status: 0, stderr: '' });
  expect(seen.filter(Boolean).length).toBeGreaterThan(1);
  expect(await night()).toMatchObject({ status: 0, stderr: '' });
  expect(site.requests.filter(({ headers }) => headers['if-none-match'])).toHaveLength(10);
  expect(titlesIn((await runCli(['extract', 'recipe.yaml', 'out.warc'], { cwd })).stdout)).toEqual(numbers(10));
  expect(titlesIn((await runCli(['crawl', 'recipe.yaml', site.url('/0'), '--offline'], { cwd })).stdout)).toEqual(
    numbers(10),
  );
  last = 4;
  expect(await night()).toMatchObject({ status: 1, stderr: expect.stringContaining('fell from 10 to 5') });
  expect([titlesIn(read('out.jsonl')), titlesIn(read('out.partial.jsonl'))]).toEqual([numbers(10), numbers(5)]);
});

redisTest('a limit of Infinity reaches the workers', async ({ url: queue }) => {
  const site = await serve({ '/': page('home', '/next'), '/next': page('next') });
  const names = ['timeout', 'maxPageBytes', 'maxNodes', 'timeLimit', 'maxPages', 'maxDepth', 'maxWait', 'perHost'];
  const limits = Object.fromEntries(names.map((name) => [name, Number.POSITIVE_INFINITY]));
  workHere({ queue });
  expect(await crawled(RECIPE, { queue, seeds: site.url(), ...limits })).toMatchObject({
    titles: ['home', 'next'],
    warnings: [],
  });
});

redisTest(
  'the limit for a host holds when Redis comes back without its last writes',
  async (redis) => {
    const site = await web(3, 60_000);
    const seeds = numbers(3).map((number) => site.url(`/${number}`));
    const crawling = crawled(TITLES, { queue: redis.url, seeds, perHost: 2, robots: false, workerTimeout: 60_000 });
    await requestsIn(redis);
    // Redis may answer before it has written. This is its file from before any slot was given out.
    const [folder, earlier] = [path.join(redis.folder, 'appendonlydir'), temporaryFolder()];
    fs.cpSync(folder, earlier, { recursive: true });
    workHere({ queue: redis.url });
    await until(() => site.load.now === 2);
    await redis.kill();
    fs.cpSync(earlier, folder, { recursive: true });
    site.load.pause = 15;
    await redis.start();
    workHere({ queue: redis.url });
    expect((await crawling).titles).toEqual(numbers(3));
    expect(site.load.most).toBe(2);
  },
  { args: ['--appendfsync', 'always'] },
);

const REPLICATING = ['--repl-diskless-sync-delay', '0'];

redisTest(
  'a failover is waited out, also by a worker that is idle, until the name leads to the new primary',
  async (old) => {
    const next = await startRedis(REPLICATING);
    onTestFinished(next.close);
    for (const { client } of [old, next]) await client.config('SET', 'masterauth', old.password);
    await next.client.replicaof('127.0.0.1', old.port);
    await until(async () => (await old.client.info('replication')).includes('state=online'));
    // It stands for a name in the DNS: connections that are open stay where they are.
    let named = old;
    const front = net.createServer((socket) =>
      pipeline(socket, net.connect(named.port, '127.0.0.1'), socket, () => {}),
    );
    await once(front.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void front.close());
    const queue = `redis://:${old.password}@127.0.0.1:${front.address().port}`;
    const lost = [expect.stringContaining('lost the connection')];
    const troubles = { busy: [], idle: [] };
    workHere({ queue, onTrouble: (message) => troubles.busy.push(message) });
    workHere({ queue: `${queue}/1`, onTrouble: (message) => troubles.idle.push(message) });
    const site = await web(60);
    const crawling = crawled(RECIPE, { queue, seeds: site.url('/0'), workerTimeout: 2000 });
    await until(() => site.requests.length > 10);

    await old.client.failover();
    const connections = async () => Number(/connections_received:(\d+)/.exec(await old.client.info('stats'))[1]);
    const before = await connections();
    await Promise.race([crawling, until(async () => (await connections()) > before + 10)]);
    named = next;

    const { titles, warnings } = await crawling;
    expect(titles).toEqual(numbers(60).sort());
    expect((await crawled(TITLES, { queue: `${queue}/1`, seeds: site.url('/0') })).titles).toEqual(['0']);
    expect({ warnings, ...troubles }).toEqual({ warnings: lost, busy: lost, idle: lost });
  },
  { args: REPLICATING },
);

redisTest('the delay holds across workers', async ({ url: queue }) => {
  const site = await web(12, 0);
  for (const _ of numbers(3)) workHere({ queue });
  const { titles } = await crawled(RECIPE, { queue, seeds: site.url('/0'), delay: 60, perHost: 1 });
  expect(titles).toEqual(numbers(12).sort());
  const gaps = site.requests.slice(1).map(({ time }, index) => time - site.requests[index].time);
  expect(Math.min(...gaps)).toBeGreaterThanOrEqual(60);
});

redisTest("a stalled worker's late reply does not free the slot of the next attempt", async ({ url: queue }) => {
  const stalled = startCli(['worker', '--queue', queue]);
  const load = { now: 0, most: 0 };
  const site = await serve((request, response) => {
    const answer = (title) => reply(page(title), { 'set-cookie': `by=${title}` })(request, response);
    if (site.requests.length === 1) {
      stalled.kill('SIGSTOP');
      workHere({ queue });
      return answer('late');
    }
    if (site.requests.length === 2) stalled.kill('SIGCONT');
    load.most = Math.max(load.most, ++load.now);
    setTimeout(() => answer(request.url.slice(1), load.now--), site.requests.length === 2 ? 4000 : 0);
  });
  const seeds = [site.url('/0'), site.url('/1')];
  const { titles } = await crawled(TITLES, { queue, seeds, perHost: 1, robots: false, workerTimeout: 3000 });
  expect([titles, asked(site), load.most]).toEqual([['0', '1'], ['/0', '/0', '/1'], 1]);
  expect(site.requests[2].headers.cookie).toBe('by=0');
});

redisTest("a page that is handed back waits out its host's delay, and uses up no retry", async (redis) => {
  const [queue, stop] = [redis.url, new AbortController()];
  runWorker({ queue, signal: stop.signal }).catch(() => {});
  const stopWorker = () => stop.abort() ?? workHere({ queue });
  const restartRedis = () => redis.kill().then(redis.start);
  const site = await serve({ '/': inTurn(stopWorker, restartRedis, reply(page('home'))) });
  const { titles } = await crawled(TITLES, { queue, seeds: site.url(), delay: 4000, retries: 0, robots: false });
  expect(titles).toEqual(['home']);
  const gaps = site.requests.slice(1).map(({ time }, index) => time - site.requests[index].time);
  expect(Math.min(...gaps)).toBeGreaterThanOrEqual(4000);
});

const noise = (bytes) => `<!-- ${randomBytes(bytes).toString('base64')} -->`;

redisTest(
  'a page that is larger than any value of Redis travels both ways',
  async ({ url: queue }) => {
    const [title, filler] = ['x'.repeat(1_500_000), noise(2_000_000)];
    const site = await serve((request, response) =>
      request.headers['if-none-match']
        ? response.writeHead(304).end()
        : reply(page(title) + filler, { etag: '"1"' })(request, response),
    );
    workHere({ queue });
    const options = { queue, seeds: site.url(), robots: false, state: temporaryFolder() };
    for (const _ of numbers(2)) expect((await crawled(TITLES, options)).titles[0] === title).toBe(true);
    expect(site.requests.map(({ headers }) => headers['if-none-match'])).toEqual([undefined, '"1"']);
  },
  { args: ['--proto-max-bulk-len', '1mb', '--client-query-buffer-limit', '1mb'] },
);

redisTest(
  'pages pass through a Redis that is smaller than all of them, and one that is larger than Redis fails alone',
  async ({ url: queue }) => {
    const [usual, huge] = [noise(500_000), noise(12_000_000)];
    const site = await serve((request, response) => {
      const body = page(request.url.slice(1)) + (request.url === '/huge' ? huge : usual);
      reply(body, { etag: '"1"' })(request, response);
    });
    workHere({ queue });
    const seeds = ['huge', ...numbers(24)].map((name) => site.url(`/${name}`));
    const options = { queue, seeds, perHost: 32, concurrency: 32, maxPageBytes: 20e6, state: temporaryFolder() };
    const first = await crawled(TITLES, options);
    expect(first.titles).toEqual(numbers(24).sort());
    expect(first.failed).toMatchObject([{ url: seeds[0], reason: expect.stringContaining('maxmemory') }]);
    // Now the cache has them all, and sends them out.
    await crawled(TITLES, { ...options, queue: undefined });
    expect(await crawled(TITLES, options)).toMatchObject({ titles: first.titles, failed: [{ url: seeds[0] }] });
  },
  { args: ['--maxmemory', '10mb', '--appendonly', 'no'] },
);

redisTest("a batch's cookies never replace newer ones", async ({ url: queue }) => {
  // Each answer changes the session, while further batches are on their way with what the coordinator knew.
  const site = await serve((request, response) =>
    reply(page('page'), { 'set-cookie': `step=${site.requests.length}` })(request, response),
  );
  workHere({ queue, concurrency: 1 });
  const seeds = numbers(40).map((number) => site.url(`/${number}`));
  await crawled(TITLES, { queue, seeds, perHost: 4, robots: false });
  expect(site.requests.slice(1).map(({ headers }) => headers.cookie)).toEqual(
    numbers(40)
      .slice(1)
      .map((number) => `step=${number}`),
  );
});

redisTest('a cookie that a site removes is removed on every worker', async ({ url: queue }) => {
  const site = await serve((request, response) => {
    const number = Number(request.url.slice(1));
    const headers = { 0: { 'set-cookie': 'id=1' }, 6: { 'set-cookie': 'id=; Max-Age=0' } }[number];
    reply(number < 12 ? page(number, number + 1) : page(number), headers)(request, response);
  });
  for (const _ of numbers(3)) workHere({ queue, concurrency: 1 });
  await crawled(RECIPE, { queue, seeds: site.url('/0'), robots: false, delay: 30 });
  expect(site.requests.slice(1).map(({ headers }) => headers.cookie)).toEqual([
    ...Array(6).fill('id=1'),
    ...Array(6).fill(undefined),
  ]);
});

redisTest("a killed coordinator's keys are swept away, and a living one's stay", async (redis) => {
  const site = await serve({ '/': page('home') });
  const cwd = temporaryFolder({ 'recipe.yaml': RECIPE });
  const killed = startCli(['crawl', 'recipe.yaml', site.url(), '--queue', redis.url], { cwd });
  await requestsIn(redis);
  killed.kill('SIGKILL');
  await once(killed, 'exit');
  const crawling = crawled(TITLES, { queue: redis.url, seeds: site.url() });
  await until(async () => (await redis.client.keys('tagsift:*:requests:wait')).length === 2);
  await redis.client.set('tagsift:{0123456789abcdef}:results', 'of the first format');
  workHere({ queue: redis.url });
  expect((await crawling).titles).toEqual(['home']);
  await expect.poll(() => redis.client.keys('*'), { timeout: 30_000 }).toEqual(['tagsift:{0123456789abcdef}:results']);
});

redisTest('two crawls share a Redis and a worker, and leave nothing in it', async ({ url: queue, client }) => {
  const site = await web(30, 1);
  workHere({ queue });
  const seeds = site.url('/0');
  const [titles, links] = await Promise.all([
    crawled(RECIPE, { queue, seeds }),
    crawled({ fields: { link: 'a' } }, { queue, seeds, follow: ['a'], maxPages: 10 }),
  ]);
  expect(titles.titles).toEqual(numbers(30).sort());
  expect(links.records).toEqual(Array(10).fill({ link: 'link' }));
  await expect.poll(() => client.keys('*'), { timeout: 30_000 }).toEqual([]);
});

redisTest('a worker keeps no connection of the crawls that it has finished', async ({ url: queue, client }) => {
  const site = await web(1, 0);
  const connections = async () => (await client.client('LIST')).trim().split('\n').length;
  workHere({ queue });
  for (const _ of numbers(4)) expect((await crawled(RECIPE, { queue, seeds: site.url('/0') })).titles).toEqual(['0']);
  // The test's own, and the worker's two.
  await expect.poll(connections, { timeout: 30_000 }).toBe(3);
});

redisTest('credentials reach their origin, and never the keys or the files of Redis', async (redis) => {
  const other = await serve({ '/': page('other') });
  const site = await serve({ '/': reply(page('home', other.url()), { 'set-cookie': 'more=set-secret' }) });
  const cwd = temporaryFolder({ 'cookies.txt': '127.0.0.1\tFALSE\t/\tFALSE\t0\tid\tcookie-secret\n' });
  workHere({ queue: redis.url });
  const start = [site.url().replace('//', '//user:login-secret@')];
  const { titles } = await crawled(
    { ...TITLES, crawl: { start, follow: ['a'] } },
    {
      sites: [other.origin],
      state: cwd,
      warc: path.join(cwd, 'out.warc'),
      queue: redis.url,
      seeds: start,
      headers: { 'x-key': 'header-secret' },
      cookiesFile: path.join(cwd, 'cookies.txt'),
    },
  );
  expect(titles).toEqual(['home', 'other']);
  const authorization = `Basic ${btoa('user:login-secret')}`;
  expect(site.requests.at(-1).headers).toMatchObject({
    authorization,
    'x-key': 'header-secret',
    cookie: 'id=cookie-secret',
  });
  expect(JSON.stringify(other.requests)).not.toMatch(/header-secret|Basic/);
  const folder = path.join(redis.folder, 'appendonlydir');
  const written = fs
    .readdirSync(folder)
    .map((file) => fs.readFileSync(path.join(folder, file), 'latin1'))
    .join();
  expect(written).toContain(other.url());
  expect(written).not.toContain('-secret');
});

redisTest('a worker keeps the address rules', async ({ url: queue }) => {
  const site = await serve((request, response) =>
    reply(page('home', site.url('/inner', 'localhost')))(request, response),
  );
  workHere({ queue });
  const { failed } = await crawled(RECIPE, { queue, seeds: site.url(), sites: [site.url('', 'localhost')] });
  expect(failed).toMatchObject([{ reason: expect.stringContaining('private or local address') }]);
  expect(asked(site)).toEqual(['/']);
});

redisTest('failures and warnings reach the coordinator, and failed pages can be retried', async ({ url: queue }) => {
  const site = await serve({
    '/': page('home', '/a', '/b'),
    '/a': inTurn(reply('', {}, 404), reply(page('a'))),
    '/b': '<p>',
  });
  const cwd = temporaryFolder({ 'recipe.yaml': RECIPE.replace('h1', '{ css: h1, required: true }') });
  workHere({ queue });
  const command = ['crawl', 'recipe.yaml', site.url(), '--queue', queue, '--delay', '0'];
  const first = await runCli(command, { cwd });
  expect(first.status).toBe(3);
  expect(first.stderr).toMatch(/warning: \S+\/b: .*title/);
  expect(first.stderr).toContain('/a: HTTP 404');
  const second = await runCli([...command, '--retry-failed'], { cwd });
  expect(titlesIn(second.stdout).sort()).toEqual(['a', 'home', null]);
  expect(asked(site).sort()).toEqual(['/', '/a', '/a', '/b']);
});

redisTest('a plug-in comes from the worker, never from the job', async ({ url: queue }) => {
  const site = await serve({ '/': page('home') });
  const cwd = temporaryFolder({
    'recipe.yaml': 'fields:\n  title: { css: h1, as: loud }\n',
    'loud.mjs': "export default { types: [{ name: 'loud', read: (text) => text.toUpperCase() }] };",
  });
  startCli(['worker', '--queue', queue], { cwd });
  const coordinator = startCli(['crawl', 'recipe.yaml', site.url(), '--queue', queue, '--plugin', 'loud.mjs'], { cwd });
  const said = saidBy(coordinator);
  await until(() => said().includes('plug-ins do not travel'));
  expect(site.requests).toEqual([]);
  startCli(['worker', '--queue', queue, '--plugin', 'loud.mjs'], { cwd });
  expect(titlesIn(await text(coordinator.stdout))).toEqual(['HOME']);
});

redisTest('a second coordinator is refused, and Ctrl-C works during an outage', async (redis) => {
  const site = await web(1000);
  const cwd = temporaryFolder({ 'recipe.yaml': RECIPE });
  const command = ['crawl', 'recipe.yaml', site.url('/0'), '--queue', redis.url];
  const children = [startCli(command, { cwd }), startCli(['worker', '--queue', redis.url])];
  await until(() => site.requests.length > 0);
  expect(await runCli(command, { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('another crawl is using'),
  });
  await redis.kill();
  for (const child of children) child.kill('SIGINT');
  expect(await Promise.all(children.map(async (child) => (await once(child, 'exit'))[0]))).toEqual([130, 130]);
});

redisTest('a Redis that forgets everything costs no record', async ({ url: queue, client }) => {
  const site = await web(60);
  workHere({ queue });
  const crawling = crawled(RECIPE, { queue, seeds: site.url('/0') });
  await until(() => site.requests.length > 5);
  await client.flushall();
  expect((await crawling).titles).toEqual(numbers(60).sort());
  expect(site.load.most).toBeLessThanOrEqual(2);
});

redisTest('a Redis without a password is used only on loopback', async (redis) => {
  // This address leads to the test's own server too, but is not one of loopback's.
  const elsewhere = (url) => url.replace('127.0.0.1', '0.0.0.0');
  const site = await serve({ '/': page('home') });
  workHere({ queue: elsewhere(redis.url) });
  expect((await crawled(TITLES, { queue: elsewhere(redis.url), seeds: site.url() })).titles).toEqual(['home']);
  await redis.client.config('SET', 'requirepass', '');
  const open = `redis://127.0.0.1:${redis.port}`;
  expect((await crawled(TITLES, { queue: open, seeds: site.url() })).titles).toEqual(['home']);
  for (const queue of [open, redis.url].map(elsewhere)) {
    await expect(runWorker({ queue })).rejects.toThrow('asks for no password');
    await expect(crawled(TITLES, { queue, seeds: site.url() })).rejects.toThrow('asks for no password');
  }
});

redisTest('a Redis that cannot be used is named, without its password', async (redis) => {
  const refusal = async (queue) => {
    const { status, stderr } = await runCli(['worker', '--queue', queue]);
    expect(stderr).not.toMatch(/s3cret/);
    return `${status} ${stderr}`;
  };
  expect(await refusal(redis.url.replace('@', 'x@'))).toMatch(/^3 error: cannot use Redis at redis:\/\/127.*WRONGPASS/);
  expect(await refusal(`${redis.url}/99`)).toMatch(/^3 .*DB index/);
  expect(await refusal(redis.url.replace('redis://', 'http://'))).toMatch(/^2 .*must be a URL/);
  await redis.client.config('SET', 'maxmemory', '1gb', 'maxmemory-policy', 'allkeys-lru');
  expect(await refusal(redis.url)).toMatch(/^3 .*noeviction/);
  expect(await refusal(redis.url.replace('@', '%zz@'))).toMatch(/^2 .*percent-encoded/);
  // No server has port 0, so the replica asks nobody.
  await redis.client.replicaof('127.0.0.1', 0);
  expect(await refusal(redis.url)).toMatch(/^3 .*replica/);
});

redisTest('a crawl runs over TLS, with the host named in the handshake', async (redis) => {
  const [site, pem] = [await serve({ '/': page('home') }), selfSigned()];
  const names = new Set();
  const front = tls.createServer(pem, (socket) => {
    names.add(socket.servername);
    pipeline(socket, net.connect(redis.port, '127.0.0.1'), socket, () => {});
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void front.close());
  const queue = `REDISS://:${redis.password}@localhost:${front.address().port}`;
  const cwd = temporaryFolder({ 'recipe.yaml': RECIPE, 'authority.pem': pem.cert });
  expect((await runCli(['worker', '--queue', queue])).stderr).toMatch(/cannot use Redis.*certificate/);
  const trusting = { cwd, env: { NODE_EXTRA_CA_CERTS: 'authority.pem' } };
  startCli(['worker', '--queue', queue], trusting);
  expect(titlesIn((await runCli(['crawl', 'recipe.yaml', site.url(), '--queue', queue], trusting)).stdout)).toEqual([
    'home',
  ]);
  expect([...names]).toEqual(['localhost']);
});

redisTest(
  'the setup reaches a worker even if it is more than Redis sends to a subscriber at once',
  async ({ url: queue }) => {
    const site = await serve({ '/': page('home') });
    workHere({ queue });
    const { titles } = await crawled(`${RECIPE}# ${'🌵x'.repeat(600_000)}`, { queue, seeds: site.url() });
    expect(titles).toEqual(['home']);
  },
  { args: ['--client-output-buffer-limit', 'pubsub 2mb 0 0'] },
);

test('a server that never answers is given up', async () => {
  const silent = net.createServer((socket) => socket.once('data', () => vi.advanceTimersByTime(15_000)).resume());
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    vi.useRealTimers();
    silent.close();
  });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  await expect(runWorker({ queue: `redis://127.0.0.1:${silent.address().port}` })).rejects.toThrow(
    /cannot use Redis.*timeout/,
  );
});

test('a missing peer is named with its install command', async () => {
  await expect(optionalPeer('not-installed', '--queue', 'bullmq ioredis')).rejects.toThrow(
    'npm install bullmq ioredis',
  );
});
