import fs from 'node:fs';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const paths = new Set<string>();

/** Has a file or folder removed when the process ends, by a signal too. The result removes it at once. */
export function removeOnExit(path: string): () => void {
  if (paths.size === 0) listen('prependListener');
  paths.add(path);
  return () => remove(path);
}

function remove(path: string): void {
  fs.rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  if (paths.delete(path) && paths.size === 0) listen('off');
}

function listen(method: 'prependListener' | 'off'): void {
  const events: NodeJS.EventEmitter = process;
  events[method]('exit', removeAll);
  for (const signal of SIGNALS) events[method](signal, onSignal);
}

function removeAll(): void {
  for (const path of paths) remove(path);
}

function onSignal(signal: NodeJS.Signals): void {
  // A program that handles the signal itself may still want to finish its files.
  if (process.listenerCount(signal) > 1) return;
  removeAll();
  // Others, such as Playwright, clean up on `exit`, which a signal would skip. The signal still ends the process.
  process.on('exit', () => process.kill(process.pid, signal));
  process.exit(1);
}
