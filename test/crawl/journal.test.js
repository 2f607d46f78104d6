import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Journal } from '../../src/crawl/journal/journal.ts';
import { temporaryFolder } from '../support/folder.js';

const LIMITS = { delay: 0, perHost: 100, maxPages: 1e9, maxDepth: 100, maxWait: 600_000 };
const ANSWERED = { requested: true, health: 'good' };
/** Long enough never to pass during a test. */
const LONG = 60_000;

const entry = (name, depth = 0, host = 'a.test') => ({ url: `http://${host}/${name}`, depth });
const paths = (items) => items.map((item) => new URL((item.request ?? item).url).pathname.slice(1));

function complete(store, task, links = [], facts = {}) {
  const { url } = task.request;
  store.release(task, ANSWERED);
  store.commit(task, { url, outcome: 'done', records: [{ url }], ...facts }, links);
}

const allResults = (store, only) => [...store.results(undefined, only)];

/** Waits as the store says until it gives a task. */
async function next(store) {
  for (;;) {
    const { tasks, wait = 5, finished } = store.take(1);
    if (tasks.length > 0 || finished) return tasks[0];
    await sleep(Math.min(wait, 50));
  }
}

/** `reopen` stands for another process. */
function seeded(seeds, limits) {
  const file = path.join(temporaryFolder(), 'journal.sqlite');
  let store;
  const reopen = () => {
    store?.close();
    store = new Journal({ ...LIMITS, ...limits }, file);
    return store;
  };
  reopen().addSeeds(seeds);
  onTestFinished(() => store.close());
  return Object.assign([store], { reopen });
}

test('hands out each entry once, oldest first, with all that it holds', () => {
  const rich = { ...entry('c'), data: { text: 'nul \0, lone \ud800' }, from: 'http://a.test/', anywhere: true };
  const [store] = seeded([entry('a'), entry('b'), entry('a'), rich]);
  const { tasks, finished } = store.take(10);
  expect(tasks).toMatchObject([
    { request: entry('a') },
    { request: entry('b') },
    { request: rich, failures: 0, host: { failures: 0 } },
  ]);
  expect(finished).toBe(false);
  complete(store, tasks[0], [entry('b', 1), entry('d', 1), entry('a', 1), entry('d', 1)]);
  const later = store.take(10);
  expect(paths(later.tasks)).toEqual(['d']);
  for (const task of [tasks[1], tasks[2]]) complete(store, task);
  expect(store.take(10).finished).toBe(false);
  complete(store, later.tasks[0]);
  expect(store.take(10)).toMatchObject({ tasks: [], finished: true });
  expect(paths(allResults(store))).toEqual(['a', 'b', 'c', 'd']);
  expect(store.counts()).toMatchObject({ queued: 0, done: 4, records: 4 });
});

test('variants are entries of their own, and stand for the bare URL', () => {
  const [store] = seeded([...['x', 'y', 'x'].map((variant) => ({ ...entry('a'), variant })), entry('a')]);
  expect(store.take(10).tasks.map(({ request }) => request.variant)).toEqual(['x', 'y']);
});

test("knows the seeds' sites and no others", async () => {
  const [store] = seeded([entry('', 0, 'www.a.test')]);
  complete(store, await next(store), [entry('', 1, 'b.test')]);
  expect([store.hasSite('a.test'), store.hasSite('b.test')]).toEqual([true, false]);
});

test('only the first commit of an entry counts', async () => {
  const [store] = seeded([entry('a')]);
  const task = await next(store);
  complete(store, task);
  store.commit(task, { url: task.request.url, outcome: 'done', records: [{}] }, [entry('b', 1)]);
  expect(store.counts()).toMatchObject({ queued: 0, done: 1, records: 1 });
  expect(allResults(store)).toHaveLength(1);
});

test('a host has only so many slots, and a full one holds up no other', () => {
  const [store] = seeded([...'abcd'].map((name) => entry(name)).concat(entry('z', 0, 'b.test')), {
    perHost: 2,
  });
  const { tasks } = store.take(10);
  expect(paths(tasks).sort()).toEqual(['a', 'b', 'z']);
  expect(store.take(10).tasks).toEqual([]);
  store.release(
    tasks.find(({ request }) => request.url.endsWith('/a')),
    ANSWERED,
  );
  expect(paths(store.take(10).tasks)).toEqual(['c']);
});

test('hosts take turns', async () => {
  const [store] = seeded(['a.test', 'b.test'].flatMap((host) => [...'123456'].map((name) => entry(name, 0, host))));
  const hosts = [];
  for (let turn = 0; turn < 4; turn++) {
    hosts.push(new URL((await next(store)).request.url).host);
    await sleep(3);
  }
  expect(hosts.sort()).toEqual(['a.test', 'a.test', 'b.test', 'b.test']);
});

test('the delay counts from the start and from the end of a request', async () => {
  const [store] = seeded(
    [...'abc'].map((name) => entry(name)),
    { delay: 80 },
  );
  const start = performance.now();
  const [first] = [await next(store), await next(store)];
  expect(performance.now() - start).toBeGreaterThanOrEqual(80);
  await sleep(40);
  const end = performance.now();
  store.release(first, ANSWERED);
  await next(store);
  expect(performance.now() - end).toBeGreaterThanOrEqual(80);
});

test("a task's further requests keep their distance for each host", () => {
  const [store] = seeded([entry('a')]);
  expect(store.beginRequest('a.test', LONG)).toBe(0);
  expect(store.beginRequest('a.test', 0)).toBeGreaterThan(LONG / 2);
  expect(store.beginRequest('b.test', 0)).toBe(0);
  store.holdRequests('b.test', LONG);
  store.holdRequests('b.test', 0);
  expect(store.beginRequest('b.test', 0)).toBeGreaterThan(LONG / 2);
});

test('a turn with no request costs no delay', async () => {
  const [store] = seeded([entry('a'), entry('b')], { delay: LONG });
  const task = await next(store);
  expect(store.take(1)).toMatchObject({ tasks: [], finished: false });
  store.release(task, { requested: false });
  expect(paths(store.take(1).tasks)).toEqual(['b']);
});

test.each([{ pause: LONG }, { crawlDelay: LONG }])('%j holds up that host alone', async (turn) => {
  const [store] = seeded([entry('a'), entry('b')]);
  store.release(await next(store), { requested: true, ...turn });
  store.addSeeds([entry('z', 0, 'b.test')]);
  const { tasks, wait } = store.take(10);
  expect(paths(tasks)).toEqual(['z']);
  expect(wait).toBeGreaterThan(0);
});

test("tasks tell of their host's health", async () => {
  const [store] = seeded([...'abcde'].map((name) => entry(name)));
  const after = async (task, turn) => {
    store.release(task, { requested: true, ...turn });
    return next(store);
  };
  const ill = await after(await after(await next(store), { health: 'bad' }), { health: 'bad' });
  expect(ill.host).toMatchObject({ failures: 2, failingFor: expect.any(Number) });
  const well = await after(ill, { health: 'good' });
  expect(well.host).toEqual({ failures: 0 });
  expect((await after(well, { giveUp: 'why', pause: LONG })).host.givenUp).toBe('why');
});

test('a postponed task comes back when it is due, and others go first', async () => {
  const [store] = seeded([entry('a'), entry('b')]);
  const task = await next(store);
  store.release(task, ANSWERED);
  const start = Date.now();
  store.postpone(task, { wait: 100, failures: 1 });
  complete(store, await next(store));
  expect(await next(store)).toMatchObject({ request: entry('a'), failures: 1 });
  expect(Date.now() - start).toBeGreaterThanOrEqual(100);
});

test('maxPages counts done and failed pages, and those under way', async () => {
  const [store] = seeded(
    [...'abcde'].map((name) => entry(name)),
    { maxPages: 2 },
  );
  const { tasks } = store.take(10);
  expect(tasks).toHaveLength(2);
  complete(store, tasks[0], [], { outcome: 'redirected' });
  complete(store, tasks[1], [], { outcome: 'failed' });
  complete(store, await next(store));
  expect(store.take(10)).toMatchObject({ tasks: [], finished: true });
  expect(store.counts()).toMatchObject({ queued: 2, done: 1, failed: 1, redirected: 1 });
});

test('depth is that of the shortest way, in whatever order pages finish', async () => {
  const [store] = seeded([entry('slow'), entry('fast')], { maxDepth: 2 });
  const [slow, fast] = store.take(2).tasks;
  complete(store, fast, [entry('between', 1)]);
  complete(store, await next(store), [entry('shared', 2)]);
  complete(store, await next(store), [entry('leaf', 3)]);
  expect(store.counts()).toMatchObject({ queued: 1, tooDeep: 1 });
  complete(store, slow, [entry('shared', 1)]);
  expect(store.take(10).tasks).toMatchObject([{ request: entry('leaf', 2) }]);
  expect(store.counts().tooDeep).toBe(0);
});

test('failed pages can be queued again, and their records are taken back', async () => {
  const [store] = seeded([entry('a'), { ...entry('b'), data: 1 }]);
  complete(store, await next(store));
  complete(store, await next(store), [], { outcome: 'failed', reason: 'why', incomplete: 1 });
  expect(allResults(store, 'failed')).toMatchObject([{ reason: 'why' }]);
  store.requeueFailed();
  expect(store.counts()).toMatchObject({ queued: 1, failed: 0, records: 1, incomplete: 0 });
  const again = await next(store);
  expect(again).toMatchObject({ request: { ...entry('b'), data: 1 }, failures: 0 });
  complete(store, again);
  expect(allResults(store)).toMatchObject([{ outcome: 'done' }, { outcome: 'done' }]);
});

test('results of any size come whole and in order', () => {
  const seeds = Array.from({ length: 20 }, (_, index) => entry(index));
  const [store] = seeded(seeds);
  const records = [{ text: `\0${'é'.repeat(100_000)}` }];
  for (const task of store.take(20).tasks) complete(store, task, [], { records });
  expect(allResults(store)).toEqual(seeds.map(({ url }) => ({ url, outcome: 'done', records })));
});

test('another process finds the results and notes, and is given the unfinished tasks', async () => {
  const place = seeded([entry('a'), entry('b')], { perHost: 1 });
  complete(place[0], await next(place[0]), [entry('c', 1)]);
  await next(place[0]);
  place[0].setNote('key', { some: ['value'] });
  const store = place.reopen();
  for (let task = await next(store); task; task = await next(store)) complete(store, task, [entry('a', 1)]);
  expect(paths(allResults(store)).sort()).toEqual(['a', 'b', 'c']);
  expect(store.note('key')).toEqual({ some: ['value'] });
});

test('clear forgets everything', async () => {
  const [store] = seeded([entry('a'), entry('b')]);
  complete(store, await next(store));
  store.setNote('key', 1);
  store.clear();
  expect([store.note('key'), store.hasSite('a.test'), allResults(store)]).toEqual([undefined, false, []]);
  store.addSeeds([entry('a')]);
  expect(store.counts()).toMatchObject({ queued: 1, done: 0, records: 0 });
  expect(paths(store.take(10).tasks)).toEqual(['a']);
});

test('with workers, a host that has a delay gets one request at a time', async () => {
  const [store] = seeded(
    [...'abc'].map((name) => entry(name)),
    { delay: 5, isRemote: true },
  );
  const task = await next(store);
  await sleep(20);
  expect(store.take(10).tasks).toEqual([]);
  store.release(task, ANSWERED);
  expect(paths([await next(store)])).toEqual(['b']);
});

test('a clock that is set back holds up neither this process nor the next', async () => {
  const place = seeded(
    [...'abc'].map((name) => entry(name)),
    { delay: 20 },
  );
  complete(place[0], await next(place[0]));
  vi.useFakeTimers({ now: Date.now() - 3_600_000, toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  complete(place[0], await next(place[0]));
  const store = place.reopen();
  const { tasks, wait = 0 } = store.take(1);
  expect(tasks.length === 1 || wait <= 21).toBe(true);
});
