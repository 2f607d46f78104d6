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

/**
 * The record that holds a node or stands right before it. NONE if it comes before them all. With an `outline`, what
 * follows a nested record, as a comment's text may its replies, belongs to the record around both.
 */
export function scopeOf(
  { records, outline }: { records?: readonly number[]; outline?: Outline },
  node: number,
): number {
  if (records === undefined) return ROOT;
  const last = records[lastAtOrBelow(records, node)] ?? NONE;
  if (last === NONE || outline === undefined || outline.contains(last, node)) return last;
  for (let id = outline.tree.parent(node); id >= records[0] && id !== ROOT; id = outline.tree.parent(id))
    if (records[lastAtOrBelow(records, id)] === id) return id;
  return last;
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
