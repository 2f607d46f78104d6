import type { Command } from 'commander';
import { duration, positiveNumber } from './values.ts';

/** The action gets the `ThreadOptions` of the library. */
export function addThreadOptions(command: Command): Command {
  return command
    .optionsGroup('Thread options:')
    .option('-j, --jobs <count>', 'threads that extract (default: one, or all cores for a large job)', positiveNumber)
    .option('--page-timeout <seconds>', 'replace a worker thread that is stuck on a page (default: 60)', duration)
    .optionsGroup('');
}
