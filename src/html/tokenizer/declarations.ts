// Comments, DOCTYPEs and processing instructions. Each function tells the sink of one token and
// returns where it stops, or UNFINISHED if it needs more input and more may come.
// https://html.spec.whatwg.org/multipage/parsing.html#markup-declaration-open-state
import type { Source } from '../../tree/source.ts';
import { Char } from './characters.ts';
import { UNFINISHED } from './tags.ts';
import type { TokenSink } from './tokens.ts';

const INSTRUCTION_OPENING = /^<\?(?!xml(?:-stylesheet)?[\t\n\f\r ?>])(?:[a-z_][\w-]*(?:[\t\n\f\r ]+|(?=[?>])|$)|$)/i;

/** Reads what starts with "<!", but for CDATA sections. */
export function readDeclaration(sink: TokenSink, source: Source, start: number, isLast: boolean): number {
  const afterBang = start + '<!'.length;
  if (hasDashesAt(source, afterBang)) return readComment(sink, source, start, isLast);
  if (!source.spells(afterBang, 'doctype')) return readBogusComment(sink, source, start, afterBang, isLast);
  const close = source.find(Char.GreaterThan, afterBang);
  if (close === source.length && !isLast) return UNFINISHED;
  const stop = Math.min(close + 1, source.length);
  sink.doctype(start, stop);
  return stop;
}

export function hasDashesAt({ codes }: Source, at: number): boolean {
  return codes[at] === Char.Dash && codes[at + 1] === Char.Dash;
}

function readComment(sink: TokenSink, source: Source, start: number, isLast: boolean): number {
  const { length } = source;
  const dataStart = start + '<!--'.length;
  for (let from = dataStart; ; ) {
    const close = source.find(Char.GreaterThan, from);
    if (close === length) break;
    from = close + 1;
    const hasBang = source.codes[close - 1] === Char.Bang;
    const dataStop = close - (hasBang ? '--!' : '--').length;
    // The opening dashes may also close "<!-->", but never "--!>".
    if (!hasDashesAt(source, dataStop) || (hasBang && dataStop < dataStart)) continue;
    sink.comment(start, close + 1, dataStart, Math.max(dataStart, dataStop));
    return close + 1;
  }
  if (!isLast) return UNFINISHED;
  const begunClosing = /--!$|--?$/.exec(source.slice(Math.max(dataStart, length - '--!'.length), length))?.[0] ?? '';
  sink.comment(start, length, dataStart, length - begunClosing.length);
  return length;
}

export function readBogusComment(
  sink: TokenSink,
  source: Source,
  start: number,
  dataStart: number,
  isLast: boolean,
): number {
  const close = source.find(Char.GreaterThan, dataStart);
  if (close === source.length && !isLast) return UNFINISHED;
  const stop = Math.min(close + 1, source.length);
  sink.comment(start, stop, dataStart, close);
  return stop;
}

/** Reads what starts with "<?". An instruction that the last input cuts short is UNFINISHED too. */
export function readInstruction(sink: TokenSink, source: Source, start: number, isLast: boolean): number {
  const close = source.find(Char.GreaterThan, start);
  const opening = INSTRUCTION_OPENING.exec(source.slice(start, close + 1))?.[0];
  if (opening === undefined) return readBogusComment(sink, source, start, start + '<'.length, isLast);
  if (close === source.length) return UNFINISHED;
  const dataStop = source.codes[close - 1] === Char.Question ? close - 1 : close;
  sink.instruction(start, close + 1, start + opening.length, dataStop);
  return close + 1;
}
