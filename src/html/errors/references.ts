// https://html.spec.whatwg.org/multipage/parsing.html#character-reference-state
import { DecodingMode, HtmlEntityDecoder } from 'entities/decode';
import type { ReportError } from '../tokenizer/doctype.ts';

const REFERENCE = /&(?:#(?:[xX]([\da-fA-F]*)|(\d*))|[a-zA-Z\d]+)(;?)/g;
const LAST_CODE_POINT = 0x10ffff;

export const CONTROL = /[^\P{Cc}\t\n\f\r]/u;
export const NONCHARACTER = /\p{Noncharacter_Code_Point}/u;
export const SURROGATE = /\p{Cs}/u;

/** Reports the faulty character references in `text`, which stands at `start`. */
export function checkReferences(text: string, start: number, inAttribute: boolean, report: ReportError): void {
  if (!text.includes('&')) return;
  for (const match of text.matchAll(REFERENCE)) {
    const [reference, hexDigits, decimalDigits, semicolon] = match;
    const stop = start + match.index + reference.length;
    const digits = hexDigits ?? decimalDigits;
    if (digits === undefined) {
      const length = namedLength(text, match.index, inAttribute);
      if (length === 0 && semicolon && namedLength(text, match.index, false) === 0) {
        report('unknown-named-character-reference', stop - 1);
      } else if (length > 0 && reference[length - 1] !== ';') {
        report('missing-semicolon-after-character-reference', start + match.index + length);
      }
    } else if (digits === '') {
      report('absence-of-digits-in-numeric-character-reference', stop - semicolon.length);
    } else {
      if (!semicolon) report('missing-semicolon-after-character-reference', stop);
      const fault = faultOf(Number.parseInt(digits, hexDigits === undefined ? 10 : 16));
      if (fault) report(fault, stop);
    }
  }
}

const decoder = new HtmlEntityDecoder(() => {});

/** The length of the named reference whose "&" is at `at`, or 0. */
function namedLength(text: string, at: number, inAttribute: boolean): number {
  decoder.startEntity(inAttribute ? DecodingMode.Attribute : DecodingMode.Legacy);
  const length = decoder.write(text, at + 1);
  return length < 0 ? decoder.end() : length;
}

function faultOf(code: number): string | undefined {
  if (code === 0) return 'null-character-reference';
  if (code > LAST_CODE_POINT) return 'character-reference-outside-unicode-range';
  const character = String.fromCodePoint(code);
  if (SURROGATE.test(character)) return 'surrogate-character-reference';
  if (NONCHARACTER.test(character)) return 'noncharacter-character-reference';
  return character === '\r' || CONTROL.test(character) ? 'control-character-reference' : undefined;
}
