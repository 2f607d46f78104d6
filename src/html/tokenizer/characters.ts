export enum Char {
  Nul = 0x00,
  LineFeed = 0x0a,
  Return = 0x0d,
  Space = 0x20,
  Bang = 0x21,
  DoubleQuote = 0x22,
  Ampersand = 0x26,
  SingleQuote = 0x27,
  Dash = 0x2d,
  Slash = 0x2f,
  LessThan = 0x3c,
  Equals = 0x3d,
  GreaterThan = 0x3e,
  Question = 0x3f,
}

export const WHITESPACE = 0b0001;
export const ENDS_UNQUOTED_VALUE = 0b0010;
export const ENDS_TAG_NAME = 0b0100;
export const ENDS_ATTRIBUTE_NAME = 0b1000;

/** The classes above, for each character code up to 255. */
export const CLASSES = new Uint8Array(256);
for (const [flag, members] of [
  [WHITESPACE, '\t\n\f\r '],
  [ENDS_UNQUOTED_VALUE, '\t\n\f\r >'],
  [ENDS_TAG_NAME, '\t\n\f\r >/'],
  [ENDS_ATTRIBUTE_NAME, '\t\n\f\r >/='],
] as const) {
  for (const member of members) CLASSES[member.charCodeAt(0)] |= flag;
}

export function isLetter(code: number): boolean {
  return ((code | 0x20) - 0x61) >>> 0 < 26;
}
