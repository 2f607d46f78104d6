import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import { type OptionsOf, option } from '../../base/option-groups.ts';
import { makeTemporaryFolder } from '../../base/temporary.ts';
import { whole } from '../../export/destination.ts';
import { startWorkbench, WORKBENCH_OPTIONS } from '../../workbench/index.ts';
import { withFlags } from '../flag-names.ts';
import { addFlags, ownFlags } from '../flags.ts';
import { examples } from '../help.ts';
import { NETWORK_FLAGS } from '../options.ts';
import { printText } from '../output.ts';
import { RECIPE_FLAGS } from '../recipe-options.ts';
import { printMessage, warn } from '../report.ts';

const FLAGS = {
  ...WORKBENCH_OPTIONS,
  open: option('boolean', '--no-open', 'do not open a browser'),
  ...ownFlags(RECIPE_FLAGS, { plugin: true }),
  ...NETWORK_FLAGS,
  ...ownFlags(NETWORK_FLAGS, { maxPageBytes: true }),
};

export function define(command: Command): void {
  command
    .summary('point at the data in a browser, and get a recipe')
    .description('Start the workbench on this machine, print its address and open it. Ctrl+C ends it.')
    .argument('[recipe]', 'the file to edit, which need not exist (default: unsaved work, or a new recipe.yaml)')
    .addHelpText('after', examples('workbench', 'workbench books.yaml', 'workbench --port 8123 --no-open'))
    .action(serve);
  addFlags(command, FLAGS);
}

async function serve(recipe: string | undefined, flags: OptionsOf<typeof FLAGS>): Promise<void> {
  const { url } = await startWorkbench({
    ...flags,
    recipe,
    plugins: flags.plugin,
    namedUrls: [],
    onWarning: warn,
    reword: withFlags,
  });
  await printText(whole(`${url}\n`), {});
  if (process.stderr.isTTY) printMessage('The workbench is running. Ctrl+C ends it.');
  if (!flags.open) return;
  await openPrivately(url).catch(() => warn('no browser could be opened; open the address yourself'));
}

/** Other users can read a command line, so the browser is given a private file that leads to the address. */
async function openPrivately(url: string): Promise<void> {
  const file = path.join(makeTemporaryFolder(os.tmpdir()).path, 'workbench.html');
  fs.writeFileSync(file, `<!doctype html><meta http-equiv="refresh" content="0; url=${url}">`, { mode: 0o600 });
  const { default: open } = await import('open');
  await open(pathToFileURL(file).href);
}
