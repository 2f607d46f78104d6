import { lastAtOrBelow } from '../../base/search.ts';
import { keepShape } from '../../base/shapes.ts';
import { isWhitespace, trimWhitespace } from '../../base/whitespace.ts';
import { Display, isPreformatted } from '../../tree/display.ts';
import { Kind, LITERAL, NONE, ROOT } from '../../tree/layout.ts';
import { TextBuilder } from '../../tree/output/text-builder.ts';
import { flagsOf, tagTable } from '../../tree/tags.ts';
import { textValue } from '../../tree/text-content.ts';
import { IDLE_TREE, type Tree } from '../../tree/tree.ts';
import { type Visitor, walkContent } from '../../tree/walk.ts';
import { seenDisplay } from '../seen.ts';
import { afterGraphemes, afterWhitespace, afterWords, backToWordEnd } from '../segments.ts';

/** How much text beyond the limit settles where a grapheme or a word ends. */
export const LOOKAHEAD = 32;
/** The text is measured each time it has grown by this factor. */
const CHECK_GROWTH = 1.25;
const SPACE = 0x20;
const UNCUTTABLE = tagTable([1, 'applet audio canvas math object picture ruby select svg textarea video']);

export interface Limit {
  count: number;
  unit: 'chars' | 'words';
  keepsWords: boolean;
}

export interface Cut {
  /** The last node that is kept: a text, or an element that is kept whole. NONE if nothing is kept. */
  node: number;
  /** How much is kept of a text's value. */
  length: number;
  /** Whether enough text follows that more input would give the same cut. */
  isCertain: boolean;
}

export function isUncuttable(tree: Tree, element: number): boolean {
  return flagsOf(UNCUTTABLE, tree.tag(element)) !== 0;
}

/** Where the visible text passes the limit, or `null` if all of it fits. */
export function findCut(tree: Tree, limit: Limit): Cut | null {
  const measurer = new Measurer(tree, limit);
  walkContent(tree, ROOT, measurer);
  return measurer.cut();
}

/** Reads the visible text, with one space for each gap, until it has enough. */
class Measurer implements Visitor {
  private readonly tree: Tree;
  private readonly limit: Limit;
  private readonly builder: TextBuilder;
  private length = 0;
  /** The text as it was when last measured. */
  private text = '';
  /** For each piece of the text: its node, where it starts, and how much whitespace its node has before it. */
  private readonly nodes: number[] = [];
  private readonly starts: number[] = [];
  private readonly indents: number[] = [];
  private readonly partsText: boolean[] = [];
  private hasGap = false;
  private preformattedDepth = 0;
  private uncuttable = NONE;
  private nextCheck: number;
  private certainOffset = NONE;

  constructor(tree: Tree, limit: Limit) {
    this.tree = tree;
    this.builder = new TextBuilder(tree.source);
    this.limit = limit;
    this.nextCheck = limit.count + LOOKAHEAD;
  }

  enter(id: number): boolean {
    if (this.certainOffset !== NONE) return false;
    const { tree } = this;
    const kind = tree.kind(id);
    if (kind === Kind.Text) this.read(id);
    if (kind !== Kind.Element) return false;
    const display = seenDisplay(tree, id);
    if (display === Display.None) return false;
    this.partsText.push(display !== Display.Inline);
    this.hasGap ||= display !== Display.Inline;
    if (isPreformatted(tree.htmlTag(id))) this.preformattedDepth++;
    if (this.uncuttable === NONE && isUncuttable(tree, id)) this.uncuttable = id;
    return true;
  }

  leave(element: number): void {
    if (this.partsText.pop()) this.hasGap = true;
    if (isPreformatted(this.tree.htmlTag(element))) this.preformattedDepth--;
    if (this.uncuttable === element) this.uncuttable = NONE;
  }

  cut(): Cut | null {
    let offset = this.certainOffset === NONE ? this.offsetOfLimit() : this.certainOffset;
    const { text, starts, nodes, tree } = this;
    const isCertain = this.certainOffset !== NONE || this.isCertain(offset);
    if (!isCertain && text.slice(offset).trim() === '') return null;
    if (this.limit.keepsWords) offset = backToWordEnd(text, offset) || offset;
    for (;;) {
      offset = text.slice(0, offset).trimEnd().length;
      if (offset === 0) return { node: NONE, length: 0, isCertain };
      const piece = lastAtOrBelow(starts, offset - 1);
      const node = nodes[piece];
      if (tree.kind(node) === Kind.Text)
        return { node, length: this.indents[piece] + offset - starts[piece], isCertain };
      const isLastRead = piece === starts.length - 1;
      if (text.slice(offset, isLastRead ? undefined : starts[piece + 1]).trim() === '')
        return { node, length: 0, isCertain };
      offset = starts[piece];
    }
  }

  private read(id: number): void {
    const { tree } = this;
    if (this.preformattedDepth > 0) {
      // No-break spaces count one by one, as whitespace in <pre> does.
      this.readDecoded(id, textValue(tree, id).replace(/\s/g, '\u00a0'));
    } else if (tree.head(id) & LITERAL || !this.readInPlace(id)) {
      this.readDecoded(id, textValue(tree, id));
    }
    if (this.length < this.nextCheck) return;
    const offset = this.offsetOfLimit();
    if (this.isCertain(offset)) this.certainOffset = offset;
    this.nextCheck = this.length * CHECK_GROWTH;
  }

  /** Returns false for a text that has to be decoded. */
  private readInPlace(id: number): boolean {
    const { tree } = this;
    const { source } = tree;
    const { codes } = source;
    const start = tree.start(id);
    const stop = tree.stop(id);
    let first = start;
    while (first < stop && isWhitespace(codes[first])) first++;
    if (first < stop) {
      if (!source.isPlain(start, stop)) return false;
      let last = stop;
      while (isWhitespace(codes[last - 1])) last--;
      this.startPiece(id, first - start, last - first);
      this.builder.copy(first, last);
    }
    this.hasGap = isWhitespace(codes[stop - 1]);
    return true;
  }

  private readDecoded(id: number, value: string): void {
    const words = trimWhitespace(value);
    if (words !== '') this.startPiece(id, afterWhitespace(value, 0), words.length);
    this.builder.add(words);
    this.hasGap = isWhitespace(value.charCodeAt(value.length - 1));
  }

  private startPiece(id: number, indent: number, length: number): void {
    if ((this.hasGap || indent > 0) && this.length > 0) {
      this.builder.addCode(SPACE);
      this.length++;
    }
    const node = this.uncuttable === NONE ? id : this.uncuttable;
    if (this.nodes.length === 0 || node !== this.nodes[this.nodes.length - 1]) {
      this.nodes.push(node);
      this.starts.push(this.length);
      this.indents.push(indent);
    }
    this.length += length;
  }

  private isCertain(offset: number): boolean {
    return this.text.trimEnd().length >= offset + LOOKAHEAD;
  }

  private offsetOfLimit(): number {
    this.text = this.builder.finish();
    return (this.limit.unit === 'chars' ? afterGraphemes : afterWords)(this.text, this.limit.count);
  }
}

keepShape(new Measurer(IDLE_TREE, { count: 0, unit: 'chars', keepsWords: true }));
