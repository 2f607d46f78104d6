// What the library exports. The rest loads with the first call.
import { type Targets, targetList } from '../site-job.ts';
import type { CheckLinksOptions } from './check.ts';
import type { LinkProblem, LinkReport } from './report.ts';

export type { CheckLinksOptions, LinkProblem, LinkReport };

/** Checks the links, resources and fragments of sites, local folders or files. */
export async function checkLinks(targets: Targets, options: CheckLinksOptions = {}): Promise<LinkReport> {
  return (await import('./check.ts')).checkLinks(targetList('the targets', targets), options);
}
