import { type OptionsOf, option, optionGroup } from '../../base/option-groups.ts';

export const DEFAULT_MAX_ROUNDS = 100;

export const RENDER_OPTIONS = optionGroup('Browser options:', {
  /** Runs each page's scripts in Chromium, and reads what they have built once the network is quiet. */
  render: option(
    'boolean',
    '--render',
    "run each URL's scripts in Chromium, and read the page once the network is quiet",
  ),
  /** CSS or XPath to wait for in place of a quiet network. It implies `render`. */
  waitFor: option('string', '--wait-for <selector>', 'render, and read the page as soon as this matches'),
  /** CSS or XPath for a button to click until the page stops growing. It implies `render`. */
  click: option('string', '--click <selector>', 'render, and click this until the page stops growing'),
  /** Scrolls to the end until the page stops growing. It implies `render`. */
  scroll: option('boolean', '--scroll', 'render, and scroll to the end until the page stops growing'),
  /** How often to click or scroll before the page is read as it is. Default: a page that outgrows 100 rounds fails. */
  maxRounds: option(
    'positive',
    '--max-rounds <count>',
    `click or scroll at most this often (default: fail beyond ${DEFAULT_MAX_ROUNDS})`,
  ),
  /** The browser's program. Default: `TAGSIFT_CHROMIUM`, or else Chromium, Chrome or Edge on the PATH. */
  chromium: option(
    'string',
    '--chromium <program>',
    'the browser for rendering (default: TAGSIFT_CHROMIUM, or from the PATH)',
  ),
});

export interface RenderOptions extends OptionsOf<typeof RENDER_OPTIONS> {}

export const loadsMore = ({ click, scroll }: RenderOptions) => click !== undefined || scroll === true;

export const wantsRendering = (options: RenderOptions) =>
  options.render === true || options.waitFor !== undefined || loadsMore(options);
