import { decode } from '../base/encoding.ts';

/** Types that say what the body is. Vague ones, such as text/plain and application/octet-stream, may hide a page. */
const OTHER_TYPE = new RegExp(
  `^\\s*(${[
    '(?:image|audio|video|font|model)/[\\w.+-]+',
    'text/(?:css|javascript)',
    'application/(?:x-)?(?:pdf|postscript|msword|wasm|ogg|javascript|(?:[\\w.-]+\\+)?(?:json|zip))',
    'application/(?:x-)?(?:gzip|bzip2|xz|tar|7z-compressed|rar-compressed)',
    'application/vnd\\.(?:ms-|openxmlformats-|oasis\\.)[\\w.-]+',
  ].join('|')})\\s*(?:;|$)`,
  'i',
);

/** Matched against the first bytes in hexadecimal. */
const SIGNATURES: [what: string, pattern: RegExp][] = [
  ['a PDF', /^255044462d/],
  ['an image', /^(89504e47|ffd8ff|474946383[79]61|52494646.{8}57454250|49492a00|4d4d002a|00000100)/],
  ['audio or video', /^(00.{6}66747970|1a45dfa3|4f67675300|4944330[2-4]|664c614300|52494646.{8}(57415645|41564920))/],
  ['a font', /^(774f46(46|32)(0001|4f54)|4f54544f00|0001000000)/],
  ['a zip archive', /^504b(0304|0506)/],
  ['an archive', /^(1f8b08|425a683.314159|fd377a585a|377abcaf|526172211a|28b52ffd)/],
  ['an office document', /^(d0cf11e0|7b5c72746631)/],
  ['a database', /^(53514c69746520666f726d61|5041523115)/],
  ['a Safari web archive or property list', /^62706c6973743030/],
  ['a program', /^(7f454c46|4d5a9000|0061736d)/],
];

export const SIGNATURE_BYTES = 12;
export const SNIFFED_BYTES = 4096;
const TAR_MARK_AT = 257;
const FIRST_TAGS =
  '!doctype\\s+html|html|head|body|title|meta|link|script|style|i?frame(set)?|h[1-6]|div|span|center|font|table|form|' +
  '[uo]l|header|nav|main|section|article|a|b|br|p';
/** An XML declaration and comments may come first. */
const HTML_START = new RegExp(`^(\\s|<\\?xml[^>]*>|<!--((?!-->).)*-->)*<(${FIRST_TAGS})[\\s/>]`, 'is');

/** The media type, if it is plainly not that of a page. */
export function nonPageType(contentType: string | undefined): string | undefined {
  return OTHER_TYPE.exec(contentType ?? '')?.[1].toLowerCase();
}

/** What a file is, such as "a PDF", if its first bytes show that it is not a page. */
export function nonPageSignature(bytes: Uint8Array): string | undefined {
  if (bytes[0] === '<'.charCodeAt(0)) return undefined;
  if (String.fromCharCode(...bytes.subarray(TAR_MARK_AT, TAR_MARK_AT + 8)).match(/^ustar(\0| {2}\0)/))
    return 'a tar archive';
  const hex = Buffer.from(bytes.subarray(0, SIGNATURE_BYTES)).toString('hex');
  return SIGNATURES.find(([, pattern]) => pattern.test(hex))?.[0];
}

export function isHtmlType(contentType: string | undefined): boolean {
  return /^["']?(text\/html|application\/xhtml)/i.test(contentType ?? '');
}

export function startsAsHtml(bytes: Uint8Array): boolean {
  return HTML_START.test(decode(bytes.subarray(0, SNIFFED_BYTES)));
}

/** Whether a stored response is an HTML page, by its type or else its first bytes. */
export function isArchivedPage(contentType: string | undefined, bytes: Uint8Array): boolean {
  return isHtmlType(contentType) ? !nonPageSignature(bytes) : startsAsHtml(bytes);
}
