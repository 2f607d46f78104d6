// https://html.spec.whatwg.org/multipage/parsing.html#determining-the-character-encoding

import { isAscii, isUtf8 } from 'node:buffer';
import { labelToName, legacyHookDecode } from '@exodus/bytes/encoding.js';
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer';
import { UsageError } from './errors.ts';
import { keepShape } from './shapes.ts';

/** Only this many bytes at the start of a page decide its encoding, so a stream and a whole page decide alike. */
export const SNIFFING_WINDOW = 64 * 1024;
const SNIFFING_STEP = 256;
const LONGEST_BOM = 3;

export interface EncodingOptions {
  /** The page's Content-Type header, for its charset. */
  contentType?: string;
  /** Overrides the header and whatever the page declares. Only a byte order mark outranks it. */
  encoding?: string;
}

export interface Sniffed {
  /** The standard's name, such as `UTF-8` or `windows-1252`. */
  encoding: string;
  /** Whether bytes that follow those given could not change it. */
  isCertain: boolean;
}

/** Decides the encoding of a page from its first bytes, which may be all of them. */
export function sniffEncoding(bytes: Uint8Array, { contentType, encoding }: EncodingOptions = {}): Sniffed {
  const sniffer = new Sniffer({
    maxBytes: SNIFFING_WINDOW,
    userEncoding: encoding === undefined ? undefined : encodingName(encoding),
    transportLayerEncodingLabel: contentType && /;\s*charset\s*=\s*["']?([^"';\s]+)/i.exec(contentType)?.[1],
  });
  const window = bytes.subarray(0, SNIFFING_WINDOW);
  // The sniffer would read on after it has its answer.
  let read = LONGEST_BOM;
  sniffer.write(window.subarray(0, read));
  for (; read < window.length && sniffer.resultType > ResultType.META_TAG; read += SNIFFING_STEP) {
    sniffer.write(window.subarray(read, read + SNIFFING_STEP));
  }
  const isCertain =
    window.length === SNIFFING_WINDOW || (sniffer.resultType <= ResultType.META_TAG && bytes.length >= LONGEST_BOM);
  // Browsers show nothing of a page that is declared in a "replacement" encoding. Its ASCII is still data.
  if (sniffer.resultType !== ResultType.DEFAULT) {
    return { encoding: sniffer.encoding === 'replacement' ? 'windows-1252' : sniffer.encoding, isCertain };
  }
  return { encoding: isUtf8(withoutCutCharacter(window)) ? 'UTF-8' : 'windows-1252', isCertain };
}

/** The standard's name for a label such as `latin1`. */
export function encodingName(label: string): string {
  const name = labelToName(label);
  if (name === null) throw new UsageError(`"${label}" is no known encoding; try utf-8, windows-1252, shift_jis or gbk`);
  return name;
}

/** Bytes as text, without a byte order mark. If there is one, it outranks `encoding`. */
export function decode(bytes: Uint8Array, encoding = 'UTF-8'): string {
  return legacyHookDecode(bytes, encoding);
}

/** The window, or a page that was saved in part, may end inside a character. */
function withoutCutCharacter(window: Uint8Array): Uint8Array {
  const tail = String.fromCharCode(...window.subarray(-3));
  const cut = /(?:[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})$/.exec(tail)?.[0] ?? '';
  const rest = window.subarray(0, window.length - cut.length);
  // In a page that is otherwise ASCII, those bytes are more likely a last letter of windows-1252.
  return window.length < SNIFFING_WINDOW && isAscii(rest) ? window : rest;
}

keepShape(new Sniffer());
