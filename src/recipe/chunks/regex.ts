// A chunk's pattern is written twice: for text, and for the bytes of a UTF-8 page, which then need no decoding.
import { hexEscaped } from '../../base/bytes.ts';
import type { ParserContext } from '../extension.ts';
import { Pattern } from '../pattern.ts';
import { BEYOND_ASCII, type CharacterSet, literal, SPACES } from './characters.ts';
import { type Token, tokenize } from './tokens.ts';

export interface ChunkPattern {
  forText: Pattern;
  /** There is none if the pattern tells characters beyond ASCII apart in a class or by case, or looks behind. */
  forBytes: Pattern | undefined;
  ignoresCase: boolean;
}

const SPACE = `[${SPACES}]`;
const GAP = `${SPACE}*`;
const LINE_BREAK = String.raw`(?:\r\n?|\n)`;
const NAME_END = `(?=[${SPACES}/>])`;
/** As in HTML, a quote opens a value only after "=". There is one way to match, so nothing backtracks. */
const ATTRIBUTES = `[^>=]*(?:=(?:${GAP}"[^"]*"|${GAP}'[^']*'|(?!${GAP}["']))[^>=]*)*`;
const CONTINUATION = String.raw`[\x80-\xbf]`;
const NEGATION = /^\(\?<?!|^\\B$/;

export function compileChunkPattern(written: string, context: ParserContext): ChunkPattern {
  const tokens = withoutBoundarySpace(tokenize(written, context));
  const cased = tokens.filter((token) => 'ignoresCase' in token);
  const ignoresCase = cased.length > 0 && cased.every((token) => token.ignoresCase);
  // A group in a lookahead or lookbehind may lie outside its match, where only the slower indices find it.
  const looksAround = tokens.some((token) => token.type === 'syntax' && /^\(\?<?=$/.test(token.source));
  const flags = (ignoresCase ? 'i' : '') + (looksAround ? 'd' : '');
  try {
    const source = write(tokens, false, ignoresCase);
    const shape = source.replaceAll(NAME_END, '').replaceAll(ATTRIBUTES, '[^>]*');
    const forText = new Pattern(source, `${flags}u`, shape);
    const forBytes = tokens.every(suitsBytes) ? new Pattern(write(tokens, true, ignoresCase), flags, shape) : undefined;
    return { forText, forBytes, ignoresCase };
  } catch (error) {
    if (error instanceof SyntaxError)
      context.fail(`invalid regular expression: ${error.message.split(': ').at(-1)?.toLowerCase()}`);
    throw error;
  }
}

function isBare(token: Token | undefined, characters: string): boolean {
  return token?.type === 'character' && !token.isEscaped && characters.includes(token.value);
}

/** Whitespace that is written at a tag's boundary is as optional as any other there. */
function withoutBoundarySpace(tokens: Token[]): Token[] {
  const isSpace = (index: number) => isBare(tokens[index], ' \t\n') && tokens[index + 1]?.type !== 'quantifier';
  const leadsTo = (index: number, step: number, mark: string) => {
    let next = index;
    while (isSpace(next)) next += step;
    return isBare(tokens[next], mark);
  };
  return tokens.filter((_, index) => !(isSpace(index) && (leadsTo(index, -1, '>') || leadsTo(index, 1, '<'))));
}

function suitsBytes(token: Token): boolean {
  if (token.type === 'set') return !/\\[pu]/i.test(token.set.members.replaceAll(BEYOND_ASCII, ''));
  if (token.type === 'character') return !token.ignoresCase || token.value < '\x80';
  return token.type !== 'syntax' || !/^\(\?<[=!]$|^\\B$/.test(token.source);
}

function write(tokens: Token[], asBytes: boolean, hasCaseFlag: boolean): string {
  let source = '';
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index];
    const next = tokens[index + 1];
    if (token.type === 'attributes') source += (token.followsName ? NAME_END : '') + ATTRIBUTES;
    else if ('source' in token) source += (NEGATION.test(token.source) ? startOfCharacter(asBytes) : '') + token.source;
    else {
      const quantifier = next?.type === 'quantifier' ? next.source : '';
      const bothCases = token.ignoresCase && !hasCaseFlag;
      if (token.type === 'set') source += writeSet(bothCases ? inBothCases(token.set) : token.set, quantifier, asBytes);
      else {
        const one = withGaps(writeCharacter(token.value, bothCases, asBytes), tokens, index);
        source += quantifier ? `(?:${one})${quantifier}` : one;
      }
      if (quantifier) index++;
    }
  }
  return source;
}

/** A negation also holds between the bytes of a character, and in V8 between the halves of a surrogate pair. */
function startOfCharacter(asBytes: boolean): string {
  return asBytes ? `(?!${CONTINUATION})` : '(?=[^]|$)';
}

/** Values are trimmed, so a gap is left out wherever that only makes the search quicker. */
function withGaps(character: string, tokens: Token[], index: number): string {
  if (isBare(tokens[index], '>')) return takesSpace(tokens, index, 1) ? character : character + GAP;
  if (!isBare(tokens[index], '<')) return character;
  const isFirst = tokens.findIndex((token) => token.type !== 'syntax' || token.source !== '(') === index;
  const isRepeated = () =>
    index > 0 && tokens.some((token, at) => token.type === 'quantifier' && tokens[at - 1]?.type === 'syntax');
  const isCovered = isBare(tokens[index - 1], '>') || takesSpace(tokens, index, -1);
  return (isFirst && !isRepeated()) || isCovered ? character : GAP + character;
}

/** Whether the neighbour on one side is a `.*` or `[^<]*`, alone or as a whole group, which matches a gap itself. */
function takesSpace(tokens: Token[], index: number, side: 1 | -1): boolean {
  const is = (at: number, source: string) => tokens[at]?.type === 'syntax' && tokens[at].source === source;
  const isGroup = side === 1 ? is(index + 1, '(') && is(index + 4, ')') : is(index - 4, '(') && is(index - 1, ')');
  const at = side === 1 ? index + (isGroup ? 2 : 1) : index - (isGroup ? 3 : 2);
  const [token, quantifier] = [tokens[at], tokens[at + 1]];
  if (token?.type !== 'set' || quantifier?.type !== 'quantifier' || !/^[*+]/.test(quantifier.source)) return false;
  // A lazy one that ends the pattern would stop within the gap.
  if (side === 1 && quantifier.source.endsWith('?') && !isBare(tokens[at + (isGroup ? 3 : 2)], '<')) return false;
  const set = new RegExp(writeSet(token.set, '', false), 'u');
  return [...'\t\n\v\f\r '].every((space) => set.test(space));
}

function writeCharacter(character: string, bothCases: boolean, asBytes: boolean): string {
  // A pattern matches alike whichever line breaks the page was saved with.
  if (character === '\n') return LINE_BREAK;
  if (bothCases) return `[${inBothCases({ isNegated: false, members: literal(character) }, character).members}]`;
  if (!asBytes || character < '\x80') return literal(character);
  return hexEscaped(character, '\\x');
}

function writeSet({ isNegated, members }: CharacterSet, quantifier: string, asBytes: boolean): string {
  const set = `[${isNegated ? '^' : ''}${asBytes ? members.replaceAll(BEYOND_ASCII, String.raw`\x80-\xff`) : members}]`;
  if (!asBytes || isNegated === members.includes(BEYOND_ASCII)) return set + quantifier;
  // The set has all characters beyond ASCII, and must take each with all its bytes.
  const whole = `(?!${CONTINUATION})`;
  return /^[*+]/.test(quantifier) ? set + quantifier + whole : `(?:${set}${CONTINUATION}*${whole})${quantifier}`;
}

/** For a pattern that ignores case only in part. As in Java, a class does so for ASCII letters alone. */
function inBothCases(set: CharacterSet, letters = 'abcdefghijklmnopqrstuvwxyz'): CharacterSet {
  const members = new RegExp(`[${set.members}]`, 'iu');
  const both = [...letters]
    .filter((letter) => members.test(letter))
    .flatMap((one) => [one.toLowerCase(), one.toUpperCase()]);
  return {
    ...set,
    members:
      set.members +
      both
        .filter((one) => [...one].length === 1)
        .map(literal)
        .join(''),
  };
}
