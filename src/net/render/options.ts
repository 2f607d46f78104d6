import { type OptionsOf, option, optionGroup } from '../../base/option-groups.ts';

export const RENDER_OPTIONS = optionGroup('Browser options:', {
  /** Runs each page's scripts in Chromium, and reads what they have built once the network is quiet. */
  render: option(
    'boolean',
    '--render',
    "run each URL's scripts in Chromium, and read the page once the network is quiet",
  ),
  /** CSS or XPath to wait for in place of a quiet network. It implies `render`. */
  waitFor: option('string', '--wait-for <selector>', 'render, and read the page as soon as this matches'),
  /** The browser's program. Default: `TAGSIFT_CHROMIUM`, or else Chromium, Chrome or Edge on the PATH. */
  chromium: option(
    'string',
    '--chromium <program>',
    'the browser for rendering (default: TAGSIFT_CHROMIUM, or from the PATH)',
  ),
});

export interface RenderOptions extends OptionsOf<typeof RENDER_OPTIONS> {}

export const wantsRendering = ({ render, waitFor }: RenderOptions) => render === true || waitFor !== undefined;
