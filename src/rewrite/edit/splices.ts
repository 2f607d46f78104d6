import { UsageError } from '../../base/errors.ts';
import { LineIndex } from '../../base/lines.ts';
import type { Source } from '../../tree/source.ts';

/** The order of splices that start at the same place. */
export enum Rank {
  LinkEnd,
  Insertion,
  LinkStart,
  Replacement,
}

/** A range of a text, and what takes its place. */
export interface Change {
  start: number;
  stop: number;
  markup: string;
}

/** A change to the source's view. */
export interface Splice extends Change {
  rank: Rank;
  /** Whether it lies among text and tags, and not in a tag or in raw text. */
  isInText: boolean;
}

/** The end of a text that more characters could turn into a tag or a character reference. */
const UNFINISHED = /(?:<|&#?\w*)$/;
const CONTINUES = /^[\w#;/!?]/;
const LONGEST_REFERENCE = 34;

/** The changes to one source. Where one lies within another, the outer one wins, and of equals the first. */
export class Splices {
  private readonly source: Source;
  private readonly splices: Splice[] = [];
  private isSorted = true;

  constructor(source: Source) {
    this.source = source;
  }

  /** A change among text and tags. */
  inText(start: number, stop: number, markup: string, rank = start === stop ? Rank.Insertion : Rank.Replacement): void {
    if (start < stop || markup !== '') this.add({ start, stop, markup, rank, isInText: true });
  }

  /** A change within a tag or in raw text. */
  verbatim(start: number, stop: number, markup: string): void {
    this.add({ start, stop, markup, rank: start === stop ? Rank.Insertion : Rank.Replacement, isInText: false });
  }

  /** The splices in order, none touching another. */
  resolve(): Splice[] {
    if (!this.isSorted) this.splices.sort(compare);
    const resolved: Splice[] = [];
    let last: Splice | undefined;
    for (const splice of this.splices) {
      if (last === undefined || splice.start > last.stop) {
        last = splice;
        resolved.push(splice);
      } else if (splice.start === last.stop) {
        last.markup += splice.markup;
        last.stop = splice.stop;
      } else if (splice.stop > last.stop) {
        if (splice.markup !== '') throw this.overlap(splice);
        last.stop = splice.stop;
      }
    }
    for (const splice of resolved) if (splice.isInText) this.keepApart(splice);
    return resolved;
  }

  private add(splice: Splice): void {
    const last = this.splices.at(-1);
    if (last !== undefined && compare(last, splice) > 0) this.isSorted = false;
    this.splices.push(splice);
  }

  /** Taking `<b>` out of `<<b>script>` must not make a tag, so the character after the seam becomes a reference. */
  private keepApart(splice: Splice): void {
    const { view } = this.source;
    if (!UNFINISHED.test(view.slice(Math.max(0, splice.start - LONGEST_REFERENCE), splice.start))) return;
    const next = splice.markup || view.charAt(splice.stop);
    if (!CONTINUES.test(next)) return;
    if (splice.markup === '') splice.stop++;
    splice.markup = `&#${next.charCodeAt(0)};${next.slice(1)}`;
  }

  private overlap({ start }: Splice): UsageError {
    const { line } = new LineIndex(this.source.view).locate(start);
    return new UsageError(
      `two edits overlap on line ${line}, where tags are misnested; make them in separate rewrites`,
    );
  }
}

function compare(a: Splice, b: Splice): number {
  return a.start - b.start || a.rank - b.rank || b.stop - a.stop;
}

/** A text with changes made, which are in order and apart. */
export function spliced(text: string, changes: readonly Change[], encode = (markup: string) => markup): string {
  let result = '';
  let at = 0;
  for (const { start, stop, markup } of changes) {
    result += text.slice(at, start) + encode(markup);
    at = stop;
  }
  return result + text.slice(at);
}
