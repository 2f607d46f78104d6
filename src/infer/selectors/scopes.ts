import { lastAtOrBelow } from '../../base/binary-search.ts';
import type { Document } from '../../dom/document.ts';
import { compileQuery } from '../../query/index.ts';
import { NONE, ROOT } from '../../tree/layout.ts';
import { type Outline, outlineOf } from './outline.ts';

/** A record, or a whole page. */
export interface Scope {
  outline: Outline;
  id: number;
}

/** The record that holds a node or stands right before it. NONE if it comes before them all. */
export function scopeOf({ records }: { records?: readonly number[] }, node: number): number {
  return records ? (records[lastAtOrBelow(records, node)] ?? NONE) : ROOT;
}

/** The records of further pages, or the pages themselves. */
export function scopesOn(pages: readonly Document[], except: Document, each?: string): Scope[] {
  return pages
    .filter((page) => page !== except)
    .flatMap(({ tree }) =>
      (each === undefined ? [ROOT] : compileQuery(each).select(tree, ROOT)).map((id) => ({
        outline: outlineOf(tree),
        id,
      })),
    );
}
