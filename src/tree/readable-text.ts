import { keepShape } from '../base/shapes.ts';
import { collapseWhitespace, isWhitespace, oneLine } from '../base/whitespace.ts';
import { Display, displayOf, isPreformatted } from './display.ts';
import { Kind, LITERAL, NONE } from './layout.ts';
import { holdsRawText } from './serialize.ts';
import { textContent, textValue } from './text-content.ts';
import { IDLE_TREE, type Tree } from './tree.ts';
import { type Visitor, walkContent } from './walk.ts';

const SPACE = 0x20;
const AMPERSAND = 0x26;

/** What a reader sees of a node. Blocks and <br> break lines, and a tab stands between cells. */
export function readableText(tree: Tree, id: number): string {
  return hasLayout(tree, id) ? layOut(tree, id, isInPreformatted(tree, id)) : textContent(tree, id);
}

/** Readable text as a data value, on one line. */
export function oneLineText(tree: Tree, id: number): string {
  // Most values that are read from attributes are URLs, which have nothing to collapse.
  if (tree.kind(id) === Kind.Attribute && tree.source.isPlain(tree.split(id), tree.stop(id), SPACE + 1)) {
    return tree.source.plain(tree.split(id), tree.stop(id));
  }
  return oneLine(hasLayout(tree, id) ? layOut(tree, id, false) : textContent(tree, id));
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
  else walkContent(tree, id, reader);
  return reader.text;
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
const GAP_TEXT = ['', ' ', '\n', '\t', '\n'];

class TextReader implements Visitor {
  text = '';
  private readonly tree: Tree;
  private readonly gapsAfter: Gap[] = [];
  private preformattedDepth: number;
  // Gaps and line breaks are written only when more text follows, so none is left at either end.
  private gap = Gap.None;
  private lineBreaks = 0;
  private isAtLineStart = false;

  constructor(tree: Tree, preformatted: boolean) {
    this.tree = tree;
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
    if (isPreformatted(tree.htmlTag(id))) this.preformattedDepth++;
    return true;
  }

  leave(element: number): void {
    this.widen(this.gapsAfter.pop() as Gap);
    if (isPreformatted(this.tree.htmlTag(element))) this.preformattedDepth--;
  }

  private widen(gap: Gap): void {
    if (gap > this.gap) this.gap = gap;
  }

  private read(id: number): void {
    const { tree } = this;
    if (this.preformattedDepth > 0) {
      const value = textValue(tree, id);
      this.write(value);
      this.isAtLineStart = value.endsWith('\n');
    } else if (tree.head(id) & LITERAL || !this.readInPlace(tree.start(id), tree.stop(id))) {
      this.readDecoded(textValue(tree, id));
    }
  }

  /** Most text is only indentation, or words that are already collapsed. Returns false for the rest. */
  private readInPlace(from: number, to: number): boolean {
    const { source } = this.tree;
    const { codes } = source;
    let start = from;
    let stop = to;
    while (start < stop && isWhitespace(codes[start])) start++;
    if (start > from) this.widen(Gap.Space);
    if (start === stop) return true;
    while (isWhitespace(codes[stop - 1])) stop--;
    if (!isCollapsed(codes, start, stop)) return false;
    this.write(source.markup(start, stop));
    if (stop < to) this.gap = Gap.Space;
    return true;
  }

  private readDecoded(value: string): void {
    if (isWhitespace(value.charCodeAt(0))) this.widen(Gap.Space);
    const words = collapseWhitespace(value);
    if (words === '') return;
    this.write(words);
    if (isWhitespace(value.charCodeAt(value.length - 1))) this.gap = Gap.Space;
  }

  private write(piece: string): void {
    if (this.text !== '') {
      if (this.lineBreaks > 0 && this.gap !== Gap.Cell) this.text += '\n'.repeat(this.lineBreaks);
      else if (!this.isAtLineStart || this.gap === Gap.Cell) this.text += GAP_TEXT[this.gap];
    }
    this.text += piece;
    this.gap = Gap.None;
    this.lineBreaks = 0;
    this.isAtLineStart = false;
  }
}

/** Whether a range has no character reference, control character or run of spaces. */
function isCollapsed(codes: Uint8Array, start: number, stop: number): boolean {
  for (let at = start; at < stop; at++) {
    const code = codes[at];
    if (code > AMPERSAND) continue;
    if (code < SPACE || code === AMPERSAND || (code === SPACE && codes[at + 1] === SPACE)) return false;
  }
  return true;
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
