import { asciiLowerCase } from '../base/strings.ts';
import { elementHead, HEAD, KIND_AND_NAME_MASK, KIND_MASK, Kind, NAME_SHIFT, NONE, ROW } from '../tree/layout.ts';
import { skipToTag } from '../tree/tag-chains.ts';
import { knownTag, Tag } from '../tree/tags.ts';
import type { Tree } from '../tree/tree.ts';
import { allOf, type Run, type Test } from './run.ts';

/** The part of a filter that a row's HEAD decides. */
export interface NodeTest {
  /** Indexed by `slotOf(head)`. Without one, the test is for one element name. */
  readonly sieve: Uint8Array | null;
  readonly name: string;
  /** For XML, where case counts. */
  readonly written: string;
  /** `Tag.none` if each page numbers the name in its own way. */
  readonly tag: Tag;
}

const KIND_BITS = 3;
const SLOTS = 256 << KIND_BITS;

/** The kind and the low byte of the name, so that a sieve tests both without a branch. */
const slotOf = (head: number): number => (((head >>> NAME_SHIFT) & 0xff) << KIND_BITS) | (head & KIND_MASK);

export function ofKind(...kinds: Kind[]): NodeTest {
  const sieve = new Uint8Array(SLOTS);
  for (const kind of kinds) for (let slot: number = kind; slot < SLOTS; slot += 1 << KIND_BITS) sieve[slot] = 1;
  return { sieve, name: '', written: '', tag: Tag.none };
}

/** Elements of this name; in HTML, in any case and any namespace. */
export function named(written: string): NodeTest {
  const name = asciiLowerCase(written);
  return { sieve: null, name, written, tag: knownTag(name) };
}

/** The number that a name has in every page, XML included, or `Tag.none`. */
function fixedTag({ name, written, tag }: NodeTest): Tag {
  return name === written ? tag : Tag.none;
}

export const ELEMENTS = ofKind(Kind.Element);
export const TEXTS = ofKind(Kind.Text);
export const ATTRIBUTES = ofKind(Kind.Attribute);
export const NO_NODES = ofKind();
/** All that a walk can meet: attributes are on no axis but their own, and the DOCTYPE is on none. */
export const NODES = ofKind(Kind.Element, Kind.Text, Kind.Comment, Kind.Instruction, Kind.Document, Kind.Fragment);

/** A condition on one node: a CSS selector, or an XPath node test with the predicates that ignore position. */
export class Filter {
  readonly nodes: NodeTest;
  /** Asked only of the nodes that pass the node test. */
  readonly test: Test | null;
  /** Whether the verdict depends on `:scope` or on variables, and so holds for one run only. */
  readonly perRun: boolean;
  /** For `#id` and the like, the HEAD of the attribute, which is rarer than elements and so better to scan for. */
  private readonly attributeHead: number;

  constructor(nodes: NodeTest, test: Test | null = null, perRun = false) {
    this.nodes = nodes;
    this.test = test;
    this.perRun = perRun;
    this.attributeHead = nodes === ELEMENTS ? (test?.needs?.head ?? NONE) : NONE;
  }

  /** A filter that passes what any of these does, and still takes one scan. */
  static anyOf(filters: Filter[]): Filter {
    if (filters.length === 1) return filters[0];
    const sieve = new Uint8Array(SLOTS);
    const tests = new Set(
      filters.map(({ nodes }) => nodes.sieve ?? (fixedTag(nodes) || (ELEMENTS.sieve as Uint8Array))),
    );
    for (const passed of tests) {
      if (typeof passed === 'number') sieve[slotOf(elementHead(passed))] = 1;
      else for (let slot = 0; slot < SLOTS; slot++) sieve[slot] |= passed[slot];
    }
    const test: Test = (run, id) => {
      for (const filter of filters) if (filter.matches(run, id)) return true;
      return false;
    };
    const perRun = filters.some((filter) => filter.perRun);
    return new Filter({ sieve, name: '', written: '', tag: Tag.none }, test, perRun);
  }

  and(test: Test, perRun = false): Filter {
    return new Filter(this.nodes, this.test ? allOf([this.test, test]) : test, this.perRun || perRun);
  }

  passesNodeTest(tree: Tree, id: number): boolean {
    const head = tree.rows[id * ROW + HEAD];
    const { sieve } = this.nodes;
    return sieve === null ? (head & KIND_AND_NAME_MASK) === this.headIn(tree) : sieve[slotOf(head)] !== 0;
  }

  matches(run: Run, id: number): boolean {
    return this.passesNodeTest(run.tree, id) && (this.test === null || this.test(run, id));
  }

  /** The first match among the ids from `from` up to `to`, or NONE. */
  find(run: Run, from: number, to: number): number {
    if (this.attributeHead !== NONE) return this.findByAttribute(run, from, to);
    const { rows } = run.tree;
    const { test } = this;
    const { sieve } = this.nodes;
    const head = sieve === null ? this.headIn(run.tree) : NONE;
    for (let id = from; ; id++) {
      id =
        sieve === null
          ? findHead(rows, skipToTag(run.tree, head >>> NAME_SHIFT, id), to, head)
          : findInSieve(rows, id, to, sieve);
      if (id === NONE || test === null || test(run, id)) return id;
    }
  }

  private findByAttribute(run: Run, from: number, to: number): number {
    const { tree } = run;
    // The last element's attributes may lie beyond `to`.
    let stop = to;
    while (stop < tree.size && tree.kind(stop) === Kind.Attribute) stop++;
    for (let id = from, untested = from; ; id++) {
      id = findHead(tree.rows, id, stop, this.attributeHead);
      if (id === NONE) return NONE;
      const element = tree.parent(id);
      if (element >= untested && (this.test as Test)(run, element)) return element;
      untested = Math.max(untested, element + 1);
    }
  }

  private headIn(tree: Tree): number {
    if (tree.xml !== null) return elementHead(tree.xml.find(this.nodes.written));
    return elementHead(this.nodes.tag || tree.tagNames.find(this.nodes.name));
  }
}

// These take four rows a turn, because V8 spends more on each turn of a loop than on the test. `| 0` spares it a
// check for overflow.

const headOf = (rows: Int32Array, at: number, ahead: number): number => rows[(at + ahead * ROW + HEAD) | 0];

function findHead(rows: Int32Array, from: number, to: number, head: number): number {
  let id = from | 0;
  for (let at = id * ROW; id < ((to - 3) | 0); id = (id + 4) | 0, at = (at + 4 * ROW) | 0) {
    if ((headOf(rows, at, 0) & KIND_AND_NAME_MASK) === head) return id;
    if ((headOf(rows, at, 1) & KIND_AND_NAME_MASK) === head) return id + 1;
    if ((headOf(rows, at, 2) & KIND_AND_NAME_MASK) === head) return id + 2;
    if ((headOf(rows, at, 3) & KIND_AND_NAME_MASK) === head) return id + 3;
  }
  for (; id < to; id++) if ((rows[id * ROW + HEAD] & KIND_AND_NAME_MASK) === head) return id;
  return NONE;
}

function findInSieve(rows: Int32Array, from: number, to: number, sieve: Uint8Array): number {
  let id = from | 0;
  for (let at = id * ROW; id < ((to - 3) | 0); id = (id + 4) | 0, at = (at + 4 * ROW) | 0) {
    const firstTwo = sieve[slotOf(headOf(rows, at, 0))] | sieve[slotOf(headOf(rows, at, 1))];
    if ((firstTwo | sieve[slotOf(headOf(rows, at, 2))] | sieve[slotOf(headOf(rows, at, 3))]) !== 0) break;
  }
  for (; id < to; id++) if (sieve[slotOf(rows[id * ROW + HEAD])] !== 0) return id;
  return NONE;
}
