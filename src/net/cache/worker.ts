// The other side of `CacheThread`.
import { parentPort, workerData } from 'node:worker_threads';
import { openStateFile } from '../../base/state-file.ts';
import { CACHE_FORMAT } from './format.ts';
import type { CacheThreadSetup } from './thread.ts';
import { type CacheWrite, CacheWriter } from './writer.ts';

const { port, progress, ...cache } = workerData as CacheThreadSetup;
const database = openStateFile(cache.file, CACHE_FORMAT);
const writer = new CacheWriter(database, cache);

port.on('message', (writes: CacheWrite[] | null) => {
  if (!writes) {
    database.close();
    return port.close();
  }
  try {
    writer.commit(writes);
  } catch (error) {
    port.postMessage((error as Error).message);
  }
  Atomics.add(progress, 0, 1);
  Atomics.notify(progress, 0);
});
parentPort?.postMessage('ready');
