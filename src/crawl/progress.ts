import type { Listener } from './events.ts';
import type { Counts, CrawlStore } from './store.ts';

const INTERVAL_MS = 200;
/** The rate is taken over this many intervals. */
const WINDOW = 25;

/** Sends progress events until the result is called. */
export async function reportProgress(store: CrawlStore, onEvent: Listener): Promise<() => void> {
  const sample = ({ done, failed }: Counts) => ({ pages: done + failed, seconds: performance.now() / 1000 });
  const first = sample(await store.counts());
  const samples = [first];
  const timer = setInterval(async () => {
    // A store that has failed says so to the loop.
    const counts = await store.counts().catch(() => undefined);
    if (!counts) return;
    const now = sample(counts);
    if (samples.push(now) > WINDOW) samples.shift();
    const pagesPerSecond = (now.pages - samples[0].pages) / (now.seconds - samples[0].seconds);
    onEvent({ type: 'progress', progress: { ...counts, seconds: now.seconds - first.seconds, pagesPerSecond } });
  }, INTERVAL_MS).unref();
  return () => clearInterval(timer);
}
