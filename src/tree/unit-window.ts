// A stretch of one text as 16-bit units, which are far quicker to copy than a string's characters are to read.
// All sources share the window, so that none holds its text twice.
import { byteView, writeUtf16 } from '#platform';

/** The bytes of a unit. */
export const UNIT = 2;
const WINDOW_UNITS = 2048;

/** With some to spare, as they are read in fours. */
const units = new Uint16Array(WINDOW_UNITS + 3);
const bytes = byteView(units.buffer);
export const unitWindow = new DataView(units.buffer);

interface Text {
  readonly view: string;
  /** No other text has it. The window knows a text by this, since a reference would keep the page alive. */
  readonly serial: number;
}

const shown = { serial: -1, start: 0, stop: 0 };

/** Shows as much of a text from `start` on as fits, and gives how much that is. */
function show({ view, serial }: Text, start: number): number {
  const count = Math.min(WINDOW_UNITS, view.length - start);
  writeUtf16(bytes, view.slice(start, start + count));
  shown.serial = serial;
  shown.start = start;
  shown.stop = start + count;
  return count;
}

/** The byte of `unitWindow` at which a range now starts. It has at most WINDOW_UNITS characters. */
export function unitsAt(text: Text, start: number, stop: number): number {
  if (text.serial !== shown.serial || start < shown.start || stop > shown.stop) show(text, start);
  return (start - shown.start) * UNIT;
}

/** Writes a byte for each character: its code, or 255 if that is less. */
export function writeClamped(text: Text, codes: Uint8ClampedArray): void {
  for (let at = 0; at < text.view.length; at += WINDOW_UNITS) codes.set(units.subarray(0, show(text, at)), at);
}
