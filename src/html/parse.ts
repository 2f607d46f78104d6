import { decode, type EncodingOptions, sniffEncoding } from '../base/encoding.ts';
import { UsageError } from '../base/errors.ts';
import { checkedLimit, checkPageSize, DEFAULT_MAX_NODES, type Limits, tooManyNodes } from '../base/limits.ts';
import type { Tree } from '../tree/tree.ts';
import { type BuilderOptions, TreeBuilder } from './builder/builder.ts';
import { enterContext } from './builder/fragment.ts';
import { type Input, textInput, utf8Input } from './tokenizer/input.ts';

export type Markup = string | Uint8Array | ArrayBuffer;

export interface TreeOptions extends EncodingOptions, Limits {
  /** Parse a fragment, as the content of this element. */
  context?: string;
}

/** Markup that is ready for the tokenizer. */
export interface DecodedInput extends Input {
  encoding: string;
}

export function parseTree(markup: Markup, options: TreeOptions = {}): Tree {
  return buildTree(decodeInput(markup, options), options);
}

/** Checks the size of a page, decides its encoding, and drops its byte order mark. */
export function decodeInput(markup: Markup, options: TreeOptions): DecodedInput {
  if (typeof markup === 'string') {
    checkPageSize(markup.length, options.maxPageBytes);
    return withEncoding(textInput(markup.startsWith('\ufeff') ? markup.slice(1) : markup), 'UTF-8');
  }
  const bytes = bytesOf(markup);
  checkPageSize(bytes.length, options.maxPageBytes);
  const { encoding } = sniffEncoding(bytes, options);
  if (encoding !== 'UTF-8') return withEncoding(textInput(decode(bytes, encoding)), encoding);
  const hasBom = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  return withEncoding(utf8Input(hasBom ? bytes.subarray(3) : bytes), encoding);
}

export function buildTree(input: Input, options: TreeOptions): Tree {
  const builder = createBuilder(input, options);
  builder.tokenizer.write(input, true);
  return builder.finish();
}

export function createBuilder(
  input: Input,
  { context, maxNodes = DEFAULT_MAX_NODES }: TreeOptions,
  hooks?: Pick<BuilderOptions, 'report' | 'inspect'>,
): TreeBuilder {
  const rows = Math.floor(checkedLimit('maxNodes', maxNodes)) + input.codes.length;
  const limit = { rows, exceeded: () => tooManyNodes(maxNodes) };
  const isFragment = context !== undefined;
  const builder = new TreeBuilder(input, { isFragment, limit, report: hooks?.report, inspect: hooks?.inspect });
  if (isFragment) enterContext(builder, context);
  return builder;
}

function withEncoding({ source, codes }: Input, encoding: string): DecodedInput {
  return { source, codes, encoding };
}

export function bytesOf(markup: Uint8Array | ArrayBuffer): Uint8Array {
  if (markup instanceof Uint8Array) return markup;
  if (markup instanceof ArrayBuffer) return new Uint8Array(markup);
  const given = (markup as object | undefined)?.constructor?.name ?? String(markup);
  throw new UsageError(`a page must be a string or bytes, not ${given}`);
}
