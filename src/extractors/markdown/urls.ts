import { isSafeUrl, resolveUrl } from '../../base/url.ts';
import { attributeValue } from '../../tree/attributes.ts';
import type { Tree } from '../../tree/tree.ts';
import { firstMarked } from '../../tree/word-scans.ts';
import { AMPERSANDS, markEqual, repeated, WORD, wordOf } from '../../tree/words.ts';
import { Ascii, byteTable, markListed } from './characters.ts';
import { escapedUrl } from './escaping.ts';
import type { Utf8Buffer } from './utf8.ts';

/** What the URL parser or Markdown might change. Without ";" there is no character reference. */
const NOT_PLAIN = byteTable(/[^\w.~!$*+,=:@%/?#-]/);
const [HTTP, SECURE_SEPARATOR, AMP] = ['http', 's://', 'amp;'].map(wordOf);
const [SLASHES, DOTS] = [Ascii.Slash, Ascii.Dot].map(repeated);
const AMPERSAND_REFERENCE = '&amp;'.length;

/** Where a link or an image points: a URL that is ready to be written, or the id of an attribute to copy it from. */
export type Destination = string | number;

/** Makes the URLs of a page absolute, where it has an address, and refuses those that could run something. */
export class Destinations {
  private readonly tree: Tree;
  private readonly base: string | null;
  /** What goes before a path from the root, or `null` where that is not simply text to put there. */
  private readonly origin: DataView | null;
  /** How much of that goes before a path, and before "//". */
  private readonly originLength: number;
  private readonly schemeLength: number;

  constructor(tree: Tree, base: string | null) {
    this.tree = tree;
    this.base = base;
    const root = base === null ? '' : resolveUrl('/', base);
    const origin = escapedUrl(root?.slice(0, -1) ?? '');
    const isUsable = root !== null && /^(?:$|https?:)/.test(root);
    this.origin = isUsable ? new DataView(new ArrayBuffer(origin.length + WORD)) : null;
    for (let at = 0; at < origin.length; at++) this.origin?.setUint8(at, origin.charCodeAt(at));
    this.originLength = origin.length;
    this.schemeLength = origin.indexOf(':') + 1;
  }

  ofUrl(href: string): string | null {
    const url = resolveUrl(href, this.base, this.tree.source.encoding) ?? href.trim();
    return url !== '' && isSafeUrl(url) ? escapedUrl(url) : null;
  }

  /** Most URLs need no more than the origin before them. Making strings of those would take half of all the time. */
  ofAttribute(attribute: number): Destination | null {
    const { tree } = this;
    const { codes, words } = tree.source;
    const start = tree.split(attribute);
    const stop = tree.stop(attribute);
    const hasKnownStart =
      codes[start] === Ascii.Slash
        ? this.origin !== null
        : words.getInt32(start, true) === HTTP && words.getInt32(start + WORD, true) === SECURE_SEPARATOR;
    if (start < stop && hasKnownStart) {
      let at = plainStop(words, start);
      while (at < stop && codes[at] === Ascii.Ampersand && words.getInt32(at + 1, true) === AMP)
        at = plainStop(words, at + AMPERSAND_REFERENCE);
      if (at >= stop) return attribute;
    }
    return this.ofUrl(attributeValue(tree, attribute));
  }

  write(buffer: Utf8Buffer, destination: Destination): void {
    if (typeof destination === 'string') {
      buffer.addText(destination);
      return;
    }
    const { tree, origin } = this;
    const { codes, words } = tree.source;
    const start = tree.split(destination);
    const stop = tree.stop(destination);
    buffer.reserve(this.originLength + stop - start);
    const target = buffer.words;
    if (codes[start] === Ascii.Slash && origin !== null) {
      const length = start + 1 < stop && codes[start + 1] === Ascii.Slash ? this.schemeLength : this.originLength;
      for (let at = 0; at < length; at += WORD) target.setInt32(buffer.length + at, origin.getInt32(at, true), true);
      buffer.length += length;
    }
    let shift = (buffer.length - start) | 0;
    for (let at = start; at < stop; ) {
      const word = words.getInt32(at, true);
      target.setInt32((at + shift) | 0, word, true);
      const marks = markEqual(word, AMPERSANDS);
      if (marks === 0) at = (at + WORD) | 0;
      else {
        at += firstMarked(marks);
        if (at < stop) shift -= AMPERSAND_REFERENCE - 1;
        at += AMPERSAND_REFERENCE;
      }
    }
    buffer.length = stop + shift;
  }
}

/** The next offset of a character that is not plain, or of a "/." that may start a dot segment. */
function plainStop(words: DataView, start: number): number {
  for (let at = start | 0; ; at = (at + WORD) | 0) {
    const word = words.getInt32(at, true);
    const marks =
      markListed(word, NOT_PLAIN) | markEqual((word ^ SLASHES) | (words.getInt32((at + 1) | 0, true) ^ DOTS), 0);
    if (marks !== 0) return (at + firstMarked(marks)) | 0;
  }
}
