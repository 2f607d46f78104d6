import type { OptionTypes } from '../../base/arguments.ts';

export interface RenderOptions {
  /** Runs each page's scripts in Chromium, and reads what they have built once the network is quiet. */
  render?: boolean;
  /** CSS or XPath to wait for in place of a quiet network. It implies `render`. */
  waitFor?: string;
  /** The browser's program. Default: `TAGSIFT_CHROMIUM`, or else Chromium, Chrome or Edge on the PATH. */
  chromium?: string;
}

export const RENDER_TYPES: OptionTypes<RenderOptions> = {
  'true or false': ['render'],
  'a string': ['waitFor', 'chromium'],
};

export const wantsRendering = ({ render, waitFor }: RenderOptions) => render === true || waitFor !== undefined;
