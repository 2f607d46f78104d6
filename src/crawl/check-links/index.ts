// What the library exports. The rest loads with the first call.
import type { CheckLinksOptions } from './check.ts';
import type { LinkProblem, LinkReport } from './report.ts';

export type { CheckLinksOptions, LinkProblem, LinkReport };

/** Checks the links, resources and fragments of sites, local folders or files. */
export async function checkLinks(
  targets: string | URL | readonly (string | URL)[],
  options: CheckLinksOptions = {},
): Promise<LinkReport> {
  return (await import('./check.ts')).checkLinks([targets].flat().map(String), options);
}
