/** Writes the digits of any script as 0 to 9. Unicode keeps each set of ten in order. */
function asciiDigits(text: string): string {
  return text.replace(/[^\P{Nd}0-9]/gu, (digit) => {
    const code = digit.codePointAt(0) as number;
    let zero = code;
    while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
    return String((code - zero) % 10);
  });
}

const FULL_WIDTH = /[\uff01-\uff5e]/g;
const FULL_WIDTH_OFFSET = 0xfee0;

/** The text with plain digits, punctuation and spaces, and without marks of direction. */
export function plainText(text: string): string {
  if (!/[^ -~£€]/.test(text)) return text;
  const narrow = text.replace(FULL_WIDTH, (wide) => String.fromCharCode(wide.charCodeAt(0) - FULL_WIDTH_OFFSET));
  const marked = narrow.replaceAll('٫', '.').replaceAll('٬', ',');
  return asciiDigits(marked.replace(/\p{Cf}/gu, '').replace(/\s+/g, ' '));
}
