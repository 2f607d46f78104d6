// Has the first release write each kind of state, and stores them in states.json.br.
//   node test/crawl/released/write-states.js BUILT_CHECKOUT_OF_3d84fc5
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { brotliCompressSync } from 'node:zlib';
import { startRedis } from '../../support/redis-server.js';
import { RECIPE, START, shop } from './shop.js';

const { exportCrawl, mirror, runWorker } = await import(pathToFileURL(path.resolve(process.argv[2], 'dist/index.js')));
const states = {};

/** Item 2 fails if the run `isFaulty`, and page 3 then stops it. */
async function run(name, isFaulty, work) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tagsift-released-'));
  const stop = new AbortController();
  const interfere = (end, response) =>
    isFaulty &&
    (end.startsWith('/item/2?')
      ? response.writeHead(404).end()
      : end.includes('page=3') && setTimeout(() => stop.abort(), 500));
  const server = createServer(shop(interfere)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const proxy = `http://127.0.0.1:${server.address().port}`;
  await work(folder, { proxy, delay: 0, seedsAreNamed: true, signal: stop.signal, onEvent() {} }).catch((error) => {
    if (!stop.signal.aborted) throw error;
  });
  server.close().closeAllConnections();
  const files = fs
    .readdirSync(folder, { recursive: true })
    .filter((file) => fs.statSync(path.join(folder, file)).isFile());
  states[name] = Object.fromEntries(files.map((file) => [file, fs.readFileSync(path.join(folder, file), 'base64')]));
  fs.rmSync(folder, { recursive: true });
}

const crawl = (options) => exportCrawl(RECIPE, { ...options, seeds: START, output: { file: os.devNull } });
await run('finished', false, (state, options) => crawl({ ...options, state }));
await run('unfinished', true, (state, options) => crawl({ ...options, state }));
await run('mirror', true, (folder, options) => mirror([START], { ...options, folder }));

const redis = await startRedis();
await run('shared', true, (_, options) => {
  const queue = redis.url;
  return Promise.all([
    crawl({ ...options, queue, maxDepth: 20 }),
    runWorker({ queue, signal: options.signal }).catch(() => {}),
  ]);
});
await new Promise((resolve) => setTimeout(resolve, 1000));
for (const key of await redis.client.keys('*'))
  states.shared[key] = (await redis.client.dumpBuffer(key)).toString('base64');
await redis.close();
fs.writeFileSync(path.join(import.meta.dirname, 'states.json.br'), brotliCompressSync(JSON.stringify(states)));
process.exit();
