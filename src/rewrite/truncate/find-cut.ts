import { lastAtOrBelow } from '../../base/search.ts';
import { isWhitespace, trimWhitespace } from '../../base/whitespace.ts';
import { skipWhitespace } from '../../html/builder/whitespace.ts';
import { Display, isPreformatted } from '../../tree/display.ts';
import { Kind, NONE, ROOT } from '../../tree/layout.ts';
import { flagsOf, tagTable } from '../../tree/tags.ts';
import { textValue } from '../../tree/text-content.ts';
import type { Tree } from '../../tree/tree.ts';
import { type Visitor, walkContent } from '../../tree/walk.ts';
import { isTextAsWritten } from '../as-written.ts';
import { seenDisplay } from '../seen.ts';
import { afterGraphemes, afterWhitespace, afterWords, backToWordEnd } from '../segments.ts';

/** How much text beyond the limit settles where a grapheme or a word ends. */
export const LOOKAHEAD = 32;
/** The text is measured each time it has grown by this factor. */
const CHECK_GROWTH = 1.25;
const UNCUTTABLE = tagTable([1, 'applet audio canvas math object picture ruby select svg textarea video']);

export interface Limit {
  count: number;
  unit: 'chars' | 'words';
  keepsWords: boolean;
}

export interface Cut {
  /** The last node that is kept: a text, or an element that is kept whole. NONE if nothing is kept. */
  node: number;
  /** How much is kept of a text's value. */
  length: number;
  /** Whether enough text follows that more input would give the same cut. */
  isCertain: boolean;
}

export function isUncuttable(tree: Tree, element: number): boolean {
  return flagsOf(UNCUTTABLE, tree.tag(element)) !== 0;
}

/** Where the visible text passes the limit, or `null` if all of it fits. Texts that it decodes go into `decoded`. */
export function findCut(tree: Tree, limit: Limit, decoded: Map<number, string>): Cut | null {
  const measurer = new Measurer(tree, limit, decoded);
  walkContent(tree, ROOT, measurer);
  return measurer.cut();
}

/** Reads the visible text, with one space for each gap, until it has enough. */
class Measurer implements Visitor {
  private readonly tree: Tree;
  private readonly limit: Limit;
  private readonly decoded: Map<number, string>;
  private text = '';
  /** For each piece of the text: its node, where it starts, and how much whitespace its node has before it. */
  private readonly nodes: number[] = [];
  private readonly starts: number[] = [];
  private readonly indents: number[] = [];
  private readonly partsText: boolean[] = [];
  private hasGap = false;
  private preformattedDepth = 0;
  private uncuttable = NONE;
  private nextCheck: number;
  private certainOffset = NONE;

  constructor(tree: Tree, limit: Limit, decoded: Map<number, string>) {
    this.decoded = decoded;
    this.tree = tree;
    this.limit = limit;
    this.nextCheck = limit.count + LOOKAHEAD;
  }

  enter(id: number): boolean {
    if (this.certainOffset !== NONE) return false;
    const { tree } = this;
    const kind = tree.kind(id);
    if (kind === Kind.Text) this.read(id);
    if (kind !== Kind.Element) return false;
    const display = seenDisplay(tree, id);
    if (display === Display.None) return false;
    this.partsText.push(display !== Display.Inline);
    this.hasGap ||= display !== Display.Inline;
    if (isPreformatted(tree.htmlTag(id))) this.preformattedDepth++;
    if (this.uncuttable === NONE && isUncuttable(tree, id)) this.uncuttable = id;
    return true;
  }

  leave(element: number): void {
    if (this.partsText.pop()) this.hasGap = true;
    if (isPreformatted(this.tree.htmlTag(element))) this.preformattedDepth--;
    if (this.uncuttable === element) this.uncuttable = NONE;
  }

  cut(): Cut | null {
    const { text, starts, nodes, tree } = this;
    let offset = this.certainOffset === NONE ? this.offsetOfLimit() : this.certainOffset;
    const isCertain = this.certainOffset !== NONE || this.isCertain(offset);
    if (!isCertain && text.slice(offset).trim() === '') return null;
    if (this.limit.keepsWords) offset = backToWordEnd(text, offset) || offset;
    for (;;) {
      offset = text.slice(0, offset).trimEnd().length;
      if (offset === 0) return { node: NONE, length: 0, isCertain };
      const piece = lastAtOrBelow(starts, offset - 1);
      const node = nodes[piece];
      if (tree.kind(node) === Kind.Text)
        return { node, length: this.indents[piece] + offset - starts[piece], isCertain };
      const isLastRead = piece === starts.length - 1;
      if (text.slice(offset, isLastRead ? undefined : starts[piece + 1]).trim() === '')
        return { node, length: 0, isCertain };
      offset = starts[piece];
    }
  }

  private read(id: number): void {
    const { tree } = this;
    const { source } = tree;
    if (this.preformattedDepth > 0) {
      // No-break spaces count one by one, as whitespace in <pre> does.
      this.add(id, textValue(tree, id).replace(/\s/g, '\u00a0'), 0, false);
      return;
    }
    const start = tree.start(id);
    const stop = tree.stop(id);
    const first = skipWhitespace(source, start, stop);
    if (first >= stop) {
      this.hasGap = true;
    } else if (isTextAsWritten(tree, id)) {
      let last = stop;
      while (isWhitespace(source.codes[last - 1])) last--;
      this.add(id, source.view.slice(first, last), first - start, last < stop);
    } else {
      const value = textValue(tree, id);
      this.decoded.set(id, value);
      this.add(id, trimWhitespace(value), afterWhitespace(value, 0), isWhitespace(value.charCodeAt(value.length - 1)));
    }
  }

  private add(id: number, words: string, indent: number, endsInGap: boolean): void {
    this.hasGap ||= indent > 0;
    if (words === '') return;
    if (this.hasGap && this.text !== '') this.text += ' ';
    const node = this.uncuttable === NONE ? id : this.uncuttable;
    if (this.nodes.length === 0 || node !== this.nodes[this.nodes.length - 1]) {
      this.nodes.push(node);
      this.starts.push(this.text.length);
      this.indents.push(indent);
    }
    this.text += words;
    this.hasGap = endsInGap;
    if (this.text.length < this.nextCheck) return;
    const offset = this.offsetOfLimit();
    if (this.isCertain(offset)) this.certainOffset = offset;
    this.nextCheck = this.text.length * CHECK_GROWTH;
  }

  private isCertain(offset: number): boolean {
    return this.text.trimEnd().length >= offset + LOOKAHEAD;
  }

  private offsetOfLimit(): number {
    return (this.limit.unit === 'chars' ? afterGraphemes : afterWords)(this.text, this.limit.count);
  }
}
