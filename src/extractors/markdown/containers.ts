// The blocks that hold other blocks, and so put a marker or an indent before each of their lines.
import { Ascii } from './characters.ts';
import type { Utf8Buffer } from './utf8.ts';

/** Deeper ones are written as plain blocks. Renderers have limits too, and the output stays linear in size. */
const DEEPEST = 12;
const NOTE_INDENT = 4;

export interface List {
  /** The number of the next item, or `null` for bullets. */
  next: number | null;
  /** What follows a number. Two lists in a row are told apart by this alone. */
  delimiter: '.' | ')';
}

interface Container {
  kind: 'quote' | 'item' | 'note';
  list: List | null;
  /** An item's number, or a note's label. */
  label: number | string | null;
  /** Known once its first line is written. */
  indent: number;
}

/** Nothing is written for a container until it has a line, so empty ones leave no trace. */
export class Containers {
  private readonly buffer: Utf8Buffer;
  private readonly open: Container[] = [];
  /** Those that the last line was in: the first `lastDepth`. */
  private readonly ofLastLine: Container[] = [];
  private lastDepth = 0;
  /** How many of the open ones have a line. */
  private started = 0;

  constructor(buffer: Utf8Buffer) {
    this.buffer = buffer;
  }

  get hasRoom(): boolean {
    return this.open.length < DEEPEST;
  }

  get isEmpty(): boolean {
    return this.buffer.length === 0 || this.started < this.open.length;
  }

  push(kind: Container['kind'], list: List | null, label: Container['label']): void {
    this.open.push({ kind, list, label, indent: 0 });
  }

  /** Opens again the item that has just ended, if it is of this list. */
  resumeItem(list: List): boolean {
    const depth = this.open.length;
    if (this.started < depth || this.lastDepth <= depth || this.ofLastLine[depth].list !== list) return false;
    this.started = this.open.push(this.ofLastLine[depth]);
    return true;
  }

  pop(): void {
    this.open.pop();
    this.started = Math.min(this.started, this.open.length);
  }

  /** Starts the first line of a block, with an empty line before it unless it goes on with a list. */
  startBlock(): void {
    const { buffer, open, started } = this;
    if (buffer.length > 0) {
      if (!this.continuesList()) this.addEmptyLine();
      this.startLine();
    }
    for (let depth = started; depth < open.length; depth++) this.addMarker(depth);
    this.started = this.lastDepth = open.length;
  }

  startLine(): void {
    const { buffer } = this;
    buffer.add(Ascii.LineFeed);
    for (let depth = 0; depth < this.started; depth++) {
      const { kind, indent } = this.open[depth];
      if (kind === 'quote') buffer.add(Ascii.GreaterThan);
      for (let count = 0; count < indent; count++) buffer.add(Ascii.Space);
    }
  }

  addEmptyLine(): void {
    const { buffer } = this;
    this.startLine();
    while (buffer.last === Ascii.Space) buffer.length--;
  }

  private continuesList(): boolean {
    const { open, started, lastDepth } = this;
    if (started === open.length || open[started].kind !== 'item') return false;
    const { list, label } = open[started];
    if (started < lastDepth) return this.ofLastLine[started].list === list;
    // A list can follow the text of its parent item at once, unless it starts at another number than 1.
    return started > 0 && open[started - 1].kind === 'item' && (label === null || label === 1);
  }

  private addMarker(depth: number): void {
    const { buffer } = this;
    const container = this.open[depth];
    const { kind, list, label } = container;
    const start = buffer.length;
    if (kind === 'quote') buffer.add(Ascii.GreaterThan);
    else if (list === null) buffer.addText(`[^${label}]:`);
    else if (label === null) buffer.add(Ascii.Dash);
    else {
      const before = depth === this.started && depth < this.lastDepth ? this.ofLastLine[depth].list : null;
      if (before !== null && before !== list && before.next !== null && before.delimiter === '.') list.delimiter = ')';
      buffer.addText(label + list.delimiter);
    }
    buffer.add(Ascii.Space);
    container.indent = kind === 'quote' ? 1 : kind === 'note' ? NOTE_INDENT : buffer.length - start;
    this.ofLastLine[depth] = container;
  }
}
