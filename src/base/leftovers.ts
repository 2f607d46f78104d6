// A killed process cannot remove its working files. Each is named for its owner, so that a later run can.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { errorCode } from './system-error.ts';

const WORKING_NAME = /^\.?tagsift-([0-9a-f]{8})-(\d+)-[0-9a-z]+\.tmp$/;
const HOUR_MS = 3_600_000;
/** A live process touches its files this often, for the runs that cannot see it. */
export const TOUCH_INTERVAL_MS = HOUR_MS / 6;
const ABANDONED_AFTER_MS = 24 * HOUR_MS;

let machine: string | undefined;
const sweptAt = new Map<string, number>();

/** A new name for a working file or folder of this process. */
export function workingName(): string {
  return `tagsift-${machineId()}-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
}

/** Removes the working files in `folder` whose process has ended. It is best effort, and never fails. */
export function removeLeftovers(folder: string): void {
  // Listing the folder for each of many files would be quadratic.
  if (Date.now() - (sweptAt.get(folder) ?? 0) < HOUR_MS) return;
  sweptAt.set(folder, Date.now());
  for (const name of attempt(() => fs.readdirSync(folder)) ?? []) {
    const [, owner, pid] = WORKING_NAME.exec(name) ?? [];
    if (owner === undefined) continue;
    const file = path.join(folder, name);
    attempt(() => isAbandoned(file, owner, Number(pid)) && fs.rmSync(file, { recursive: true }));
  }
}

function isAbandoned(file: string, owner: string, pid: number): boolean {
  const { uid, mtimeMs } = fs.lstatSync(file);
  if (process.getuid && uid !== process.getuid()) return false;
  if (owner === machineId() && pid !== process.pid) return !isRunning(pid);
  return Date.now() - mtimeMs > ABANDONED_AFTER_MS;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) !== 'ESRCH';
  }
}

/** Tells apart the machines and containers that may share a folder, as each has its own process ids. */
function machineId(): string {
  if (machine !== undefined) return machine;
  const identity = os.hostname() + (attempt(() => fs.readlinkSync('/proc/self/ns/pid')) ?? '');
  // node:crypto would take longer to load than a short run takes.
  const hash = [...identity].reduce((sum, character) => (Math.imul(sum, 31) + character.charCodeAt(0)) >>> 0, 0);
  machine = hash.toString(16).padStart(8, '0');
  return machine;
}

function attempt<Result>(step: () => Result): Result | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}
