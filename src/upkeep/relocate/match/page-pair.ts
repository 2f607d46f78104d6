import { isDeepStrictEqual } from 'node:util';
import { shareOf } from '../../../base/sample.ts';
import type { Document } from '../../../dom/document.ts';
import { outlineOf } from '../../../infer/selectors/outline.ts';
import { NONE } from '../../../tree/layout.ts';
import type { Part } from '../../parts.ts';
import type { IndexedPage } from '../features/indexed-page.ts';
import { isDivided, type Piece } from '../features/pieces.ts';
import { Comparison } from './comparison.ts';

/** A page on which the recipe worked, and one of the same kind as it is now. */
export interface PageVersions {
  before: Document;
  after: Document;
  /** It is the page of a record, which an item of `crawl.pages` without `match` reads. */
  isVisited?: boolean;
}

/** Two versions of one page. They are compared when first needed. */
export class PagePair {
  readonly before: Document;
  readonly after: Document;
  private known: Comparison | undefined;
  /** The latest comparison that keeps records apart, which all their fields ask for. */
  private apart: { records: number[]; comparison: Comparison } | undefined;

  constructor({ before, after }: PageVersions) {
    this.before = before;
    this.after = after;
  }

  get comparison(): Comparison {
    this.known ??= new Comparison(outlineOf(this.before.tree), outlineOf(this.after.tree));
    return this.known;
  }

  /** A record with one value left is one piece with it, which is then like neither the old record nor the old value. */
  comparisonFor(old: Part, { scopes: records }: Part): Comparison {
    const { before, after } = this.comparison;
    if (!old.parent || readsWholeRecord(before, old) || records.includes(NONE)) return this.comparison;
    const tag = old.readings.length > 0 && before.tagAt(old.readings[0].node);
    const hasOneValue = (record: number) => {
      const piece = after.pieceAt(record);
      const inner = piece?.elements.at(-1) ?? record;
      return inner !== record && (!isDivided(piece as Piece) || (tag !== 'div' && after.tagAt(inner) === tag));
    };
    if (shareOf(records, hasOneValue) <= 0.5) return this.comparison;
    if (!this.apart || !isDeepStrictEqual(this.apart.records, records))
      this.apart = { records, comparison: new Comparison(before.outline, after.outline, new Set(records)) };
    return this.apart.comparison;
  }
}

export function readsWholeRecord(page: IndexedPage, { readings, scopes }: Part): boolean {
  return readings.some(({ node, scope }) => page.pieceAt(node) === page.pieceAt(scopes[scope]));
}
