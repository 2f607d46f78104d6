// https://html.spec.whatwg.org/multipage/parsing.html#doctype-state

import { keepShape } from '../../base/shapes.ts';
import { isWhitespace } from '../../base/whitespace.ts';
import type { Source } from '../../tree/source.ts';
import { type Doctype, IDLE_TREE } from '../../tree/tree.ts';
import { Char } from './characters.ts';

export interface DoctypeToken extends Doctype {
  forceQuirks: boolean;
}

export type ReportError = (code: string, offset: number) => void;

const USUAL_START = '<!doctype html';
const USUAL_DOCTYPE: Readonly<DoctypeToken> = { name: 'html', publicId: null, systemId: null, forceQuirks: false };

/** Takes apart the DOCTYPE whose markup is the given range. */
export function readDoctype(source: Source, start: number, stop: number, report?: ReportError): DoctypeToken {
  const isUsual = source.spells(start, USUAL_START) && stop === start + USUAL_START.length + 1;
  if (isUsual && source.codes[stop - 1] === Char.GreaterThan) return USUAL_DOCTYPE;
  return new DoctypeReader(source, start, stop, report).read();
}

class DoctypeReader {
  private readonly token: DoctypeToken = { name: null, publicId: null, systemId: null, forceQuirks: false };
  private readonly source: Source;
  private readonly report: ReportError | undefined;
  private readonly isClosed: boolean;
  /** The offset of the closing ">", or the end of the input. */
  private readonly end: number;
  private at: number;

  constructor(source: Source, start: number, stop: number, report?: ReportError) {
    this.source = source;
    this.report = report;
    this.isClosed = source.codes[stop - 1] === Char.GreaterThan;
    this.end = this.isClosed ? stop - 1 : stop;
    this.at = start + '<!DOCTYPE'.length;
  }

  read(): DoctypeToken {
    if (this.readName() && this.readIdentifiers()) {
      this.skipWhitespace();
      if (this.at < this.end) this.report?.('unexpected-character-after-doctype-system-identifier', this.at);
      else if (!this.isClosed) this.fail('eof-in-doctype');
    }
    return this.token;
  }

  // Each of these says whether reading goes on.

  private readName(): boolean {
    const isSpaced = this.skipWhitespace();
    if (this.at === this.end) return this.fail('missing-doctype-name');
    if (!isSpaced) this.report?.('missing-whitespace-before-doctype-name', this.at);
    const start = this.at;
    while (this.at < this.end && !isWhitespace(this.source.codes[this.at])) this.at++;
    this.token.name = this.source.name(start, this.at);
    return true;
  }

  private readIdentifiers(): boolean {
    this.skipWhitespace();
    if (this.at === this.end) return true;
    const keyword = (['public', 'system'] as const).find((word) => this.source.spells(this.at, word));
    if (!keyword) return this.fail('invalid-character-sequence-after-doctype-name');
    this.at += keyword.length;
    if (!this.readIdentifier(keyword, `missing-whitespace-after-doctype-${keyword}-keyword`)) return false;
    if (keyword === 'system') return true;
    const afterPublicId = this.at;
    this.skipWhitespace();
    if (this.at === this.end) return true;
    this.at = afterPublicId;
    return this.readIdentifier('system', 'missing-whitespace-between-doctype-public-and-system-identifiers');
  }

  private readIdentifier(kind: 'public' | 'system', unspacedError: string): boolean {
    const { codes } = this.source;
    const isSpaced = this.skipWhitespace();
    if (this.at === this.end) return this.fail(`missing-doctype-${kind}-identifier`);
    const quote = codes[this.at];
    if (quote !== Char.DoubleQuote && quote !== Char.SingleQuote)
      return this.fail(`missing-quote-before-doctype-${kind}-identifier`);
    if (!isSpaced) this.report?.(unspacedError, this.at);
    const start = ++this.at;
    while (this.at < this.end && codes[this.at] !== quote) this.at++;
    this.token[`${kind}Id`] = this.source.rawText(start, this.at);
    if (this.at === this.end) return this.fail(`abrupt-doctype-${kind}-identifier`);
    this.at++;
    return true;
  }

  private skipWhitespace(): boolean {
    const start = this.at;
    while (this.at < this.end && isWhitespace(this.source.codes[this.at])) this.at++;
    return this.at > start;
  }

  private fail(code: string): false {
    this.report?.(this.at === this.end && !this.isClosed ? 'eof-in-doctype' : code, this.at);
    this.token.forceQuirks = true;
    return false;
  }
}

keepShape(new DoctypeReader(IDLE_TREE.source, 0, 1));
