import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { Connection } from '../../src/crawl/queue/connection.ts';
import { RedisStore } from '../../src/crawl/queue/redis-store.ts';
import { hasRedis, redisTest } from '../support/redis.js';
import { startRedis } from '../support/redis-server.js';
import { storeSuite } from './store-suite.js';

const LIMITS = { delay: 0, perHost: 1, maxPages: 100, maxDepth: 1000 };
const entry = (path) => ({ url: `http://a.test/${path}`, depth: 0 });
const commit = (store, task) => store.commit(task, { url: task.url, outcome: 'done', records: [] }, []);

describe.skipIf(!hasRedis)('the Redis store (needs redis-server)', () => {
  let redis;
  let connection;
  beforeAll(async () => {
    redis = await startRedis();
    connection = await Connection.open(redis.url, () => {});
  });
  afterAll(async () => {
    connection.close();
    await redis.close();
  });

  storeSuite(() => {
    const name = randomUUID();
    return (limits) => new RedisStore(connection, name, limits);
  });

  async function joined(name, shift, limits = LIMITS) {
    const store = new RedisStore(connection, name, limits);
    await redis.client.set(store.keys.session, 'session');
    await store.join('session', shift);
    return store;
  }

  test("a dead worker's task and slot go to another, and its late commit does not count", async () => {
    const [dead, living] = [await joined('late', 'a'), await joined('late', 'b')];
    await dead.addSeeds([entry('page')]);
    const [lost] = (await dead.take(1)).tasks;
    expect(await living.take(1)).toMatchObject({ tasks: [], finished: false });
    await living.dismissAllBut(async () => ['b']);
    const [again] = (await living.take(1)).tasks;
    await commit(dead, lost);
    expect(await dead.take(1)).toMatchObject({ finished: true });
    expect(await living.counts()).toMatchObject({ done: 0, queued: 1 });
    await commit(living, again);
    expect(await living.counts()).toMatchObject({ done: 1, queued: 0 });
  });

  test('large results are read a few at a time', async () => {
    const store = await joined('large', 'a');
    await store.addSeeds(Array.from({ length: 20 }, (_, index) => entry(index)));
    const records = [{ text: 'x'.repeat(1024 ** 2) }];
    for (let index = 0; index < 20; index++) {
      const [task] = (await store.take(1)).tasks;
      await store.commit(task, { url: task.url, outcome: 'done', records }, []);
    }
    const urls = [];
    for (let read = await store.results(0); read.results.length > 0; read = await store.results(read.cursor)) {
      expect(read.results.length).toBeLessThan(5);
      urls.push(...read.results.map(({ url }) => url));
    }
    expect(urls).toEqual(Array.from({ length: 20 }, (_, index) => entry(index).url));
  });

  test("how long a host has been failing does not depend on a worker's clock", async () => {
    const hour = 3_600_000;
    const store = await joined('clocks', 'a');
    await store.addSeeds([entry('first'), entry('second')]);
    await store.release((await store.take(1)).tasks[0], { requested: true, health: 'bad' });
    onTestFinished(() => vi.useRealTimers());
    vi.setSystemTime(Date.now() + 24 * hour);
    const [{ host }] = (await store.take(1)).tasks;
    expect(Math.abs(Date.now() - host.failingSince)).toBeLessThan(hour);
  });

  test('a page that kills worker after worker is given up', async () => {
    await (await joined('deadly', 'a')).addSeeds([entry('page')]);
    const verdicts = [];
    for (let round = 0; round < 6; round++)
      verdicts.push((await (await joined('deadly', 'a')).take(1)).tasks[0].host.givenUp);
    expect(verdicts).toEqual([...Array(5).fill(undefined), '5 workers died while they had this page']);
  });

  test('the pages that were held beside it are not', async () => {
    const paths = ['before', 'deadly', 'after', 'last'];
    const nextWorker = () => joined('bystanders', 'a', { ...LIMITS, perHost: paths.length });
    let worker = await nextWorker();
    await worker.addSeeds(paths.map(entry));
    const verdicts = {};
    for (let round = 0; round < 20; round++) {
      const tasks = [...(await worker.take(2)).tasks, ...(await worker.take(2)).tasks];
      if (tasks.some(({ url, host }) => url.endsWith('deadly') && !host.givenUp)) {
        worker = await nextWorker();
        continue;
      }
      for (const task of tasks) {
        verdicts[new URL(task.url).pathname] = task.host.givenUp ? 'failed' : 'done';
        await commit(worker, task);
      }
    }
    expect(verdicts).toEqual({ '/before': 'done', '/deadly': 'failed', '/after': 'done', '/last': 'done' });
  });
});

redisTest(
  'when Redis goes back to a snapshot, the lost work is handed out again and a reader is told',
  async (redis) => {
    const connection = await Connection.open(redis.url, () => {});
    try {
      const store = new RedisStore(connection, 'name', LIMITS);
      await store.addSeeds([entry('page')]);
      const [task] = (await store.take(1)).tasks;
      await redis.client.save();
      await commit(store, task);
      const { cursor } = await store.results(0);
      await redis.kill();
      await redis.start();
      await expect(store.results(cursor)).rejects.toThrow('has lost part of the crawl');
      expect((await store.take(1)).tasks).toMatchObject([entry('page')]);
    } finally {
      connection.close();
    }
  },
  { args: ['--appendonly', 'no'] },
);
