import { byteView, writeLatin1 } from '#platform';
import { isSafeUrl, resolveUrl } from '../../base/url.ts';
import { attributeValue } from '../../tree/attributes.ts';
import type { Tree } from '../../tree/tree.ts';
import { firstMarked } from '../../tree/word-scans.ts';
import { WORD, wordOf } from '../../tree/words.ts';
import { Ascii, byteTable, classesOfWord } from './characters.ts';
import { escapedUrl } from './escaping.ts';
import type { Utf8Buffer } from './utf8.ts';

/** What the URL parser or Markdown might change. Without ";" there is no character reference. */
const NOT_PLAIN = /[^\w.~!$*+,=:@%/?#-]/;
/** The classes of a byte, repeated so that they also pick from `classesOfWord`. */
enum Class {
  NotPlain = 0x01010101,
  Slash = 0x02020202,
  Dot = 0x04040404,
}
const CLASSES = byteTable(NOT_PLAIN).map((flag, code) =>
  code === Ascii.Slash ? Class.Slash : code === Ascii.Dot ? Class.Dot : flag,
);
const [HTTP, SECURE_SEPARATOR, AMP] = ['http', 's://', 'amp;'].map(wordOf);
const AMPERSAND_REFERENCE = '&amp;'.length;
/** Room for nearly any page's address. All `Destinations` share it, so one must finish before the next is made. */
const usualPage = new DataView(new ArrayBuffer(2048));

/**
 * Where a link or an image points: a URL that is ready to be written, or the id of an attribute to copy it from. The
 * complement of that id stands for one with "&amp;" in it.
 */
export type Destination = string | number;

/** Makes the URLs of a page absolute, where it has an address, and refuses those that could run something. */
export class Destinations {
  private readonly tree: Tree;
  private readonly base: string | null;
  /** The base without its fragment. */
  private readonly page: DataView;
  /** Whether a URL that starts with "//", "/" or "#" only needs so much of that before it. */
  private readonly copiesBase: boolean;
  private readonly schemeLength: number;
  private readonly originLength: number;
  private readonly pageLength: number;

  constructor(tree: Tree, base: string | null) {
    this.tree = tree;
    this.base = base;
    const page = base === null ? '' : escapedUrl(resolveUrl('#', base) ?? '').slice(0, -1);
    this.copiesBase = base === null || /^https?:/.test(page);
    const size = page.length + 2 * WORD;
    this.page = size <= usualPage.byteLength ? usualPage : new DataView(new ArrayBuffer(size));
    writeLatin1(byteView(this.page.buffer), page);
    this.schemeLength = page.indexOf(':') + 1;
    this.originLength = Math.max(page.indexOf('/', this.schemeLength + '//'.length), 0);
    this.pageLength = page.length;
  }

  ofUrl(href: string): string | null {
    const url = resolveUrl(href, this.base, this.tree.source.encoding) ?? href.trim();
    return url !== '' && isSafeUrl(url) ? escapedUrl(url) : null;
  }

  /** Most URLs need no more than a part of the base before them. Making strings of those would take half of all the time. */
  ofAttribute(attribute: number): Destination | null {
    const { tree } = this;
    const { codes, words } = tree.source;
    const start = tree.split(attribute);
    const stop = tree.stop(attribute);
    const hasKnownStart =
      codes[start] === Ascii.Slash || codes[start] === Ascii.Hash
        ? this.copiesBase
        : words.getInt32(start, true) === HTTP && words.getInt32(start + WORD, true) === SECURE_SEPARATOR;
    if (start < stop && hasKnownStart) {
      let at = plainStop(words, start);
      if (at >= stop) return attribute;
      while (at < stop && codes[at] === Ascii.Ampersand && words.getInt32(at + 1, true) === AMP)
        at = plainStop(words, at + AMPERSAND_REFERENCE);
      if (at >= stop) return ~attribute;
    }
    return this.ofUrl(attributeValue(tree, attribute));
  }

  write(buffer: Utf8Buffer, destination: Destination): void {
    if (typeof destination === 'string') {
      buffer.addText(destination);
      return;
    }
    const { tree } = this;
    const { source } = tree;
    const attribute = destination < 0 ? ~destination : destination;
    let start = tree.split(attribute);
    const stop = tree.stop(attribute);
    if (source.codes[start] !== Ascii.LowerH) buffer.addWords(this.page, 0, this.lengthBefore(start, stop));
    if (destination < 0) {
      for (let at = plainStop(source.words, start); at < stop; at = plainStop(source.words, start)) {
        buffer.addWords(source.words, start, at + 1);
        start = at + AMPERSAND_REFERENCE;
      }
    }
    buffer.addWords(source.words, start, stop);
  }

  private lengthBefore(start: number, stop: number): number {
    const { codes } = this.tree.source;
    if (codes[start] === Ascii.Hash) return this.pageLength;
    return start + 1 < stop && codes[start + 1] === Ascii.Slash ? this.schemeLength : this.originLength;
  }
}

/** The next offset of a character that is not plain, or of a dot after "/", which may start a dot segment. */
const plainStop = (words: DataView, start: number): number => {
  for (let at = start | 0, slashesBefore = 0; ; at = (at + WORD) | 0) {
    const classes = classesOfWord(words.getInt32(at, true), CLASSES);
    const slashes = classes & Class.Slash;
    const marks =
      (classes & Class.NotPlain) | (((classes & Class.Dot) >> 1) & ((slashes << 8) | (slashesBefore >> 24)));
    if (marks !== 0) return (at + firstMarked(marks)) | 0;
    slashesBefore = slashes;
  }
};
