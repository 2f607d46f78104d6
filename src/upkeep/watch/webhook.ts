import { OutputError, UsageError } from '../../base/errors.ts';
import { createClient, FetchError } from '../../net/index.ts';
import type { Verdict, WatchOptions } from './index.ts';

/** Gives a function that posts a verdict if it is news, and tells whether all is told. */
export async function alerter({
  webhook,
  onWebhookError,
  timeout,
  retries,
  proxy,
  signal,
}: WatchOptions): Promise<(verdict: Verdict) => Promise<boolean>> {
  if (webhook === undefined) return async () => true;
  if (!/^https?:$/.test(URL.parse(webhook)?.protocol ?? ''))
    throw new UsageError('`webhook` must be a URL that starts with https:// or http://');
  // Its own client, so that it never gets the site's headers, login or cookies.
  const client = await createClient({ namedUrls: [webhook], timeout, retries, proxy, signal });
  const told = new Map<string, string>();
  return async (verdict) => {
    const { page } = verdict;
    const news = JSON.stringify([verdict.verdict, verdict.changes, verdict.breaks.map(({ field }) => field)]);
    if (verdict.verdict !== 'unchanged' && verdict.verdict !== 'new' && told.get(page) !== news) {
      try {
        await client.fetch(webhook, {
          method: 'POST',
          headers: { 'content-type': 'application/json' },
          body: JSON.stringify(verdict),
          read: 'nothing',
        });
      } catch (cause) {
        if (!(cause instanceof FetchError)) throw cause;
        // The address of a webhook is often its secret.
        const error = new OutputError(`the webhook was not told of ${page}: ${cause.reason}`, { cause });
        if (onWebhookError === undefined) throw error;
        onWebhookError(error);
        return false;
      }
    }
    told.set(page, news);
    return true;
  };
}
