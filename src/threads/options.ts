import { type OptionsOf, option, optionGroup } from '../base/option-groups.ts';

export const DEFAULT_PAGE_TIMEOUT = 60_000;

export const THREAD_OPTIONS = optionGroup('Thread options:', {
  /** How many threads extract. 1 is the calling thread alone. Default: that, until more would pay. */
  jobs: option('count', '-j, --jobs <count>', 'threads that extract (default: one, or all cores for a large job)'),
  /** Milliseconds after which a worker thread that is stuck on a page is replaced. 0 means never. Default: a minute. */
  pageTimeout: option(
    'duration',
    '--page-timeout <seconds>',
    'replace a worker thread that is stuck on a page',
    DEFAULT_PAGE_TIMEOUT,
  ),
});

export interface ThreadOptions extends OptionsOf<typeof THREAD_OPTIONS> {}
