import { isArrayBuffer, isUint8Array } from '../base/bytes.ts';
import { decode, type EncodingOptions, sniffEncoding } from '../base/encoding.ts';
import { UsageError } from '../base/errors.ts';
import { checkedLimit, checkPageSize, DEFAULT_MAX_NODES, type Limits, tooManyNodes } from '../base/limits.ts';
import type { Allocate } from '../base/memory.ts';
import { keepShape } from '../base/shapes.ts';
import { idleCopier } from '../tree/renumber.ts';
import { Source } from '../tree/source.ts';
import type { Tree } from '../tree/tree.ts';
import { type BuilderOptions, TreeBuilder } from './builder/builder.ts';
import { enterContext } from './builder/fragment.ts';
import { rehearseIfDue } from './rehearsal.ts';

export type Markup = string | Uint8Array | ArrayBuffer;

export interface TreeOptions extends EncodingOptions, Limits {
  /** Parse a fragment, as the content of this element. */
  context?: string;
}

export function parseTree(markup: Markup, options: TreeOptions = {}): Tree {
  return buildTree(decodeInput(markup, options), options);
}

/** Checks the size of a page, decides its encoding, and drops its byte order mark. */
export function decodeInput(markup: Markup, options: TreeOptions, allocate?: Allocate): Source {
  if (typeof markup === 'string') {
    checkPageSize(markup.length, options.maxPageBytes);
    return Source.ofText(markup.startsWith('\ufeff') ? markup.slice(1) : markup, 'UTF-8', allocate);
  }
  const bytes = bytesOf(markup);
  checkPageSize(bytes.length, options.maxPageBytes);
  const { encoding } = sniffEncoding(bytes, options);
  if (encoding !== 'UTF-8') return Source.ofText(decode(bytes, encoding), encoding, allocate);
  const hasBom = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  return Source.ofUtf8(hasBom ? bytes.subarray(3) : bytes, allocate);
}

export function buildTree(source: Source, options: TreeOptions): Tree {
  rehearseIfDue(source.length, parseTree);
  const builder = createBuilder(source, options);
  builder.tokenizer.write(source, true);
  return builder.finish();
}

export function createBuilder(
  source: Source,
  { context, maxNodes = DEFAULT_MAX_NODES }: TreeOptions,
  hooks?: Pick<BuilderOptions, 'report' | 'inspect'>,
): TreeBuilder {
  const rows = Math.floor(checkedLimit('maxNodes', maxNodes)) + source.length;
  const limit = { rows, exceeded: () => tooManyNodes(maxNodes), open: Math.max(maxNodes, DEFAULT_MAX_NODES) };
  const isFragment = context !== undefined;
  const builder = new TreeBuilder(source, { isFragment, limit, report: hooks?.report, inspect: hooks?.inspect });
  if (isFragment) enterContext(builder, context);
  return builder;
}

export function isMarkup(value: unknown): value is Markup {
  return typeof value === 'string' || isUint8Array(value) || isArrayBuffer(value);
}

export function bytesOf(markup: Uint8Array | ArrayBuffer): Uint8Array {
  if (isUint8Array(markup)) return markup;
  if (isArrayBuffer(markup)) return new Uint8Array(markup);
  const given = (markup as object | undefined)?.constructor?.name ?? String(markup);
  throw new UsageError(`a page must be a string or bytes, not ${given}`);
}

// This markup leaves the builder with an instance of each of its parts.
const idleSource = Source.ofText('<b><template>');
const idleBuilder = createBuilder(idleSource, {});
idleBuilder.tokenizer.write(idleSource, true);
keepShape(idleBuilder, idleCopier(idleBuilder.tree.writer));
