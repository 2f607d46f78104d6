import { type FoundSeed, type SeedsOptions, seedBatches } from './seeds.ts';

export type { FoundSeed, SeedsOptions };

/** The URLs that sitemaps, feeds, pages and templates such as `page/{1..50}` give, in their order. */
export async function* seeds(
  sources: string | URL | readonly (string | URL)[],
  options: SeedsOptions = {},
): AsyncGenerator<FoundSeed> {
  for await (const batch of seedBatches([sources].flat().map(String), options)) yield* batch;
}
