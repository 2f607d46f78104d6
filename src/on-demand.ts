// These need the HTTP client, so each loads its code with the first call.
import type * as Crawl from './crawl/index.ts';
import type * as Seeds from './jobs/seeds/index.ts';

export const crawl: typeof Crawl.crawl = async function* (...args) {
  return yield* (await import('./crawl/index.ts')).crawl(...args);
};

export const exportCrawl: typeof Crawl.exportCrawl = async (...args) =>
  (await import('./crawl/index.ts')).exportCrawl(...args);

export const seeds: typeof Seeds.seeds = async function* (...args) {
  yield* (await import('./jobs/seeds/index.ts')).seeds(...args);
};
