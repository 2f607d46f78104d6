import type { Command } from 'commander';
import { counted } from '../../base/counted.ts';
import { runWorker } from '../../crawl/queue/index.ts';
import { loadPlugin } from '../../plugins/index.ts';
import type { ThreadOptions } from '../../threads/workforce.ts';
import { repeated, runWithProgressAndSignals } from '../crawling.ts';
import { examples } from '../help.ts';
import { CHROMIUM_OPTION } from '../render-options.ts';
import { warn } from '../report.ts';
import { addThreadOptions } from '../thread-options.ts';
import { positiveNumber } from '../values.ts';

interface Flags extends ThreadOptions {
  queue: string;
  concurrency?: number;
  chromium?: string;
  plugin?: string[];
}

export function define(command: Command): void {
  command
    .summary('work on the crawls that run through a Redis server')
    .description(
      'Fetch and extract pages for every "crawl --queue" on this Redis or Valkey server, until stopped. Recipes and settings come from the crawls.',
    )
    .requiredOption('--queue <url>', 'the server, as redis://host:6379')
    .option('--concurrency <count>', "requests at once for each crawl (default: the crawl's)", positiveNumber)
    .option('--plugin <file>', 'load this module for the recipes that need it; may be repeated', repeated)
    .option(...CHROMIUM_OPTION)
    .addHelpText('after', examples('worker --queue redis://localhost:6379'))
    .action(work);
  addThreadOptions(command);
}

async function work({ plugin = [], ...flags }: Flags): Promise<void> {
  const plugins = await Promise.all(plugin.map(loadPlugin));
  const counts = { done: 0, failed: 0, skipped: 0, redirected: 0 };
  const status = () => `${counted(counts.done, 'page')}, ${counts.failed} failed`;
  await runWithProgressAndSignals({ farewell: 'stopped; its pages go to the other workers', status }, ({ signal }) =>
    runWorker({
      ...flags,
      plugins,
      signal,
      onTrouble: warn,
      onEvent(event) {
        if (event.type === 'page') counts[event.result.outcome]++;
      },
    }),
  );
}
