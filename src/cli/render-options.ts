import type { Command } from 'commander';

export const CHROMIUM_OPTION = [
  '--chromium <program>',
  'the browser for rendering (default: TAGSIFT_CHROMIUM, or from the PATH)',
] as const;

/** The action gets the `RenderOptions` of the library. */
export function addRenderOptions(command: Command): Command {
  return command
    .optionsGroup('Browser options:')
    .option('--render', "run each URL's scripts in Chromium, and read the page once the network is quiet")
    .option('--wait-for <selector>', 'render, and read the page as soon as this matches')
    .option(...CHROMIUM_OPTION)
    .optionsGroup('');
}
