import os from 'node:os';
import { explained } from '../../base/state-file.ts';
import { makeTemporaryFolder } from '../../base/temporary.ts';
import { urlIdentity } from '../../base/url-identity.ts';
import { urlPattern } from '../../base/url-pattern.ts';
import { CrawlJob, simplePlan } from '../../crawl/job.ts';
import type { JobOptions } from '../../crawl/options.ts';
import { sitesTest } from '../../crawl/scope.ts';
import { crawlUrl, siteOf } from '../../net/urls.ts';
import { ResultsByUrl } from '../results-by-url.ts';
import type { CheckLinksOptions } from './check.ts';
import { MALFORMED, type PageLink, type ReportBuilder, type TargetState } from './report.ts';
import { type Checked, LinkVisitor } from './visitor.ts';

type Find = (url: string) => TargetState;

const NOT_ASKED: TargetState = { fault: { state: 'unchecked', reason: 'beyond the limit of `maxPages`' } };

/** Checks the pages that can be reached from `seeds`. */
export async function checkSites(seeds: string[], options: CheckLinksOptions, report: ReportBuilder): Promise<void> {
  const { maxDepth } = options;
  const starts = seeds.flatMap((seed) => crawlUrl(seed) ?? []);
  const isIgnored = exclusionTest(options, starts);
  // The links of the deepest pages are asked for too.
  const scope = { seeds, maxDepth: maxDepth === undefined ? undefined : maxDepth + 1 };
  await crawled(new LinkVisitor(options, isIgnored), { ...options, ...scope }, async (job, find, destinations) => {
    for (const url of starts) {
      const { fault } = find(url);
      if (fault) report.fail(url, fault.reason);
    }
    const near = maxDepth === undefined ? undefined : pagesWithin(maxDepth, starts, job, destinations);
    for (const { url: page, pageLinks } of pagesOf(job)) {
      if (near && !near.has(urlIdentity(page))) continue;
      report.countPage();
      for (const link of pageLinks) {
        const url = link[2] && crawlUrl(link[2]);
        if (!url || !isIgnored(url)) report.judge(page, link, url ? find(url) : MALFORMED);
      }
    }
  });
}

/** Checks the links from local pages to the web. */
export async function checkExternalLinks(
  all: [page: string, PageLink][],
  options: CheckLinksOptions,
  report: ReportBuilder,
): Promise<void> {
  const isIgnored = exclusionTest(options, []);
  const visitor = new LinkVisitor(options, isIgnored);
  const links = all.flatMap(([page, link]) => {
    const url = crawlUrl(link[2] ?? '');
    return url && !isIgnored(url) ? { page, link, url } : [];
  });
  if (links.length === 0) return;
  const seeds = [...new Set(links.map(({ url }) => url))].map((url) => ({ url, data: 'leaf', anywhere: true }));
  await crawled(
    visitor,
    { ...options, seeds, seedsAreFound: true, onEvent: withoutSeedWarnings(options) },
    async (_, find) => {
      for (const { page, link, url } of links) report.judge(page, link, find(url));
    },
  );
}

/** These URLs are seeds only to the crawler. What it says of one is in the report. */
function withoutSeedWarnings({ onEvent }: CheckLinksOptions): JobOptions['onEvent'] {
  return onEvent && ((event) => (event.type === 'warning' && event.url ? undefined : onEvent(event)));
}

export function exclusionTest(
  { exclude = [], sites = [], external }: CheckLinksOptions,
  starts: string[],
): (url: string) => boolean {
  const excluded = [exclude].flat().map(urlPattern);
  const own = new Set(starts.map(siteOf));
  const isOnFurtherSite = sitesTest([sites].flat());
  const isOwn = (url: string) => own.has(siteOf(url)) || isOnFurtherSite(url);
  return (url) => excluded.some(({ matches }) => matches(url)) || (external === false && !isOwn(url));
}

/** The journal is on disk, as a large site's links would not fit in memory. */
async function crawled(
  visitor: LinkVisitor,
  options: JobOptions,
  use: (job: CrawlJob, find: Find, destinations: ResultsByUrl<TargetState>) => Promise<void>,
): Promise<void> {
  const { path: state, remove: removeState } = explained(os.tmpdir(), () => makeTemporaryFolder(os.tmpdir()));
  let job: CrawlJob | undefined;
  try {
    job = await CrawlJob.open(
      { ...simplePlan(visitor), steps: [visitor.step] },
      { ...options, state, cache: false, waitsForHosts: false },
    );
    await job.run();
    const destinations = new ResultsByUrl<TargetState>();
    for (const { url, outcome, location, records } of job.results()) {
      const { fault, anchors } = (records[0] ?? {}) as Checked;
      if (outcome === 'redirected') destinations.redirect(url, location as string);
      else if (records.length > 0) destinations.set(url, { fault, anchors: anchors && new Set(anchors) });
    }
    const find: Find = (url) => {
      const { fault, anchors } = destinations.get(url) ?? NOT_ASKED;
      const chain = destinations.chain(url);
      if (!fault) return chain.some((hop) => visitor.withOwnFragment.has(hop)) ? {} : { anchors };
      return {
        fault: chain.length > 1 ? { ...fault, reason: `${fault.reason} (after a redirect to ${chain.at(-1)})` } : fault,
      };
    };
    await use(job, find, destinations);
    job.finish();
  } finally {
    await job?.close().finally(removeState);
    removeState();
  }
}

function* pagesOf(job: CrawlJob): Generator<{ url: string; pageLinks: PageLink[]; isSheet?: boolean }> {
  const seen = new Set<string>();
  for (const { url, records } of job.results('done')) {
    const { pageLinks, isSheet } = (records[0] ?? {}) as Checked;
    if (!pageLinks || seen.has(url)) continue;
    seen.add(url);
    yield { url, pageLinks, isSheet };
  }
}

/** A page's depth is known only at the end, as a shorter way to it may be found late. A sheet is as deep as its page. */
function pagesWithin(
  depth: number,
  starts: string[],
  job: CrawlJob,
  destinations: ResultsByUrl<TargetState>,
): Set<string> {
  const endOf = (url: string) => urlIdentity(destinations.chain(url).at(-1) as string);
  const graph = new Map<string, { targets: string[]; isSheet?: boolean }>();
  for (const { url, pageLinks, isSheet } of pagesOf(job)) {
    graph.set(urlIdentity(url), {
      targets: [...new Set(pageLinks.map(([, , target]) => endOf(crawlUrl(target ?? '') ?? url)))],
      isSheet,
    });
  }
  const near = new Set(starts.map(endOf));
  for (let level = [...near], steps = 0; level.length > 0; steps++) {
    const next: string[] = [];
    for (const page of level) {
      for (const target of graph.get(page)?.targets ?? []) {
        const isSheet = graph.get(target)?.isSheet;
        if (near.has(target) || !(isSheet || steps < depth)) continue;
        near.add(target);
        (isSheet ? level : next).push(target);
      }
    }
    level = next;
  }
  return near;
}
