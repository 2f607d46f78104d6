import { type Targets, targetList } from '../site-job.ts';
import { type FoundSeed, type SeedsOptions, seedBatches } from './seeds.ts';

export type { FoundSeed, SeedsOptions };

/** The URLs that sitemaps, feeds, pages and templates such as `page/{1..50}` give, in their order. */
export async function* seeds(sources: Targets, options: SeedsOptions = {}): AsyncGenerator<FoundSeed> {
  for await (const batch of seedBatches(targetList('the sources', sources), options)) yield* batch;
}
