// https://html.spec.whatwg.org/multipage/parsing.html#character-reference-state
import { DecodingMode, HtmlEntityDecoder } from 'entities/decode';
import type { ReportError } from '../tokenizer/doctype.ts';

const REFERENCE = /&(?:#(?:[xX]([\da-fA-F]*)|(\d*))|[a-zA-Z\d]+)(;?)/g;
const LAST_CODE_POINT = 0x10ffff;
const FAULTY_REFERENCES = {
  surrogate: 'surrogate-character-reference',
  noncharacter: 'noncharacter-character-reference',
  'control-character': 'control-character-reference',
};

/** What kind of character this is, if it is one that a page should not have. */
export function unfitKind(character: string): 'surrogate' | 'noncharacter' | 'control-character' | undefined {
  if (/\p{Cs}/u.test(character)) return 'surrogate';
  if (/\p{Noncharacter_Code_Point}/u.test(character)) return 'noncharacter';
  return /[^\P{Cc}\t\n\f\r]/u.test(character) ? 'control-character' : undefined;
}

/** Reports the faulty character references in `text`, which stands at `start`. */
export function checkReferences(text: string, start: number, inAttribute: boolean, report: ReportError): void {
  if (!text.includes('&')) return;
  for (let match = REFERENCE.exec(text); match !== null; match = REFERENCE.exec(text)) {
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

/** The length of the named reference whose "&" is at `at`, or 0. */
function namedLength(text: string, at: number, inAttribute: boolean): number {
  const decoder = new HtmlEntityDecoder(() => {});
  decoder.startEntity(inAttribute ? DecodingMode.Attribute : DecodingMode.Legacy);
  const length = decoder.write(text, at + 1);
  return length < 0 ? decoder.end() : length;
}

function faultOf(code: number): string | undefined {
  if (code === 0) return 'null-character-reference';
  if (code > LAST_CODE_POINT) return 'character-reference-outside-unicode-range';
  const character = String.fromCodePoint(code);
  const kind = character === '\r' ? 'control-character' : unfitKind(character);
  return kind && FAULTY_REFERENCES[kind];
}
