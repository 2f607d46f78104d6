// The parts of tags, for all that writes markup.
import type { TextBuilder } from './text-builder.ts';

export enum Mark {
  Space = 0x20,
  Quote = 0x22,
  Slash = 0x2f,
  Open = 0x3c,
  Equals = 0x3d,
  Close = 0x3e,
}

export function writeEndTag(builder: TextBuilder, name: string): void {
  builder.addCode(Mark.Open);
  builder.addCode(Mark.Slash);
  builder.addShort(name);
  builder.addCode(Mark.Close);
}

/** Writes an attribute up to its value, after which a quote is due. */
export function openAttribute(builder: TextBuilder, name: string): void {
  builder.addCode(Mark.Space);
  builder.addShort(name);
  builder.addCode(Mark.Equals);
  builder.addCode(Mark.Quote);
}
