import { lastAtOrBelow } from '../../base/binary-search.ts';
import { keepShape } from '../../base/shapes.ts';
import { afterWhitespace, isWhitespace, trimWhitespace } from '../../base/whitespace.ts';
import { skipWhitespace } from '../../html/builder/whitespace.ts';
import { Display, isPreformatted } from '../../tree/display.ts';
import { Kind, LITERAL, NONE, RAW, ROOT } from '../../tree/layout.ts';
import { Escaping } from '../../tree/output/escaping.ts';
import { TextBuilder } from '../../tree/output/text-builder.ts';
import { flagsOf, tagTable } from '../../tree/tags.ts';
import { textValue } from '../../tree/text-content.ts';
import { IDLE_TREE, type Tree } from '../../tree/tree.ts';
import { afterGraphemes } from '../segments/graphemes.ts';
import { backToWordEnd, beforeLooseEnd } from '../segments/word-start.ts';
import { afterWords, LOOKAHEAD } from '../segments/words.ts';
import { visibleDisplay } from '../visible-display.ts';

/** The text is measured each time it has grown by this factor. */
const CHECK_GROWTH = 1.25;
const SPACE = 0x20;
const DECODED = new Escaping({ decoding: 'text', escape: String });
const UNCUTTABLE = tagTable([1, 'applet audio canvas math object picture ruby select svg textarea video']);

export interface Limit {
  count: number;
  unit: 'chars' | 'words';
  keepsWords: boolean;
}

export interface Cut {
  /** The last node that is kept: a text, or an element that is kept whole. NONE if nothing is kept. */
  node: number;
  /** What is kept of a text's value. */
  text: string;
  /** Whether enough text follows that more input would give the same cut. */
  isCertain: boolean;
}

export function isUncuttable(tree: Tree, element: number): boolean {
  return flagsOf(UNCUTTABLE, tree.tag(element)) !== 0;
}

/** Where the visible text passes the limit, or `null` if all of it fits. */
export function findCut(tree: Tree, limit: Limit): Cut | null {
  const measurer = new Measurer(tree, limit);
  measurer.measure();
  return measurer.cut();
}

/** Reads the visible text, with one space for each gap, until it has enough. */
class Measurer {
  private readonly tree: Tree;
  private readonly limit: Limit;
  private readonly builder: TextBuilder;
  /** The text as it was when last measured. */
  private text = '';
  /** For each piece of the text: its node, where it starts, and whether its node's whitespace was kept. */
  private readonly nodes: number[] = [];
  private readonly starts: number[] = [];
  private readonly arePreformatted: boolean[] = [];
  private hasGap = false;
  private preformattedEnd = 0;
  private uncuttable = NONE;
  private uncuttableEnd = 0;
  private nextCheck: number;
  private certainOffset = NONE;

  constructor(tree: Tree, limit: Limit) {
    this.tree = tree;
    this.builder = new TextBuilder(tree.source);
    this.limit = limit;
    this.nextCheck = limit.count + LOOKAHEAD;
  }

  /** A scan of the rows, which is far quicker than a visitor, as inline elements need no more than a look. */
  measure(): void {
    const { tree } = this;
    const blockEnds: number[] = [];
    const end = tree.end(ROOT);
    let blockEnd = end;
    for (let id = ROOT + 1; id < end; id++) {
      const kind = tree.kind(id);
      if (kind !== Kind.Text && kind !== Kind.Element) continue;
      for (; id >= blockEnd; blockEnd = blockEnds.pop() as number) this.hasGap = true;
      if (kind === Kind.Text) {
        this.read(id);
        if (this.builder.length >= this.nextCheck && this.hasEnough()) return;
        continue;
      }
      const display = visibleDisplay(tree, id);
      if (display === Display.None) {
        id = tree.end(id) - 1;
        continue;
      }
      if (display !== Display.Inline) {
        this.hasGap = true;
        blockEnds.push(blockEnd);
        blockEnd = tree.end(id);
        if (id >= this.preformattedEnd && isPreformatted(tree.htmlTag(id))) this.preformattedEnd = blockEnd;
      }
      if (id >= this.uncuttableEnd && isUncuttable(tree, id)) {
        this.uncuttable = id;
        this.uncuttableEnd = tree.end(id);
      }
    }
  }

  cut(): Cut | null {
    let offset = this.certainOffset === NONE ? this.offsetOfLimit() : this.certainOffset;
    const { text, starts, nodes, tree } = this;
    const isCertain = this.certainOffset !== NONE || this.isCertain(offset);
    if (!isCertain && text.slice(offset).trim() === '') return null;
    if (this.limit.keepsWords) offset = backToWordEnd(text, offset) || offset;
    else if (this.limit.unit === 'words') offset = beforeLooseEnd(text, offset);
    for (;;) {
      offset = text.slice(0, offset).trimEnd().length;
      if (offset === 0) return { node: NONE, text: '', isCertain };
      const piece = lastAtOrBelow(starts, offset - 1);
      const node = nodes[piece];
      if (tree.kind(node) === Kind.Text) return { node, text: this.valueUpTo(piece, offset), isCertain };
      const isLastRead = piece === starts.length - 1;
      if (text.slice(offset, isLastRead ? undefined : starts[piece + 1]).trim() === '')
        return { node, text: '', isCertain };
      offset = starts[piece];
    }
  }

  private valueUpTo(piece: number, offset: number): string {
    const { tree } = this;
    const node = this.nodes[piece];
    const start = this.starts[piece];
    const keptWhitespace = this.arePreformatted[piece];
    if (!keptWhitespace && !mayStartWithWhitespace(tree, node)) return this.text.slice(start, offset);
    const value = textValue(tree, node);
    return value.slice(0, (keptWhitespace ? 0 : afterWhitespace(value, 0)) + offset - start);
  }

  private read(id: number): void {
    const { tree } = this;
    if (id < this.preformattedEnd) {
      // No-break spaces count one by one, as whitespace in <pre> does.
      this.readDecoded(id, textValue(tree, id).replace(/\s/g, '\u00a0'));
    } else if (tree.head(id) & (LITERAL | RAW)) {
      this.readDecoded(id, textValue(tree, id));
    } else {
      this.readInPlace(id);
    }
  }

  private hasEnough(): boolean {
    const offset = this.offsetOfLimit();
    if (this.isCertain(offset)) this.certainOffset = offset;
    this.nextCheck = Math.ceil(this.builder.length * CHECK_GROWTH);
    return this.certainOffset !== NONE;
  }

  private readInPlace(id: number): void {
    const { tree } = this;
    const { codes } = tree.source;
    const start = tree.start(id);
    const stop = tree.stop(id);
    const first = skipWhitespace(tree.source, start, stop);
    this.hasGap ||= first > start;
    if (first >= stop) return;
    let last = stop;
    while (isWhitespace(codes[last - 1])) last--;
    this.startPiece(id);
    DECODED.write(this.builder, first, last);
    this.hasGap = last < stop;
  }

  private readDecoded(id: number, value: string): void {
    const words = trimWhitespace(value);
    this.hasGap ||= isWhitespace(value.charCodeAt(0));
    if (words === '') return;
    this.startPiece(id);
    this.builder.add(words);
    this.hasGap = isWhitespace(value.charCodeAt(value.length - 1));
  }

  private startPiece(text: number): void {
    const { builder, nodes } = this;
    if (this.hasGap && builder.length > 0) builder.addCode(SPACE);
    const node = text < this.uncuttableEnd ? this.uncuttable : text;
    if (nodes.length > 0 && node === nodes[nodes.length - 1]) return;
    nodes.push(node);
    this.starts.push(builder.length);
    this.arePreformatted.push(text < this.preformattedEnd);
  }

  private isCertain(offset: number): boolean {
    return this.text.trimEnd().length >= offset + LOOKAHEAD;
  }

  private offsetOfLimit(): number {
    this.text = this.builder.finish();
    return (this.limit.unit === 'chars' ? afterGraphemes : afterWords)(this.text, this.limit.count);
  }
}

function mayStartWithWhitespace(tree: Tree, text: number): boolean {
  const start = tree.start(text);
  return (tree.head(text) & LITERAL) !== 0 || skipWhitespace(tree.source, start, tree.stop(text)) > start;
}

keepShape(new Measurer(IDLE_TREE, { count: 0, unit: 'chars', keepsWords: true }));
