import { type EncodingOptions, sniffEncoding } from '../../base/encoding.ts';
import { UsageError } from '../../base/errors.ts';
import type { Limits } from '../../base/limits.ts';
import { type Allocate, withBorrowedMemory } from '../../base/memory.ts';
import { bytesOf, createBuilder, decodeInput, type Markup } from '../../html/parse.ts';
import { NONE, ROOT } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import type { Tree } from '../../tree/tree.ts';
import { walkContent } from '../../tree/walk.ts';
import { checkedChoice, checkedString, checkedWholeNumber } from '../check-arguments.ts';
import type { SafetyOptions } from '../write/copier.ts';
import { Output } from '../write/output.ts';
import { contextFor } from '../write/parse-context.ts';
import { type Cut, findCut, type Limit } from './find-cut.ts';
import { likelySize } from './likely-size.ts';
import { Teaser } from './teaser.ts';

export interface TruncateOptions extends SafetyOptions, EncodingOptions, Limits {
  /** The most visible characters to keep. Give this or `words`. */
  chars?: number;
  words?: number;
  /** Text that marks the cut, and does not count. Default: `…`. */
  ellipsis?: string;
  /** Whether `chars` may cut within a word. Default: `word`, which does so only within the first. */
  cut?: 'word' | 'anywhere';
}

/** A try that would leave out less than this part of the input takes all of it. */
const NEARLY_ALL = 1.15;
const GROWTH = 4;

/** The start of some HTML, as a balanced fragment that is safe to put into another page. */
export function truncate(html: Markup, options: TruncateOptions): string {
  return withBorrowedMemory((allocate) => teaserOf(html, options, allocate));
}

function teaserOf(html: Markup, options: TruncateOptions, allocate: Allocate): string {
  const limit = limitOf(options ?? {});
  const ellipsis = checkedString('`ellipsis`', options.ellipsis ?? '…');
  const whole = typeof html === 'string' ? html : bytesOf(html);
  const encoding = typeof whole === 'string' ? undefined : sniffEncoding(whole, options).encoding;
  const { maxPageBytes, maxNodes } = options;
  for (let size = likelySize(whole, limit); ; size *= GROWTH) {
    const isWhole = size * NEARLY_ALL >= whole.length;
    const prefix = isWhole ? whole : typeof whole === 'string' ? whole.slice(0, size) : whole.subarray(0, size);
    const source = decodeInput(prefix, { encoding, maxPageBytes }, allocate);
    const context = contextFor(source);
    if (context === 'table' && !isWhole) continue;
    const builder = createBuilder(source, { context, maxNodes });
    builder.tokenizer.write(source, isWhole);
    const tree = builder.finish();
    const cut = findCut(tree, limit);
    if (!isWhole && !isSettled(tree, cut)) continue;
    const teaser = new Teaser(tree, new Output(tree), cut, ellipsis, options);
    walkContent(tree, ROOT, teaser);
    return teaser.finish();
  }
}

function limitOf({ chars, words, cut = 'word' }: TruncateOptions): Limit {
  const keepsWords = checkedChoice('`cut`', cut, ['word', 'anywhere']) === 'word';
  if ((chars === undefined) === (words === undefined)) {
    throw new UsageError('give the length as either `chars` or `words`');
  }
  if (chars === undefined) return { count: checkedWholeNumber('words', words), unit: 'words', keepsWords: false };
  return { count: checkedWholeNumber('chars', chars), unit: 'chars', keepsWords };
}

/** A table that is still open may get more cells in the row that is cut, or have text moved in front of it. */
function isSettled(tree: Tree, cut: Cut | null): boolean {
  if (!cut?.isCertain) return false;
  for (let id = cut.node; id !== NONE; id = tree.parent(id)) {
    if (tree.htmlTag(id) === Tag.table && tree.split(id) === tree.source.length) return false;
  }
  return true;
}
