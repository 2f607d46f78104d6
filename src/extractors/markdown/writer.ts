import { codeAt } from '../../base/strings.ts';
import { Ascii, FIRST_BEYOND_ASCII, isFiller, isSpace } from './characters.ts';
import { Containers } from './containers.ts';
import { addPlaceholder, type Emphasis, settleEmphasis } from './emphasis.ts';
import { addEscaped, escapeDefinition, escapeHeadingEnd, escapeLineStart, fenceCode } from './escaping.ts';
import type { Destination, Destinations } from './urls.ts';
import { Utf8Buffer } from './utf8.ts';

/** What stands between two pieces of text. Where several meet, the greatest wins: it has the bits of the others. */
export enum Gap {
  None = 0b000,
  Space = 0b001,
  LineBreak = 0b011,
  Block = 0b111,
}

/** The styles of text, as bits. Those that start together nest in this order. */
export enum Style {
  None = 0,
  Superscript = 1,
  Subscript = 2,
  Link = 4,
  Struck = 8,
  Strong = 16,
  Emphasis = 32,
  Code = 64,
}
const DELIMITED = Style.Struck | Style.Strong | Style.Emphasis;
const NO_LINE = -1;
const SOFT_HYPHEN = 0xad;

/**
 * Writes lines of Markdown from text and the styles that it should have. Gaps, markers and the starts of styles are
 * written only when text follows, so none is left empty, and spaces stay outside of delimiters.
 */
export class MarkdownWriter {
  readonly buffer = new Utf8Buffer();
  readonly containers = new Containers(this.buffer);
  /** The styles of the next text. */
  styles: number = Style.None;
  /** Within a heading its level, else 0. */
  headingLevel = 0;
  isInCell = false;
  private readonly destinations: Destinations;
  private gap = Gap.Block;
  /** Where the text of the open line or cell starts, after its markers. */
  private lineStart = NO_LINE;
  /** The styles that have been started, outermost first, and their sum. */
  private readonly started: Style[] = [];
  private startedStyles: number = Style.None;
  /** The pairs of the line, and those of them that are still open. */
  private pairs: Emphasis[] = [];
  private readonly openPairs: Emphasis[] = [];
  private codeStart = 0;
  private link: Destination = '';
  /** How many more times the link may be started. One that holds several blocks is repeated on a few of them. */
  private linkRepeats = 0;
  /** Where the last footnote reference ends. */
  private referenceStop = NO_LINE;

  constructor(destinations: Destinations) {
    this.destinations = destinations;
  }

  /** Whether blocks have to share one line. */
  get isOneLine(): boolean {
    return this.isInCell || this.headingLevel > 0;
  }

  widen(gap: Gap): void {
    this.gap |= gap;
  }

  breakLine(): void {
    if (this.styles & Style.Link) this.widen(Gap.Space);
    else this.gap = this.gap >= Gap.LineBreak ? Gap.Block : Gap.LineBreak;
  }

  startLink(destination: Destination): void {
    this.endLink();
    this.link = destination;
    this.linkRepeats = 3;
    this.styles |= Style.Link;
  }

  endLink(): void {
    this.endStyles(Style.Link);
  }

  /** To be called before each piece of text. */
  startText(): void {
    if (this.gap === Gap.Space && this.styles === this.startedStyles && this.lineStart !== NO_LINE) {
      this.buffer.add(Ascii.Space);
      this.gap = Gap.None;
    } else if (this.gap !== Gap.None || this.styles !== this.startedStyles) {
      this.writePending();
    }
  }

  /** Whether the next character has to go through `addCharacter`, whatever it is. */
  get followsReference(): boolean {
    return this.buffer.length === this.referenceStop;
  }

  addText(text: string): void {
    for (let at = 0; at < text.length; at++) {
      const code = codeAt(text, at);
      const point = code < 0xd800 ? code : (text.codePointAt(at) as number);
      if (point > 0xffff) at++;
      this.addCharacter(point);
    }
  }

  addCharacter(point: number): void {
    if (isSpace(point)) {
      this.widen(Gap.Space);
      return;
    }
    if (point < Ascii.Space || (isFiller(point) && (this.gap !== Gap.None || this.styles !== this.startedStyles)))
      return;
    if (point === SOFT_HYPHEN) return;
    this.startText();
    const { buffer } = this;
    const wouldJoinReference = this.followsReference && (point === Ascii.OpenParenthesis || point === Ascii.Colon);
    if ((point === Ascii.Pipe && this.isInCell) || wouldJoinReference) buffer.add(Ascii.Backslash);
    if (point >= FIRST_BEYOND_ASCII || this.startedStyles & Style.Code) buffer.addCodePoint(point);
    else addEscaped(buffer, point, this.lineStart);
  }

  /** Adds Markdown that is already escaped. */
  addMarkup(markup: string): void {
    const { styles } = this;
    this.styles &= ~Style.Code;
    this.startText();
    this.styles = styles;
    if (codeAt(markup, 0) === Ascii.OpenBracket) this.escapeExclamation();
    this.buffer.addText(markup);
  }

  addNoteReference(label: string): void {
    const { styles } = this;
    this.styles &= ~(Style.Superscript | Style.Link);
    this.addMarkup(`[^${label}]`);
    this.styles = styles;
    this.referenceStop = this.buffer.length;
  }

  /** Adds a block of lines that are written as they are. */
  addLines(lines: string[]): void {
    const { buffer, containers } = this;
    this.endBlock();
    containers.startBlock();
    buffer.addText(lines[0]);
    for (let index = 1; index < lines.length; index++) {
      if (lines[index] === '') containers.addEmptyLine();
      else containers.startLine();
      buffer.addText(lines[index]);
    }
  }

  /** Ends the open paragraph, heading or cell. */
  endBlock(): void {
    this.endLine();
    this.gap = Gap.Block;
  }

  finish(): string {
    this.endLine();
    return this.buffer.finish();
  }

  private writePending(): void {
    const { gap } = this;
    this.gap = Gap.None;
    if (this.linkRepeats <= 0 && (gap === Gap.Block || !(this.startedStyles & Style.Link))) this.styles &= ~Style.Link;
    if (this.lineStart === NO_LINE || (gap >= Gap.LineBreak && !this.isOneLine)) {
      this.startLine(gap);
    } else {
      // Emphasis may yet be dropped, so it cannot be all that parts two pieces of code.
      const changes = this.styles ^ this.startedStyles;
      if (gap === Gap.None && this.startedStyles & Style.Code && (changes & ~DELIMITED) === 0) return;
      this.endStyles(~this.styles);
      const isBreak = gap >= Gap.LineBreak && this.isInCell;
      if (isBreak || this.styles & ~this.startedStyles) this.endStyles(Style.Code);
      if (isBreak) this.buffer.addText('<br>');
      else if (gap !== Gap.None) this.buffer.add(Ascii.Space);
    }
    for (let missing = this.styles & ~this.startedStyles; missing !== 0; missing &= missing - 1) {
      this.startStyle(missing & -missing);
    }
  }

  private startLine(gap: Gap): void {
    const { buffer, containers } = this;
    const continuesParagraph = gap === Gap.LineBreak && this.lineStart !== NO_LINE;
    this.endLine();
    if (continuesParagraph) {
      buffer.addText('  ');
      containers.startLine();
    } else if (!this.isInCell) {
      containers.startBlock();
      for (let level = 0; level < this.headingLevel; level++) buffer.add(Ascii.Hash);
      if (this.headingLevel > 0) buffer.add(Ascii.Space);
    }
    this.lineStart = buffer.length;
  }

  private endLine(): void {
    const { buffer, lineStart } = this;
    if (lineStart === NO_LINE) return;
    this.endStyles(~0);
    if (this.pairs.length > 0) {
      settleEmphasis(buffer, lineStart, this.pairs);
      this.pairs = [];
    }
    if (this.headingLevel > 0) escapeHeadingEnd(buffer);
    else if (!this.isInCell) {
      if (this.codeStart > lineStart) escapeDefinition(buffer, lineStart);
      escapeLineStart(buffer, lineStart);
    }
    this.lineStart = this.referenceStop = NO_LINE;
  }

  private startStyle(style: Style): void {
    const { buffer } = this;
    if (style === Style.Link) {
      this.linkRepeats--;
      this.escapeExclamation();
      buffer.add(Ascii.OpenBracket);
    } else if (style === Style.Code) {
      this.codeStart = buffer.length;
    } else if (style & DELIMITED) {
      const width = style === Style.Emphasis ? 1 : 2;
      const mark = style === Style.Struck ? Ascii.Tilde : Ascii.Star;
      const isNested = this.openPairs.length > 0;
      const pair: Emphasis = { mark, width, open: addPlaceholder(buffer, width), close: 0, isNested };
      this.openPairs.push(pair);
      this.pairs.push(pair);
    } else {
      buffer.addText(style === Style.Superscript ? '<sup>' : '<sub>');
    }
    this.started.push(style);
    this.startedStyles |= style;
  }

  /** Ends these styles, and those that were started within them. */
  private endStyles(styles: number): void {
    const { buffer } = this;
    while (this.startedStyles & styles) {
      const style = this.started.pop() as Style;
      this.startedStyles &= ~style;
      if (style === Style.Link) {
        this.addDestination(this.link);
      } else if (style === Style.Code) {
        fenceCode(buffer, this.codeStart);
      } else if (style & DELIMITED) {
        const pair = this.openPairs.pop() as Emphasis;
        pair.close = addPlaceholder(buffer, pair.width);
      } else {
        buffer.addText(style === Style.Superscript ? '</sup>' : '</sub>');
      }
    }
  }

  /** Ends the text of a link or an image. */
  addDestination(destination: Destination): void {
    const { buffer } = this;
    buffer.add(Ascii.CloseBracket);
    buffer.add(Ascii.OpenParenthesis);
    this.destinations.write(buffer, destination);
    buffer.add(Ascii.CloseParenthesis);
  }

  /** To be called before a "[", of which "!" would make an image. */
  private escapeExclamation(): void {
    const { buffer } = this;
    if (buffer.last === Ascii.Exclamation) buffer.insert(buffer.length - 1, Ascii.Backslash);
  }
}
