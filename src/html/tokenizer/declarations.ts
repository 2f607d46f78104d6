// Comments, DOCTYPEs and processing instructions. Each function tells the sink of one token and
// returns where it stops, or UNFINISHED if it needs more input and more may come.
// https://html.spec.whatwg.org/multipage/parsing.html#markup-declaration-open-state
import { spells } from '../../tree/attributes.ts';
import { Char } from './characters.ts';
import { UNFINISHED } from './tags.ts';
import type { TokenSink } from './tokens.ts';

const INSTRUCTION_OPENING = /<\?(?:[A-Za-z_][\w-]*(?:[\t\n\f\r ]+|(?=[?>])|$)|$)/y;
const RESERVED_TARGET = /<\?xml(?:-stylesheet)?[\t\n\f\r ?>]/iy;

/** Reads what starts with "<!", but for CDATA sections. */
export function readDeclaration(sink: TokenSink, view: string, start: number, isLast: boolean): number {
  const afterBang = start + '<!'.length;
  if (view.startsWith('--', afterBang)) return readComment(sink, view, start, isLast);
  if (!spells(view, afterBang, 'doctype')) return readBogusComment(sink, view, start, afterBang, isLast);
  const close = view.indexOf('>', afterBang);
  if (close < 0 && !isLast) return UNFINISHED;
  const stop = close < 0 ? view.length : close + 1;
  sink.doctype(start, stop);
  return stop;
}

function readComment(sink: TokenSink, view: string, start: number, isLast: boolean): number {
  const dataStart = start + '<!--'.length;
  for (let close = view.indexOf('>', dataStart); close >= 0; close = view.indexOf('>', close + 1)) {
    const hasBang = view.charCodeAt(close - 1) === Char.Bang;
    const dataStop = close - (hasBang ? '--!' : '--').length;
    if (view.charCodeAt(dataStop) !== Char.Dash || view.charCodeAt(dataStop + 1) !== Char.Dash) continue;
    // The opening dashes may also close "<!-->", but never "--!>".
    if (hasBang && dataStop < dataStart) continue;
    sink.comment(start, close + 1, dataStart, Math.max(dataStart, dataStop));
    return close + 1;
  }
  if (!isLast) return UNFINISHED;
  const begunClosing = /--!$|--?$/.exec(view.slice(Math.max(dataStart, view.length - '--!'.length)))?.[0] ?? '';
  sink.comment(start, view.length, dataStart, view.length - begunClosing.length);
  return view.length;
}

export function readBogusComment(
  sink: TokenSink,
  view: string,
  start: number,
  dataStart: number,
  isLast: boolean,
): number {
  const close = view.indexOf('>', dataStart);
  if (close < 0 && !isLast) return UNFINISHED;
  const stop = close < 0 ? view.length : close + 1;
  sink.comment(start, stop, dataStart, close < 0 ? stop : close);
  return stop;
}

/** Reads what starts with "<?". An instruction that the last input cuts short is UNFINISHED too. */
export function readInstruction(sink: TokenSink, view: string, start: number, isLast: boolean): number {
  INSTRUCTION_OPENING.lastIndex = start;
  RESERVED_TARGET.lastIndex = start;
  if (!INSTRUCTION_OPENING.test(view) || RESERVED_TARGET.test(view)) {
    return readBogusComment(sink, view, start, start + '<'.length, isLast);
  }
  const dataStart = INSTRUCTION_OPENING.lastIndex;
  const close = view.indexOf('>', dataStart);
  if (close < 0) return UNFINISHED;
  sink.instruction(start, close + 1, dataStart, view.charCodeAt(close - 1) === Char.Question ? close - 1 : close);
  return close + 1;
}
