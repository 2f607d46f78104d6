import { UsageError } from '../../base/errors.ts';
import { LineIndex } from '../../base/lines.ts';
import type { TreeOptions } from '../../html/parse.ts';
import { Kind, Namespace } from '../../tree/layout.ts';
import { localName } from '../../tree/names.ts';
import type { Tree } from '../../tree/tree.ts';
import { Rescan, type TextRange } from './rescan.ts';
import { type Change, Splices } from './splices.ts';
import { viewOffsets } from './view-offsets.ts';

/** A page and the changes to it so far, which all kinds of edit share. */
export class Draft {
  readonly tree: Tree;
  readonly splices: Splices;
  readonly rescan: Rescan;
  /** 1 for each node that an edit has taken out. */
  readonly isGone: Uint8Array;

  constructor(tree: Tree, options: TreeOptions) {
    this.tree = tree;
    this.splices = new Splices(tree.source);
    this.rescan = new Rescan(tree, options);
    this.isGone = new Uint8Array(tree.size);
  }

  /** Makes changes, which are in order, to the value of a text node. One that spans ranges is written in the first. */
  changeText(text: number, changes: readonly Change[], isInText: boolean): void {
    const { tree, splices } = this;
    const isForeign = tree.namespace(tree.parent(text)) !== Namespace.Html;
    let next = 0;
    let base = 0;
    for (const range of this.rescan.rangesOf(text)) {
      const end = base + range.value.length;
      const viewOffset = this.viewOffsets(range);
      for (; next < changes.length && changes[next].start < end; next++) {
        const change = changes[next];
        const start = viewOffset(Math.max(change.start - base, 0));
        const stop = viewOffset(Math.min(change.stop, end) - base);
        const markup = change.start < base ? '' : change.markup;
        if (range.isRaw && isForeign) splices.verbatim(start, stop, inCdata(markup));
        else if (isInText && !range.isRaw) splices.inText(start, stop, markup);
        else splices.verbatim(start, stop, markup);
        if (change.stop > end) break;
      }
      base = end;
    }
  }

  viewOffsets({ start, stop, isRaw }: TextRange): (offset: number) => number {
    return viewOffsets(this.tree.source, start, stop, isRaw ? 'rawText' : 'text');
  }

  /** An error about an edit of this node. */
  refusal(id: number, reason: string): UsageError {
    const { tree } = this;
    const name = tree.kind(id) === Kind.Element ? `<${localName(tree, id)}>` : localName(tree, id);
    return new UsageError(`${name} on line ${new LineIndex(tree.source.view).locate(tree.start(id)).line} ${reason}`);
  }
}

/** Markup for a place in a CDATA section, which is interrupted unless the markup reads the same there. */
export function inCdata(markup: string): string {
  return /^[^&<>\]\u0080-\uffff]+$/.test(markup) ? markup : `]]>${markup}<![CDATA[`;
}
