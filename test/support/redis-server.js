import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { Redis } from 'ioredis';

const PASSWORD = 'redis-s3cret';

/**
 * A real redis-server on a free loopback port, with a password and an append-only file.
 * The result has `url`, `port`, `password`, `folder`, a `client`, `kill()`, `start()` and `close()`.
 */
export async function startRedis(args = []) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tagsift-redis-'));
  const port = await freePort();
  const settings = ['--port', port, '--bind', '127.0.0.1', '--dir', folder, '--requirepass', PASSWORD];
  let child;
  const start = () =>
    new Promise((resolve, reject) => {
      child = spawn('redis-server', [...settings, '--save', '', '--appendonly', 'yes', ...args]);
      let log = '';
      child.on('error', reject).on('exit', () => reject(new Error(`redis-server ended:\n${log}`)));
      child.stdout.on('data', (text) => {
        log += text;
        if (log.includes('Ready to accept connections')) resolve();
      });
    });
  const kill = async () => {
    if (child.kill('SIGKILL')) await once(child, 'exit');
  };
  await start();
  const url = `redis://:${PASSWORD}@127.0.0.1:${port}`;
  const client = new Redis(url, { maxRetriesPerRequest: null, retryStrategy: () => 50 }).on('error', () => {});
  const close = async () => {
    client.disconnect();
    await kill();
    fs.rmSync(folder, { recursive: true, force: true });
  };
  return { url, port, password: PASSWORD, folder, client, kill, start, close };
}

async function freePort() {
  const server = net.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}
