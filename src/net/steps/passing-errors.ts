import { parse } from '../../dom/document.ts';
import { troubleIn, troubleOn } from '../../extractors/trouble.ts';
import { FetchError } from '../fetch-error.ts';
import type { Step } from '../fetcher.ts';
import { startsAsHtml } from '../not-a-page.ts';

/** Some APIs give these for a rate limit too, as for a request that is wrong. */
const VAGUE_STATUSES = [400, 422];

/** For a request that `readsErrors`. Makes its failure retryable where the body says that the fault will pass. */
export const retryPassingErrors: Step = (next) => (request) => {
  if (!request.readsErrors) return next(request);
  return next(request).catch((error) => {
    if (!(error instanceof FetchError) || !error.body || !VAGUE_STATUSES.includes(error.status ?? 0)) throw error;
    const words = startsAsHtml(error.body)
      ? troubleOn(parse(error.body, { type: 'html' }))
      : troubleIn(String(error.body));
    if (words === undefined) throw error;
    throw new FetchError(error.url, { ...error, reason: `${error.reason}, which says "${words}"`, retryable: true });
  });
};
