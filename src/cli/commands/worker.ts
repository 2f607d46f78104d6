import type { Command } from 'commander';
import { counted } from '../../base/counted.ts';
import type { OptionsOf } from '../../base/option-groups.ts';
import { runWorker, WORKER_OPTIONS } from '../../crawl/queue/index.ts';
import { loadPlugin } from '../../plugins/index.ts';
import { THREAD_OPTIONS } from '../../threads/options.ts';
import { runWithProgressAndSignals } from '../crawling.ts';
import { addFlags, ownFlags } from '../flags.ts';
import { examples } from '../help.ts';
import { RECIPE_FLAGS } from '../recipe-options.ts';
import { warn } from '../report.ts';

const FLAGS = {
  ...WORKER_OPTIONS,
  ...ownFlags(WORKER_OPTIONS, { chromium: true }),
  ...ownFlags(RECIPE_FLAGS, { plugin: 'load this module for the recipes that need it' }),
  ...THREAD_OPTIONS,
};

export function define(command: Command): void {
  command
    .summary('work on the crawls that run through a Redis server')
    .description(
      'Fetch and extract pages for every "crawl --queue" on this Redis or Valkey server, until stopped. Recipes and settings come from the crawls.',
    )
    .requiredOption('--queue <url>', 'the server, as redis://host:6379')
    .addHelpText('after', examples('worker --queue redis://localhost:6379'))
    .action(work);
  addFlags(command, FLAGS);
}

async function work({ plugin = [], ...flags }: OptionsOf<typeof FLAGS> & { queue: string }): Promise<void> {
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
