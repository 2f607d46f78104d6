// Describes each piece of a page by many small features, of which a redesign leaves some standing.
import type { Outline } from '../../../infer/selectors/outline.ts';
import { Appearance } from './appearance.ts';
import { ancestorsOf, type Piece } from './pieces.ts';
import type { FeatureStore } from './store.ts';
import { MOST_WORDS, meaningsOf, plainWords } from './words.ts';

const NEIGHBOURS = 6;
const SMALL_NUMBER = /^\d{1,3}$/;
/** So many ancestors are in a piece's paths, and so many are described. */
const ANCESTORS = { inPath: 5, described: 3 };
/** In a pair, such as a table's row of a name and a value, each tells what the other is. */
const PAIR_BOOST = 2.5;

export class Describer {
  private readonly outline: Outline;
  private readonly store: FeatureStore;
  private readonly appearances: Appearance[] = [];
  /** Where the features of each parent's ancestry were stored, since siblings have the same, and its paths. */
  private readonly ancestries = new Map<Piece | undefined, { from: number; to: number; ranks: string; tags: string }>();
  private heading = '';
  private titleEnd = Number.POSITIVE_INFINITY;

  constructor(outline: Outline, store: FeatureStore) {
    this.outline = outline;
    this.store = store;
  }

  /** Must be called for the pieces in document order. */
  describe(piece: Piece): void {
    const own = this.appearanceOf(piece);
    this.addOwn(piece, own);
    this.addChildren(piece.children);
    if (piece.parent) this.addSiblings(piece.rank, piece.parent.children);
    this.addPlace(piece, own);
    this.addAnchors(piece);
  }

  private appearanceOf(piece: Piece): Appearance {
    this.appearances[piece.index] ??= new Appearance(this.outline, piece);
    return this.appearances[piece.index];
  }

  private addOwn(piece: Piece, own: Appearance): void {
    const { store } = this;
    const key = this.keyOf(piece, own);
    const box =
      !key && own.isAmount && piece.parent?.children.length === 1 ? this.appearanceOf(piece.parent).nameWords : [];
    const told = key ? plainWords(this.outline.words(key.elements[0]).join(' ')) : box;
    const names = told.length === 0 ? own.nameWords : [...new Set([...own.nameWords, ...told])];
    // A small number is the same by chance, unless it stands near the same texts.
    const near = SMALL_NUMBER.test(piece.text) ? ancestorsOf(piece).slice(0, ANCESTORS.described) : undefined;
    const text = near && `${piece.text} ${near.find(({ anchors }) => anchors.length > 0)?.anchors[0]}`;
    store.add('text', text ?? piece.text);
    if (!near) store.addAll('word', this.outline.words(piece.elements[0]));
    store.add('label', own.label);
    store.add('shape', own.shape);
    store.addRoughly('length', Math.log2(piece.length + 1));
    store.addAll('tag', own.tags);
    store.addAll('class', own.classes);
    store.add('classCount', own.classes.length);
    store.addAll('role', own.roles);
    if (key) store.addAll('key', told.length > 0 ? told : [this.appearanceOf(key).label]);
    store.addAll('name', names);
    store.addAll('meaning', meaningsOf(own.tags.concat(names), own.values.concat(piece.text)));
    store.addAll('attribute', own.attributes);
    store.addAll('value', own.values);
  }

  /** What names a value, wherever it stands: the header of its column, or a label before it or at its start. */
  private keyOf({ parent, rank, children }: Piece, own: Appearance): Piece | undefined {
    if (children.length === 1 && this.appearanceOf(children[0]).isLabel) return children[0];
    if (parent === undefined || own.isLabel) return undefined;
    for (const table of [parent.parent?.parent, parent.parent]) {
      const cells = table?.children[0].children;
      const areHeaders = () => cells?.every((cell) => this.appearanceOf(cell).tags.includes('th'));
      if (cells?.length === parent.children.length && areHeaders()) return cells[rank];
    }
    return rank > 0 && this.appearanceOf(parent.children[rank - 1]).isLabel ? parent.children[rank - 1] : undefined;
  }

  private addChildren(children: Piece[]): void {
    const [tags, names, shapes]: string[][] = [[], [], []];
    for (let at = 0; at < children.length && at < NEIGHBOURS; at++) {
      const child = this.appearanceOf(children[at]);
      tags.push(...child.tags);
      names.push(...child.nameWords);
      shapes.push(child.shape);
    }
    this.store.add('childCount', Math.min(children.length, 2 * NEIGHBOURS));
    this.store.addAll('childTag', tags);
    this.store.addAll('childName', names.slice(0, MOST_WORDS));
    this.store.addAll('childShape', shapes);
  }

  private addSiblings(rank: number, siblings: Piece[]): void {
    const { store } = this;
    const [from, to] = [Math.max(0, rank - NEIGHBOURS / 2), Math.min(siblings.length - 1, rank + NEIGHBOURS / 2)];
    for (let at = from; at <= to; at++) {
      if (at === rank) continue;
      const { label, shape } = this.appearanceOf(siblings[at]);
      store.add('siblingLabel', label, siblings.length === 2 ? PAIR_BOOST : 1 / (to - from));
      store.add('siblingShape', shape, 1 / (to - from));
    }
    const before = rank > from ? this.appearanceOf(siblings[rank - 1]) : undefined;
    const after = rank < to ? this.appearanceOf(siblings[rank + 1]) : undefined;
    store.add('labelBefore', before?.label ?? '');
    store.add('labelAfter', after?.label ?? '');
    store.addAll('tagBefore', before?.tags ?? ['none']);
    store.addAll('tagAfter', after?.tags ?? ['none']);
    store.add('rank', rank);
    store.add('siblingCount', siblings.length);
  }

  private addPlace({ parent, rank, elements, length }: Piece, own: Appearance): void {
    const { store, outline } = this;
    const start = outline.offsets[elements[0]];
    const known = this.ancestries.get(parent);
    if (known) store.repeat(known.from, known.to);
    const { ranks, tags } = known ?? this.addAncestry(parent);
    store.add('rankPath', rank + ranks);
    store.add('tagPath', own.innerTag + tags);
    store.addRoughly('repeats', Math.log2(outline.samePath(elements[0]).length));
    store.addRoughly('height', (10 * start) / (outline.letters.length + 1));
    store.add('heading', this.heading);
    if (start >= this.titleEnd) store.addRoughly('belowTitle', Math.log10(start - this.titleEnd + 10));
    if (length > 0 && own.tags.includes('h1')) this.titleEnd = start + length;
    if (own.tags.some((tag) => /^h[1-6]$/.test(tag))) this.heading = own.label;
  }

  private addAncestry(parent: Piece | undefined) {
    const ancestry = { from: this.store.size, to: 0, ranks: '', tags: '' };
    let sizes = '';
    for (let outer = parent, level = 0; outer && level < ANCESTORS.inPath; outer = outer.parent, level++) {
      if (level < ANCESTORS.described) this.addAncestor(outer, level);
      ancestry.ranks += `,${outer.rank}`;
      ancestry.tags += `,${this.appearanceOf(outer).innerTag}`;
      sizes += `,${outer.children.length}`;
    }
    this.store.add('sizePath', sizes);
    ancestry.to = this.store.size;
    this.ancestries.set(parent, ancestry);
    return ancestry;
  }

  private addAncestor(outer: Piece, level: number): void {
    const { store } = this;
    const { tags, classes, roles, nameWords } = this.appearanceOf(outer);
    const { parent, rank, length } = outer;
    const share = 1 / (level + 1);
    const atLevel = (value: string) => `${level} ${value}`;
    store.addAll('outerTag', tags.map(atLevel), share);
    store.addAll('outerClass', roles.concat(classes).slice(0, NEIGHBOURS).map(atLevel), share);
    store.addAll('outerName', nameWords.slice(0, NEIGHBOURS), share);
    store.add('outerRank', atLevel(`${rank}/${parent?.children.length}`));
    store.addRoughly('outerLength', 100 * level + Math.log2(length + 1));
    if (parent && rank > 0) store.add('outerLabelBefore', this.appearanceOf(parent.children[rank - 1]).label, share);
  }

  /** Those within it, those of the nearest ancestor that has others, and those of the next such ancestor. */
  private addAnchors({ anchors, parent }: Piece): void {
    this.store.addAll('anchorWithin', anchors);
    let inner = anchors;
    for (let outer = parent, level = 0, found = 0; outer && found < 2 && level < ANCESTORS.inPath; level++) {
      const around = outer.anchors;
      outer = outer.parent;
      if (around.every((anchor, at) => anchor === inner[at])) continue;
      found++;
      for (const anchor of around)
        this.store.add('anchorAround', anchor * ANCESTORS.inPath + level, 1 / found / around.length);
      inner = around;
    }
  }
}
