import { hash } from 'node:crypto';
import zlib from 'node:zlib';
import { extended } from '../../base/extended.ts';
import { parse } from '../../dom/document.ts';
import { barrierOn, isChallengeUrl, isLoginUrl } from '../../extractors/barrier.ts';
import { NO_BYTES, unpack } from '../cache/format.ts';
import { isChallenge } from '../challenge.ts';
import type { HttpClient } from '../client.ts';
import { statusFailure } from '../failures.ts';
import { FetchError, type FetchFailure } from '../fetch-error.ts';
import type { FetchRequest, Step } from '../fetcher.ts';
import { type HttpResponse, headerValue, type ResponseHeaders, withoutSecrets } from '../messages.ts';
import { fingerprint } from '../request.ts';
import type { WholeCoding } from '../whole-coding.ts';

/** A response without its body. */
interface StoredHead extends Pick<HttpResponse, 'status' | 'headers' | 'location'> {
  /** For each name in `Vary`, a digest of the request header that was sent. */
  vary?: Record<string, string>;
  /** Of the body, and the CRC-32 of its packed form. Entries of the first format have neither. */
  size?: number;
  checksum?: number;
  /** Set where the body is stored as the server had compressed it. */
  coding?: WholeCoding;
  /** The body is only the start of the page. */
  stopped?: boolean;
}

/** A failure is stored if it will last, such as a 404. */
export type CacheEntry = StoredHead | { failure: FetchFailure };

/** Where one login's entries are kept, by the fingerprints of their requests. */
export interface CacheStore {
  entry(key: string): CacheEntry | undefined;
  /** Reading it counts as a use of the entry. */
  packedBody(key: string): Buffer | undefined;
  put(key: string, entry: CacheEntry, body: Buffer): void;
}

/** These are long or describe one transfer, and say nothing of the page. */
const UNKEPT_HEADER = /policy|^(?:connection|keep-alive|date|(?:content|transfer)-(?:encoding|length)|report-to|nel)$/;
/** Login forms and challenges are small, so a larger page is not looked into. */
const LARGEST_BARRIER = 32 * 1024;
const notCached = (reason: string): FetchFailure => ({ kind: 'not-cached', reason });
const NO_STORE = { failure: notCached('not in the cache, as the site forbids storing it (no-store)') };

/** Always asks the server, but lets it answer that the stored page is still right. */
export function revalidate(store: CacheStore, client: HttpClient): Step {
  return (next) => async (request) => {
    if (request.method === 'HEAD' || request.read === 'nothing' || request.destination) return next(request);
    const key = fingerprint(request);
    const entry = store.entry(key);
    const page = entry && isPage(entry) && !entry.stopped ? entry : undefined;
    // Taken now, as the answer may change the cookies.
    const sent = client.headersFor(request);
    const mayConfirm = request.method !== 'POST' && !request.skipsCache;
    const validators = page && mayConfirm && fits(page, sent) ? validatorsOf(page) : undefined;
    // A whole page is not replaced by the start of one.
    const asked = page && request.read === 'page' ? { ...request, stopWhen: undefined } : request;
    let response: HttpResponse;
    try {
      response = await next(validators ? extended(asked, { validators }) : asked);
      if (response.status === 304 && page && validators) {
        const confirmed = replay(request, page, store.packedBody(key));
        // A count of all items, say, may have changed although this page has not.
        const { 'content-type': _, ...fresh } = response.headers;
        if (confirmed) return { ...confirmed, headers: { ...confirmed.headers, ...fresh } };
        response = await next(asked);
      }
    } catch (error) {
      if (error instanceof FetchError && isLasting(error) && !page) {
        const { kind, reason, status } = error;
        store.put(key, { failure: { kind, reason, status } }, NO_BYTES);
      }
      throw error;
    }
    if (/\bno-store\b/i.test(String(response.headers['cache-control'])) && isPage(response))
      store.put(key, NO_STORE, NO_BYTES);
    else if (isWorthStoring(response, key, page)) store.put(key, entryOf(response, sent), response.body);
    if (asked !== request && isPage(response)) request.stopWhen?.(response)(response.body);
    return response;
  };
}

/** Answers from the cache alone, failures and redirects included. */
export function offline(store: CacheStore, client: HttpClient): Step {
  return () => async (request) => {
    const key = fingerprint(request);
    const entry = store.entry(key);
    if (entry && 'failure' in entry) throw new FetchError(request.url, entry.failure);
    if (entry && entry.status >= 400 && !client.allowStatus.includes(entry.status)) {
      throw new FetchError(request.url, statusFailure(entry.status, {}));
    }
    // The cookies that the site would set are missing here. Those of a login are told apart by the store.
    const isFitting = entry && fits(entry, client.headersFor(request), ['cookie', 'referer', '*']);
    const response = isFitting && replay(request, entry, store.packedBody(key));
    if (response) return response;
    const what = client.hasLogin ? 'not in the cache for this login' : 'not in the cache';
    throw new FetchError(request.url, notCached(`${what}, and the run is offline`));
  };
}

export function validatorsOf(entry: CacheEntry): Record<string, string> | undefined {
  const [etag, date] = ['etag', 'last-modified'].map((name) => 'headers' in entry && headerValue(entry.headers, name));
  if (!etag && !date) return undefined;
  return { ...(etag && { 'if-none-match': etag }), ...(date && { 'if-modified-since': date }) };
}

/** Gives nothing if the entry is damaged, or holds less of the page than the request reads. */
function replay(
  { url, stopWhen }: FetchRequest,
  entry: StoredHead,
  packed: Buffer = NO_BYTES,
): HttpResponse | undefined {
  const { status, headers, location, checksum, coding, stopped = false } = entry;
  const isWhole = checksum === undefined ? packed.length > 0 || location : zlib.crc32(packed) === checksum;
  const body = isWhole ? unpackedOrNothing(packed, coding) : undefined;
  if (!body) return undefined;
  const response = { url, status, headers, contentType: headerValue(headers, 'content-type'), body, stopped, location };
  const isEnough = location === undefined && stopWhen?.(response)(body);
  return stopped && !isEnough ? undefined : response;
}

function unpackedOrNothing(packed: Buffer, coding: WholeCoding | undefined): Buffer | undefined {
  try {
    return unpack(packed, coding);
  } catch {
    return undefined;
  }
}

function entryOf({ status, headers, location, body, stopped }: HttpResponse, sent: ResponseHeaders): CacheEntry {
  // A digest of a password could be guessed back, and the store tells logins apart.
  const names = String(headers.vary ?? '')
    .toLowerCase()
    .match(/[^\s,]+/g)
    ?.filter((name) => name !== 'authorization');
  const vary = names && Object.fromEntries(names.map((name) => [name, digestOf(sent[name])]));
  return { status, headers: keptHeaders(headers), location, vary, stopped, size: body.length };
}

function keptHeaders(headers: ResponseHeaders): ResponseHeaders {
  const kept = Object.entries(withoutSecrets(headers)).filter(([name]) => !UNKEPT_HEADER.test(name));
  return Object.fromEntries(kept.map(([name, values = []]) => [name, values.length === 1 ? values[0] : values]));
}

function fits({ vary = {} }: StoredHead, sent: ResponseHeaders, ignored: string[] = []): boolean {
  return Object.keys(vary).every(
    (name) => ignored.includes(name) || (name !== '*' && vary[name] === digestOf(sent[name])),
  );
}

/** Not an error in the place of a good page, whatever its status. */
function isWorthStoring(response: HttpResponse, key: string, old: StoredHead | undefined): boolean {
  const { status, location, body, contentType } = response;
  if (location !== undefined)
    return fingerprint({ url: location }) !== key && !(old && (isLoginUrl(location) || isChallengeUrl(location)));
  if (!old) return status !== 304;
  if ((status > 201 && status !== old.status) || body.length === 0 || isChallenge(response)) return false;
  return (
    body.length === old.size || body.length > LARGEST_BARRIER || !barrierOn(parse(body, { contentType }))?.isAnnounced
  );
}

const isPage = (entry: CacheEntry): entry is StoredHead => 'status' in entry && entry.location === undefined;
const isLasting = ({ kind, retryable }: FetchError) => !retryable && (kind === 'status' || kind === 'not-a-page');
const digestOf = (value: unknown = '') => hash('sha256', String(value), 'base64url').slice(0, 12);
