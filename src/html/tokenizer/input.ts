import { Source } from '../../tree/source.ts';

/** A source with its characters as bytes, which are far quicker to read one by one. Used only while parsing. */
export interface Input {
  source: Source;
  /** One for each character of `source.view`. Those above 255 are 255: no syntax lies there. */
  codes: Uint8Array;
}

export function utf8Input(bytes: Uint8Array): Input {
  const { buffer, byteOffset, length } = bytes;
  // The view is a copy, so the caller is free to reuse the bytes afterwards.
  const view = Buffer.from(buffer, byteOffset, length).toString('latin1');
  return { source: new Source(view, true), codes: new Uint8Array(buffer, byteOffset, length) };
}

export function textInput(text: string): Input {
  return inputOf(new Source(text, false));
}

export function inputOf(source: Source): Input {
  const { view } = source;
  if (!/[\u0100-\uffff]/.test(view)) {
    const { buffer, byteOffset, length } = Buffer.from(view, 'latin1');
    return { source, codes: new Uint8Array(buffer, byteOffset, length) };
  }
  const { buffer, byteOffset } = Buffer.from(view, 'utf16le');
  const clamped = new Uint8ClampedArray(new Uint16Array(buffer, byteOffset, view.length));
  return { source, codes: new Uint8Array(clamped.buffer) };
}
