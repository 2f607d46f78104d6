// Stage 1, features: one version of the page as a list of described pieces.
import type { Outline } from '../../../infer/selectors/outline.ts';
import { NONE } from '../../../tree/layout.ts';
import { Describer } from './describe.ts';
import type { Piece } from './pieces.ts';
import type { FeatureStore, Lists } from './store.ts';

export class IndexedPage {
  readonly outline: Outline;
  readonly pieces: Piece[];
  readonly described: Piece[];
  /** For each piece, its feature values. */
  readonly features: Lists;
  private readonly byElement: Piece[];

  constructor(outline: Outline, pieces: Piece[], store: FeatureStore) {
    this.outline = outline;
    this.pieces = pieces;
    this.described = pieces.filter(({ isDescribed }) => isDescribed);
    this.byElement = new Array(outline.paths.length);
    const describer = new Describer(outline, store);
    for (const piece of pieces) {
      for (const element of piece.elements) this.byElement[element] = piece;
      if (piece.isDescribed) describer.describe(piece);
      store.endPiece();
    }
    this.features = store.endPage();
  }

  /** The piece that a node belongs to. */
  pieceAt(node: number): Piece | undefined {
    return node === NONE ? undefined : this.byElement[this.outline.elementOf(node)];
  }

  piecesAt(nodes: readonly number[]): Piece[] {
    return nodes.flatMap((node) => this.pieceAt(node) ?? []);
  }

  tagAt(node: number): string {
    return this.outline.name(this.outline.elementOf(node));
  }
}
