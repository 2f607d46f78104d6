import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { CLI } from './support/cli.js';
import { temporaryFolder } from './support/folder.js';

test('each command of the tutorial prints what the tutorial shows', async () => {
  const shop = spawn(process.execPath, ['examples/practice-shop.js', '0']);
  onTestFinished(() => void shop.kill());
  const [address] = await once(createInterface(shop.stdout), 'line');
  const tutorial = fs.readFileSync('docs/tutorial.md', 'utf8').replaceAll('http://127.0.0.1:8000/', address);
  const steps = [...tutorial.matchAll(/^\$ (.*)\n((?:(?!\$ |```).*\n)*)/gm)];
  expect(steps.length).toBeGreaterThan(10);

  const cwd = temporaryFolder();
  for (const [, command, shown] of steps) {
    const script = `tagsift() { "${process.execPath}" "${CLI}" "$@"; }; ${command}`;
    const { stdout, stderr, status } = spawnSync('sh', ['-c', script], { cwd, encoding: 'utf8' });
    expect.soft(stdout.replaceAll('\r\n', '\n'), `${command}\n${stderr}`).toBe(shown);
    expect.soft(status, command).toBe(shown.includes('layout broke') ? 1 : 0);
  }
}, 180_000);
