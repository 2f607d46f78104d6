import type { Task } from './store.ts';
import { type CrawlParts, TaskRunner } from './task-runner.ts';

const LONGEST_SLEEP_MS = 60_000;

/**
 * Works on the store's tasks until it has no more. It yields whenever there may be new results, and starts nothing while
 * the caller does not ask for more. If it is ended early, the requests under way are aborted and their tasks put back.
 */
export async function* crawlLoop(parts: CrawlParts, signal?: AbortSignal): AsyncGenerator<void> {
  const stop = new AbortController();
  const runner = new TaskRunner(parts, stop.signal);
  const running = new Set<Promise<void>>();
  const bell = new Bell();
  const end = (reason: unknown) => {
    stop.abort(reason);
    bell.ring();
  };
  const start = (task: Task) => {
    const work: Promise<void> = runner
      .work(task, bell.ring)
      .catch(end)
      .then(() => {
        running.delete(work);
        bell.ring();
      });
    running.add(work);
  };
  const onAbort = () => end(signal?.reason);
  signal?.throwIfAborted();
  signal?.addEventListener('abort', onAbort);
  try {
    while (!stop.signal.aborted) {
      const room = parts.settings.concurrency - running.size;
      const offer = room > 0 ? await parts.store.take(room) : undefined;
      if (offer?.finished && running.size === 0) return;
      offer?.tasks.forEach(start);
      await bell.wait(offer?.wait);
      if (!stop.signal.aborted) yield;
    }
    throw stop.signal.reason;
  } finally {
    signal?.removeEventListener('abort', onAbort);
    stop.abort();
    await Promise.all(running);
  }
}

/** Wakes the loop. A ring while it is awake is kept for its next wait. */
class Bell {
  private rung = false;
  private wake: (() => void) | undefined;

  readonly ring = (): void => {
    this.rung = true;
    this.wake?.();
  };

  /** Always lets the event loop turn, so that tasks that need no network cannot starve timers and signals. */
  async wait(limit: number | undefined): Promise<void> {
    if (!this.rung) {
      const timer = limit === undefined ? undefined : setTimeout(this.ring, Math.min(limit, LONGEST_SLEEP_MS));
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
      clearTimeout(timer);
    }
    await new Promise(setImmediate);
    this.rung = false;
  }
}
