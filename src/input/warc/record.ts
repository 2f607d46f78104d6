import { InputError, LimitError } from '../../base/errors.ts';
import { checkPageSize, DEFAULT_MAX_PAGE_BYTES } from '../../base/limits.ts';
import type { ByteReader } from '../../net/byte-reader.ts';
import { Refusal } from '../../net/fetch-error.ts';
import { isArchivedPage, isHtmlType, nonPageType, SNIFFED_BYTES } from '../../net/not-a-page.ts';
import { withoutCredentials } from '../../net/target.ts';
import { fieldReader } from '../header-fields.ts';
import type { InputOptions } from '../options.ts';
import type { Page } from '../page.ts';
import { contentLength, decodeBody, joinChunks } from './message.ts';

export const LONGEST_HEADER = 1024 * 1024;

const recordType = fieldReader('warc-type');
const targetUri = fieldReader('warc-target-uri');
const partMark = fieldReader('warc-(?:truncated|segment-number)');
const mediaType = fieldReader('content-type');
const contentEncoding = fieldReader('content-encoding');
const transferEncoding = fieldReader('transfer-encoding');

/** 204 and 205 have no body, and 206 has a part of one. */
const SUCCESS = /^HTTP\/[\d.]+ +20[0-3]\b/i;
const NOT_MODIFIED = /^HTTP\/[\d.]+ +304\b/i;
const MARKUP_START = /^(\xef\xbb\xbf)?\s*</;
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

export const isRevisit = (header: string) => recordType(header)?.toLowerCase() === 'revisit';
export const holdsBody = (header: string) => /^(response|resource)$/i.test(recordType(header) ?? '');

/** Reads a record's block only as far as it may be a page. */
export async function readCapture(
  reader: ByteReader,
  header: string,
  length: number,
  { maxPageBytes = DEFAULT_MAX_PAGE_BYTES }: InputOptions,
): Promise<Capture | undefined> {
  const type = recordType(header)?.toLowerCase();
  if (type === 'revisit') return revisitOf(header, await reader.take(Math.min(length, LONGEST_HEADER)));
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
  if (isTooLarge && isHtmlType(contentType)) checkPageSize(bodyLength, maxPageBytes);
  const body = await reader.take(isTooLarge ? Math.min(bodyLength, START_BYTES) : bodyLength);
  return { header, head, contentType, body, isTooLarge };
}

/** Its block is the head of the response, or empty. Gives nothing if that shows that it was no page. */
function revisitOf(header: string, block: Buffer): Capture | undefined {
  const head = block.toString('latin1');
  const contentType = mediaType(head);
  if (head.trim() && !SUCCESS.test(head) && !NOT_MODIFIED.test(head)) return undefined;
  return nonPageType(contentType) ? undefined : { header, head, contentType, body: block, isTooLarge: false };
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
      if (!isHtmlType(contentType)) return undefined;
      throw error instanceof Refusal ? new InputError(error.message) : error;
    }
  }
  if (!isArchivedPage(contentType, bytes)) return undefined;
  checkPageSize(isTooLarge ? Number.POSITIVE_INFINITY : bytes.length, maxPageBytes);

  const page: Page = { ...placeOf(header, archive, options), bytes, contentType };
  if (!isWhole || partMark(header) !== undefined) page.warning = 'the archive holds only the start of this page';
  return page;
}

export function placeOf(header: string, archive: string, options: InputOptions): Pick<Page, 'name' | 'url'> {
  const address = addressOf(header);
  return { name: address ?? archive, url: address !== undefined && URL.canParse(address) ? address : options.url };
}

function isShort(body: Buffer, head: string): boolean {
  return body.length < Number(contentLength(head));
}

function startsLike(pattern: RegExp, bytes: Buffer): boolean {
  return pattern.test(bytes.toString('latin1', 0, SNIFFED_BYTES));
}
