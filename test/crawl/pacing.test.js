import { expect, test } from 'vitest';
import { isWorthRetrying } from '../../src/crawl/pacing.ts';
import { crawlSettings } from '../../src/crawl/settings.ts';
import { statusFailure } from '../../src/net/failures.ts';
import { FetchError } from '../../src/net/fetch-error.ts';

test.each([
  ['one page that stays at 502 while others are answered', 502, 0, undefined, false],
  ['a host at which all fails', 502, 1, undefined, true],
  ["a list's next page", 502, 0, { selector: 'a.next' }, true],
  ['a page that is told to slow down', 429, 0, undefined, true],
])('after a minute, %s', (_, status, failures, chain, isWaitedFor) => {
  const request = { url: 'https://shop.test/a', from: 'https://shop.test/', chain };
  const task = { request, failures: 9, host: { failures, failingFor: 60_000 } };
  const error = new FetchError(request.url, statusFailure(status, {}));
  expect(isWorthRetrying(error, task, crawlSettings({}, 1))).toBe(isWaitedFor);
});
