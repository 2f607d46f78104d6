import { lastAtOrBelow } from '../base/binary-search.ts';
import { type LineAndColumn, LineIndex } from '../base/lines.ts';
import type { Source } from './source.ts';

const CHECKPOINT_DISTANCE = 128;

/** Translates the offsets in a tree to places in the decoded page. */
export class Positions {
  /** The whole page, decoded. */
  readonly text: string;
  private readonly source: Source;
  private lines: LineIndex | undefined = undefined;
  /** The same places as offsets into the view and into the text. Empty while not needed. */
  private readonly viewOffsets: number[] = [];
  private readonly textOffsets: number[] = [];

  constructor(source: Source) {
    this.source = source;
    this.text = source.isUtf8 ? source.markup(0, source.length) : source.view;
  }

  /** The offset into `text` of an offset into the view. */
  textOffset(viewOffset: number): number {
    if (this.text.length === this.source.length) return viewOffset;
    if (this.viewOffsets.length === 0) this.addCheckpoints();
    const nearest = lastAtOrBelow(this.viewOffsets, viewOffset);
    return this.textOffsets[nearest] + this.source.markup(this.viewOffsets[nearest], viewOffset).length;
  }

  locate(textOffset: number): LineAndColumn {
    this.lines ??= new LineIndex(this.text);
    return this.lines.locate(textOffset);
  }

  private addCheckpoints(): void {
    const { codes, length } = this.source;
    for (let start = 0, textOffset = 0; start < length; ) {
      this.viewOffsets.push(start);
      this.textOffsets.push(textOffset);
      // Decoding starts afresh at any byte that is no continuation byte, and after three that are.
      let stop = start + CHECKPOINT_DISTANCE;
      for (let skipped = 0; skipped < 3 && (codes[stop] & 0xc0) === 0x80; skipped++) stop++;
      textOffset += this.source.markup(start, stop).length;
      start = stop;
    }
  }
}
