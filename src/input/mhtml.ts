// https://www.rfc-editor.org/rfc/rfc2557
// Mail parsers join all HTML parts, which here are the page's frames, and decode them without a look at <meta charset>.
import { InputError } from '../base/errors.ts';
import { isHtmlType } from '../net/not-a-page.ts';
import { withoutCredentials } from '../net/target.ts';
import { fieldReader } from './header-fields.ts';
import type { Page } from './page.ts';

const mediaType = fieldReader('content-type');
const contentId = fieldReader('content-id');
const location = fieldReader('content-location');
const transferEncoding = fieldReader('content-transfer-encoding');

/** Header lines, one of which shows that this is MIME. */
const MHTML_START =
  /^(\xef\xbb\xbf)?([\w-]+:.*\r?\n([ \t].*\r?\n)*)*(mime-version:|content-type:\s*multipart\/related)/i;
const SIGN_BYTES = 8192;

export function isMhtml(file: Buffer): boolean {
  return file[0] !== '<'.charCodeAt(0) && MHTML_START.test(file.toString('latin1', 0, SIGN_BYTES));
}

/** The main page of a file that a browser saved with all its resources. */
export function mhtmlPage(file: Buffer): Pick<Page, 'bytes' | 'url' | 'contentType'> {
  const message = entityOf(`\n${file.toString('latin1').replace(/^\xef\xbb\xbf/, '')}`);
  const [boundary, start] = ['boundary', 'start'].map((name) => parameter(mediaType(message.head), name));
  // Internet Explorer saves a page without resources as one part.
  const parts = boundary ? `\n${message.body}`.split(`\n--${boundary}`).slice(1, -1).map(entityOf) : [message];
  const pages = parts.filter(({ head }) => isHtmlType(mediaType(head)));
  const root = pages.find(({ head }) => start && contentId(head) === start) ?? pages[0];
  if (!root) throw new InputError('the MHTML file is cut off, or has no HTML page');
  const address = location(root.head)?.replace(/\s/g, '') ?? '';
  return {
    bytes: decoded(root.body, transferEncoding(root.head)?.toLowerCase()),
    ...(/^https?:/i.test(address) && URL.canParse(address) && { url: withoutCredentials(address) }),
    contentType: mediaType(root.head),
  };
}

/** `text` has a character for each byte, and starts on the line before the headers. */
function entityOf(text: string): { head: string; body: string } {
  const gap = /\n\r?\n/.exec(text);
  const body = gap ? text.slice(gap.index + gap[0].length) : '';
  return { head: text.slice(0, gap?.index), body: body.endsWith('\r') ? body.slice(0, -1) : body };
}

function parameter(type: string | undefined, name: string): string | undefined {
  const found = new RegExp(`;\\s*${name}\\s*=\\s*(?:"([^"]*)"|([^\\s;]+))`, 'i').exec(type ?? '');
  return found?.[1] ?? found?.[2];
}

function decoded(body: string, encoding: string | undefined): Buffer {
  if (encoding !== 'quoted-printable') return Buffer.from(body, encoding === 'base64' ? 'base64' : 'latin1');
  const byte = (_: string, hex?: string) => (hex ? String.fromCharCode(Number.parseInt(hex, 16)) : '');
  return Buffer.from(body.replace(/=(?:([\da-f]{2})|[ \t]*(?:\r?\n|$))/gi, byte), 'latin1');
}
