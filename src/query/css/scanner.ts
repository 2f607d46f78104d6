// The tokens of https://drafts.csswg.org/css-syntax/ that selectors use.
import { Scanner } from '../scanner.ts';

const MAX_DEPTH = 512;
const ESCAPE = String.raw`\\(?:[\da-fA-F]{1,6}(?:\r\n|[ \t\n\r\f])?|[^\n\r\f]|$)`;
const NAME_START = String.raw`(?:[a-zA-Z_\0\x80-\uffff]|${ESCAPE})`;
const IDENTIFIER = new RegExp(String.raw`(?:--|-?${NAME_START})(?:[\d-]|${NAME_START})*`, 'y');
const STRING = /"(?:[^"\\\n\r\f]|\\\r\n|\\.)*"|'(?:[^'\\\n\r\f]|\\\r\n|\\.)*'/sy;
const COMMENTS = /(?:\/\*.*?\*\/)*/sy;
const SPACE = /[ \t\n\r\f]+/y;

export class CssScanner extends Scanner {
  firstPrefix: { name: string; offset: number } | undefined = undefined;

  constructor(text: string) {
    super(text, MAX_DEPTH);
  }

  skipComments(): void {
    this.take(COMMENTS);
  }

  /** Whether there was any space. A comment alone is none. */
  skipSpace(): boolean {
    let skipped = false;
    for (this.skipComments(); this.take(SPACE); this.skipComments()) skipped = true;
    return skipped;
  }

  identifier(): string | undefined {
    const written = this.take(IDENTIFIER);
    return written && decodeEscapes(written);
  }

  string(): string | undefined {
    const quote = this.peek(/["']/y);
    if (!quote) return undefined;
    const written = this.take(STRING) ?? this.fail('this string is never closed', `add the closing ${quote}`);
    return decodeEscapes(written.slice(1, -1));
  }

  close(bracket: ']' | ')', hint?: string): void {
    this.skipSpace();
    if (!this.take(bracket)) this.expected(`"${bracket}"`, this.atEnd ? `add the closing ${bracket}` : hint);
  }
}

function decodeEscapes(written: string): string {
  const pattern = /\\(?:([\da-f]{1,6})(?:\r\n|[ \t\n\r\f])?|(\r\n|[\n\r\f])|(.)|$)/gis;
  const decoded = written.replace(pattern, (_, hex?: string, lineBreak?: string, literal?: string) => {
    if (!hex) return lineBreak ? '' : (literal ?? '\0');
    const code = Number.parseInt(hex, 16);
    return code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ? '\0' : String.fromCodePoint(code);
  });
  return decoded.replaceAll('\0', '\ufffd');
}
