import { QueryError } from '../base/errors.ts';
import { nearest } from '../base/suggest.ts';

/** A place in the text of a query, and the means to report a mistake there. */
export class Scanner {
  readonly text: string;
  offset = 0;
  /** How deep the code compiled from the text so far will recurse. */
  depth = 0;
  private readonly maxDepth: number;

  constructor(text: string, maxDepth: number) {
    this.text = text;
    this.maxDepth = maxDepth;
  }

  get atEnd(): boolean {
    return this.offset >= this.text.length;
  }

  /** Takes a word, or a sticky pattern, if it comes next. */
  take(wanted: string | RegExp): string | undefined {
    const found = this.peek(wanted);
    this.offset += found?.length ?? 0;
    return found;
  }

  peek(wanted: string | RegExp): string | undefined {
    if (typeof wanted === 'string') return this.text.startsWith(wanted, this.offset) ? wanted : undefined;
    wanted.lastIndex = this.offset;
    return wanted.exec(this.text)?.[0];
  }

  descend(): void {
    if (++this.depth <= this.maxDepth) return;
    this.fail(`the query is nested or chained more than ${this.maxDepth} levels deep`, 'split it into smaller queries');
  }

  fail(reason: string, hint?: string, offset = this.offset): never {
    throw new QueryError(reason, { text: this.text, offset, hint });
  }

  expected(what: string, hint?: string): never {
    const found = this.atEnd ? 'the end' : JSON.stringify(this.peek(/[\w-]+|./suy));
    const curly = this.peek(/[‘’“”]/y) && 'use straight quotes';
    return this.fail(`expected ${what}, but found ${found}`, curly ?? hint);
  }
}

/** A hint that names the nearest of the candidates, if one is near. */
export function didYouMean(word: string, candidates: Iterable<string>, before = '', after = ''): string | undefined {
  const near = nearest(word, candidates);
  return near && `did you mean ${before}${near}${after}?`;
}
