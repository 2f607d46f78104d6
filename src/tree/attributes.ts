import { UsageError } from '../base/errors.ts';
import { asciiLowerCase, isAscii } from '../base/strings.ts';
import { isWhitespace } from '../base/whitespace.ts';
import { adjustAttributeName } from './foreign-names.ts';
import { attributeHead, END, HEAD, KIND_MASK, Kind, NONE, ROW, SPLIT, START, STOP } from './layout.ts';
import type { Source } from './source.ts';
import type { Tree } from './tree.ts';
import { firstOf, WORD, wordOf } from './words.ts';

const SLASH = 0x2f;
const EQUALS = 0x3d;
const GREATER_THAN = 0x3e;
/** Longer names, like those outside ASCII, are decoded to be compared. */
const LONGEST_QUICK_NAME = 255;

/** An attribute name made ready for lookups. Make it once and keep it. Case matters only in XML. */
export class AttributeKey {
  /** In lower case. */
  readonly name: string;
  readonly written: string;
  /** What the HEAD of a matching row is; NONE where the source's characters cannot be compared in place. */
  readonly head: number;
  /** A name that fits in a word, as that word; else 0. */
  readonly word: number;

  constructor(name: string) {
    this.name = asciiLowerCase(name);
    this.written = name;
    const isQuick = name.length <= LONGEST_QUICK_NAME && isAscii(name);
    this.head = isQuick ? attributeHead(name.length, name.charCodeAt(0)) : NONE;
    this.word = name.length <= WORD ? wordOf(this.name) : 0;
  }
}

const MOST_KEPT_KEYS = 1000;
const keptKeys = new Map<string, AttributeKey>();
let lastKey = new AttributeKey('href');

/** The key for a name that is known only at the time of the lookup. */
export const attributeKey = (name: string): AttributeKey => {
  if (name === lastKey.written) return lastKey;
  let key = keptKeys.get(name);
  if (key === undefined) {
    if (typeof name !== 'string') throw new UsageError(`an attribute's name must be a string, not ${typeof name}`);
    if (keptKeys.size === MOST_KEPT_KEYS) keptKeys.clear();
    key = new AttributeKey(name);
    keptKeys.set(name, key);
  }
  lastKey = key;
  return key;
};

/** The id of an element's attribute, or NONE. Other kinds of node have none. */
export const findAttribute = (tree: Tree, element: number, key: AttributeKey): number => {
  if (key.head === NONE) return findByDecodedName(tree, element, tree.xml === null ? key.name : key.written);
  const { rows } = tree;
  const end = rows[element * ROW + END];
  for (let id = element + 1; id < end; id++) {
    const head = rows[id * ROW + HEAD];
    if (head === key.head && isNamed(tree.source, rows[id * ROW + START], key)) {
      if (tree.xml === null || tree.source.has(rows[id * ROW + START], key.written)) return id;
    }
    if ((head & KIND_MASK) !== Kind.Attribute) break;
  }
  return NONE;
};

/** Short names, such as `href`, are nearly always in lower case, which one comparison confirms. */
const isNamed = (source: Source, start: number, { name, word }: AttributeKey): boolean =>
  (word !== 0 && firstOf(source.words.getInt32(start, true), name.length) === word) || source.spells(start, name);

/** The decoded value of an element's attribute, or `null`. */
export const getAttribute = (tree: Tree, element: number, key: AttributeKey): string | null => {
  const id = findAttribute(tree, element, key);
  return id === NONE ? null : attributeValue(tree, id);
};

export const attributeValue = ({ rows, source }: Tree, id: number): string =>
  source.attributeValue(rows[id * ROW + SPLIT], rows[id * ROW + STOP]);

/** The name with any prefix, as in `xlink:href` or `viewBox`. */
export function attributeName(tree: Tree, id: number): string {
  if (tree.xml !== null) return tree.source.markup(tree.start(id), attributeNameStop(tree.source, tree.start(id)));
  return adjustAttributeName(attributeNameAt(tree.source, tree.start(id)), tree.namespace(tree.parent(id)));
}

/** The lower-case name that starts at `start`. */
export function attributeNameAt(source: Source, start: number): string {
  return source.name(start, attributeNameStop(source, start));
}

export function attributeNameStop({ codes }: Source, start: number): number {
  let stop = start + 1;
  for (; ; stop++) {
    const code = codes[stop];
    if (code === EQUALS || code === SLASH || code === GREATER_THAN || isWhitespace(code)) break;
  }
  return stop;
}

/** An element's attributes by name, in order. The rows keep repeats; only the first of each counts. */
export function attributesOf(tree: Tree, element: number): Map<string, number> {
  const attributes = new Map<string, number>();
  const end = tree.contentStart(element);
  for (let id = element + 1; id < end; id++) {
    const name = attributeName(tree, id);
    if (!attributes.has(name)) attributes.set(name, id);
  }
  return attributes;
}

function findByDecodedName(tree: Tree, element: number, name: string): number {
  const end = tree.contentStart(element);
  for (let id = element + 1; id < end; id++) {
    if ((tree.xml === null ? attributeNameAt(tree.source, tree.start(id)) : attributeName(tree, id)) === name)
      return id;
  }
  return NONE;
}
