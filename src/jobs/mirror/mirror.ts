import { UsageError } from '../../base/errors.ts';
import { checkOptions, option } from '../../base/option-groups.ts';
import { CrawlJob, simplePlan } from '../../crawl/job.ts';
import { JOB_OPTIONS } from '../../crawl/options.ts';
import { CRAWL_DEFAULTS } from '../../crawl/settings.ts';
import { crawlUrl } from '../../net/urls.ts';
import type { SiteJobOptions } from '../site-job.ts';
import { preferredPathOf } from './file-names.ts';
import { MirrorFolder } from './folder.ts';
import { localized } from './localize.ts';
import { SavedSite } from './saved-site.ts';
import { type Fetched, MirrorVisitor, type Saved } from './visitor.ts';

export interface MirrorOptions extends SiteJobOptions {
  /** Where to save. It gets a folder for each host. */
  folder: string;
  /** Drops an unfinished run in place of resuming it. */
  restart?: boolean;
}

export interface MirrorReport {
  /** The file to open for each URL that was given, or `null` if it could not be saved. */
  start: { url: string; file: string | null }[];
  pages: number;
  /** Pages and all else. */
  files: number;
  /** What failed, and the resources that may not be fetched. Links to these lead to an earlier copy or the web. */
  missing: { url: string; reason: string; from?: string }[];
  resumed: boolean;
}

const MOST_URLS_PER_PAGE = 1000;

export async function mirror(urls: string[], options: MirrorOptions): Promise<MirrorReport> {
  if (!options?.folder) throw new UsageError('name the folder to save in, with the option `folder`');
  checkOptions(options, { ...JOB_OPTIONS, folder: option('string'), maxPages: option('count') });
  if (urls.length === 0) throw new UsageError('give the URL of a site or a page');
  const { maxPages } = options;
  const folder = new MirrorFolder(options.folder);
  const visitor = new MirrorVisitor(folder, options);
  // With a limit of its own, the mirror turns the further links away one by one, and the crawler counts those too.
  const limit = maxPages && maxPages * MOST_URLS_PER_PAGE + CRAWL_DEFAULTS.maxPages;
  const job = await CrawlJob.open(
    { ...simplePlan(visitor), identity: ['mirror', maxPages] },
    { ...options, seeds: urls, state: folder.state, cache: false, maxPages: limit },
  );
  try {
    folder.loadNames();
    for (const { records } of job.results()) {
      const { page } = records[0] as Fetched;
      if (page) visitor.pages.add(page);
    }
    await job.run();
    const { copy, ...written } = await writeFiles(job, folder, options.signal);
    const { resumed } = job.finish();
    folder.dropBodies();
    const start = urls.map((given) => {
      const file = copy.find(given)?.file;
      return { url: crawlUrl(given) as string, file: file === undefined ? null : folder.pathOf(file) };
    });
    return { start, ...written, resumed };
  } finally {
    await job.close();
  }
}

async function writeFiles(job: CrawlJob, folder: MirrorFolder, signal: AbortSignal | undefined) {
  const copy = new SavedSite(folder);
  const bodies = new Map<string, Saved>();
  const missing: MirrorReport['missing'] = [];
  for (const { url, outcome, location, records, reason = '', from } of job.results()) {
    const { saved, isOverLimit, isResource } = records[0] as Fetched;
    if (saved) bodies.set(url, saved);
    else if (outcome === 'redirected') copy.files.redirect(url, location as string);
    else if (!isOverLimit && (outcome === 'failed' || isResource || from === undefined))
      missing.push({ url, reason, from });
  }
  // The order decides who gets a contested name, so it must not be that of the answers.
  const files = [...bodies]
    .sort(([a], [b]) => a.length - b.length || (a < b ? 1 : -1))
    .map(([url, saved]) => ({ ...saved, url, file: folder.claim(url, preferredPathOf(url, saved.type)) }));
  for (const saved of files) copy.files.set(saved.url, saved);
  folder.saveNames();
  try {
    for (const saved of files) {
      folder.write(saved.file, localized(saved, copy));
      await new Promise(setImmediate);
      signal?.throwIfAborted();
    }
  } finally {
    // Files of modules are named as the pages are written.
    folder.saveNames();
  }
  return { copy, missing, files: files.length, pages: files.filter(({ format }) => format === 'page').length };
}
