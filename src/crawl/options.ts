// The crawler's options. The list of all commands loads this file, so it imports nothing heavy.
import { codeOption, type Declaring, type OptionsOf, option, optionGroup } from '../base/option-groups.ts';
import {
  CACHE_OPTIONS,
  type CacheOptions,
  CLIENT_OPTIONS,
  type ClientOptions,
  SHARING_OPTIONS,
  type SharingOptions,
} from '../net/options.ts';
import { RENDER_OPTIONS, type RenderOptions } from '../net/render/options.ts';
import { CHANGE_OPTIONS, type ChangeOptions } from '../run/keys/options.ts';
import {
  LOGIN_OPTIONS,
  type LoginOptions,
  RUN_SETTINGS,
  type RunSettings,
  VERDICT_OPTIONS,
  type VerdictOptions,
} from '../run/options.ts';
import { THREAD_OPTIONS, type ThreadOptions } from '../threads/options.ts';
import type { Listener } from './events.ts';
import { DEFAULT_WORKER_TIMEOUT } from './queue/index.ts';
import type { Seed } from './seed-list/seed-list.ts';
import { CRAWL_DEFAULTS } from './settings.ts';

const SEED_OPTIONS = optionGroup('Scope options:', {
  seeds: codeOption<Seed | Iterable<Seed>>(),
  /** A file with a URL on each line or in a column, or `-` for stdin. Blank lines and `#` comments are passed over. */
  seedsFile: option('string', '--seeds <file>', 'read seeds from this file, one a line or in a CSV column; - is stdin'),
  /** Lets the seeds' hosts be private, as the command does for those that its user typed or listed. */
  seedsAreNamed: option('boolean'),
  /** @internal The seeds come from a recipe, a page or a sitemap: none may be private or get the credentials for being one. */
  seedsAreFound: option('boolean'),
});

export const SCOPE_OPTIONS = optionGroup('Scope options:', {
  /** URL globs. If there are any, a link must match one of them. */
  include: option('patterns', '--include <glob>', "follow only links like this, such as '/docs/*'"),
  /** URL globs that a link must not match. */
  exclude: option('patterns', '--exclude <glob>', 'follow no link like this'),
  /** Hosts that count as the seeds' sites do, such as `*.example.com`. */
  sites: option('patterns', '--site <host>', "follow links to this host too, such as '*.example.com'"),
  /** Pages fetched or failed. The default is on top of the seeds. */
  maxPages: option(
    'positive',
    '--max-pages <count>',
    `stop after this many pages (default: the seeds and ${CRAWL_DEFAULTS.maxPages} more)`,
  ),
  /** Links from a seed. */
  maxDepth: option('number', '--max-depth <count>', 'links to follow in a row from a seed', CRAWL_DEFAULTS.maxDepth),
});

export const POLITENESS_OPTIONS = optionGroup('Politeness options:', {
  /** Milliseconds between requests to a host. A longer `Crawl-delay` outranks it. */
  delay: option('number', '--delay <ms>', 'between requests to a host', CRAWL_DEFAULTS.delay),
  /** Requests at once. */
  concurrency: option('positive', '--concurrency <count>', 'requests at once', CRAWL_DEFAULTS.concurrency),
  /** Requests at once to one host. */
  perHost: option('positive', '--per-host <count>', 'requests at once to one host', CRAWL_DEFAULTS.perHost),
  /** A host is given up once it has failed for this many milliseconds, or asks for a longer wait. */
  maxWait: option(
    'duration',
    '--max-wait <seconds>',
    'give up a host that fails for longer, or asks to',
    CRAWL_DEFAULTS.maxWait,
  ),
  /** Whether robots.txt is obeyed. The first word of `userAgent` is the name looked for in it. */
  robots: option('boolean', '--no-robots', 'do not read robots.txt; for sites that are yours'),
  /** @internal Whether a page outlasts its retries while its host is down. */
  waitsForHosts: option('boolean'),
});

export const RUN_OPTIONS = optionGroup('State options:', {
  /** Drops an unfinished run in place of resuming it. */
  restart: option('boolean', '--restart', 'drop an unfinished run and start anew'),
  /** Takes up the last run again, for its failed pages. */
  retryFailed: option(
    'boolean',
    '--retry-failed',
    "fetch only the last run's failed pages, and write all its records again",
  ),
  /** Milliseconds that a run may lie idle and still be resumed. Default: a day. */
  maxIdle: option(
    'duration',
    '--max-idle <time>',
    'start anew if an unfinished run has lain idle for longer (default: 1d)',
  ),
});

export const QUEUE_OPTIONS = optionGroup('Queue options:', {
  /** The URL of a Redis or Valkey server. Workers then fetch and read the pages. */
  queue: option(
    'string',
    '--queue <url>',
    'leave the fetching to the workers on this Redis server, as redis://host:6379',
  ),
  /** Milliseconds of silence after which a worker's pages go to others. Default: 10000. */
  workerTimeout: option(
    'duration',
    '--worker-timeout <seconds>',
    "give a silent worker's pages to others after this",
    DEFAULT_WORKER_TIMEOUT,
  ),
});

const JOB_OUTPUT_OPTIONS = optionGroup('Output options:', {
  /** A WARC file to write each page to. It is compressed if its name ends in `.gz`. */
  warc: option('string', '--warc <file>', 'also save the pages in this WARC archive; .gz compresses it'),
  onEvent: codeOption<Listener>('a function'),
});

/** Those that only a crawl by a recipe has. */
const RECIPE_CRAWL_OPTIONS = optionGroup('Scope options:', {
  /** CSS or XPath for the links to follow. */
  follow: option('patterns', '--follow <selector>', 'follow the links that this selects'),
});

export const DEFAULT_MAX_FILE_BYTES = 1024 ** 3;

const FILE_OPTIONS = optionGroup('Output options:', {
  /** The folder into which the fields with `as: file` are downloaded. With `false` they keep their URLs. */
  files: {
    ...option('string', '--files <folder>', 'download the fields with "as: file" into this folder'),
    ...codeOption<string | false>('a string or false'),
  },
  /** The largest file, counted after decompression. Default: 1 GiB. */
  maxFileBytes: option('bytes', '--max-file-bytes <size>', 'refuse larger files', DEFAULT_MAX_FILE_BYTES),
});

export interface SeedOptions extends OptionsOf<typeof SEED_OPTIONS> {}
export interface ScopeOptions extends OptionsOf<typeof SCOPE_OPTIONS> {}
export interface PolitenessOptions extends OptionsOf<typeof POLITENESS_OPTIONS> {}
export interface RunOptions extends OptionsOf<typeof RUN_OPTIONS> {}
export interface QueueOptions extends OptionsOf<typeof QUEUE_OPTIONS> {}

export interface JobOptions
  extends SeedOptions,
    ScopeOptions,
    RunOptions,
    CacheOptions,
    PolitenessOptions,
    ClientOptions,
    RenderOptions,
    OptionsOf<typeof JOB_OUTPUT_OPTIONS> {}

export const JOB_OPTIONS = {
  ...SEED_OPTIONS,
  ...SCOPE_OPTIONS,
  ...RUN_OPTIONS,
  ...CACHE_OPTIONS,
  ...POLITENESS_OPTIONS,
  ...CLIENT_OPTIONS,
  ...RENDER_OPTIONS,
  ...JOB_OUTPUT_OPTIONS,
} satisfies Declaring<JobOptions>;

/** `follow`, `include`, `exclude` and `sites` add to the recipe's. Seeds given here replace its `start`. */
export interface CrawlOptions
  extends OptionsOf<typeof RECIPE_CRAWL_OPTIONS>,
    JobOptions,
    SharingOptions,
    QueueOptions,
    ThreadOptions,
    LoginOptions,
    VerdictOptions,
    ChangeOptions,
    OptionsOf<typeof FILE_OPTIONS>,
    RunSettings {}

export const CRAWL_OPTIONS = {
  ...JOB_OPTIONS,
  ...SHARING_OPTIONS,
  ...QUEUE_OPTIONS,
  ...LOGIN_OPTIONS,
  ...VERDICT_OPTIONS,
  ...CHANGE_OPTIONS,
  ...FILE_OPTIONS,
  ...THREAD_OPTIONS,
  ...RUN_SETTINGS,
  ...RECIPE_CRAWL_OPTIONS,
} satisfies Declaring<CrawlOptions>;
