// What a tree does not keep about its source. Finding it takes a second parse, which few pages and edits need.
import { createBuilder, type TreeOptions } from '../../html/parse.ts';
import { Content, type TokenSink } from '../../html/tokenizer/tokens.ts';
import { Kind, LITERAL, RAW } from '../../tree/layout.ts';
import { textValue } from '../../tree/text-content.ts';
import type { Tree } from '../../tree/tree.ts';

/** A range of the view that is all text. */
export interface TextRange {
  start: number;
  stop: number;
  isRaw: boolean;
  value: string;
}

interface Scan {
  texts: Omit<TextRange, 'value'>[];
  /** Where a tag or comment starts that the end of the input cuts short; else the end. */
  wholeEnd: number;
}

export class Rescan {
  private readonly tree: Tree;
  private readonly options: TreeOptions;
  private scanned: Scan | undefined;
  private literalRanges: Map<number, TextRange[]> | undefined;

  constructor(tree: Tree, options: TreeOptions) {
    this.tree = tree;
    this.options = options;
  }

  /** Moves a place at the very end in front of unfinished markup, which would swallow what is put there. */
  beforeUnfinished(offset: number): number {
    return offset < this.tree.source.length ? offset : this.scan().wholeEnd;
  }

  /** Where a text node's value is written. Stray tags and misplaced text part it into several ranges. */
  rangesOf(text: number): TextRange[] {
    const { tree } = this;
    const head = tree.head(text);
    if (head & LITERAL) {
      this.literalRanges ??= this.shareOutTexts();
      return this.literalRanges.get(text) ?? [];
    }
    return [
      { start: tree.start(text), stop: tree.stop(text), isRaw: (head & RAW) !== 0, value: textValue(tree, text) },
    ];
  }

  /** Gives each text token to the innermost text node that spans it and goes on with its value. */
  private shareOutTexts(): Map<number, TextRange[]> {
    const { tree } = this;
    const waiting: number[] = [];
    for (let id = 0; id < tree.size; id++) if (tree.kind(id) === Kind.Text && !tree.isImplied(id)) waiting.push(id);
    waiting.sort((a, b) => tree.start(b) - tree.start(a));
    const ranges = new Map<number, TextRange[]>();
    let open: { id: number; rest: string }[] = [];
    for (const token of this.scan().texts) {
      open = open.filter(({ id }) => tree.stop(id) > token.start);
      while (waiting.length > 0 && tree.start(waiting.at(-1) as number) < token.stop) {
        const id = waiting.pop() as number;
        open.unshift({ id, rest: tree.literals.get(id) ?? '' });
      }
      let limit = token.stop;
      for (const node of open) {
        const start = Math.max(token.start, tree.start(node.id));
        const stop = Math.min(limit, tree.stop(node.id));
        if (start >= stop) continue;
        if (tree.head(node.id) & LITERAL) {
          const value = tree.source[token.isRaw ? 'rawText' : 'text'](start, stop);
          if (!node.rest.startsWith(value)) continue;
          node.rest = node.rest.slice(value.length);
          if (!ranges.has(node.id)) ranges.set(node.id, []);
          ranges.get(node.id)?.push({ start, stop, isRaw: token.isRaw, value });
        }
        limit = start;
      }
    }
    return ranges;
  }

  private scan(): Scan {
    if (this.scanned) return this.scanned;
    const { view } = this.tree.source;
    const scan: Scan = { texts: [], wholeEnd: view.length };
    const inspect = (builder: TokenSink): TokenSink => ({
      text(start, stop, content) {
        // The parser may drop a NUL and keep the text around it.
        for (const { 0: part, index } of view.slice(start, stop).matchAll(/[^\0]+|\0/g)) {
          scan.texts.push({
            start: start + index,
            stop: start + index + part.length,
            isRaw: content > Content.EscapableText,
          });
        }
        if (stop === view.length && view.endsWith('</')) scan.wholeEnd = stop - '</'.length;
        builder.text(start, stop, content);
      },
      comment(start, stop, dataStart, dataStop) {
        if (dataStop === stop || view[stop - 1] !== '>') scan.wholeEnd = start;
        builder.comment(start, stop, dataStart, dataStop);
      },
      dropped(start, stop) {
        if (stop === view.length) scan.wholeEnd = start;
        builder.dropped(start, stop);
      },
      startTag: builder.startTag.bind(builder),
      endTag: builder.endTag.bind(builder),
      instruction: builder.instruction.bind(builder),
      doctype: builder.doctype.bind(builder),
      allowsCdata: builder.allowsCdata.bind(builder),
    });
    const builder = createBuilder(this.tree.source, this.options, { inspect });
    builder.tokenizer.write(this.tree.source, true);
    builder.finish();
    this.scanned = scan;
    return scan;
  }
}
