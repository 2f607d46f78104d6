// What the user allows an agent. The list of all commands loads this file, so it imports nothing heavy.
import { codeOption, type OptionsOf, option } from '../base/option-groups.ts';
import { POLITENESS_OPTIONS } from '../crawl/options.ts';
import { CLIENT_OPTIONS } from '../net/options.ts';
import { RENDER_OPTIONS } from '../net/render/options.ts';

export const MCP_DEFAULTS = {
  /** About 5,000 tokens of English. */
  maxCharacters: 20_000,
  maxPages: 200,
  /** Most clients give a call up after a minute. */
  crawlTimeout: 50_000,
} as const;

export const MCP_OPTIONS = {
  ...POLITENESS_OPTIONS,
  ...CLIENT_OPTIONS,
  auth: { ...CLIENT_OPTIONS.auth, help: 'basic authentication, for the origins that get credentials' },
  headers: { ...CLIENT_OPTIONS.headers, help: "send 'Name: value' to the origins that get credentials" },
  allowPrivate: option('boolean', '--allow-private', 'let the agent reach private and local addresses'),
  allowFiles: option('strings', '--allow-files <folder>', 'let it read the pages in this folder'),
  allowVars: option('strings', '--allow-var <name>', 'let its recipes use the variable TAGSIFT_VAR_NAME'),
  allowRender: option('boolean', '--allow-render', 'let it run the scripts of pages in Chromium'),
  chromium: RENDER_OPTIONS.chromium,
  maxCharacters: option('count', '--max-characters <count>', 'in one part of a result', MCP_DEFAULTS.maxCharacters),
  maxPages: option('count', '--max-pages <count>', 'the most that one crawl may fetch', MCP_DEFAULTS.maxPages),
  crawlTimeout: option(
    'duration',
    '--crawl-timeout <seconds>',
    'end a crawl after this, with the records so far; 0 is no limit',
    MCP_DEFAULTS.crawlTimeout,
  ),
  /** Turns the names of options in a message into those that the user knows. */
  reword: codeOption<(message: string) => string>('a function'),
};

export interface McpOptions extends OptionsOf<typeof MCP_OPTIONS> {}
