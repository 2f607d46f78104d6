import { lastAtOrBelow } from '../../base/binary-search.ts';
import { splitOnWhitespace } from '../../base/whitespace.ts';
import { AttributeKey, getAttribute } from '../../tree/attributes.ts';
import { findElement } from '../../tree/document.ts';
import { Kind, NONE, ROOT } from '../../tree/layout.ts';
import { elementName } from '../../tree/names.ts';
import { plainValue } from '../../tree/plain-value.ts';
import { holdsRawText } from '../../tree/serialize.ts';
import { Tag } from '../../tree/tags.ts';
import { textValue } from '../../tree/text-content.ts';
import type { Tree } from '../../tree/tree.ts';
import { wordsOf } from './names.ts';

const [MOST_WORDS, MOST_READ] = [20, 300];
const CLASS = new AttributeKey('class');
const outlines = new WeakMap<Tree, Outline>();

export function outlineOf(tree: Tree): Outline {
  if (!outlines.has(tree)) outlines.set(tree, new Outline(tree));
  return outlines.get(tree) as Outline;
}

/** Text as it is compared: spacing differs between markup and what people type, so there is none. */
export function squeeze(text: string): string {
  return text.replace(/[\s\u00ad\u200b]+/g, '');
}

/** What learning and repairing ask of a page again and again, worked out in one pass. Nodes are ids. */
export class Outline {
  readonly tree: Tree;
  /** All text of the page, squeezed. A node's part runs from `offsets[id]` to `offsets[tree.end(id)]`. */
  readonly letters: string;
  readonly offsets: Int32Array;
  /** Elements have the same number here if the same tags lead to them from the root. */
  readonly paths: Int32Array;
  private readonly onPath: number[][] = [[ROOT]];
  private readonly knownClasses: (string[] | undefined)[];
  private readonly splitClasses = new Map<string, string[]>();
  private readonly knownTexts = new Map<number, string>();
  private readonly knownWords = new Map<number, string[]>();
  private readonly previousElements: Int32Array;
  private firstHeading: number | undefined;

  constructor(tree: Tree) {
    const end = tree.end(ROOT);
    this.tree = tree;
    this.offsets = new Int32Array(end + 1);
    this.paths = new Int32Array(end);
    this.knownClasses = new Array(end);
    this.previousElements = new Int32Array(end).fill(NONE);
    const lastChildren = new Int32Array(end).fill(NONE);
    const pathNumbers = new Map<number, number>();
    let letters = '';
    for (let id = ROOT + 1; id < end; id++) {
      const parent = tree.parent(id);
      if (tree.kind(id) === Kind.Text && !isCode(tree, parent)) letters += squeeze(textValue(tree, id));
      this.offsets[id + 1] = letters.length;
      if (tree.kind(id) !== Kind.Element) continue;
      const step = tree.tag(id) * end + this.paths[parent];
      if (!pathNumbers.has(step)) pathNumbers.set(step, this.onPath.push([]) - 1);
      this.paths[id] = pathNumbers.get(step) as number;
      this.onPath[this.paths[id]].push(id);
      this.previousElements[id] = lastChildren[parent];
      lastChildren[parent] = id;
    }
    this.letters = letters;
  }

  /** The elements of the page, in groups that have one path. */
  get groups(): number[][] {
    return this.onPath.slice(1);
  }

  /** The text of the first `<h1>`, which is this page's own data. */
  get headline(): string {
    this.firstHeading ??= findElement(this.tree, Tag.h1, ROOT);
    return this.firstHeading === NONE ? '' : this.text(this.firstHeading);
  }

  samePath(element: number): number[] {
    return this.onPath[this.paths[element]];
  }

  name(element: number): string {
    return elementName(this.tree, element);
  }

  /** Elements with the same attribute share the array. */
  classes(element: number): readonly string[] {
    let classes = this.knownClasses[element];
    if (classes === undefined) {
      const attribute = getAttribute(this.tree, element, CLASS) ?? '';
      classes = this.splitClasses.get(attribute) ?? splitOnWhitespace(attribute);
      this.splitClasses.set(attribute, classes);
      this.knownClasses[element] = classes;
    }
    return classes;
  }

  /** A node's value, as a recipe reads it by default. */
  text(id: number): string {
    if (!this.knownTexts.has(id)) this.knownTexts.set(id, plainValue(this.tree, id));
    return this.knownTexts.get(id) as string;
  }

  /** The first words of an element's text. Those of each text node are kept, as all around it ask for them. */
  words(element: number): string[] {
    const { tree, offsets, knownWords } = this;
    const words: string[] = [];
    for (let at = offsets[element]; at < offsets[tree.end(element)] && words.length < MOST_WORDS; ) {
      const node = this.textNodeAt(at);
      if (!knownWords.has(node)) knownWords.set(node, wordsOf(textValue(tree, node).trim().slice(0, MOST_READ)));
      for (const word of knownWords.get(node) as string[]) if (words.length < MOST_WORDS) words.push(word);
      at = offsets[node + 1];
    }
    return words;
  }

  /** How much text a node holds, spaces aside. */
  length(id: number): number {
    return this.offsets[this.tree.end(id)] - this.offsets[id];
  }

  /** The part of `letters` that a node holds. */
  lettersOf(id: number): string {
    return this.letters.slice(this.offsets[id], this.offsets[this.tree.end(id)]);
  }

  contains(outer: number, inner: number): boolean {
    return outer <= inner && inner < this.tree.end(outer);
  }

  /** The node itself if it is an element, or else the one that holds it. */
  elementOf(id: number): number {
    return id === ROOT || this.tree.kind(id) === Kind.Element ? id : this.tree.parent(id);
  }

  previous(element: number): number {
    return this.previousElements[element];
  }

  children(element: number): number[] {
    const { tree } = this;
    const children: number[] = [];
    for (let id = tree.firstChild(element); id !== NONE; id = tree.nextSibling(id)) {
      if (tree.kind(id) === Kind.Element) children.push(id);
    }
    return children;
  }

  /** An element's place among its siblings of the same name, from 1. */
  position(element: number): number {
    const peers = this.samePath(element);
    return lastAtOrBelow(peers, element) - lastAtOrBelow(peers, this.tree.parent(element));
  }

  /** The elements around one, nearest first, that lie below `top`. */
  ancestors(element: number, top = ROOT): number[] {
    const found: number[] = [];
    for (let id = this.tree.parent(element); id > top; id = this.tree.parent(id)) found.push(id);
    return found;
  }

  /** The innermost element that holds all of these nodes. */
  around(ids: readonly number[]): number {
    let holder = this.elementOf(ids[0]);
    for (const id of ids) while (!this.contains(holder, id)) holder = this.tree.parent(holder);
    return holder;
  }

  /** The text node that has the letter at this offset. */
  textNodeAt(offset: number): number {
    return lastAtOrBelow(this.offsets, offset);
  }
}

function isCode(tree: Tree, element: number): boolean {
  const tag = tree.tag(element);
  const isPartOfImage =
    tree.xml === null && tree.htmlTag(element) === Tag.none && (tag === Tag.title || tag === Tag.style);
  return isPartOfImage || holdsRawText(tree.htmlTag(element));
}
