// Finds whole words and phrases in a text, in any case and any form of their characters.
import { LONGEST_RUN } from '../../base/limits.ts';
import { REPEATED } from '../segments/patterns.ts';
import { UNSPACED } from '../segments/words.ts';

/** A soft hyphen or a zero-width character, which can stand in a word unseen. */
const UNSEEN = /[\u00ad\u200b\u2060\ufeff]/;
const WORD_CHARACTER = `(?!${UNSPACED.source})[\\p{L}\\p{N}\\p{M}]`;
export const CHARACTER = new RegExp(`(?!${UNSEEN.source})\\S\\p{M}${REPEATED}`, 'gu');
/** A word, or any other character but whitespace. In a script without spaces, each character is one. */
const TOKEN = new RegExp(`(?:${WORD_CHARACTER}${UNSEEN.source}*){1,${LONGEST_RUN}}|${CHARACTER.source}`, 'gu');

/** Words and phrases, by their tokens. */
interface Trie {
  isEnd: boolean;
  next: Map<string, Trie>;
}

/** How a UTF-16 code unit takes part in tokens. */
enum Role {
  Unknown,
  Space,
  InWord,
  Alone,
  /** Its token, or the form in which it is compared, depends on its neighbours or is several units. */
  Involved,
}

const IS_IN_WORD = new RegExp(WORD_CHARACTER, 'u');
/** Marks, halves of characters, Hangul letters that join into syllables, and sigma, which has a final form. */
const INVOLVED = new RegExp(`[\\p{M}\\p{Cs}\\u1100-\\u11ff\\u03c2\\u03c3]|${UNSEEN.source}`, 'u');
const HASH_MASK = 0xffff;

// Filled in for each code unit when it is first met.
const roles = new Uint8Array(0x10000);
const foldedCodes = new Uint16Array(0x10000);

export class WordList {
  private readonly root: Trie = { isEnd: false, next: new Map() };
  /** Of the tokens that the words start with. */
  private readonly firstHashes = new Set<number>();

  constructor(words: readonly string[]) {
    for (const word of words) {
      let node = this.root;
      for (const token of word.matchAll(TOKEN)) {
        const key = keyOf(word, token, node === this.root);
        const child = node.next.get(key) ?? { isEnd: false, next: new Map() };
        node.next.set(key, child);
        node = child;
      }
      node.isEnd = true;
    }
    for (const key of this.root.next.keys()) {
      this.firstHashes.add(key.split('').reduce((hash, unit) => hashed(hash, unit.charCodeAt(0)), 0));
    }
  }

  /** The ranges of the listed words, in order and apart. Phrases that overlap are all covered. */
  *rangesIn(text: string): Generator<[start: number, stop: number]> {
    let covered = 0;
    for (let at = this.nextCandidate(text, 0); ; ) {
      const first = tokenFrom(text, at);
      if (first === null) return;
      at = first.index + first[0].length;
      // Within a run of many tokens, each search would read to its end.
      if (first[0].length < LONGEST_RUN) at = this.nextCandidate(text, at);
      const stop = this.longestMatchStop(text, first);
      if (stop <= covered) continue;
      yield [Math.max(first.index, covered), stop];
      covered = stop;
    }
  }

  /** 0 if nothing that is listed starts with this token. */
  private longestMatchStop(text: string, first: RegExpExecArray): number {
    let stop = 0;
    let at = first.index + first[0].length;
    for (let node = this.root.next.get(keyOf(text, first, true)); node !== undefined; ) {
      if (node.isEnd) stop = at;
      const token = node.next.size === 0 ? null : tokenFrom(text, at);
      if (token === null) break;
      at = token.index + token[0].length;
      node = node.next.get(keyOf(text, token, false));
    }
    return stop;
  }

  /** Skips the tokens that surely start nothing that is listed, many times faster than `TOKEN` reads them. */
  private nextCandidate(text: string, from: number): number {
    const { length } = text;
    for (let at = from; at < length; ) {
      const start = at;
      const code = text.charCodeAt(at++);
      const role = roleOf(code);
      if (role === Role.Space) continue;
      if (role === Role.Involved) return start;
      let hash = hashed(0, foldedCodes[code]);
      for (; at < length; at++) {
        const next = text.charCodeAt(at);
        const nextRole = roleOf(next);
        if (nextRole === Role.Involved) return start;
        if (role !== Role.InWord || nextRole !== Role.InWord) break;
        hash = hashed(hash, foldedCodes[next]);
      }
      if (this.firstHashes.has(hash)) return start;
    }
    return length;
  }
}

function tokenFrom(text: string, at: number): RegExpExecArray | null {
  TOKEN.lastIndex = at;
  const token = TOKEN.exec(text);
  TOKEN.lastIndex = 0;
  return token;
}

/** A token in the form that is compared. A space in front says that whitespace precedes it. */
function keyOf(text: string, { 0: token, index }: RegExpExecArray, isFirst: boolean): string {
  return (!isFirst && /\s/.test(text[index - 1]) ? ' ' : '') + folded(token);
}

function folded(token: string): string {
  if (/^\w+$/.test(token)) return token.toLowerCase();
  return token.split(UNSEEN).join('').normalize('NFKC').replace('’', "'").toUpperCase().toLowerCase();
}

function hashed(hash: number, code: number): number {
  return (hash * 31 + code) & HASH_MASK;
}

function roleOf(code: number): Role {
  return roles[code] || learnRole(code);
}

function learnRole(code: number): Role {
  const character = String.fromCharCode(code);
  const form = folded(character);
  foldedCodes[code] = form.charCodeAt(0);
  if (form.length !== 1 || INVOLVED.test(character) || INVOLVED.test(form)) roles[code] = Role.Involved;
  else if (/\s/.test(character)) roles[code] = Role.Space;
  else roles[code] = IS_IN_WORD.test(character) ? Role.InWord : Role.Alone;
  return roles[code];
}
