// https://drafts.csswg.org/css-syntax/#tokenization, for only the tokens that lead to a URL or hide one.
import type { UrlKind, UrlRange } from './place.ts';
import { trimmedRange } from './values.ts';

export interface CssUrl extends UrlRange {
  kind: UrlKind;
}

const MAY_HAVE_URL = /url\(|@import|image-set\(/i;
const LANDMARK = /\/\*|["'\\]|url\(|image-set\(|@(?:import|font-face|namespace)/gi;
/** Brackets and semicolons matter only within `image-set()` and the rules above. */
const LANDMARK_OR_PUNCTUATION = new RegExp(`${LANDMARK.source}|[();}]`, 'gi');
const DOUBLE_QUOTED = /[^"\\\n]*/y;
const SINGLE_QUOTED = /[^'\\\n]*/y;
const BARE = /[^)\\]*/y;
const SPACES = /[\t\n\f\r ]*/y;
const NAME_CHARACTER = /[\w\u0080-\uffff-]/;
const ESCAPE = /\\(?:([\da-f]{1,6})(?:\r\n|[\t\n\f\r ])?|\r\n|[\n\f\r]|([\s\S]))/gi;
const LAST_CODE_POINT = 0x10ffff;

/** The URLs in a style sheet or a `style` attribute, but for those like `url(#id)` that name no file. */
export function cssUrls(css: string): CssUrl[] {
  return MAY_HAVE_URL.test(css) ? new CssScanner(css).scan() : [];
}

class CssScanner {
  private readonly css: string;
  private readonly found: CssUrl[] = [];
  private at = 0;
  private rule: '@import' | '@font-face' | '@namespace' | null = null;
  /** How many brackets are open, counting from that of an `image-set(`. */
  private imageSetDepth = 0;

  constructor(css: string) {
    this.css = css;
  }

  scan(): CssUrl[] {
    for (;;) {
      const pattern = this.rule === null && this.imageSetDepth === 0 ? LANDMARK : LANDMARK_OR_PUNCTUATION;
      pattern.lastIndex = this.at;
      const match = pattern.exec(this.css);
      if (match === null) return this.found;
      this.at = pattern.lastIndex;
      this.read(match[0].toLowerCase(), match.index);
    }
  }

  private read(landmark: string, start: number): void {
    switch (landmark) {
      case '/*': {
        const close = this.css.indexOf('*/', this.at);
        this.at = close < 0 ? this.css.length : close + 2;
        break;
      }
      case '\\':
        this.at++;
        break;
      case '"':
      case "'":
        this.readString(landmark, this.rule === '@import' || this.imageSetDepth === 1);
        break;
      case 'url(':
        if (!NAME_CHARACTER.test(this.css.charAt(start - 1))) this.readUrl();
        break;
      case 'image-set(':
        this.imageSetDepth++;
        break;
      case '(':
      case ')':
        if (this.imageSetDepth > 0) this.imageSetDepth += landmark === '(' ? 1 : -1;
        break;
      case ';':
      case '}':
        this.imageSetDepth = 0;
        if (landmark === '}' || this.rule !== '@font-face') this.rule = null;
        break;
      case '@import':
      case '@font-face':
      case '@namespace':
        this.rule = landmark;
    }
  }

  private readUrl(): void {
    const start = this.skip(SPACES);
    const first = this.css[start];
    if (first === '"' || first === "'") {
      this.at++;
      this.readString(first, true);
      if (this.imageSetDepth > 0) this.imageSetDepth++;
    } else {
      this.add(trimmedRange(this.css, start, this.skipWithEscapes(BARE), 'css-bare'));
      this.at++;
    }
  }

  private readString(quote: string, isUrl: boolean): void {
    const start = this.at;
    const stop = this.skipWithEscapes(quote === '"' ? DOUBLE_QUOTED : SINGLE_QUOTED);
    this.at++;
    // A line break spoils a string.
    if (!isUrl || this.css[stop] === '\n') return;
    this.add(trimmedRange(this.css, start, stop, quote === '"' ? 'css-double' : 'css-single'));
  }

  private skip(sticky: RegExp): number {
    sticky.lastIndex = this.at;
    if (sticky.test(this.css)) this.at = sticky.lastIndex;
    return this.at;
  }

  private skipWithEscapes(sticky: RegExp): number {
    while (this.skip(sticky) < this.css.length - 1 && this.css[this.at] === '\\') this.at += 2;
    return this.at;
  }

  private add({ href: written, start, stop, quoting }: UrlRange): void {
    const { rule } = this;
    if (rule === '@import') this.rule = null;
    const href = written.includes('\\') ? written.replace(ESCAPE, unescaped) : written;
    if (href === '' || href[0] === '#' || rule === '@namespace') return;
    const kind = rule === '@import' ? 'style' : rule === '@font-face' ? 'font' : 'image';
    this.found.push({ href, start, stop, quoting, kind });
  }
}

function unescaped(_escape: string, hex: string | undefined, character = ''): string {
  if (hex === undefined) return character;
  const code = Number.parseInt(hex, 16);
  return code === 0 || code > LAST_CODE_POINT ? '\ufffd' : String.fromCodePoint(code);
}
