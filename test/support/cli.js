import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const CLI = path.resolve(import.meta.dirname, '../../dist/cli.js');

/** Starts the built command, for a test that talks to it as it runs. It ends with the test at the latest. */
export function startCli(args, { cwd, env, nodeArgs = [] } = {}) {
  const child = spawn(process.execPath, [...nodeArgs, CLI, ...args], { cwd, env: { ...process.env, ...env } });
  // The command may end without reading its stdin.
  child.stdin.on('error', () => {});
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

/** Runs the built command to its end, with `input` on stdin. The test's own servers go on answering meanwhile. */
export async function runCli(args, { input, ...options } = {}) {
  const child = startCli(args, options);
  child.stdin.end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status, stdout, stderr };
}
