// What the library exports. The rest loads with the first call.
import type { FoundSeed, SeedsOptions } from './seeds.ts';

export type { FoundSeed, SeedsOptions };

/** The URLs that sitemaps, feeds, pages and templates such as `page/{1..50}` give, in their order. */
export async function* seeds(
  sources: string | URL | readonly (string | URL)[],
  options: SeedsOptions = {},
): AsyncGenerator<FoundSeed> {
  for await (const batch of (await import('./seeds.ts')).seedBatches([sources].flat().map(String), options))
    yield* batch;
}
