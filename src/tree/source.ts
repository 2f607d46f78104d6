import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { asciiLowerCase, detach } from '../base/strings.ts';

const NEEDS_DECODING = /[\0\r&\x80-\xff]/;
const NON_ASCII = /[\x80-\xff]/;
const scratch = Buffer.allocUnsafeSlow(16 * 1024);

/**
 * A page's markup, which the offsets in a tree refer to.
 *
 * UTF-8 is never decoded as a whole. Its `view` has one character for each byte, which leaves all of
 * HTML's syntax as it is, and only the values that someone asks for are decoded. For a string or
 * another encoding, `view` is the text itself.
 *
 * No string that a method returns keeps `view` alive.
 */
export class Source {
  readonly view: string;
  readonly isUtf8: boolean;

  constructor(view: string, isUtf8: boolean) {
    this.view = view;
    this.isUtf8 = isUtf8;
  }

  /** The characters as they were written. */
  markup(start: number, stop: number): string {
    return this.characters(this.view.slice(start, stop));
  }

  /** Text in which only line breaks and NUL are replaced: a script, a comment. */
  rawText(start: number, stop: number): string {
    return normalize(this.markup(start, stop));
  }

  /** A tag or attribute name. */
  name(start: number, stop: number): string {
    return asciiLowerCase(this.rawText(start, stop));
  }

  text(start: number, stop: number): string {
    const slice = this.view.slice(start, stop);
    return isPlain(slice) ? detach(slice) : decodeHTML(normalize(this.characters(slice)));
  }

  attributeValue(start: number, stop: number): string {
    const slice = this.view.slice(start, stop);
    return isPlain(slice) ? detach(slice) : decodeHTMLAttribute(normalize(this.characters(slice)));
  }

  private characters(slice: string): string {
    if (!this.isUtf8 || !NON_ASCII.test(slice)) return detach(slice);
    if (slice.length > scratch.length) return Buffer.from(slice, 'latin1').toString();
    return scratch.toString('utf8', 0, scratch.write(slice, 'latin1'));
  }
}

/** Whether a slice of a view reads the same decoded, as most do. */
export function isPlain(slice: string): boolean {
  return !NEEDS_DECODING.test(slice);
}

function normalize(text: string): string {
  const lines = text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  return lines.includes('\0') ? lines.replaceAll('\0', '\ufffd') : lines;
}
