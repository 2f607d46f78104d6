import { InputError, LimitError } from '../../base/errors.ts';
import { checkPageSize, DEFAULT_MAX_PAGE_BYTES } from '../../base/limits.ts';
import type { ByteReader } from '../../net/byte-reader.ts';
import { Refusal } from '../../net/fetch-error.ts';
import { nonPageSignature, nonPageType } from '../../net/not-a-page.ts';
import { withoutCredentials } from '../../net/target.ts';
import type { InputOptions, Page } from '../page.ts';
import { contentLength, decodeBody, fieldReader, joinChunks } from './message.ts';

export const LONGEST_HEADER = 1024 * 1024;

const recordType = fieldReader('warc-type');
const targetUri = fieldReader('warc-target-uri');
const partMark = fieldReader('warc-(?:truncated|segment-number)');
const mediaType = fieldReader('content-type');
const contentEncoding = fieldReader('content-encoding');
const transferEncoding = fieldReader('transfer-encoding');

const HTML_TYPE = /^["']?(text\/html|application\/xhtml)/i;
/** 204 and 205 have no body, and 206 has a part of one. */
const SUCCESS = /^HTTP\/[\d.]+ +20[0-3]\b/i;
const MARKUP_START = /^(\xef\xbb\xbf)?\s*</;
const HTML_START = /^(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|title)\b/i;
const SNIFFED_BYTES = 512;
/** Enough of a stored body to decode its first bytes. */
const START_BYTES = 64 * 1024;

/** A record that may hold a page. */
export interface Capture {
  header: string;
  /** The head of the HTTP response. A `resource` record has none. */
  head: string | undefined;
  contentType: string | undefined;
  body: Buffer;
  /** `body` is then only the start, which tells whether this is a page. */
  isTooLarge: boolean;
}

/** The record's URL. Wget puts it in angle brackets. */
export function addressOf(header: string): string | undefined {
  const uri = targetUri(header)?.replace(/^<(.*)>$/, '$1');
  return uri?.includes('@') && URL.canParse(uri) && /^http/i.test(uri) ? withoutCredentials(uri) : uri;
}

/** Reads a record's block only as far as it may be a page. */
export async function readCapture(
  reader: ByteReader,
  header: string,
  length: number,
  { maxPageBytes = DEFAULT_MAX_PAGE_BYTES }: InputOptions,
): Promise<Capture | undefined> {
  const type = recordType(header)?.toLowerCase();
  if (type !== 'response' && type !== 'resource') return undefined;
  let head: string | undefined;
  let contentType = mediaType(header);
  if (type === 'response' && /^application\/http/i.test(contentType ?? 'application/http')) {
    const headLength = await reader.findEmptyLine(Math.min(length, LONGEST_HEADER));
    if (headLength < 0) {
      if (length <= LONGEST_HEADER || !startsLike(SUCCESS, await reader.peek(SNIFFED_BYTES))) return undefined;
      throw new LimitError(`its HTTP header has no end within ${LONGEST_HEADER / 2 ** 20} MiB`);
    }
    head = (await reader.take(headLength)).toString('latin1');
    if (!SUCCESS.test(head)) return undefined;
    contentType = mediaType(head);
  }
  if (nonPageType(contentType)) return undefined;
  const bodyLength = length - (head?.length ?? 0);
  const isTooLarge = bodyLength > mostStoredBytes(head ?? '', maxPageBytes);
  if (isTooLarge && HTML_TYPE.test(contentType ?? '')) checkPageSize(bodyLength, maxPageBytes);
  const body = await reader.take(isTooLarge ? Math.min(bodyLength, START_BYTES) : bodyLength);
  return { header, head, contentType, body, isTooLarge };
}

/** The limit is for the page itself, and chunks or compression can make what is stored larger. */
function mostStoredBytes(head: string, maxPageBytes: number): number {
  return transferEncoding(head) || contentEncoding(head) ? 2 * maxPageBytes + START_BYTES : maxPageBytes;
}

/** Undoes the transfer's codings. Gives nothing if the body then proves to be no page. */
export async function pageOf(capture: Capture, archive: string, options: InputOptions): Promise<Page | undefined> {
  const { header, head = '', contentType, body } = capture;
  const { maxPageBytes = DEFAULT_MAX_PAGE_BYTES } = options;
  let { isTooLarge } = capture;
  const isHtmlType = HTML_TYPE.test(contentType ?? '');
  const isChunked = /chunked/i.test(transferEncoding(head) ?? '');
  const codings = contentEncoding(head);
  let { bytes, isWhole } = isChunked ? joinChunks(body) : { bytes: body, isWhole: !isShort(body, head) };
  if (codings) {
    const { bytes: plain, error } = await decodeBody(bytes, codings, maxPageBytes);
    const isCutOff = error instanceof Refusal && error.failure.kind === 'cut-off' && plain.length > 0;
    if (error instanceof LimitError) [bytes, isTooLarge] = [plain, true];
    else if (!error || isCutOff) [bytes, isWhole] = [plain, isWhole && !error];
    // Some archivers decompress the body and keep the header.
    else if (!startsLike(MARKUP_START, bytes)) {
      if (!isHtmlType) return undefined;
      throw error instanceof Refusal ? new InputError(error.message) : error;
    }
  }
  if (isHtmlType ? nonPageSignature(bytes) : !startsLike(HTML_START, bytes)) return undefined;
  checkPageSize(isTooLarge ? Number.POSITIVE_INFINITY : bytes.length, maxPageBytes);

  const address = addressOf(header);
  const url = address !== undefined && URL.canParse(address) ? address : options.url;
  const page: Page = { name: address ?? archive, bytes, url, contentType };
  if (!isWhole || partMark(header) !== undefined) page.warning = 'the archive holds only the start of this page';
  return page;
}

function isShort(body: Buffer, head: string): boolean {
  return body.length < Number(contentLength(head));
}

function startsLike(pattern: RegExp, bytes: Buffer): boolean {
  return pattern.test(bytes.toString('latin1', 0, SNIFFED_BYTES));
}
