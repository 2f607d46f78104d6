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
  ['an archive', /^(504b0304|1f8b08|425a683.314159|fd377a585a|377abcaf|526172211a|28b52ffd)/],
  ['an office document', /^d0cf11e0/],
  ['a program', /^(7f454c46|4d5a9000|0061736d)/],
];

export const SIGNATURE_BYTES = 12;

/** The media type, if it is plainly not that of a page. */
export function nonPageType(contentType: string | undefined): string | undefined {
  return OTHER_TYPE.exec(contentType ?? '')?.[1].toLowerCase();
}

/** What a file is, such as "a PDF", if its first bytes show that it is not a page. */
export function nonPageSignature(bytes: Uint8Array): string | undefined {
  if (bytes[0] === '<'.charCodeAt(0)) return undefined;
  const hex = Buffer.from(bytes.subarray(0, SIGNATURE_BYTES)).toString('hex');
  return SIGNATURES.find(([, pattern]) => pattern.test(hex))?.[0];
}
