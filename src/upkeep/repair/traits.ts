// Describes each piece of a page by many small facts, of which a redesign leaves some standing.
import type { Outline } from '../../infer/selectors/outline.ts';
import { Appearance } from './appearance.ts';
import type { FactWriter } from './facts.ts';
import { meaningsOf, plainWords } from './meanings.ts';
import type { Piece } from './pieces.ts';
import { MOST_WORDS, wordsIn } from './words.ts';

const NEIGHBOURS = 6;
const ANCESTORS = 5;
const LEVEL_TOPICS = [0, 1, 2].map((level) => ({
  tag: `tag ${level}`,
  class: `class ${level}`,
  place: `place ${level}`,
  size: `size ${level}`,
}));
const AMONG_TOPICS = Array.from({ length: ANCESTORS }, (_, level) => `among ${level}`);

/** What a piece's ancestors tell of it: where the facts were written, and the ancestors' ranks and tags. */
interface Surroundings {
  from: number;
  to: number;
  route: string;
  path: string;
}

export class Describer {
  private readonly outline: Outline;
  private readonly anchors: Map<Piece, number[]>;
  private readonly facts: FactWriter;
  private readonly appearances = new Map<Piece, Appearance>();
  /** By parent, since siblings have the same. */
  private readonly surroundings = new Map<Piece | undefined, Surroundings>();
  private heading = '';
  private titleEnd = Number.POSITIVE_INFINITY;

  constructor(outline: Outline, anchors: Map<Piece, number[]>, facts: FactWriter) {
    this.outline = outline;
    this.anchors = anchors;
    this.facts = facts;
  }

  /** Must be called for the pieces in document order. */
  describe(piece: Piece): void {
    const own = this.appearanceOf(piece);
    this.noteContent(piece, own);
    this.noteMarkup(piece, own);
    this.noteChildren(piece);
    if (piece.parent) this.noteNeighbours(piece, piece.parent.children);
    this.notePlace(piece, own);
    this.noteAnchors(piece);
    this.noteHeadings(piece, own);
  }

  private appearanceOf(piece: Piece): Appearance {
    let appearance = this.appearances.get(piece);
    if (appearance === undefined) {
      appearance = new Appearance(this.outline, piece);
      this.appearances.set(piece, appearance);
    }
    return appearance;
  }

  private noteContent({ text, elements, length }: Piece, { label, shape }: Appearance): void {
    const { facts } = this;
    facts.note('text', 5, text);
    facts.noteAll('word', 5, wordsIn(this.outline, elements[0]));
    facts.note('label', 1.5, label);
    facts.note('shape', 2, shape);
    facts.noteRoughly('length', 1.5, Math.log2(length + 1));
  }

  private noteMarkup(piece: Piece, own: Appearance): void {
    const { facts } = this;
    facts.noteAll('tag', 2.5, own.tags);
    facts.noteAll('class', 3, own.classes);
    facts.noteAll('role', 4, own.roles);
    const key = this.keyOf(piece, own);
    facts.note('key', 5, key);
    const words = key === '' ? own.nameWords : [...new Set([...own.nameWords, ...plainWords([key])])];
    facts.noteAll('name', 2.5, words);
    facts.noteAll('meaning', 5, meaningsOf(own.tags.concat(words), own.values.concat(piece.text)));
    facts.noteAll('attribute', 1.2, own.attributes);
    facts.noteAll('value', 2.5, own.values);
    facts.note('classes', 0.5, own.classes.length);
  }

  /** What names a value, wherever it stands: the header of its column, or a label before it or at its start. */
  private keyOf({ parent, rank, children }: Piece, own: Appearance): string {
    const only = children.length === 1 ? this.appearanceOf(children[0]) : undefined;
    if (only?.isLabel) return only.label;
    if (parent === undefined || own.isLabel) return '';
    const columns = parent.children.length;
    const headers = this.headersIn(parent.parent?.parent, columns) ?? this.headersIn(parent.parent, columns);
    if (headers) return this.appearanceOf(headers[rank]).label;
    const before = rank > 0 ? this.appearanceOf(parent.children[rank - 1]) : undefined;
    return before?.isLabel ? before.label : '';
  }

  private headersIn(table: Piece | undefined, columns: number): Piece[] | undefined {
    const cells = table?.children[0].children;
    const isHeader = (cell: Piece) => this.appearanceOf(cell).tags.includes('th');
    return cells?.length === columns && cells.every(isHeader) ? cells : undefined;
  }

  private noteChildren({ children }: Piece): void {
    const { facts } = this;
    facts.note('children', 1, Math.min(children.length, 12));
    const tags: string[] = [];
    const words: string[] = [];
    const shapes: string[] = [];
    for (let at = 0; at < children.length && at < NEIGHBOURS; at++) {
      const child = this.appearanceOf(children[at]);
      tags.push(...child.tags);
      words.push(...child.nameWords);
      shapes.push(child.shape);
    }
    facts.noteAll('child tag', 1.2, tags);
    facts.noteAll('child name', 1.2, words.slice(0, MOST_WORDS));
    facts.noteAll('child shape', 1, shapes);
  }

  private noteNeighbours({ rank }: Piece, siblings: Piece[]): void {
    const { facts } = this;
    const labels: string[] = [];
    const shapes: string[] = [];
    for (let at = Math.max(0, rank - NEIGHBOURS / 2); at < siblings.length && at <= rank + NEIGHBOURS / 2; at++) {
      if (at === rank) continue;
      const { label, shape } = this.appearanceOf(siblings[at]);
      labels.push(label);
      shapes.push(shape);
    }
    // In a pair, such as a table's row of a name and a value, each tells what the other is.
    facts.noteAll('beside', siblings.length === 2 ? 5 : 2, labels);
    facts.noteAll('beside shape', 1, shapes);
    const before = rank > 0 ? this.appearanceOf(siblings[rank - 1]) : undefined;
    const after = rank + 1 < siblings.length ? this.appearanceOf(siblings[rank + 1]) : undefined;
    facts.note('before', 2.5, before?.label ?? '');
    facts.note('after', 1, after?.label ?? '');
    facts.noteAll('before tag', 0.7, before?.tags ?? ['none']);
    facts.noteAll('after tag', 0.5, after?.tags ?? ['none']);
    facts.note('rank', 1, rank);
    facts.note('siblings', 1, siblings.length);
  }

  private notePlace({ parent, rank, elements }: Piece, own: Appearance): void {
    const { facts, outline } = this;
    let around = this.surroundings.get(parent);
    if (around) facts.repeat(around.from, around.to);
    else {
      around = this.noteSurroundings(parent);
      this.surroundings.set(parent, around);
    }
    facts.note('route', 1.5, rank + around.route);
    facts.note('path', 1.5, own.innerTag + around.path);
    facts.noteRoughly('repeats', 1, Math.log2(outline.samePath(elements[0]).length));
    facts.noteRoughly('height', 1, (10 * outline.offsets[elements[0]]) / (outline.letters.length + 1));
  }

  private noteSurroundings(parent: Piece | undefined): Surroundings {
    const from = this.facts.size;
    let route = '';
    let path = '';
    let lineage = '';
    for (let outer = parent, level = 0; outer && level < ANCESTORS; outer = outer.parent, level++) {
      if (level < LEVEL_TOPICS.length) this.noteAncestor(outer, level);
      route += `,${outer.rank}`;
      path += `,${this.appearanceOf(outer).innerTag}`;
      lineage += `,${outer.children.length}`;
    }
    this.facts.note('lineage', 1.5, lineage);
    return { from, to: this.facts.size, route, path };
  }

  private noteAncestor(outer: Piece, level: number): void {
    const { facts } = this;
    const { tags, classes, roles, nameWords } = this.appearanceOf(outer);
    const { parent, rank, length } = outer;
    const share = 1 / (level + 1);
    const topics = LEVEL_TOPICS[level];
    facts.noteAll(topics.tag, share, tags);
    facts.noteAll(topics.class, 1.5 * share, roles.concat(classes).slice(0, NEIGHBOURS));
    facts.noteAll('outer name', 1.5 * share, nameWords.slice(0, NEIGHBOURS));
    facts.note(topics.place, 0.7, `${rank}/${parent?.children.length}`);
    facts.noteRoughly(topics.size, 0.7, Math.log2(length + 1));
    if (parent && rank > 0) facts.note('outer before', share, this.appearanceOf(parent.children[rank - 1]).label);
  }

  /** Those within it, those of the nearest surroundings that are known again, and those of the next larger ones. */
  private noteAnchors(piece: Piece): void {
    let inner = this.anchors.get(piece);
    if (inner) this.facts.noteAll('holds', 2, inner);
    for (let outer = piece.parent, level = 0, found = 0; outer && found < 2 && level < ANCESTORS; level++) {
      const around = this.anchors.get(outer);
      outer = outer.parent;
      if (around === undefined || (inner && isSameList(around, inner))) continue;
      this.facts.noteAll(AMONG_TOPICS[level], 3 / ++found, around);
      inner = around;
    }
  }

  private noteHeadings({ elements, length }: Piece, { tags, label }: Appearance): void {
    this.facts.note('heading', 1.5, this.heading);
    const start = this.outline.offsets[elements[0]];
    if (start >= this.titleEnd) this.facts.noteRoughly('below title', 1.5, Math.log10(start - this.titleEnd + 10));
    if (length > 0 && tags.includes('h1')) this.titleEnd = start + length;
    if (tags.some(isHeading)) this.heading = label;
  }
}

function isHeading(tag: string): boolean {
  return /^h[1-6]$/.test(tag);
}

function isSameList(one: number[], other: number[]): boolean {
  return one.length === other.length && one.every((item, at) => item === other[at]);
}
