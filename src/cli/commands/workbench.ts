import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Command, InvalidArgumentError } from 'commander';
import { removeOnExit } from '../../base/temporary.ts';
import { whole } from '../../export/destination.ts';
import { startWorkbench } from '../../workbench/index.ts';
import { withFlags } from '../flag-names.ts';
import { examples } from '../help.ts';
import { addNetworkOptions, clientOptions, collect, type NetworkFlags } from '../network.ts';
import { printText } from '../output.ts';
import { printMessage, warn } from '../report.ts';
import { byteSize, wholeNumber } from '../values.ts';

interface Flags extends NetworkFlags {
  port?: number;
  open: boolean;
  offline?: boolean;
  plugin?: string[];
}

const HIGHEST_PORT = 65_535;

export function define(command: Command): void {
  command
    .summary('point at the data in a browser, and get a recipe')
    .description('Start the workbench on this machine, print its address and open it. Ctrl+C ends it.')
    .argument('[recipe]', 'the file to edit, which need not exist (default: a new recipe.yaml)')
    .option('--port <number>', 'listen on this port (default: any free one)', port)
    .option('--no-open', 'do not open a browser')
    .option('--offline', "request nothing: read URLs from the crawler's cache, and fetch no styles or images")
    .option('--plugin <file>', 'load parsers, types and exporters from this module; may be repeated', collect)
    .option('--max-page-bytes <size>', 'refuse larger pages; takes K, M and G (default: 64M)', byteSize)
    .addHelpText('after', examples('workbench', 'workbench books.yaml', 'workbench --port 8123 --no-open'))
    .action(serve);
  addNetworkOptions(command);
}

async function serve(recipe: string | undefined, flags: Flags): Promise<void> {
  const { port, offline, plugin: plugins } = flags;
  const { url } = await startWorkbench({
    ...clientOptions(flags, []),
    recipe,
    port,
    offline,
    plugins,
    reword: withFlags,
  });
  await printText(whole(`${url}\n`), {});
  if (process.stderr.isTTY) printMessage('The workbench is running. Ctrl+C ends it.');
  if (!flags.open) return;
  await openPrivately(url).catch(() => warn('no browser could be opened; open the address yourself'));
}

/** Other users can read a command line, so the browser is given a private file that leads to the address. */
async function openPrivately(url: string): Promise<void> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tagsift-'));
  removeOnExit(folder);
  const file = path.join(folder, 'workbench.html');
  fs.writeFileSync(file, `<!doctype html><meta http-equiv="refresh" content="0; url=${url}">`, { mode: 0o600 });
  const { default: open } = await import('open');
  await open(pathToFileURL(file).href);
}

function port(text: string): number {
  if (wholeNumber(text) <= HIGHEST_PORT) return Number(text);
  throw new InvalidArgumentError(`Give a port from 0 to ${HIGHEST_PORT}.`);
}
