// https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#form-submission-algorithm
import { legacyEncodings } from '#packages';
import { formEscaped } from '../../base/form-escape.ts';
import { hash } from '../../base/hash.ts';
import type { Request } from '../../net/request.ts';
import type { FormEntry } from './entries.ts';

export const URL_ENCODED = 'application/x-www-form-urlencoded';

const withCrLf = (text: string) => text.replace(/\r\n?|\n/g, '\r\n');

export function urlEncoded(entries: FormEntry[], encoding?: string): string {
  const escaped = (text: string) => formEscaped(withCrLf(text), encoding);
  return entries.map(([name, value]) => `${escaped(name)}=${escaped(value)}`).join('&');
}

/** The body of a POST, and its `Content-Type`. */
export function formBody(
  entries: FormEntry[],
  enctype: string | undefined,
  encoding: string,
): Pick<Request, 'body' | 'bodyEncoding'> & { type: string } {
  if (enctype === 'text/plain') {
    const lines = entries.map(([name, value]) => `${withCrLf(name)}=${withCrLf(value)}\r\n`);
    return { type: enctype, ...inEncoding(lines.join(''), encoding) };
  }
  if (enctype !== 'multipart/form-data') return { type: URL_ENCODED, body: urlEncoded(entries, encoding) };
  // Not random, so that the same form makes the same request, for the cache and for duplicate detection.
  const boundary = `----FormBoundary${hash('sha256', JSON.stringify(entries)).slice(0, 24)}`;
  const parts = entries.map(([name, value, isFile]) => {
    const quoted = withCrLf(name).replace(/["\r\n]/g, encodeURIComponent);
    const file = isFile ? '; filename=""\r\nContent-Type: application/octet-stream' : '';
    return `--${boundary}\r\nContent-Disposition: form-data; name="${quoted}"${file}\r\n\r\n${withCrLf(value)}\r\n`;
  });
  return { type: `${enctype}; boundary=${boundary}`, ...inEncoding(`${parts.join('')}--${boundary}--\r\n`, encoding) };
}

function inEncoding(text: string, encoding: string): Pick<Request, 'body' | 'bodyEncoding'> {
  if (encoding === 'UTF-8') return { body: text };
  const bytes = legacyEncodings()
    .percentEncodeAfterEncoding(encoding, text, '%')
    .replace(/%(..)/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return { body: btoa(bytes), bodyEncoding: 'base64' };
}
