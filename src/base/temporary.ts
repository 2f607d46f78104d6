import fs from 'node:fs';
import { join } from 'node:path';
import { removeLeftovers, TOUCH_INTERVAL_MS, workingName } from './leftovers.ts';

export const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const paths = new Set<string>();
let toucher: NodeJS.Timeout | undefined;

export interface Temporary {
  path: string;
  remove(): void;
}

/** A new private folder in `parent`. It goes when the process ends, or after a kill with the next call for `parent`. */
export function makeTemporaryFolder(parent: string): Temporary {
  removeLeftovers(parent);
  const path = join(parent, workingName());
  fs.mkdirSync(path, { mode: 0o700 });
  return { path, remove: removeOnExit(path) };
}

/** As `makeTemporaryFolder`, for a hidden file that is open for writing. */
export function openTemporaryFile(folder: string, mode?: number): Temporary & { fd: number } {
  removeLeftovers(folder);
  const path = join(folder, `.${workingName()}`);
  return { path, fd: fs.openSync(path, 'wx', mode), remove: removeOnExit(path) };
}

/** Has a file or folder removed when the process ends, by a signal too. The result removes it at once. */
export function removeOnExit(path: string): () => void {
  if (paths.size === 0) listen('prependListener');
  paths.add(path);
  return () => remove(path);
}

export function temporaryPaths(): string[] {
  return [...paths];
}

function remove(path: string): void {
  // A draft has mostly been renamed, which `rmSync` would learn by a costly exception.
  if (fs.lstatSync(path, { throwIfNoEntry: false })) fs.rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  if (paths.delete(path) && paths.size === 0) listen('off');
}

function listen(method: 'prependListener' | 'off'): void {
  const events: NodeJS.EventEmitter = process;
  events[method]('exit', removeAll);
  for (const signal of SIGNALS) events[method](signal, onSignal);
  if (method === 'off') clearInterval(toucher);
  else toucher = setInterval(touchAll, TOUCH_INTERVAL_MS).unref();
}

function touchAll(): void {
  for (const path of paths) fs.utimes(path, new Date(), new Date(), () => {});
}

function removeAll(): void {
  for (const path of paths) remove(path);
}

function onSignal(signal: NodeJS.Signals): void {
  // A program that handles the signal itself may still want to finish its files.
  if (process.listenerCount(signal) === 1) exitBySignal(signal);
}

export function exitBySignal(signal: NodeJS.Signals): void {
  removeAll();
  process.removeAllListeners(signal);
  // Others, such as Playwright, clean up on `exit`, which a signal would skip. The signal still ends the process.
  process.on('exit', () => process.kill(process.pid, signal));
  process.exit(1);
}
