import { asciiLowerCase } from '../base/strings.ts';
import { isWhitespace } from '../base/whitespace.ts';
import { AttributeKey, attributeValue, findAttribute } from '../tree/attributes.ts';
import { NONE } from '../tree/layout.ts';
import type { Source } from '../tree/source.ts';
import type { Tree } from '../tree/tree.ts';
import { needing, type Test } from './run.ts';

export const ID = new AttributeKey('id');
export const CLASS = new AttributeKey('class');

export function hasWord(list: string, word: string): boolean {
  if (word === '') return false;
  for (let at = list.indexOf(word); at >= 0; at = list.indexOf(word, at + 1)) {
    const stop = at + word.length;
    const startsWord = at === 0 || isWhitespace(list.charCodeAt(at - 1));
    if (startsWord && (stop === list.length || isWhitespace(list.charCodeAt(stop)))) return true;
  }
  return false;
}

/** By their CSS operators. Each holds only for a value that contains the wanted text. */
export const COMPARISONS = {
  '=': (value: string, wanted: string) => value === wanted,
  '~=': hasWord,
  '|=': (value: string, wanted: string) => value === wanted || value.startsWith(`${wanted}-`),
  '^=': (value: string, wanted: string) => value.startsWith(wanted),
  '$=': (value: string, wanted: string) => value.endsWith(wanted),
  '*=': (value: string, wanted: string) => value.includes(wanted),
};
export type Operator = keyof typeof COMPARISONS;

/** A test of an attribute, given by its id. */
export type ValueTest = (tree: Tree, attribute: number) => boolean;

export function valueTest(operator: Operator, text: string, ignoreCase = false): ValueTest {
  const compare = COMPARISONS[operator];
  const wanted = ignoreCase ? asciiLowerCase(text) : text;
  if (operator === '~=' && [...wanted].some((letter) => isWhitespace(letter.charCodeAt(0)))) return () => false;
  const printable = /^[ -%'-=?-~]+$/.test(wanted) ? asciiLowerCase(wanted) : null;
  return (tree, attribute) => {
    const start = tree.split(attribute);
    const stop = tree.stop(attribute);
    // Decoding never makes a value longer.
    if (stop - start < wanted.length) return false;
    if (printable !== null) {
      const { source } = tree;
      // With nothing to spare, each operator asks for the text itself.
      if (stop - start === wanted.length) return ignoreCase ? source.spells(start, wanted) : source.has(start, wanted);
      if (operator === '=' && source.isPlain(start, stop)) return false;
      if (stop - start < SHORT_VALUE && !mayContain(source, start, stop, printable)) return false;
    }
    const value = attributeValue(tree, attribute);
    return compare(ignoreCase ? asciiLowerCase(value) : value, wanted);
  };
}

/** Below this length, reading a value in place beats slicing it out. */
const SHORT_VALUE = 64;
const AMPERSAND = 0x26;
const LOWER_CASE_BIT = 0x20;

/** False if the value, once decoded, cannot hold the printable lower-case ASCII `word` in any case. */
function mayContain(source: Source, start: number, stop: number, word: string): boolean {
  const { codes } = source;
  const initial = word.charCodeAt(0) | LOWER_CASE_BIT;
  for (let at = start; at < stop; at++) {
    const code = codes[at];
    if (code === AMPERSAND || ((code | LOWER_CASE_BIT) === initial && source.spells(at, word))) return true;
  }
  return false;
}

/** Whether an element has the attribute and, if a test is given, passes it. */
export function attributeTest(key: AttributeKey, test?: ValueTest): Test {
  return needing(key, ({ tree }, id) => {
    const attribute = findAttribute(tree, id, key);
    return attribute !== NONE && (test === undefined || test(tree, attribute));
  });
}
