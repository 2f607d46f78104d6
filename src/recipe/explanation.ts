import type { Node, SourceRange } from '../dom/node.ts';
import type { PageReader } from './page.ts';
import type { Choice, Hit } from './plan.ts';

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

  found(name: string, value: unknown, choice: Choice, hit: Hit, reason: string | null): void {
    const { page } = this;
    const raw = typeof hit === 'number' ? choice.take(page.tree, hit) : hit.value;
    const node = page.node(hit);
    const isPlaced = typeof hit === 'object' && hit.start !== undefined && hit.stop !== undefined;
    const source = isPlaced ? page.range(hit.start as number, hit.stop as number) : (node?.source ?? null);
    this.values.push({ field: this.prefix + name, value, rule: choice.label, raw, node, source, reason });
  }

  missing(name: string, value: unknown, reason: string): void {
    this.values.push({ field: this.prefix + name, value, rule: null, raw: null, node: null, source: null, reason });
  }
}
