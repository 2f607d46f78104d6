import { counted } from '../base/counted.ts';
import type { Scope } from './scope.ts';
import type { CrawlStore, Entry } from './store.ts';
import type { Miss } from './visitor.ts';

/** A site may send us away and back to set a cookie, so a circle is gone round before it is called a loop. */
const MAX_CIRCLING_HOPS = 4;

interface Rules {
  store: CrawlStore;
  scope: Scope;
  maxRedirects: number;
}

/** Makes a redirect's target an entry like any other, so that it passes the same checks. */
export async function followRedirect(
  entry: Entry,
  location: string,
  rules: Rules,
): Promise<{ miss: Miss; target?: Entry }> {
  const { start = entry.url, hops = 0, circling = 0 } = entry.redirect ?? {};
  const failure = (reason: string) => ({ miss: { outcome: 'failed', reason, location } satisfies Miss });
  await rules.store.setNote(`redirect ${entry.url}`, location);
  const circles = await leadsTo(entry.url, location, rules);
  if (circles && (circling >= MAX_CIRCLING_HOPS || hops >= rules.maxRedirects)) return failure('redirect loop');
  if (hops >= rules.maxRedirects) return failure(`more than ${counted(rules.maxRedirects, 'redirect')}`);

  const forSeed = entry.from === undefined;
  const objection = await rules.scope.objection(location, forSeed);
  if (objection && (!entry.anywhere || rules.scope.excludes(location))) {
    const reason = `redirects to ${location}, which ${objection}`;
    return { miss: { outcome: forSeed ? 'failed' : 'skipped', reason, location } };
  }
  const redirect = { start, hops: hops + 1, circling: circles ? circling + 1 : 0 };
  const target = { ...entry, url: location, outside: objection ? true : undefined, redirect };
  return { miss: { outcome: 'redirected', location }, target };
}

/** Goes by the redirects of the whole crawl: the URLs of a loop may each have been found by a link of their own. */
async function leadsTo(goal: string, first: string, { store, maxRedirects }: Rules): Promise<boolean> {
  let url: string | undefined = first;
  for (let hops = 0; url !== undefined && hops <= maxRedirects; hops++) {
    if (url === goal) return true;
    url = await store.note<string>(`redirect ${url}`);
  }
  return false;
}
