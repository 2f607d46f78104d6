import { isSafeUrl, resolveUrl } from '../../base/url.ts';
import { attributeValue } from '../../tree/attributes.ts';
import type { Tree } from '../../tree/tree.ts';
import { Ascii, byteTable } from './characters.ts';
import { escapedUrl } from './escaping.ts';
import type { Utf8Buffer } from './utf8.ts';

/** What neither the URL parser nor Markdown would change. Without ";" there is no character reference. */
const PLAIN = byteTable(/[\w.~!$*+,=:@%/?#-]/);
const HTTPS = 'https://';

/** Where a link or an image points: a URL that is ready to be written, or the id of an attribute to copy it from. */
export type Destination = string | number;

/** Makes the URLs of a page absolute, where it has an address, and refuses those that could run something. */
export class Destinations {
  private readonly tree: Tree;
  private readonly base: string | null;
  /** What goes before a path from the root, or `null` where that is not simply text to put there. */
  private readonly origin: Uint8Array | null;

  constructor(tree: Tree, base: string | null) {
    this.tree = tree;
    this.base = base;
    const root = base === null ? '' : resolveUrl('/', base);
    this.origin =
      root !== null && /^(?:$|https?:)/.test(root) ? new TextEncoder().encode(escapedUrl(root.slice(0, -1))) : null;
  }

  ofUrl(href: string): string | null {
    const url = resolveUrl(href, this.base, this.tree.source.encoding) ?? href.trim();
    return url !== '' && isSafeUrl(url) ? escapedUrl(url) : null;
  }

  /** Most URLs need no more than the origin before them. Making strings of those would take half of all the time. */
  ofAttribute(attribute: number): Destination | null {
    const { tree } = this;
    const { codes } = tree.source;
    const start = tree.split(attribute);
    const stop = tree.stop(attribute);
    const isPath = codes[start] === Ascii.Slash && codes[start + 1] !== Ascii.Slash && this.origin !== null;
    if (start < stop && (isPath || tree.source.spells(start, HTTPS))) {
      let at = start;
      while (at < stop && PLAIN[codes[at]] && (codes[at] !== Ascii.Dot || codes[at - 1] !== Ascii.Slash)) at++;
      if (at === stop) return attribute;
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
    if (codes[start] === Ascii.Slash && origin !== null) {
      buffer.reserve(origin.length);
      for (let at = 0; at < origin.length; at++) buffer.bytes[buffer.length + at] = origin[at];
      buffer.length += origin.length;
    }
    buffer.reserve(stop - start);
    const shift = buffer.length - start;
    for (let at = start; at < stop; at += 4) buffer.words.setInt32(at + shift, words.getInt32(at, true), true);
    buffer.length = stop + shift;
  }
}
