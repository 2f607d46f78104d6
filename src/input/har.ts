// http://www.softwareishard.com/blog/har-12-spec/
import { constants } from 'node:buffer';
import { decode } from '../base/encoding.ts';
import { InputError, LimitError } from '../base/errors.ts';
import { checkPageSize } from '../base/limits.ts';
import { isArchivedPage, isHtmlType, nonPageType } from '../net/not-a-page.ts';
import { withoutCredentials } from '../net/target.ts';
import { gunzip, isGzip, readAll } from './bytes.ts';
import type { InputOptions } from './options.ts';
import { asInputError, type InputFailure, type Page } from './page.ts';

/** As it should be. Any member may be missing, or of another type. */
interface Entry {
  request?: { url?: unknown; method?: unknown };
  response?: { status?: unknown; content?: { size?: unknown; mimeType?: unknown; text?: unknown; encoding?: unknown } };
}

/** With 304, browsers record the page that their cache gave. */
const PAGE_STATUSES = new Set<unknown>([200, 201, 202, 203, 304]);

/** The HTML pages in a browser's log of requests. */
export async function* harPages(
  name: string,
  chunks: AsyncIterable<Buffer>,
  options: InputOptions,
): AsyncGenerator<Page | InputFailure> {
  const entries = await entriesOf(chunks);
  let found = 0;
  for (const [index, entry] of entries.entries()) {
    const url = entry?.request?.url;
    const address = withoutCredentials(typeof url === 'string' ? url : name);
    try {
      const content = contentOf(entry ?? {});
      if (!content) continue;
      checkPageSize(content.bytes.length, options.maxPageBytes);
      yield { name: address, url: URL.canParse(address) ? address : options.url, ...content };
    } catch (cause) {
      const message = `entry ${index + 1} (${address}): ${asInputError(cause).message}`;
      yield { name, error: new InputError(message, { cause }) };
    }
    found++;
  }
  if (found === 0)
    throw new InputError(`the archive has no HTML page with a success status (entries: ${entries.length})`);
}

async function entriesOf(chunks: AsyncIterable<Buffer>): Promise<(Entry | null)[]> {
  try {
    const bytes = await readAll(chunks, constants.MAX_STRING_LENGTH);
    const entries = JSON.parse(decode(isGzip(bytes) ? gunzip(bytes, constants.MAX_STRING_LENGTH) : bytes))?.log
      ?.entries;
    if (Array.isArray(entries)) return entries;
  } catch (cause) {
    if (cause instanceof LimitError) throw new InputError('a HAR file must be under 512 MiB');
    if (!(cause instanceof SyntaxError)) throw cause;
  }
  throw new InputError('this is not a whole HAR file');
}

function contentOf({ request, response }: Entry): Pick<Page, 'bytes' | 'contentType' | 'encoding'> | undefined {
  const { size, mimeType, text, encoding } = response?.content ?? {};
  const contentType = typeof mimeType === 'string' ? mimeType : undefined;
  const hasNoBody = request?.method === 'HEAD' || request?.method === 'OPTIONS';
  if (hasNoBody || !PAGE_STATUSES.has(response?.status) || nonPageType(contentType)) return undefined;
  if (typeof text !== 'string' || text === '') {
    if (!isHtmlType(contentType) || size === 0) return undefined;
    throw new InputError('the page was saved without its content');
  }
  const bytes = Buffer.from(text, encoding === 'base64' ? 'base64' : 'utf8');
  if (!isArchivedPage(contentType, bytes)) return undefined;
  // The browser has decoded text already, whatever the page declares.
  return encoding === 'base64' ? { bytes, contentType } : { bytes, contentType, encoding: 'utf-8' };
}
