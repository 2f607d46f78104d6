import { InputError, UsageError } from '../../base/errors.ts';
import { checkOptions, type OptionsOf } from '../../base/option-groups.ts';
import { urlPattern } from '../../base/url-pattern.ts';
import { emitProblems } from '../../crawl/events.ts';
import { JOB_OPTIONS } from '../../crawl/options.ts';
import { withoutCredentials } from '../../net/target.ts';
import { crawlUrl } from '../../net/urls.ts';
import { compileQuery } from '../../query/index.ts';
import { SEEDS_OPTIONS } from '../options.ts';
import { namesUrl, type SiteJobOptions, withSeedsTrusted } from '../site-job.ts';
import { type Found, SeedFinder } from './finder.ts';
import { isoDate } from './listing.ts';
import { PrivateUrlFilter } from './private-urls.ts';
import { Template } from './template.ts';

export type FoundSeed = {
  url: string;
  /** In ISO 8601, where the sitemap or feed tells it. */
  lastModified: string | null;
  /** The sitemap, feed, page or template that gave it. */
  source: string;
};

export interface SeedsOptions
  extends Omit<SiteJobOptions, 'sites' | 'maxPages' | 'maxDepth'>,
    OptionsOf<typeof SEEDS_OPTIONS> {}

const MOST_LISTED = 10_000_000;
const MOST_READ = 100_000;
const BATCH = 1000;

export async function* seedBatches(sources: string[], options: SeedsOptions): AsyncGenerator<FoundSeed[]> {
  checkOptions(options, { ...JOB_OPTIONS, ...SEEDS_OPTIONS });
  const { select, limit, onFailure } = options;
  if (sources.length === 0) throw new UsageError('give a site, a sitemap, a feed, a page or a template');
  if (select !== undefined && !compileQuery(select).yieldsNodes) {
    throw new UsageError(`\`select\` must select links, which "${select}" does not`);
  }
  let room = limit ?? Number.POSITIVE_INFINITY;
  const isWanted = filterOf(options);
  const failures: string[] = [];
  const plans = sources.map((source) => planOf(source, options));
  const given = plans.flatMap(({ read }) => read ?? []);
  const warn = (message: string, url: string) => (options.onEvent ?? emitProblems)({ type: 'warning', message, url });
  const finder = new SeedFinder(withSeedsTrusted(options, given), {
    warn,
    fail: (reason, source) => (onFailure ? onFailure({ source, reason }) : failures.push(`${source}: ${reason}`)),
  });

  const seen = new Set<string>();
  for (const plan of plans) {
    const { source, read, template } = plan;
    const found = template
      ? expanded(template, source)
      : read
        ? finder.fromUrls(read.map(checkedUrl))
        : finder.fromFile(source);
    // A long range need not be remembered if nothing comes after it.
    const remembers = !template || template.count <= MOST_READ || plan !== plans.at(-1);
    const ownUrls = [read ?? options.url ?? [], options.namedUrls ?? []].flat();
    const filter = template || options.allowPrivate ? undefined : new PrivateUrlFilter(ownUrls, options);
    for await (const { source, entries } of found) {
      options.signal?.throwIfAborted();
      for (let start = 0; start < entries.length && room > 0; ) {
        // No more than there is room for, so that no host is looked up in vain.
        const next = entries.slice(start, start + Math.min(BATCH, room));
        start += next.length;
        const wanted = next.filter(({ url, lastModified = null }) => isWanted(url, lastModified));
        const batch: FoundSeed[] = [];
        for (const { url, lastModified = null } of filter ? await filter.allowed(wanted) : wanted) {
          if (seen.has(url)) continue;
          if (remembers) seen.add(url);
          batch.push({ url, lastModified, source });
        }
        if (batch.length > 0) yield batch;
        room -= batch.length;
      }
      const warning = filter?.takeWarning();
      if (warning) warn(warning, source);
      if (room === 0) break;
    }
    if (room === 0) break;
  }
  if (failures.length > 0) throw new InputError(failures.join('\n'));
}

/** A source is a template to list, URLs to read, or else a file. Mistakes show before anything is fetched. */
function planOf(
  source: string,
  { from, select, limit }: SeedsOptions,
): { source: string; template?: Template; read?: string[] } {
  if (!namesUrl(source)) {
    if (/\{.*(\.\.|,).*\}/.test(source)) checkedUrl(source);
    return { source };
  }
  const template = new Template(source);
  checkedUrl(template.at(0));
  const isListed = source.includes('{') && from === undefined && select === undefined;
  const most = isListed ? MOST_LISTED : MOST_READ;
  if (template.count > most && !(isListed && limit !== undefined)) {
    const way = isListed ? 'if that is meant, give `limit`' : 'split it';
    throw new UsageError(`the template makes ${template.count} URLs, which is over ${most}; ${way}`);
  }
  if (isListed) return { source: withoutCredentials(source), template };
  return { source, read: Array.from({ length: template.count }, (_, index) => template.at(index)) };
}

async function* expanded(template: Template, source: string): AsyncGenerator<Found> {
  for (let start = 0; start < template.count; start += BATCH) {
    const length = Math.min(BATCH, template.count - start);
    yield { source, entries: Array.from({ length }, (_, index) => ({ url: checkedUrl(template.at(start + index)) })) };
    // Lets a signal be heard.
    await new Promise(setImmediate);
  }
}

function checkedUrl(text: string): string {
  const url = crawlUrl(text);
  if (url === null) throw new UsageError(`"${withoutCredentials(text)}" is not an http: or https: URL`);
  return url;
}

function filterOf({ include = [], exclude = [], since }: SeedsOptions): (url: string, date: string | null) => boolean {
  const [wanted, unwanted] = [include, exclude].map((patterns) => [patterns].flat().map(urlPattern));
  const earliest =
    typeof since === 'string' ? Date.parse(/^\d{4}-/.test(since) ? (isoDate(since) ?? '') : '') : since?.getTime();
  if (Number.isNaN(earliest)) throw new UsageError(`\`since\` must be a date such as 2026-01-31, not "${since}"`);
  const earliestText = earliest === undefined ? '' : new Date(earliest).toISOString();
  // A day or a month counts up to its end.
  const isOld = (date: string) => date.slice(0, 19) < earliestText.slice(0, Math.min(date.length, 19));
  return (url, date) =>
    !(date !== null && isOld(date)) &&
    (wanted.length === 0 || wanted.some(({ matches }) => matches(url))) &&
    !unwanted.some(({ matches }) => matches(url));
}
