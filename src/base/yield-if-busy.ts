// Pages arrive in batches. Visited without a break, they would hold up the timers that keep a worker's lock, and the sockets.
import { setImmediate as afterPolling, setTimeout as sleep } from 'node:timers/promises';

const LONGEST_STRETCH_MS = 50;

/** One for the thread, however many crawls it serves. */
let stretch: { began: number; ended: Promise<void> } | undefined;

/** To be called before work that blocks. If timers and sockets must first have their turn, gives the wait for that. */
export function yieldIfBusy(): Promise<void> | undefined {
  stretch ??= { began: performance.now(), ended: endStretch() };
  return performance.now() - stretch.began > LONGEST_STRETCH_MS ? stretch.ended : undefined;
}

async function endStretch(): Promise<void> {
  await sleep(0);
  await afterPolling();
  stretch = undefined;
}
