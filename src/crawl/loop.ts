import type { Task } from './journal/journal.ts';
import { type CrawlParts, TaskRunner } from './task-runner.ts';

const LONGEST_SLEEP_MS = 60_000;

/**
 * Works on the journal's tasks until it has no more. It yields whenever there may be new results, and starts nothing while
 * the caller does not ask for more. If it is ended early, the requests under way are aborted and their tasks put back.
 */
export async function* crawlLoop<Page>(parts: CrawlParts<Page>, signal?: AbortSignal): AsyncGenerator<void> {
  const stop = new AbortController();
  const runner = new TaskRunner(parts, stop.signal);
  const running = new Set<Promise<void>>();
  const wakeUp = new WakeUp();
  const end = (reason: unknown) => {
    stop.abort(reason);
    wakeUp.notify();
  };
  const start = (task: Task) => {
    const work: Promise<void> = runner
      .work(task, wakeUp.notify)
      .catch(end)
      .then(() => {
        running.delete(work);
        wakeUp.notify();
      });
    running.add(work);
  };
  parts.downloader.onRoom = wakeUp.notify;
  const onAbort = () => end(signal?.reason);
  signal?.throwIfAborted();
  signal?.addEventListener('abort', onAbort);
  try {
    while (!stop.signal.aborted) {
      const room = parts.downloader.capacity - running.size;
      const offer = room > 0 ? parts.journal.take(room) : undefined;
      if (offer?.finished && running.size === 0) return;
      offer?.tasks.forEach(start);
      await wakeUp.wait(offer?.wait);
      if (!stop.signal.aborted) yield;
    }
    throw stop.signal.reason;
  } finally {
    signal?.removeEventListener('abort', onAbort);
    stop.abort();
    await Promise.all(running);
  }
}

/** Wakes the loop. A call while it is awake is kept for its next wait. */
class WakeUp {
  private isNotified = false;
  private wake: (() => void) | undefined;

  readonly notify = (): void => {
    this.isNotified = true;
    this.wake?.();
  };

  /** Always lets the event loop turn, so that tasks that need no network cannot starve timers and signals. */
  async wait(limit: number | undefined): Promise<void> {
    if (!this.isNotified) {
      const timer = limit === undefined ? undefined : setTimeout(this.notify, Math.min(limit, LONGEST_SLEEP_MS));
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
      clearTimeout(timer);
    }
    await new Promise(setImmediate);
    this.isNotified = false;
  }
}
