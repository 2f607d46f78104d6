// Reads a regular expression in Java's spelling, with the <a*> shortcut, into tokens in JavaScript's.
import type { ParserContext } from '../extension.ts';
import { type CharacterSet, Reader, readClass, readEscape } from './characters.ts';

export type Token =
  /** `isEscaped` keeps a "<", ">" or space from counting as a tag's boundary. */
  | { type: 'character'; value: string; isEscaped: boolean; ignoresCase: boolean }
  | { type: 'set'; set: CharacterSet; ignoresCase: boolean }
  | { type: 'quantifier' | 'syntax'; source: string }
  /** Any attributes, up to the ">" that ends the tag. */
  | { type: 'attributes'; followsName: boolean };

const ASSERTIONS: Record<string, string> = {
  A: '^',
  z: '$',
  Z: String.raw`(?=\r?\n?$)`,
  b: String.raw`\b`,
  B: String.raw`\B`,
  R: String.raw`(?:\r\n?|\n)`,
};
const ANY: CharacterSet = { isNegated: true, members: '' };
const BLANK: CharacterSet = { isNegated: false, members: String.raw` \t` };
const ANY_IN_LINE: CharacterSet = { isNegated: true, members: String.raw`\n\r` };

export function tokenize(pattern: string, context: ParserContext): Token[] {
  const reader = new Reader(pattern, context);
  const tokens: Token[] = [];
  /** The flags of each open group. Dots match line breaks from the start. */
  const scopes = [{ flags: 's', offset: 0 }];
  const has = (flag: string) => scopes[scopes.length - 1].flags.includes(flag);
  const syntax = (source: string) => tokens.push({ type: 'syntax', source });
  const character = (value: string, isEscaped: boolean) =>
    tokens.push({ type: 'character', value, isEscaped, ignoresCase: has('i') });
  const set = (members: CharacterSet) => tokens.push({ type: 'set', set: members, ignoresCase: has('i') });

  function group(offset: number): void {
    const switched = reader.take(/\?([a-zA-Z]*)(?:-([a-zA-Z]+))?([:)])/y);
    const [, on = '', off = '', end] = switched ?? [];
    const unknown = /[^imsux]/.exec(on + off);
    if (unknown) reader.fail(`the flag ${unknown[0]} is not supported`, offset, 'the flags are i, m, s, u and x');
    const scope = scopes[scopes.length - 1];
    const flags = [...scope.flags, ...on].filter((flag) => !off.includes(flag)).join('');
    if (end === ')') {
      scope.flags = flags;
      return;
    }
    if (reader.take(/\?>/y)) reader.fail('atomic groups are not supported', offset, 'write (?:…)');
    scopes.push({ flags, offset });
    syntax(switched ? '(?:' : `(${reader.take(/\?(?:<?[=!]|<[a-zA-Z]\w*>)/y)?.[0] ?? ''}`);
  }

  function escaped(): void {
    const quoted = reader.take(/Q(.*?)(?:\\E|$)/sy);
    const reference = reader.take(/[1-9]|k<\w+>/y);
    const assertion = !quoted && !reference && reader.take(/[AzZbBR]/y);
    if (quoted) for (const value of quoted[1]) character(value, true);
    else if (reference) syntax(`(?:\\${reference[0]})`);
    else if (assertion) syntax(ASSERTIONS[assertion[0]]);
    else {
      const meant = readEscape(reader);
      if (typeof meant === 'string') character(meant, true);
      else set(meant);
    }
  }

  while (!reader.atEnd) {
    const { offset } = reader;
    if (has('x') && reader.take(/\s+|#.*/y)) continue;
    if (reader.peek(/\*\/?>/y) && reader.peek(/(?<=<\/?[a-zA-Z][\w:-]* ?|=\s*(?:"[^"]*"|'[^']*') ?)/y)) {
      reader.offset++;
      const last = tokens.at(-1);
      if (last?.type === 'character' && last.value === ' ') tokens.pop();
      tokens.push({ type: 'attributes', followsName: !/["'] ?$/.test(pattern.slice(offset - 2, offset)) });
      continue;
    }
    // Spaces at the end of a line cannot be seen, and editors add and drop them.
    if (reader.peek(/(?<![> \t])[ \t]+\n(?!\s*<)/y)) {
      reader.take(/[ \t]+/y);
      set(BLANK);
      tokens.push({ type: 'quantifier', source: '*' });
    }
    const quantifier = reader.take(/(?:[*+?]|\{\d+(?:,\d*)?\})\??/y);
    if (quantifier) {
      if (reader.peek(/\+/y)) reader.fail('possessive quantifiers are not supported', offset, 'leave out the last +');
      tokens.push({ type: 'quantifier', source: quantifier[0] });
      continue;
    }
    const next = reader.character();
    if (next === '(') group(offset);
    else if (next === '\\') escaped();
    else if (next === '[') set(readClass(reader));
    else if (next === '.') set(has('s') ? ANY : ANY_IN_LINE);
    else if (next === '^') syntax(has('m') ? String.raw`(?<![^\n\r])` : '^');
    else if (next === '$') syntax(has('m') ? String.raw`(?![^\n\r])` : ASSERTIONS.Z);
    else if (next === '|') syntax(next);
    else if (next !== ')') character(next, false);
    else if (scopes.pop() && scopes.length > 0) syntax(next);
    else reader.fail('this ) closes no group', offset, 'write \\) for the character');
  }
  if (scopes.length > 1) reader.fail('this group is never closed', scopes[1].offset, 'write \\( for the character');
  return tokens;
}
