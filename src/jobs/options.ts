// The site jobs' own options. The list of all commands loads this file, so it imports nothing heavy.
import { choice, codeOption, option, optionGroup } from '../base/option-groups.ts';

export const SEEDS_OPTIONS = {
  /** What to take from a page or a site. With it, a template's URLs are read, and not just listed. */
  from: choice(
    ['sitemap', 'feed', 'links'],
    '--from <kind>',
    "what to take from a site or page; a template's URLs are then read too",
  ),
  /** CSS or XPath for the links of a page, or for the parts that hold them. */
  select: option('string', '--select <selector>', "only a page's links that this selects or holds"),
  /** Lists the sitemaps or feeds that a source names, in place of reading them. */
  shallow: option('boolean', '--shallow', 'list the sitemaps or feeds that a source names, and do not read them'),
  /** Leaves out what was last changed before this. URLs without a date stay. */
  since: option('date', '--since <date>', 'leave out URLs that were last changed before this'),
  /** The most URLs to give. */
  limit: option('count', '--limit <count>', 'stop after this many URLs'),
  /** The address of a source that is a file. */
  url: option('url', '--url <url>', 'the address of a saved file, to resolve its links'),
  /** Without it, a source that cannot be read gives an `InputError` after the URLs of the others. */
  onFailure: codeOption<(failure: { source: string; reason: string }) => void>('a function'),
};

export const CHECK_LINKS_OPTIONS = {
  /** Whether links to other sites are checked. Default: true. */
  external: option('boolean', '--no-external', 'leave out links to other sites'),
  /** Whether a `#fragment` must name something in its page. Default: true. */
  fragments: option('boolean', '--no-fragments', 'do not look for what a #fragment names'),
  ...optionGroup('Local options:', {
    /** The address at which a local folder is published. Links below it are looked for on disk. */
    url: option('url', '--url <url>', 'where the folder is published; links below this are looked for on disk'),
    /** The folder that `/` stands for in local pages. Default: the folder given, or a file's own. */
    root: option('string', '--root <folder>', "what / stands for (default: the folder given, or a file's own)"),
    /** Whether `about` finds the local file `about.html`, as on many static hosts. */
    cleanUrls: option('boolean', '--clean-urls', 'let a link to about find about.html'),
  }),
};
