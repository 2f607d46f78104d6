// The words in an element's names and at the start of a block, each of which may have a weight.
import { keepShape } from '../../base/shapes.ts';
import { AttributeKey } from '../../tree/attributes.ts';
import { Kind } from '../../tree/layout.ts';
import { IDLE_TREE, type Tree } from '../../tree/tree.ts';
import { firstOf, HIGH_BITS, LOW_BITS, markNonLetters, WORD } from '../../tree/words.ts';

/** A word is known by its letters after one of these marks. */
export enum Mark {
  Tag = 0x3c,
  Name = 0x2e,
  Text = 0x22,
}

export interface Vocabulary {
  /** If not, it is asked for a word each time that the word occurs. */
  isFixed?: boolean;
  /** The word stands in this range of the source, or is the name of the tag `start`. */
  weightOf(hash: number, mark: Mark, start: number, stop: number): number;
}

const NAMING = ['class', 'id', 'role', 'itemprop'].map((name) => new AttributeKey(name).head);
const ARIA_HIDDEN = new AttributeKey('aria-hidden').head;
const CASE_BIT = 0x20;
const GOLDEN_RATIO = 0x9e3779b1 | 0;
/** Beyond these lie only long lists of utility classes, and the middle of a text. */
const LONGEST_NAMES = 120;
const LONGEST_START = 48;

const mix = (hash: number, code: number) => (Math.imul(hash, 0x01000193) ^ code) | 0;

/** For a word with its mark, such as `.sidebar`. */
export function hashOf(word: string): number {
  let hash = word.charCodeAt(0);
  for (let at = 1; at < word.length; at++) hash = mix(hash, word.charCodeAt(at));
  return hash;
}

/** Adds up the weights of words. */
export class WordScorer {
  /** Of the tag and classes of the element that was last scored. */
  hash = 0;
  private readonly tree: Tree;
  private readonly vocabulary: Vocabulary;
  private readonly scoresOfNames = new Map<number, number>();
  private readonly tagHashes: number[] = [];

  constructor(tree: Tree, vocabulary: Vocabulary) {
    this.tree = tree;
    this.vocabulary = vocabulary;
  }

  ofElement(element: number): number {
    const { tree } = this;
    const tag = tree.tag(element);
    this.tagHashes[tag] ??= hashOf(`<${tree.tagNames.nameOf(tag)}`);
    this.hash = tag;
    let score = this.vocabulary.weightOf(this.tagHashes[tag], Mark.Tag, tag, 0);
    for (let id = element + 1; id < tree.end(element) && tree.kind(id) === Kind.Attribute; id++) {
      const head = tree.head(id);
      if (head === NAMING[0] || head === NAMING[1] || head === NAMING[2] || head === NAMING[3]) {
        const start = tree.split(id);
        const stop = tree.stop(id);
        const key = this.keyOf(start, stop);
        if (head === NAMING[0]) this.hash = mix(this.hash, key);
        score += this.ofNames(key, start, stop);
      } else if (head === ARIA_HIDDEN && tree.source.spells(tree.split(id), 'true')) {
        score += this.ofRange(Mark.Name, tree.start(id), tree.split(id), LONGEST_NAMES);
      }
    }
    return score;
  }

  ofText(text: number): number {
    const { tree } = this;
    const stop = tree.stop(text);
    let start = tree.start(text);
    while (start < stop && tree.source.codes[start] <= 0x20) start++;
    return this.ofRange(Mark.Text, start, stop, LONGEST_START);
  }

  /** A hash of names, in which digits hardly count, so that "item-12" looks like "item-34". */
  private keyOf(start: number, limit: number): number {
    const { words } = this.tree.source;
    const stop = Math.min(limit, start + LONGEST_NAMES);
    let key = 1;
    for (let at = start; at < stop; at += WORD) {
      const word = firstOf(words.getInt32(at, true), Math.min(stop - at, WORD));
      if ((word & HIGH_BITS) !== 0)
        return hashOf(this.tree.source.markup(start, limit).replace(/\d/g, '')) & 0x3fffffff;
      const letters = Math.imul((~markNonLetters(word) >>> 7) & LOW_BITS, 0xff);
      key = Math.imul(key ^ (word & letters), GOLDEN_RATIO);
      key ^= key >>> 15;
    }
    return key & 0x3fffffff;
  }

  /** A page repeats the same few classes. */
  private ofNames(key: number, start: number, stop: number): number {
    let score = this.scoresOfNames.get(key);
    if (score === undefined) {
      score = this.ofRange(Mark.Name, start, stop, LONGEST_NAMES);
      if (this.vocabulary.isFixed) this.scoresOfNames.set(key, score);
    }
    return score;
  }

  /** Words are runs of ASCII letters. A capital after a small letter starts a new one. */
  private ofRange(mark: Mark, start: number, limit: number, longest: number): number {
    const { codes, isUtf8 } = this.tree.source;
    let stop = Math.min(limit, start + longest);
    let score = 0;
    for (let at = start; at < stop; ) {
      const wordStart = at;
      let hash: number = mark;
      for (let lowerBefore = 0; at < stop; at++) {
        const code = codes[at];
        if (((code | CASE_BIT) - 0x61) >>> 0 >= 26 || lowerBefore > (code & CASE_BIT)) break;
        lowerBefore = code & CASE_BIT;
        hash = mix(hash, code | CASE_BIT);
      }
      if (at - wordStart > 1) {
        score += this.vocabulary.weightOf(hash, mark, wordStart, at);
      } else if (at === wordStart) {
        // The length is that of a string, also where offsets count bytes.
        if (isUtf8 && codes[at] >= 0xc0) stop = Math.min(limit, stop + (codes[at] < 0xe0 ? 1 : 2));
        at++;
      }
    }
    return score;
  }
}

const SLOT_BITS = 14;

export class WordWeights implements Vocabulary {
  readonly isFixed = true;
  private readonly hashes = new Int32Array(1 << SLOT_BITS);
  private readonly weights = new Float32Array(1 << SLOT_BITS);

  constructor(entries: Iterable<[word: string, weight: number]>) {
    for (const [word, weight] of entries) {
      const hash = hashOf(word);
      const slot = this.slotOf(hash);
      this.hashes[slot] = hash;
      this.weights[slot] = weight;
    }
  }

  weightOf(hash: number): number {
    return this.weights[this.slotOf(hash)];
  }

  private slotOf(hash: number): number {
    const { hashes } = this;
    let slot = Math.imul(hash, GOLDEN_RATIO) >>> (32 - SLOT_BITS);
    while (hashes[slot] !== hash && hashes[slot] !== 0) slot = (slot + 1) & ((1 << SLOT_BITS) - 1);
    return slot;
  }
}

keepShape(new WordScorer(IDLE_TREE, { weightOf: () => 0 }));
