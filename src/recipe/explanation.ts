import { lastAtOrBelow } from '../base/binary-search.ts';
import type { Node, SourceRange } from '../dom/node.ts';
import type { PageReader } from './page.ts';
import type { Choice, Found, Hit } from './plan.ts';

/** Where one value came from, or why there is none. */
export interface Explanation {
  /** The way to it in its record: `price`, `tags[2]`, `offers[0].seller`. */
  field: string;
  value: unknown;
  /** The rule that matched, such as `css: h3`. */
  rule: string | null;
  /** What the rule found, before `as` read it. */
  raw: unknown;
  /** The node that it is in. Rules on the source text have none. */
  node: Node | null;
  source: SourceRange | null;
  /** Why the value is `null`, empty or the default. */
  reason: string | null;
}

/** Collects the explanations of one record. */
export class Trace {
  readonly values: Explanation[] = [];
  /** What leads to the fields being read, such as `offers[0].`. */
  prefix = '';
  private readonly page: PageReader;

  constructor(page: PageReader) {
    this.page = page;
  }

  found(name: string, value: unknown, raw: unknown, choice: Choice, hit: Hit, reason: string | null): void {
    const { page } = this;
    const node = page.node(hit);
    const source = (typeof hit === 'object' && placeOf(hit, page)) || (node?.source ?? null);
    const rule = (typeof hit === 'object' && hit.rule) || choice.label;
    this.values.push({ field: this.prefix + name, value, rule, raw, node, source, reason });
  }

  missing(name: string, value: unknown, reason: string): void {
    this.values.push({ field: this.prefix + name, value, rule: null, raw: null, node: null, source: null, reason });
  }
}

function placeOf({ value, start, stop, skip = 0 }: Found, page: PageReader): SourceRange | undefined {
  if (start === undefined) return undefined;
  if (stop !== undefined) return page.range(start, stop);
  // `skip` counts each CRLF as one character.
  const { inSource, inText } = page.once(crlfOffsets);
  const base = page.positions.textOffset(start);
  const first = base - (lastAtOrBelow(inSource, base - 1) + 1) + skip;
  const [from, end] = [first, first + String(value).length].map((at) => at + lastAtOrBelow(inText, at - 1) + 1);
  return { start: from, end, ...page.positions.locate(from) };
}

function crlfOffsets({ positions }: PageReader) {
  const inSource = Array.from(positions.text.matchAll(/\r\n/g), (match) => match.index);
  return { inSource, inText: inSource.map((offset, count) => offset - count) };
}
