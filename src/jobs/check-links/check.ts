import { UsageError } from '../../base/errors.ts';
import { checkOptions, type OptionsOf } from '../../base/option-groups.ts';
import { JOB_OPTIONS } from '../../crawl/options.ts';
import { CHECK_LINKS_OPTIONS } from '../options.ts';
import { namesUrl, type SiteJobOptions, withSeedsTrusted } from '../site-job.ts';
import { LocalSite } from './local.ts';
import { checkExternalLinks, checkSites } from './remote.ts';
import { type LinkReport, ReportBuilder } from './report.ts';

export interface CheckLinksOptions extends SiteJobOptions, OptionsOf<typeof CHECK_LINKS_OPTIONS> {}

export async function checkLinks(targets: string[], options: CheckLinksOptions): Promise<LinkReport> {
  checkOptions(options, { ...JOB_OPTIONS, ...CHECK_LINKS_OPTIONS });
  if (targets.length === 0) throw new UsageError('give a URL, a folder or a file to check');
  const report = new ReportBuilder(options.fragments !== false);
  const local = new LocalSite(options, report);
  const urls = targets.filter(namesUrl);
  if (urls.length > 0) await checkSites(urls, options, report);
  for (const target of targets) if (!namesUrl(target)) await local.check(target);
  const given = options.url ? [...urls, options.url] : urls;
  await checkExternalLinks(local.externalLinks, withSeedsTrusted(options, given), report);
  return report.finish();
}
