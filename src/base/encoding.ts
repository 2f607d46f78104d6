// https://html.spec.whatwg.org/multipage/parsing.html#determining-the-character-encoding

import { getBOMEncoding, labelToName, legacyHookDecode, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer';
import { byteView, type Decoder, indexOfText, isAsciiBytes, isUtf8, multiByteDecoder, utf8Text } from '#platform';
import { asciiLength, latin1Bytes, latin1Text } from './bytes.ts';
import { detectEncoding } from './detect-encoding.ts';
import { UsageError } from './errors.ts';
import { memoize } from './memoize.ts';
import type { ParseSettings } from './parse-options.ts';
import { keepShape } from './shapes.ts';

/**
 * Only this many bytes of a page decide its encoding, so a stream and a whole page decide alike. They are its first,
 * unless those are ASCII and declare nothing: then they start where the ASCII ends.
 */
export const SNIFFING_WINDOW = 64 * 1024;
/** Most pages declare their encoding at once, so the whole window is read last. */
const REACHES = [1024, 8192, SNIFFING_WINDOW];
const LONGEST_BOM = 3;
const LONG_CHUNK = 1024;
/** The encodings that need large tables. */
export const MULTI_BYTE = /^(?:gbk|gb18030|big5|euc-jp|iso-2022-jp|shift_jis|euc-kr)$/i;

// Each alternative also ends with the text, so none is ever tried twice.
const ATTRIBUTES = String.raw`[^>=]*(?:=\s*(?:"[^"]*"?|'[^']*'?|[^\s>]*)[^>=]*)*(?:>|$)`;
const MARKUP = new RegExp(
  [
    String.raw`<(meta)(?=[\s/])${ATTRIBUTES}`,
    String.raw`<(script|style|title|textarea|xmp|iframe|noembed|noframes)(?=[\s/>]).*?(?:</\2|$)`,
    `</?[a-z]${ATTRIBUTES}`,
    '<!(?=--).*?(?:-->|$)',
    '<[!?][^>]*',
  ].join('|'),
  'gis',
);
const XML_DECLARATION = /<\?xml\s[^>]*?encoding\s*=\s*["']([^"']+)/;
const PRESCANNED = 1024;
/** Without one of these, the prescan finds nothing. In UTF-16, `<?` has a zero byte in it. */
const MAY_DECLARE = /charset|<\0?\?/i;
const META_OPENING = /<meta/gi;

export interface EncodingOptions extends Pick<ParseSettings, 'encoding'> {
  /** The page's Content-Type header, for its charset. */
  contentType?: string | null;
}

export interface Sniffed {
  /** The standard's name, such as `UTF-8` or `windows-1252`. */
  encoding: string;
  /** Whether bytes that follow those given could not change it. */
  isCertain: boolean;
}

/** Decides the encoding of a page from its first bytes, which may be all of them. */
export function sniffEncoding(bytes: Uint8Array, { contentType, encoding }: EncodingOptions = {}): Sniffed {
  const window = new Uint8Array(bytes.buffer, bytes.byteOffset, Math.min(bytes.length, SNIFFING_WINDOW));
  const sniffer = new Sniffer({
    userEncoding: typeof encoding === 'string' ? encodingName(encoding) : undefined,
    transportLayerEncodingLabel: contentType ? charsetOf(contentType) : undefined,
  });
  const bomLength = getBOMEncoding(window) === null ? 0 : LONGEST_BOM;
  if (bomLength > 0) sniffer.write(window.subarray(0, bomLength));
  const declared = isDeclared(sniffer) ? readableEncoding(sniffer) : sniffMetaTags(window);
  if (declared) return { encoding: declared, isCertain: window.length >= LONGEST_BOM };

  // The standard's prescan of 1024 bytes also finds an XML declaration, and a <meta> that a script would write.
  if (MAY_DECLARE.test(latin1Text(window, PRESCANNED))) sniffer.write(window.subarray(bomLength));
  const isCertain = window.length === SNIFFING_WINDOW;
  if (sniffer.resultType !== ResultType.DEFAULT) return { encoding: readableEncoding(sniffer), isCertain };
  if (!isAsciiBytes(window)) return sniffUndeclared(window);
  if (hasJapaneseEscape(window)) return { encoding: 'ISO-2022-JP', isCertain };
  return sniffUndeclared(bytes.subarray(asciiLength(bytes)));
}

/** For XML and JSON, in which a `<meta>` is only data. A byte order mark still outranks the result. */
export function declaredOrSniffedEncoding(bytes: Uint8Array, { contentType, encoding }: EncodingOptions): string {
  if (typeof encoding === 'string') return encoding;
  const ofHeader = labelToName((contentType && charsetOf(contentType)) || '');
  const ofDeclaration = labelToName(XML_DECLARATION.exec(latin1Text(bytes, REACHES[0]))?.[1] ?? '');
  // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
  const declared = ofHeader ?? (ofDeclaration?.startsWith('UTF-16') ? null : ofDeclaration);
  return declared ?? getBOMEncoding(bytes) ?? sniffUndeclared(bytes.subarray(asciiLength(bytes))).encoding;
}

/** The encoding that the bytes themselves suggest. */
export function sniffUndeclared(bytes: Uint8Array): Sniffed {
  const window = bytes.subarray(0, SNIFFING_WINDOW);
  const encoding = isUtf8(withoutCutCharacter(window)) ? 'UTF-8' : detectEncoding(window);
  return { encoding, isCertain: window.length === SNIFFING_WINDOW };
}

/** ISO-2022-JP is written in ASCII bytes, after an escape that says so. */
function hasJapaneseEscape(bytes: Uint8Array): boolean {
  return indexOfText(byteView(bytes.buffer, bytes.byteOffset, bytes.length), '\x1b$B') >= 0;
}

/** A repeated header is joined by commas, and the last charset counts. */
function charsetOf(contentType: string): string | undefined {
  return /^(?:.*,)?[^,]*?;\s*charset\s*=\s*["']?([^"';,\s]+)/is.exec(contentType)?.[1];
}

/** The sniffer takes a script's text for markup, so it is shown only the tags that make elements. */
function sniffMetaTags(window: Uint8Array): string | undefined {
  for (const reach of REACHES) {
    const text = latin1Text(window, reach);
    MARKUP.lastIndex = META_OPENING.lastIndex = 0;
    // Markup is read only as far as something may be a <meta>.
    while (META_OPENING.test(text)) {
      while (MARKUP.lastIndex < META_OPENING.lastIndex) {
        const match = MARKUP.exec(text) as RegExpExecArray;
        if (match[1] === undefined || !/charset/i.test(match[0])) continue;
        const declared = declaredByMeta(match[0]);
        if (declared) return declared;
      }
    }
    if (reach >= window.length) break;
  }
  return undefined;
}

/** Pages write this tag in few ways. */
const declaredByMeta = memoize((tag) => {
  const sniffer = new Sniffer({ maxBytes: SNIFFING_WINDOW });
  sniffer.write(Uint8Array.from(latin1Bytes(tag)));
  return isDeclared(sniffer) ? readableEncoding(sniffer) : undefined;
});

function isDeclared({ resultType }: Sniffer): boolean {
  return resultType <= ResultType.META_TAG;
}

/** Browsers show nothing of a page that is declared in a "replacement" encoding. Its ASCII is still data. */
function readableEncoding({ encoding }: Sniffer): string {
  return encoding === 'replacement' ? 'windows-1252' : encoding;
}

/** The standard's name for a label such as `latin1`. */
export function encodingName(label: string): string {
  const name = labelToName(label);
  if (name === null) throw new UsageError(`"${label}" is no known encoding; try utf-8, windows-1252, shift_jis or gbk`);
  return name;
}

/** Bytes as text, without a byte order mark. If there is one, it outranks `encoding`. */
export function decode(bytes: Uint8Array, encoding = 'UTF-8'): string {
  const needsTables = MULTI_BYTE.test(encoding) && getBOMEncoding(bytes) === null;
  if (!needsTables) return legacyHookDecode(bytes, encoding);
  const decoder = createDecoder(encoding);
  const text = decoder.decode(bytes);
  retireDecoder(encoding, decoder);
  return text;
}

export type { Decoder };

/** Making a decoder takes as long as decoding a small page. */
const retiredDecoders = new Map<string, Decoder | undefined>();

/** For a decoder that has come to the end of its text, which leaves it as good as new. */
export function retireDecoder(encoding: string, decoder: Decoder): void {
  retiredDecoders.set(encoding, decoder);
}

/** A `TextDecoder` that follows the standard, as Node's own does not. `encoding` is a standard name, in any case. */
export function createDecoder(encoding: string): Decoder {
  const retired = retiredDecoders.get(encoding);
  retiredDecoders.set(encoding, undefined);
  if (retired) return retired;
  if (/^utf-8$/i.test(encoding)) return utf8Decoder();
  return MULTI_BYTE.test(encoding) ? multiByteDecoder(encoding) : new TextDecoder(encoding);
}

/** A decoder holds nothing back after an ASCII byte, so what lies between two of those can go a quicker way. */
function utf8Decoder(): Decoder {
  const edges = new TextDecoder();
  const isAscii = (byte: number) => byte < 0x80;
  return {
    decode(bytes, options) {
      if (bytes.length < LONG_CHUNK) return edges.decode(bytes, options);
      const start = bytes.findIndex(isAscii) + 1;
      const stop = bytes.findLastIndex(isAscii) + 1;
      const head = edges.decode(bytes.subarray(0, start), { stream: true });
      return head + utf8Text(bytes, start, stop) + edges.decode(bytes.subarray(stop), options);
    },
  };
}

/** The window, or a page that was saved in part, may end inside a character. */
function withoutCutCharacter(window: Uint8Array): Uint8Array {
  const tail = String.fromCharCode(...window.subarray(-3));
  const cut = /(?:[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})$/.exec(tail)?.[0] ?? '';
  const rest = window.subarray(0, window.length - cut.length);
  // In a page that is otherwise ASCII, those bytes are more likely a last letter of windows-1252.
  return window.length < SNIFFING_WINDOW && isAsciiBytes(rest) ? window : rest;
}

keepShape(new Sniffer());
