import { addToGroup } from '../../base/groups.ts';
import type { Outline } from '../../infer/selectors/outline.ts';
import { lastingClasses, markupOf } from '../../infer/selectors/peers.ts';
import { NONE } from '../../tree/layout.ts';
import { type Build, buildOf } from './build.ts';
import { FactWriter, type Lists, type Numbering, sizeAt } from './facts.ts';
import type { Piece } from './pieces.ts';
import { Describer } from './traits.ts';

/** So many pieces of one kind are described. */
const MOST_DESCRIBED = 150;

/** One version of the page. Facts are numbers, which both versions share. */
export class Version {
  readonly outline: Outline;
  readonly pieces: Piece[];
  readonly builds: Build[] = [];
  /** The pieces that have facts, in order. */
  readonly described: number[] = [];
  /** For each piece, its facts. */
  readonly facts: Lists;
  /** The weight of all that is known of each piece. */
  readonly totals: Float64Array;
  /** Described pieces of both versions have the same number here if they have the same text; NONE if they have none. */
  readonly texts: Int32Array;
  /** Pieces have the same number here if they and all around them have the same tags and classes. */
  readonly kinds: number[] = [];
  /** For each piece, how many siblings of its kind come before it. */
  readonly twinRanks: number[] = [];
  /** For each element, the number of its piece. */
  private readonly numbers: Int32Array;
  private byClass: Map<string, number[]> | undefined;

  constructor(outline: Outline, pieces: Piece[], anchors: Map<Piece, number[]>, numbering: Numbering) {
    this.outline = outline;
    this.pieces = pieces;
    this.numbers = new Int32Array(outline.paths.length).fill(NONE);
    this.totals = new Float64Array(pieces.length);
    this.texts = new Int32Array(pieces.length).fill(NONE);
    this.sortIntoKinds();
    const writer = new FactWriter(pieces.length, numbering);
    const describer = new Describer(outline, anchors, writer);
    const counts: number[] = [];
    for (const [index, piece] of pieces.entries()) {
      counts[this.kinds[index]] = (counts[this.kinds[index]] ?? 0) + 1;
      if (counts[this.kinds[index]] <= MOST_DESCRIBED) {
        this.described.push(index);
        this.builds[index] = buildOf(outline, piece);
        describer.describe(piece);
        if (piece.text !== '') this.texts[index] = numbering.numberOf('text', piece.text);
      }
      writer.endPiece();
    }
    this.facts = writer.lists;
  }

  /** The later pieces of a long list are known only by their kind. */
  isDescribed(piece: number): boolean {
    return sizeAt(this.facts, piece) > 0;
  }

  private sortIntoKinds(): void {
    const { outline } = this;
    const kindNumbers = new Map<string, number>();
    const latest: { parent: Piece | undefined; rank: number }[] = [];
    for (const [index, { elements, parent, length }] of this.pieces.entries()) {
      for (const element of elements) this.numbers[element] = index;
      const [outer] = elements;
      const parentKind = parent && this.kinds[this.pieceAt(parent.elements[0]) as number];
      const markup = `${parentKind} ${markupOf(outline, outer)} ${length > 0}`;
      if (!kindNumbers.has(markup)) kindNumbers.set(markup, kindNumbers.size);
      const kind = kindNumbers.get(markup) as number;
      latest[kind] = { parent, rank: parent && latest[kind]?.parent === parent ? latest[kind].rank + 1 : 0 };
      this.kinds.push(kind);
      this.twinRanks.push(latest[kind].rank);
    }
  }

  classesOf(piece: number): string[] {
    return this.pieces[piece].elements.flatMap((id) => lastingClasses(this.outline, id));
  }

  piecesWithClass(name: string): readonly number[] {
    this.byClass ??= this.sortByClass();
    return this.byClass.get(name) ?? [];
  }

  private sortByClass(): Map<string, number[]> {
    const byClass = new Map<string, number[]>();
    for (let piece = 0; piece < this.pieces.length; piece++) {
      for (const id of this.pieces[piece].elements) {
        for (const name of lastingClasses(this.outline, id)) addToGroup(byClass, name, piece);
      }
    }
    return byClass;
  }

  /** The number of the piece that a node belongs to. */
  pieceAt(node: number): number | undefined {
    const piece = node === NONE ? NONE : this.numbers[this.outline.elementOf(node)];
    return piece === NONE ? undefined : piece;
  }
}
