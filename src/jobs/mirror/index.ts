// What the library exports. The rest loads with the first call.
import { type Targets, targetList } from '../site-job.ts';
import type { MirrorOptions, MirrorReport } from './mirror.ts';

export type { MirrorOptions, MirrorReport };

/** Saves sites or pages with their resources in a folder, with links rewritten to browse offline. */
export async function mirror(urls: Targets, options: MirrorOptions): Promise<MirrorReport> {
  return (await import('./mirror.ts')).mirror(targetList('the URLs', urls), options);
}
