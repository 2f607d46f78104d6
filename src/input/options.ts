import { codeOption, type Declaring, type OptionsOf, option, optionGroup } from '../base/option-groups.ts';
import { PARSE_OPTIONS } from '../base/parse-options.ts';
import {
  type CacheOptions,
  CLIENT_OPTIONS,
  type ClientOptions,
  NET_DEFAULTS,
  PAGE_OPTIONS,
  type PageOptions,
} from '../net/options.ts';
import { RENDER_OPTIONS, type RenderOptions } from '../net/render/options.ts';

export const SOURCE_OPTIONS = optionGroup('Input options:', {
  /** The address of pages that have none of their own. */
  url: option('url', '--url <url>', 'the address of a saved page, to resolve its links'),
  /** What the input `-` reads. Default: the process's stdin. */
  stdin: codeOption<AsyncIterable<Uint8Array>>('a stream'),
});

export const DOWNLOAD_OPTIONS = optionGroup('Network options:', {
  /** How many URLs are fetched at once. Default: 16. */
  concurrency: option('count', '--concurrency <count>', 'downloads at once', NET_DEFAULTS.concurrency),
  /** How many of those may have one host. Default: 6. */
  perHost: option('count', '--per-host <count>', 'downloads at once from one host', NET_DEFAULTS.perHost),
  /** @internal */
  caching: codeOption<CacheOptions>(),
  /** @internal */
  isForRecords: codeOption<boolean>(),
});

export interface InputOptions
  extends OptionsOf<typeof SOURCE_OPTIONS>,
    ClientOptions,
    PageOptions,
    OptionsOf<typeof DOWNLOAD_OPTIONS>,
    RenderOptions {}

export const INPUT_OPTIONS = {
  ...SOURCE_OPTIONS,
  ...PARSE_OPTIONS,
  ...CLIENT_OPTIONS,
  ...PAGE_OPTIONS,
  ...DOWNLOAD_OPTIONS,
  ...RENDER_OPTIONS,
} satisfies Declaring<InputOptions>;
