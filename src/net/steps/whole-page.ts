// Where no other page shows how a site's pages end, only a second fetch tells a cut from careless markup.
import { InputError } from '../../base/errors.ts';
import { pageTypeOf } from '../../base/page-type.ts';
import { type ParseOptions, parse } from '../../dom/document.ts';
import {
  BLANK,
  CLOSED,
  cutShort,
  type Ending,
  endingOf,
  endsAsUsual,
  NOTHING_OPEN,
} from '../../extractors/page-ending.ts';
import { CUT_OFF, FetchError } from '../fetch-error.ts';
import type { Step } from '../fetcher.ts';
import type { HttpResponse } from '../messages.ts';
import { NET_DEFAULTS } from '../options.ts';
import { isRepeatable } from '../request.ts';

export interface WholePageOptions extends Pick<ParseOptions, 'type' | 'encoding' | 'maxPageBytes' | 'maxNodes'> {
  retries?: number;
  /** Reads a page although it is cut short. */
  force?: boolean;
  /** Also refuses a page that always ends inside content, such as a `<ul>`, as its records would not show the gap. */
  isForRecords?: boolean;
}

/** Fetches a page with open elements again, past the cache, and fails if it is cut short. */
export function requireWholePage(options: WholePageOptions): Step {
  const { force, isForRecords, retries = NET_DEFAULTS.retries } = options;
  return (next) => async (request) => {
    let response = await next(request);
    let ending = openEndingOf(response, options);
    let isSteady = retries === 0 || !isRepeatable(request);
    for (let count = 0; ending && !isSteady && count < retries; count++) {
      const before = ending.place;
      response = await next({ ...request, skipsCache: true });
      ending = openEndingOf(response, options);
      isSteady = ending?.place === before;
    }
    if (!ending || force) return response;
    if (isSteady && ending.sign !== 'broken' && !(isForRecords && ending.sign === 'content')) return response;
    throw new FetchError(request.url, { ...CUT_OFF, reason: cutShort(ending), retryable: false });
  };
}

function openEndingOf(response: HttpResponse, options: WholePageOptions): Ending | undefined {
  const { url, status, body, contentType, location, stopped } = response;
  const { type, encoding, maxPageBytes, maxNodes } = options;
  const reading = { url, contentType, type, encoding, maxPageBytes, maxNodes };
  if (status !== 200 || location !== undefined || stopped) return undefined;
  if (endsAsUsual(body) || pageTypeOf(body, reading) !== 'html') return undefined;
  try {
    const ending = endingOf(parse(body, reading));
    return ending && ![CLOSED, NOTHING_OPEN, BLANK].includes(ending.place) ? ending : undefined;
  } catch (error) {
    // Whoever reads the page will say what is wrong with it.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
