import fs from 'node:fs';
import path from 'node:path';
import { onTestFinished, test } from 'vitest';
import { startRedis } from './redis-server.js';

export const hasRedis = (process.env.PATH ?? '')
  .split(path.delimiter)
  .some((folder) => fs.existsSync(path.join(folder, 'redis-server')));

/** A test that is handed a Redis of its own, started with `args`. Skipped by name without one. */
export function redisTest(name, body, { args, timeout = 120_000 } = {}) {
  const run = async () => {
    const redis = await startRedis(args);
    onTestFinished(redis.close);
    await body(redis);
  };
  test.skipIf(!hasRedis)(`${name} (needs redis-server)`, run, timeout);
}
