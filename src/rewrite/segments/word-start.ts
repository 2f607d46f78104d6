// Finds the word at one place, by the rules of words.ts, without reading the words before it.
import { codeAt } from '../../base/strings.ts';
import { lazyPattern, matches, startOf, stopOf } from './patterns.ts';
import { segmenterOf } from './segmenter.ts';
import { ATTACHED, FOR_DICTIONARY, LOOKAHEAD, OPENING, PARTING, wordStart } from './words.ts';

// How far to either side of a letter the dictionary reads, which takes time for each character.
const HAN_CONTEXT = 6;
const HIRAGANA_CONTEXT = 8;
const LONGEST_WORD = 256;
/** A number, and the mark before it. */
const MOST_LOOSE_ENDS = 2;

const isHan = (code: number) => code >= 0x4e00 && code <= 0x9fff;
const isHiragana = (code: number) => code >= 0x3041 && code <= 0x3096;

const BESIDE_SPACE = /\s|(?<=\s)/y;
/** Spares most texts the patterns below. */
const ASCII_WORD = /(?<=(?<!\S)([!-~]*))[!-'*-Z^-z]/y;
const BEFORE_LETTER = lazyPattern(`${OPENING}*(?=[^\\s${ATTACHED}])`);
const AFTER_LETTER = lazyPattern(`(?<=(\\S?${ATTACHED}*))`);
const UNSPACED_LETTER = lazyPattern(FOR_DICTIONARY);
const SPACED_RUN = lazyPattern(`(?<=([^\\s${PARTING}]*))`);
const ATTACHMENTS = lazyPattern(`${ATTACHED}*`);
/** What would mislead at the end of a text: the start of a number such as 10 000, or a « that French sets apart. */
const LOOSE_END =
  /(?=[\u00a0\u202f，]?[\d０-９]{3})(?<=([\d０-９](?:[\u00a0\u202f，][\d０-９]{3}){0,8}[\u00a0\u202f，]?))|(?<=(?<!\S)([«‹]\s?))/y;

/** The last place at or before `offset` where a text can end; 0 within the first word. */
export function backToWordEnd(text: string, offset: number): number {
  return beforeLooseEnd(text, backOutOfWord(text, offset));
}

export function beforeLooseEnd(text: string, wordEnd: number): number {
  let end = wordEnd;
  for (let steps = 0; steps < MOST_LOOSE_ENDS; steps++) {
    LOOSE_END.lastIndex = end;
    const loose = LOOSE_END.exec(text);
    if (loose === null) break;
    end = backOutOfWord(text, end - (loose[1] ?? loose[2]).length) || end;
  }
  return end;
}

function backOutOfWord(text: string, offset: number): number {
  if (matches(BESIDE_SPACE, text, offset)) return offset;
  const isInHan = isHan(codeAt(text, offset));
  if (!isInHan && matches(ASCII_WORD, text, offset)) return startOf(ASCII_WORD, text, offset);
  const first = firstLetter(text, isInHan ? offset : letterFor(text, offset));
  return first === 0 || isHan(codeAt(text, first - 1)) ? first : wordStart(text, first);
}

/** A letter of the word that the character at `offset` goes with. */
function letterFor(text: string, offset: number): number {
  return matches(BEFORE_LETTER(), text, offset) ? BEFORE_LETTER().lastIndex : startOf(AFTER_LETTER(), text, offset);
}

function firstLetter(text: string, letter: number): number {
  const code = codeAt(text, letter);
  if (isHan(code)) return byDictionary(text, letter, HAN_CONTEXT, HAN_CONTEXT);
  if (isHiragana(code)) return byDictionary(text, letter, HIRAGANA_CONTEXT, HIRAGANA_CONTEXT);
  if (matches(UNSPACED_LETTER(), text, letter)) return byDictionary(text, letter, LONGEST_WORD, LOOKAHEAD);
  return stopOf(ATTACHMENTS(), text, startOf(SPACED_RUN(), text, letter));
}

function byDictionary(text: string, letter: number, mostBefore: number, mostAfter: number): number {
  let start = letter;
  while (start > 0 && letter - start < mostBefore && !isBreak(text, start - 1)) start--;
  if (start === letter) return letter;
  let stop = letter + 1;
  while (stop < text.length && stop - letter < mostAfter && !isBreak(text, stop)) stop++;
  const words = segmenterOf('word').segment(text.slice(start, stop));
  return start + (words.containing(letter - start)?.index ?? 0);
}

function isBreak(text: string, at: number): boolean {
  const code = codeAt(text, at);
  return !isHan(code) && !isHiragana(code) && !matches(UNSPACED_LETTER(), text, at);
}
