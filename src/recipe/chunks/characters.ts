// Java's escapes and character classes.
import type { ParserContext } from '../extension.ts';

/** `members` is what stands between the brackets in JavaScript. */
export interface CharacterSet {
  isNegated: boolean;
  members: string;
}

/** In Java, unlike JavaScript, \s has no characters beyond ASCII. */
export const SPACES = String.raw`\t-\r `;
const CONTROLS: Record<string, string> = { t: '\t', n: '\n', r: '\r', f: '\f', a: '\x07', e: '\x1b' };
const SETS: Record<string, string> = {
  d: '0-9',
  w: '0-9A-Z_a-z',
  s: SPACES,
  h: String.raw`\t\p{Zs}`,
  v: String.raw`\n-\r\u0085\u2028\u2029`,
};
const POSIX_SETS = new Map([
  ['Lower', 'a-z'],
  ['Upper', 'A-Z'],
  ['Alpha', 'A-Za-z'],
  ['Digit', '0-9'],
  ['Alnum', '0-9A-Za-z'],
  ['XDigit', '0-9A-Fa-f'],
  ['Punct', String.raw`!-\/:-@\[-\x60\{-~`],
  ['Graph', '!-~'],
  ['Print', ' -~'],
  ['Blank', String.raw`\t `],
  ['Space', SPACES],
  ['ASCII', String.raw`\x00-\x7f`],
]);

/** A place in a pattern. */
export class Reader {
  offset = 0;
  private readonly text: string;
  private readonly context: ParserContext;

  constructor(text: string, context: ParserContext) {
    this.text = text;
    this.context = context;
  }

  get atEnd(): boolean {
    return this.offset >= this.text.length;
  }

  peek(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = this.offset;
    return sticky.exec(this.text);
  }

  take(sticky: RegExp): RegExpExecArray | null {
    const match = this.peek(sticky);
    this.offset += match?.[0].length ?? 0;
    return match;
  }

  character(): string {
    return this.take(/./suy)?.[0] ?? this.fail('the pattern ends too early', this.offset);
  }

  fail(reason: string, offset: number, hint?: string): never {
    return this.context.fail(reason, { offset, hint });
  }
}

/** A character as it is written in a JavaScript pattern, in a class or outside. */
export function literal(character: string): string {
  if (/\w/.test(character)) return character;
  const code = character.codePointAt(0) as number;
  return code < 0x80 ? `\\x${code.toString(16).padStart(2, '0')}` : `\\u{${code.toString(16)}}`;
}

/** What follows a backslash: one character or a set. */
export function readEscape(reader: Reader): string | CharacterSet {
  const offset = reader.offset - 1;
  const pair = reader.take(/u(d[89ab]\w\w)\\u(d[c-f]\w\w)/iy);
  if (pair) return String.fromCharCode(Number.parseInt(pair[1], 16), Number.parseInt(pair[2], 16));
  const hex = reader.take(/x([\da-fA-F]{2})|u([\da-fA-F]{4})|x\{((?:10|[\da-fA-F])?[\da-fA-F]{1,4})\}/y);
  if (hex) return String.fromCodePoint(Number.parseInt(hex[1] ?? hex[2] ?? hex[3], 16));
  const octal = reader.take(/0([0-3]?[0-7]{1,2})/y);
  if (octal) return String.fromCharCode(Number.parseInt(octal[1], 8));
  const property = reader.take(/([pP])(?:\{([\w=]+)\}|([A-Z]))/y);
  if (property) {
    const members = propertyMembers(property[2] ?? property[3]);
    return members
      ? { isNegated: property[1] === 'P', members }
      : reader.fail(`\\${property[0]} is not supported`, offset);
  }
  const letter = reader.character();
  if (!/[a-z\d]/i.test(letter)) return letter;
  const members = SETS[letter.toLowerCase()];
  if (members) return { isNegated: letter !== letter.toLowerCase(), members };
  return CONTROLS[letter] ?? reader.fail(`\\${letter} is not supported`, offset);
}

function propertyMembers(name: string): string | undefined {
  const bare = name.replace(/^Is/, '');
  const spellings = [`\\p{${bare}}`, `\\p{Script=${bare}}`];
  return POSIX_SETS.get(name) ?? spellings.find(isProperty);
}

function isProperty(source: string): boolean {
  try {
    return new RegExp(source, 'u').unicode;
  } catch {
    return false;
  }
}

/** What follows "[". */
export function readClass(reader: Reader): CharacterSet {
  const start = reader.offset - 1;
  const isNegated = reader.take(/\^/y) !== null;
  const item = () => {
    if (reader.atEnd) reader.fail('this class is never closed', start, 'write \\[ for the character');
    if (reader.peek(/\[|&&/y)) {
      reader.fail(
        'classes within classes, and && between them, are not supported',
        reader.offset,
        'write \\[ or \\& for the character',
      );
    }
    return reader.take(/\\/y) ? readEscape(reader) : reader.character();
  };
  let members = '';
  do {
    const first = item();
    if (typeof first !== 'string') members += first.isNegated ? complement(first.members, reader) : first.members;
    else if (!reader.take(/-(?!\]|\\[dwshvp])/iy)) members += literal(first);
    else members += `${literal(first)}-${literal(item() as string)}`;
  } while (!reader.take(/\]/y));
  return { isNegated, members };
}

/** The members of \S and its kind, for use within a class. */
function complement(members: string, reader: Reader): string {
  if (/^\\p\{[^}]*\}$/.test(members)) return members.replace('p', 'P');
  if (/\\[pu]/.test(members)) reader.fail('this negated escape is not supported within a class', reader.offset - 2);
  const set = new RegExp(`[${members}]`);
  const ascii = Array.from({ length: 0x80 }, (_, code) => String.fromCharCode(code));
  return (
    ascii
      .filter((one) => !set.test(one))
      .map(literal)
      .join('') + BEYOND_ASCII
  );
}

export const BEYOND_ASCII = String.raw`\u{80}-\u{10ffff}`;
