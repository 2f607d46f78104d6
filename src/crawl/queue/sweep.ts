import type { Connection } from './connection.ts';
import { keyPrefix, sessionChannel } from './protocol.ts';

/** In one step, as the crawl may be resumed at any moment. */
const REMOVE_UNLESS_COORDINATED = `if #redis.call('PUBSUB', 'CHANNELS', ARGV[1]) > 0 then return end
  for _, key in ipairs(KEYS) do redis.call('UNLINK', key) end`;

/** Removes what killed coordinators, and workers that outlived theirs, have left in Redis. */
export async function sweep({ redis, channelPrefix }: Connection): Promise<void> {
  const keysOfCrawls = new Map<string, string[]>();
  for await (const keys of redis.scanStream({ match: `${keyPrefix('*')}:*`, count: 1000 })) {
    for (const key of keys as string[]) {
      const name = key.slice(key.indexOf('{') + 1, key.indexOf('}'));
      if (!keysOfCrawls.get(name)?.push(key)) keysOfCrawls.set(name, [key]);
    }
  }
  for (const [name, keys] of keysOfCrawls) {
    // A lock tells the crawl's next coordinator that requests may still be under way. It runs out by itself.
    if (keys.some((key) => key.endsWith(':lock'))) continue;
    await redis.eval(REMOVE_UNLESS_COORDINATED, keys.length, ...keys, sessionChannel(channelPrefix, { name, id: '*' }));
  }
}
