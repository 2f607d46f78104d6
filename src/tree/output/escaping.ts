// Most of a text or value is the same in the source, decoded, and escaped again. That is copied, and only the
// few characters in between are decoded and escaped.
import { escapeAttribute, escapeText } from '../../base/escape.ts';
import { LITERAL, RAW } from '../layout.ts';
import { RecentStrings } from '../recent-strings.ts';
import type { Source } from '../source.ts';
import { textValue } from '../text-content.ts';
import type { Tree } from '../tree.ts';
import type { TextBuilder } from './text-builder.ts';

const SPACE = 0x20;
const AMPERSAND = 0x26;
const RETURN = 0x0d;
const LINE_FEED = 0x0a;
const FIRST_BEYOND_ASCII = 0x80;

/** What reads differently once decoded. */
const ENCODED = '\0\r&';
const IN_REFERENCE = codesOf('#;=0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz');
const ENDS_REFERENCE = codesOf(';=');

function codesOf(characters: string): Uint8Array {
  const table = new Uint8Array(256);
  for (let at = 0; at < characters.length; at++) table[characters.charCodeAt(at)] = 1;
  return table;
}

/**
 * Where the shortest range from `start` stops that decodes alone as it does in its place: a character reference
 * with the "=" that can keep it from being one, a CRLF, or characters beyond ASCII.
 */
export function unitStop({ codes }: Source, start: number, limit: number): number {
  const first = codes[start];
  let stop = start + 1;
  if (first === AMPERSAND) while (stop < limit && IN_REFERENCE[codes[stop]] && !ENDS_REFERENCE[codes[stop - 1]]) stop++;
  else if (first >= FIRST_BEYOND_ASCII) while (stop < limit && codes[stop] >= FIRST_BEYOND_ASCII) stop++;
  else if (first === RETURN && stop < limit && codes[stop] === LINE_FEED) stop++;
  return stop;
}

interface Rules {
  /** How the source is read. */
  decoding: 'text' | 'attributeValue';
  escape(value: string): string;
  /** The ASCII characters that `escape` may change: controls, "&", angle brackets and the double quote at most. */
  escaped?: string;
  /** The code that starts the other characters that it may change, in a string and in UTF-8. */
  beyondAscii?: [inString: string, inUtf8: string];
}

/** One way to write the texts or the attribute values of a source. */
export class Escaping {
  private readonly escape: Rules['escape'];
  private readonly changing: Uint8Array;
  private readonly changingInUtf8: Uint8Array;
  /** No control character from this one up changes, but for CR. */
  private readonly lowest: number;
  /** The code beyond ASCII that changes in a string, or else one that is marked anyway. */
  private readonly special: number;
  private readonly units: RecentStrings;

  constructor(rules: Rules) {
    this.escape = rules.escape;
    const ascii = ENCODED + (rules.escaped ?? '');
    const [inString, inUtf8] = rules.beyondAscii ?? ['', ''];
    this.changing = codesOf(ascii + inString);
    this.changingInUtf8 = codesOf(ascii + inUtf8);
    const controls = this.changing.subarray(0, SPACE);
    this.lowest = controls.findLastIndex((changes, code) => changes && code !== RETURN) + 1;
    this.special = inString === '' ? AMPERSAND : inString.charCodeAt(0);
    this.units = new RecentStrings((source, start, stop) => rules.escape(source[rules.decoding](start, stop)));
  }

  writeText(builder: TextBuilder, tree: Tree, text: number): void {
    if (tree.head(text) & (LITERAL | RAW)) builder.add(this.escape(textValue(tree, text)));
    else this.write(builder, tree.start(text), tree.stop(text));
  }

  writeValue(builder: TextBuilder, tree: Tree, attribute: number): void {
    this.write(builder, tree.split(attribute), tree.stop(attribute));
  }

  /** For a range of a text that is neither LITERAL nor RAW, or of a value. */
  write(builder: TextBuilder, start: number, stop: number): void {
    const copied = builder.copyUnmarked(start, stop, this.lowest, this.special);
    if (copied < stop) this.writeMarked(builder, copied, stop);
  }

  private writeMarked(builder: TextBuilder, start: number, stop: number): void {
    const { source } = builder;
    const changing = source.isUtf8 ? this.changingInUtf8 : this.changing;
    for (let at = start; at < stop; ) {
      const change = firstOf(changing, source.codes, at, stop);
      builder.copy(at, change);
      if (change === stop) return;
      at = unitStop(source, change, stop);
      builder.addShort(this.units.get(source, change, at));
    }
  }
}

function firstOf(marked: Uint8Array, codes: Uint8Array, start: number, stop: number): number {
  let at = start;
  while (at + 3 < stop && !(marked[codes[at]] | marked[codes[at + 1]] | marked[codes[at + 2]] | marked[codes[at + 3]]))
    at += 4;
  while (at < stop && !marked[codes[at]]) at++;
  return at;
}

const NO_BREAK_SPACE: Rules['beyondAscii'] = ['\xa0', '\xc2'];

export const HTML_TEXT = new Escaping({
  decoding: 'text',
  escape: escapeText,
  escaped: '<>',
  beyondAscii: NO_BREAK_SPACE,
});

export const HTML_VALUE = new Escaping({
  decoding: 'attributeValue',
  escape: escapeAttribute,
  escaped: '<>"',
  beyondAscii: NO_BREAK_SPACE,
});
