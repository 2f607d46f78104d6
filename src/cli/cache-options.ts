import type { Command } from 'commander';
import { byteSize } from './values.ts';

export const STATE_GROUP = 'State options:';

/** The action gets the `CacheOptions` of the library, but for the default of `state`. */
export function addCacheOptions(command: Command): Command {
  return command
    .optionsGroup(STATE_GROUP)
    .option('--state <folder>', "for the cache and a crawl's journal (default: .tagsift/ and the recipe's name)")
    .option('--offline', 'run on the cache alone, with no network')
    .option('--no-cache', 'neither read nor write the cache')
    .option('--max-cache-bytes <size>', 'drop the oldest pages beyond this; takes K, M and G (default: 2G)', byteSize)
    .optionsGroup('');
}
