/**
 * As `text.charCodeAt`. V8 has many kinds of string, and where more than four of them pass, it looks that method up
 * anew for each character.
 */
export const codeAt = (text: string, at: number): number => String.prototype.charCodeAt.call(text, at);

/** V8 copies substrings shorter than this, and makes longer ones point into their parent. */
export const SHORTEST_SLICE = 13;

/** An equal string that does not keep alive the page it was sliced from. */
export function detach(text: string): string {
  // Slicing a concatenation makes V8 write it out as a new flat string first.
  return text.length < SHORTEST_SLICE ? text : ` ${text}`.slice(1);
}

/** The one copy that V8 keeps of a property name, which it compares with a literal by address. */
export function intern(text: string): string {
  return Object.keys({ [text]: true })[0];
}

export function isAscii(text: string): boolean {
  return !/[\u0080-\uffff]/.test(text);
}

/** HTML folds the case of ASCII letters only. */
export function asciiLowerCase(text: string): string {
  return isAscii(text) ? text.toLowerCase() : text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}
