import { encodingName } from '../base/encoding.ts';
import { UsageError } from '../base/errors.ts';
import { type Document, type ParseOptions, parse } from '../dom/document.ts';
import { PagePrefix } from '../dom/prefix.ts';
import type { HttpClient } from './client.ts';
import { withUrl } from './failures.ts';
import type { ResponseHead, StopWhen } from './messages.ts';
import { type Cut, TextFinder } from './until.ts';

export interface PageOptions extends Pick<ParseOptions, 'encoding' | 'maxPageBytes' | 'maxNodes'> {
  /** The page ends with the first occurrence of this text in its source, and the rest is not downloaded. */
  until?: string;
  /** Stops once the `<head>` is certain. The body is then missing or incomplete. A function sees the head, and decides. */
  headOnly?: boolean | ((head: Document) => boolean);
  /** Stops once this says that the start of the page answers the caller's question. */
  isEnough?: IsSettled;
  signal?: AbortSignal;
}

/** The arguments for `parse`. */
export interface PageBytes extends ParseOptions {
  bytes: Buffer;
  url: string;
}

/** `never` spares the work of asking again. */
type IsSettled = (prefix: PagePrefix) => boolean | 'never';

/** Downloads as much of a page as the options ask for, for callers that parse it elsewhere. */
export function readPage(client: HttpClient, url: string | URL, options: PageOptions = {}): Promise<PageBytes> {
  const { headOnly, isEnough } = options;
  if (!headOnly) return download(client, url, options, isEnough);
  return download(client, url, options, (prefix) => {
    const head = prefix.settledHead();
    return head !== undefined && (headOnly === true || headOnly(head) || 'never');
  });
}

export async function readTitle(
  client: HttpClient,
  url: string | URL,
  options: PageOptions = {},
): Promise<string | null> {
  let title: string | null | undefined;
  const page = await download(client, url, options, (prefix) => {
    title = prefix.settledTitle();
    return title !== undefined;
  });
  return title === undefined ? parsePage(page).title : title;
}

async function download(
  client: HttpClient,
  address: string | URL,
  { until, encoding, maxPageBytes = client.maxPageBytes, maxNodes, signal }: PageOptions,
  isSettled: IsSettled | undefined,
): Promise<PageBytes> {
  if (until !== undefined && (typeof until !== 'string' || until === '')) {
    throw new UsageError('`until` needs a text of at least one character');
  }
  if (encoding !== undefined) encodingName(encoding);
  const parseOptions = ({ url, contentType }: ResponseHead) => ({ url, contentType, encoding, maxPageBytes, maxNodes });

  let finder: TextFinder | undefined;
  let cut: Cut | undefined;
  const stopWhen = (head: ResponseHead): StopWhen => {
    finder = until === undefined ? undefined : new TextFinder(until, parseOptions(head));
    const prefix = new PagePrefix(parseOptions(head));
    let isHopeless = false;
    return (chunk) => {
      cut = finder?.push(chunk);
      if (cut || !isSettled || isHopeless) return cut !== undefined;
      prefix.push(chunk);
      const answer = isSettled(prefix);
      isHopeless = answer === 'never';
      return answer === true;
    };
  };

  const response = await client.fetch(address, {
    read: 'page',
    maxBytes: maxPageBytes,
    signal,
    stopWhen: until !== undefined || isSettled ? stopWhen : undefined,
  });
  if (!response.stopped) cut = finder?.end();
  return { ...parseOptions(response), bytes: cut?.bytes ?? response.body, encoding: cut?.encoding ?? encoding };
}

export function parsePage({ bytes, ...options }: PageBytes): Document {
  try {
    return parse(bytes, options);
  } catch (error) {
    throw withUrl(options.url, error);
  }
}
