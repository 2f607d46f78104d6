import { isAsciiBytes, joinBytes } from '#platform';
import { sniffEncoding } from '../base/encoding.ts';
import { pageTypeOf } from '../base/page-type.ts';
import { createBuilder, decodeInput } from '../html/parse.ts';
import { findElement } from '../tree/document.ts';
import { NONE, START } from '../tree/layout.ts';
import { Tag } from '../tree/tags.ts';
import type { Tree } from '../tree/tree.ts';
import { Document, type ParseOptions } from './document.ts';

// A prefix is parsed again as it grows, but never for more than this many bytes in all.
const FREE_BYTES = 2 ** 21;
const BYTES_PER_BYTE = 3;
const ESCAPE = 0x1b;

interface Snapshot {
  document: Document;
  bytes: Uint8Array;
  isEncodingCertain: boolean;
  /** Where the body or frameset starts, or NONE while the head may still grow. */
  bodyStart: number;
  /** Whether a <frameset> can no longer replace the body. */
  isBodyCertain: boolean;
}

/** The start of a page that is still arriving, and what about the page it already settles. */
export class PagePrefix {
  private readonly options: ParseOptions;
  private chunks: Uint8Array[] = [];
  private size = 0;
  private parsedBytes = 0;
  private snapshot: Snapshot | undefined;

  constructor(options: ParseOptions = {}) {
    this.options = options;
  }

  /** Adds bytes, which the caller must not change afterwards. */
  push(chunk: Uint8Array): void {
    this.chunks.push(chunk);
    this.size += chunk.length;
  }

  /** The title of the whole page, or `undefined` while later bytes could change it. */
  settledTitle(): string | null | undefined {
    const snapshot = this.look();
    if (!snapshot) return undefined;
    const { tree } = snapshot.document;
    const title = findElement(tree, Tag.title);
    if (title === NONE || tree.split(title) === tree.stop(title)) return undefined;
    const isInHead = tree.htmlTag(tree.parent(title)) === Tag.head;
    // Later content can be moved in front of a table, and so in front of a title that is in one.
    if (!isInHead && (!snapshot.isBodyCertain || isInTable(tree, title))) return undefined;
    return readsAlike(snapshot, tree.stop(title)) ? snapshot.document.title : undefined;
  }

  /** A document with the `<head>` of the whole page, or `undefined` while later bytes could change that. */
  settledHead(): Document | undefined {
    const snapshot = this.look();
    return snapshot && snapshot.bodyStart !== NONE && readsAlike(snapshot, snapshot.bodyStart)
      ? snapshot.document
      : undefined;
  }

  private look(): Snapshot | undefined {
    const isAffordable = this.parsedBytes + this.size <= FREE_BYTES + BYTES_PER_BYTE * this.size;
    if (this.size === (this.snapshot?.bytes.length ?? 0) || !isAffordable) return this.snapshot;
    const bytes = joinBytes(this.chunks);
    this.chunks = [bytes];
    this.parsedBytes += bytes.length;
    // XML and JSON are read only whole.
    if (pageTypeOf(bytes, this.options) !== 'html') return undefined;

    const source = decodeInput(bytes, this.options);
    const builder = createBuilder(source, this.options);
    builder.tokenizer.write(source, false);
    const body = builder.open.findAny([Tag.body, Tag.frameset]);
    const bodyStart = body ? builder.tree.writer.field(body.node, START) : NONE;
    const isBodyCertain = !builder.framesetOk;
    const document = new Document(builder.finish(), this.options);
    const isEncodingCertain = sniffEncoding(bytes, this.options).isCertain;
    this.snapshot = { document, bytes, isEncodingCertain, bodyStart, isBodyCertain };
    return this.snapshot;
  }
}

/** Whether the page up to `stop` is the same text in whichever encoding it turns out to have. */
function readsAlike({ bytes, isEncodingCertain }: Snapshot, stop: number): boolean {
  const read = bytes.subarray(0, stop);
  // ISO-2022-JP is written in ASCII bytes, between escapes.
  return isEncodingCertain || (isAsciiBytes(read) && !read.includes(ESCAPE));
}

function isInTable(tree: Tree, node: number): boolean {
  for (let id = node; id !== NONE; id = tree.parent(id)) if (tree.htmlTag(id) === Tag.table) return true;
  return false;
}
