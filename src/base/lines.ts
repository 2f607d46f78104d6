import { lastAtOrBelow } from './binary-search.ts';

/** Both count from 1. Columns count UTF-16 code units, as editors do. */
export interface LineAndColumn {
  line: number;
  column: number;
}

/** Turns offsets in a text into lines and columns. LF, CRLF and CR each end a line. */
export class LineIndex {
  private readonly starts = [0];

  constructor(text: string) {
    const lineBreak = /\r\n?|\n/g;
    while (lineBreak.test(text)) this.starts.push(lineBreak.lastIndex);
  }

  locate(offset: number): LineAndColumn {
    const index = lastAtOrBelow(this.starts, offset);
    return { line: index + 1, column: offset - this.starts[index] + 1 };
  }
}

const EXCERPT_REACH = 60;

/** The line around `offset`, with a caret below it. */
export function excerpt(text: string, offset: number): string {
  const before = /[^\r\n]*$/.exec(text.slice(Math.max(0, offset - EXCERPT_REACH), offset))?.[0] ?? '';
  const after = /^[^\r\n]*/.exec(text.slice(offset, offset + EXCERPT_REACH))?.[0] ?? '';
  return `  ${(before + after).replace(/\p{Cc}/gu, ' ')}\n  ${' '.repeat([...before].length)}^`;
}
