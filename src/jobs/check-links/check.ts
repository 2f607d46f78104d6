import { UsageError } from '../../base/errors.ts';
import { checkJobOptions } from '../../crawl/job.ts';
import { namesUrl, type SiteJobOptions, withSeedRights } from '../site-job.ts';
import { LocalSite } from './local.ts';
import { checkMentions, checkSites } from './remote.ts';
import { type LinkReport, Tally } from './report.ts';

export interface CheckLinksOptions extends SiteJobOptions {
  /** Whether links to other sites are checked. Default: true. */
  external?: boolean;
  /** Whether a `#fragment` must name something in its page. Default: true. */
  fragments?: boolean;
  /** The address at which a local folder is published. Links below it are looked for on disk. */
  url?: string;
  /** The folder that `/` stands for in local pages. Default: the folder given, or a file's own. */
  root?: string;
  /** Whether `about` finds the local file `about.html`, as on many static hosts. */
  cleanUrls?: boolean;
}

export async function checkLinks(targets: string[], options: CheckLinksOptions): Promise<LinkReport> {
  checkJobOptions(options, { 'a string': ['url', 'root'], 'true or false': ['external', 'fragments', 'cleanUrls'] });
  if (targets.length === 0) throw new UsageError('give a URL, a folder or a file to check');
  const tally = new Tally(options.fragments !== false);
  const local = new LocalSite(options, tally);
  const urls = targets.filter(namesUrl);
  if (urls.length > 0) await checkSites(urls, options, tally);
  for (const target of targets) if (!namesUrl(target)) await local.check(target);
  const given = options.url ? [...urls, options.url] : urls;
  await checkMentions(local.outward, withSeedRights(options, given), tally);
  return tally.finish();
}
