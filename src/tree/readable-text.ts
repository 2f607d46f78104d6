import { latin1Bytes } from '../base/bytes.ts';
import { keepShape } from '../base/shapes.ts';
import { collapseWhitespace, isWhitespace, oneLine, withoutSoftHyphens } from '../base/whitespace.ts';
import { Display, displayOf, isPreformatted } from './display.ts';
import { Kind, LITERAL, NONE, RAW } from './layout.ts';
import { unitStop } from './output/escaping.ts';
import { TextBuilder } from './output/text-builder.ts';
import { RecentStrings } from './recent-strings.ts';
import { holdsRawText } from './serialize.ts';
import { walkShown } from './shown.ts';
import type { Source } from './source.ts';
import { Tag } from './tags.ts';
import { textContent, textValue } from './text-content.ts';
import { IDLE_TREE, type Tree } from './tree.ts';
import type { Visitor } from './walk.ts';
import { firstMarkedOfTwo, markZeros, repeated, WORD } from './words.ts';

const SPACE = 0x20;
const SPACES = repeated(SPACE);
const AMPERSANDS = repeated(0x26);
/** The bits of which a control character has none. */
const ABOVE_CONTROLS = repeated(0xe0);

const WHITESPACE = new Uint8Array(256).map((_, code) => Number(isWhitespace(code)));

const DECODED_UNITS = new RecentStrings((source, start, stop) => source.text(start, stop));

/** What a reader sees of a node. Blocks and <br> break lines, and a tab stands between cells. */
export function readableText(tree: Tree, id: number): string {
  if (!hasLayout(tree, id)) return textContent(tree, id);
  return plainContent(tree, id) ?? layOut(tree, id, isInPreformatted(tree, id));
}

/** Readable text as a data value, on one line. */
export function oneLineText(tree: Tree, id: number): string {
  // Most values that are read from attributes are URLs, which have nothing to collapse.
  if (tree.kind(id) === Kind.Attribute && tree.source.isPlain(tree.split(id), tree.stop(id), SPACE + 1)) {
    return tree.source.plain(tree.split(id), tree.stop(id));
  }
  return (
    plainContent(tree, id) ??
    oneLine(hasLayout(tree, id) && !isXmlLeaf(tree, id) ? layOut(tree, id, false) : textContent(tree, id))
  );
}

/** The content of an element like most cells and links, which hold some ASCII words and no more; else `null`. */
function plainContent(tree: Tree, id: number): string | null {
  const text = tree.contentStart(id);
  if (text + 1 !== tree.end(id) || tree.kind(text) !== Kind.Text || tree.head(text) & LITERAL) return null;
  // What is assigned to a slot is shown in place of the slot's own text.
  if (tree.tag(id) === Tag.slot) return null;
  const { source } = tree;
  const start = tree.start(text);
  const stop = tree.stop(text);
  const isTrimmed = source.codes[start] !== SPACE && source.codes[stop - 1] !== SPACE;
  const isPlain = isTrimmed && source.isPlain(start, stop) && collapsedStop(source, start, stop) === stop;
  return isPlain ? source.plain(start, stop) : null;
}

function isXmlLeaf(tree: Tree, id: number): boolean {
  return tree.xml !== null && tree.contentStart(id) + 1 >= tree.end(id);
}

function hasLayout(tree: Tree, id: number): boolean {
  const kind = tree.kind(id);
  if (kind === Kind.Attribute || kind === Kind.Comment || kind === Kind.Instruction) return false;
  // A script or a style sheet that is asked directly is code, whose line breaks matter.
  return !holdsRawText(tree.htmlTag(kind === Kind.Text ? tree.parent(id) : id));
}

function layOut(tree: Tree, id: number, preformatted: boolean): string {
  const reader = new TextReader(tree, preformatted);
  if (tree.kind(id) === Kind.Text) reader.enter(id);
  else walkShown(tree, id, reader);
  return withoutSoftHyphens(reader.builder.finish());
}

function isInPreformatted(tree: Tree, node: number): boolean {
  for (let id = node; id !== NONE; id = tree.parent(id)) if (isPreformatted(tree.htmlTag(id))) return true;
  return false;
}

/** What stands between two pieces of text. Where several meet, the greatest wins. */
enum Gap {
  None,
  Space,
  Line,
  /** Greater than a line, so that a block at the edge of a cell leaves the cell in its row. */
  Cell,
  Row,
}
const GAP_CODES = latin1Bytes('\0 \n\t\n');

class TextReader implements Visitor {
  readonly builder: TextBuilder;
  private readonly tree: Tree;
  private readonly gapsAfter: Gap[] = [];
  private preformattedDepth: number;
  // Gaps and line breaks are written only when more text follows, so none is left at either end.
  private gap = Gap.None;
  private lineBreaks = 0;
  private isEmpty = true;
  private isAtLineStart = false;

  constructor(tree: Tree, preformatted: boolean) {
    this.tree = tree;
    this.builder = new TextBuilder(tree.source);
    this.preformattedDepth = preformatted ? 1 : 0;
  }

  enter(id: number): boolean {
    const { tree } = this;
    const kind = tree.kind(id);
    if (kind === Kind.Text) this.read(id);
    if (kind !== Kind.Element) return false;
    const display = displayOf(tree, id);
    if (display === Display.LineBreak) this.lineBreaks++;
    if (display === Display.LineBreak || display === Display.None) return false;
    const gap = gapAround(display);
    this.widen(gap);
    this.gapsAfter.push(gap);
    // No preformatted element is inline.
    if (gap !== Gap.None && isPreformatted(tree.htmlTag(id))) this.preformattedDepth++;
    return true;
  }

  leave(element: number): void {
    const gap = this.gapsAfter.pop() as Gap;
    this.widen(gap);
    if (gap !== Gap.None && isPreformatted(this.tree.htmlTag(element))) this.preformattedDepth--;
  }

  private widen(gap: Gap): void {
    if (gap > this.gap) this.gap = gap;
  }

  private read(id: number): void {
    const { tree } = this;
    if (this.preformattedDepth > 0) {
      const value = textValue(tree, id);
      this.writeGap();
      this.builder.add(value);
      this.isAtLineStart = value.endsWith('\n');
    } else if (tree.head(id) & (LITERAL | RAW) || tree.xml !== null) {
      this.readDecoded(textValue(tree, id));
    } else {
      this.readInPlace(tree.start(id), tree.stop(id));
    }
  }

  /** Most text is indentation, or words that are already collapsed. Only what lies between those is decoded. */
  private readInPlace(start: number, stop: number): void {
    const { source } = this.tree;
    const { codes } = source;
    for (let at = start; ; ) {
      const gapStart = at;
      while (at < stop && WHITESPACE[codes[at]] !== 0) at++;
      if (at > gapStart) this.widen(Gap.Space);
      if (at === stop) return;
      let next = collapsedStop(source, at, stop);
      if (next === at) {
        next = unitStop(source, at, stop);
        this.readUnit(DECODED_UNITS.get(source, at, next));
      } else {
        if (codes[next - 1] === SPACE) next--;
        this.writeGap();
        this.builder.copy(at, next);
      }
      at = next;
    }
  }

  private readUnit(unit: string): void {
    if (isWhitespace(unit.charCodeAt(0))) {
      this.readDecoded(unit);
      return;
    }
    this.writeGap();
    this.builder.addShort(unit);
  }

  private readDecoded(value: string): void {
    if (isWhitespace(value.charCodeAt(0))) this.widen(Gap.Space);
    const words = collapseWhitespace(value);
    if (words === '') return;
    this.writeGap();
    this.builder.add(words);
    if (isWhitespace(value.charCodeAt(value.length - 1))) this.gap = Gap.Space;
  }

  /** To be called before each piece of text. */
  private writeGap(): void {
    const { builder, gap, lineBreaks } = this;
    if (!this.isEmpty) {
      if (lineBreaks > 0 && gap !== Gap.Cell) for (let i = 0; i < lineBreaks; i++) builder.addCode(GAP_CODES[Gap.Line]);
      else if (gap === Gap.Cell || (gap !== Gap.None && !this.isAtLineStart)) builder.addCode(GAP_CODES[gap]);
    }
    this.gap = Gap.None;
    this.lineBreaks = 0;
    this.isEmpty = false;
    this.isAtLineStart = false;
  }
}

/** Where a range has its first "&", control character or pair of spaces; else `stop`. */
function collapsedStop({ words }: Source, start: number, stop: number): number {
  for (let at = start | 0; at < stop; at = (at + WORD) | 0) {
    const word = words.getInt32(at, true);
    const pairs = markZeros((word ^ SPACES) | (words.getInt32((at + 1) | 0, true) ^ SPACES));
    const marks = pairs | markZeros(word ^ AMPERSANDS) | markZeros(word & ABOVE_CONTROLS);
    if (marks !== 0) return Math.min(at + firstMarkedOfTwo(marks, 0), stop);
  }
  return stop;
}

function gapAround(display: Display): Gap {
  switch (display) {
    case Display.Box:
      return Gap.Space;
    case Display.Block:
      return Gap.Line;
    case Display.Cell:
      return Gap.Cell;
    case Display.Row:
      return Gap.Row;
    default:
      return Gap.None;
  }
}

keepShape(new TextReader(IDLE_TREE, false));
