import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';

const LIMITS = { delay: 0, perHost: 100, maxPages: 1e9, maxDepth: 100 };
const ANSWERED = { requested: true, health: 'good' };
/** Long enough never to pass during a test. */
const LONG = 60_000;

const entry = (path, depth = 0, host = 'a.test') => ({ url: `http://${host}/${path}`, depth });
const paths = (items) => items.map(({ url }) => new URL(url).pathname.slice(1));

async function complete(store, task, links = [], facts = {}) {
  await store.release(task, ANSWERED);
  await store.commit(task, { url: task.url, outcome: 'done', records: [{ url: task.url }], ...facts }, links);
}

async function allResults(store, only) {
  const all = [];
  for (
    let page = await store.results(0, only);
    page.results.length > 0;
    page = await store.results(page.cursor, only)
  ) {
    all.push(...page.results);
  }
  return all;
}

/** Waits as the store says until it gives a task. */
async function next(store) {
  for (;;) {
    const { tasks, wait = 5, finished } = await store.take(1);
    if (tasks.length > 0 || finished) return tasks[0];
    await sleep(Math.min(wait, 50));
  }
}

/**
 * What every `CrawlStore` must do. `newPlace()` gives a function `open(limits)`, whose stores all work on the same
 * crawl, empty at first. The tasks that a closed store held must be delivered again within a few seconds.
 */
export function storeSuite(newPlace) {
  async function seeded(seeds, limits) {
    const place = await newPlace();
    let store;
    const reopen = async () => {
      await store?.close();
      store = await place({ ...LIMITS, ...limits });
      return store;
    };
    await reopen();
    onTestFinished(() => store.close());
    await store.addSeeds(seeds);
    return Object.assign([store], { reopen });
  }

  test('hands out each entry once, oldest first, with all that it holds', async () => {
    const rich = { ...entry('c'), data: { text: 'nul \0, lone \ud800' }, from: 'http://a.test/', anywhere: true };
    const [store] = await seeded([entry('a'), entry('b'), entry('a'), rich]);
    const { tasks, finished } = await store.take(10);
    expect(tasks).toMatchObject([entry('a'), entry('b'), { ...rich, failures: 0, host: { failures: 0 } }]);
    expect(finished).toBe(false);
    await complete(store, tasks[0], [entry('b', 1), entry('d', 1), entry('a', 1), entry('d', 1)]);
    const later = await store.take(10);
    expect(paths(later.tasks)).toEqual(['d']);
    for (const task of [tasks[1], tasks[2]]) await complete(store, task);
    expect((await store.take(10)).finished).toBe(false);
    await complete(store, later.tasks[0]);
    expect(await store.take(10)).toMatchObject({ tasks: [], finished: true });
    expect(paths(await allResults(store))).toEqual(['a', 'b', 'c', 'd']);
    expect(await store.counts()).toMatchObject({ queued: 0, done: 4, records: 4 });
  });

  test('variants are entries of their own, and stand for the bare URL', async () => {
    const [store] = await seeded([...['x', 'y', 'x'].map((variant) => ({ ...entry('a'), variant })), entry('a')]);
    expect((await store.take(10)).tasks.map(({ variant }) => variant)).toEqual(['x', 'y']);
  });

  test("knows the seeds' sites and no others", async () => {
    const [store] = await seeded([entry('', 0, 'www.a.test')]);
    await complete(store, await next(store), [entry('', 1, 'b.test')]);
    expect([await store.hasSite('a.test'), await store.hasSite('b.test')]).toEqual([true, false]);
  });

  test('only the first commit of an entry counts', async () => {
    const [store] = await seeded([entry('a')]);
    const task = await next(store);
    await complete(store, task);
    await store.commit(task, { url: task.url, outcome: 'done', records: [{}] }, [entry('b', 1)]);
    expect(await store.counts()).toMatchObject({ queued: 0, done: 1, records: 1 });
    expect(await allResults(store)).toHaveLength(1);
  });

  test('a host has only so many slots, and a full one holds up no other', async () => {
    const [store] = await seeded([...'abcd'].map((path) => entry(path)).concat(entry('z', 0, 'b.test')), {
      perHost: 2,
    });
    const { tasks } = await store.take(10);
    expect(paths(tasks).sort()).toEqual(['a', 'b', 'z']);
    expect((await store.take(10)).tasks).toEqual([]);
    await store.release(
      tasks.find(({ url }) => url.endsWith('/a')),
      ANSWERED,
    );
    expect(paths((await store.take(10)).tasks)).toEqual(['c']);
  });

  test('hosts take turns', async () => {
    const [store] = await seeded(
      ['a.test', 'b.test'].flatMap((host) => [...'123456'].map((path) => entry(path, 0, host))),
    );
    const hosts = [];
    for (let turn = 0; turn < 4; turn++) {
      hosts.push(new URL((await next(store)).url).host);
      await sleep(3);
    }
    expect(hosts.sort()).toEqual(['a.test', 'a.test', 'b.test', 'b.test']);
  });

  test('the delay counts from the start and from the end of a request', async () => {
    const [store] = await seeded(
      [...'abc'].map((path) => entry(path)),
      { delay: 80 },
    );
    const start = performance.now();
    const [first] = [await next(store), await next(store)];
    expect(performance.now() - start).toBeGreaterThanOrEqual(80);
    await sleep(40);
    const end = performance.now();
    await store.release(first, ANSWERED);
    await next(store);
    expect(performance.now() - end).toBeGreaterThanOrEqual(80);
  });

  test("a task's further requests keep their distance for each host", async () => {
    const [store] = await seeded([entry('a')]);
    expect(await store.beginRequest('a.test', LONG)).toBe(0);
    expect(await store.beginRequest('a.test', 0)).toBeGreaterThan(LONG / 2);
    expect(await store.beginRequest('b.test', 0)).toBe(0);
    await store.holdRequests('b.test', LONG);
    await store.holdRequests('b.test', 0);
    expect(await store.beginRequest('b.test', 0)).toBeGreaterThan(LONG / 2);
  });

  test('a turn with no request costs no delay', async () => {
    const [store] = await seeded([entry('a'), entry('b')], { delay: LONG });
    const task = await next(store);
    expect(await store.take(1)).toMatchObject({ tasks: [], finished: false });
    await store.release(task, { requested: false });
    expect(paths((await store.take(1)).tasks)).toEqual(['b']);
  });

  test.each([{ pause: LONG }, { crawlDelay: LONG }])('%j holds up that host alone', async (turn) => {
    const [store] = await seeded([entry('a'), entry('b')]);
    await store.release(await next(store), { requested: true, ...turn });
    await store.addSeeds([entry('z', 0, 'b.test')]);
    const { tasks, wait } = await store.take(10);
    expect(paths(tasks)).toEqual(['z']);
    expect(wait).toBeGreaterThan(0);
  });

  test("tasks tell of their host's health", async () => {
    const [store] = await seeded([...'abcde'].map((path) => entry(path)));
    const after = async (task, turn) => {
      await store.release(task, { requested: true, ...turn });
      return next(store);
    };
    const ill = await after(await after(await next(store), { health: 'bad' }), { health: 'bad' });
    expect(ill.host).toMatchObject({ failures: 2, failingSince: expect.any(Number) });
    const well = await after(ill, { health: 'good' });
    expect(well.host).toEqual({ failures: 0 });
    expect((await after(well, { giveUp: 'why', pause: LONG })).host.givenUp).toBe('why');
  });

  test('a postponed task comes back when it is due, and others go first', async () => {
    const [store] = await seeded([entry('a'), entry('b')]);
    const task = await next(store);
    await store.release(task, ANSWERED);
    const start = Date.now();
    await store.postpone(task, { wait: 100, failures: 1 });
    await complete(store, await next(store));
    expect(await next(store)).toMatchObject({ ...entry('a'), failures: 1 });
    expect(Date.now() - start).toBeGreaterThanOrEqual(100);
  });

  test('maxPages counts done and failed pages, and those under way', async () => {
    const [store] = await seeded(
      [...'abcde'].map((path) => entry(path)),
      { maxPages: 2 },
    );
    const { tasks } = await store.take(10);
    expect(tasks).toHaveLength(2);
    await complete(store, tasks[0], [], { outcome: 'redirected' });
    await complete(store, tasks[1], [], { outcome: 'failed' });
    await complete(store, await next(store));
    expect(await store.take(10)).toMatchObject({ tasks: [], finished: true });
    expect(await store.counts()).toMatchObject({ queued: 2, done: 1, failed: 1, redirected: 1 });
  });

  test('depth is that of the shortest way, in whatever order pages finish', async () => {
    const [store] = await seeded([entry('slow'), entry('fast')], { maxDepth: 2 });
    const [slow, fast] = (await store.take(2)).tasks;
    await complete(store, fast, [entry('between', 1)]);
    await complete(store, await next(store), [entry('shared', 2)]);
    await complete(store, await next(store), [entry('leaf', 3)]);
    expect(await store.counts()).toMatchObject({ queued: 1, tooDeep: 1 });
    await complete(store, slow, [entry('shared', 1)]);
    expect((await store.take(10)).tasks).toMatchObject([entry('leaf', 2)]);
    expect((await store.counts()).tooDeep).toBe(0);
  });

  test('failed pages can be queued again, and their records are taken back', async () => {
    const [store] = await seeded([entry('a'), { ...entry('b'), data: 1 }]);
    await complete(store, await next(store));
    await complete(store, await next(store), [], { outcome: 'failed', reason: 'why', incomplete: 1 });
    expect(await allResults(store, 'failed')).toMatchObject([{ reason: 'why' }]);
    await store.requeueFailed();
    expect(await store.counts()).toMatchObject({ queued: 1, failed: 0, records: 1, incomplete: 0 });
    const again = await next(store);
    expect(again).toMatchObject({ ...entry('b'), data: 1, failures: 0 });
    await complete(store, again);
    expect(await allResults(store)).toMatchObject([{ outcome: 'done' }, { outcome: 'done' }]);
  });

  test('results of any size come whole and in order', async () => {
    const seeds = Array.from({ length: 20 }, (_, index) => entry(index));
    const [store] = await seeded(seeds);
    const records = [{ text: `\0${'é'.repeat(100_000)}` }];
    for (const task of (await store.take(20)).tasks) await complete(store, task, [], { records });
    expect(await allResults(store)).toEqual(seeds.map(({ url }) => ({ url, outcome: 'done', records })));
  });

  test('another process finds the results and notes, and is given the unfinished tasks', async () => {
    const place = await seeded([entry('a'), entry('b')], { perHost: 1 });
    await complete(place[0], await next(place[0]), [entry('c', 1)]);
    await next(place[0]);
    await place[0].setNote('key', { some: ['value'] });
    const store = await place.reopen();
    for (let task = await next(store); task; task = await next(store)) await complete(store, task, [entry('a', 1)]);
    expect(paths(await allResults(store)).sort()).toEqual(['a', 'b', 'c']);
    expect(await store.note('key')).toEqual({ some: ['value'] });
  });

  test('clear forgets everything', async () => {
    const [store] = await seeded([entry('a'), entry('b')]);
    await complete(store, await next(store));
    await store.setNote('key', 1);
    await store.clear();
    expect([await store.note('key'), await store.hasSite('a.test'), await allResults(store)]).toEqual([
      undefined,
      false,
      [],
    ]);
    await store.addSeeds([entry('a')]);
    expect(await store.counts()).toMatchObject({ queued: 1, done: 0, records: 0 });
    expect(paths((await store.take(10)).tasks)).toEqual(['a']);
  });
}
