import type { Allocate } from '../base/memory.ts';
import { checkedOptions } from '../base/options.ts';
import { decodeReferences } from '../base/references.ts';
import { keepShape } from '../base/shapes.ts';
import { checkedUrl, Document, type ParseOptions } from '../dom/document.ts';
import type { Node, SourceRange } from '../dom/node.ts';
import { readSource, treeOf } from '../dom/read.ts';
import type { Markup } from '../html/parse.ts';
import { ROOT } from '../tree/layout.ts';
import { Positions } from '../tree/positions.ts';
import type { Source } from '../tree/source.ts';
import { markupStop } from '../tree/spans.ts';
import type { Tree } from '../tree/tree.ts';
import type { RecipeOptions } from './options.ts';
import type { Hit } from './plan.ts';
import { aboutField, FAILS, type RecipeWarning, RunawayError } from './problems.ts';
import { freeSteps, NEEDS_LIMIT } from './time-limit.ts';

/** What a server said beside the page. The names of headers are in lower case. */
export interface PageResponse {
  readonly status: number;
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
}

export interface ExtractOptions extends ParseOptions, RecipeOptions {
  /** For `page: status` and `header`. */
  response?: PageResponse;
  /** Default: `process.emitWarning`, or `console.warn` outside Node. */
  onWarning?: (warning: RecipeWarning) => void;
}

/** What the lists of a page may hold, besides one value for each of its bytes. */
const LISTED_VALUES = 2_000_000;
const NO_SCOPES: Hit[] = [];

/** One page while a recipe runs on it. Its tree is built when a rule first asks for it. */
export class PageReader {
  /** The page's address, or `null`. */
  readonly url: string | null;
  readonly source: Source;
  /** @internal */
  warnings: RecipeWarning[] = [];
  /** The field being read, for messages. @internal */
  field = '';
  /** What the page's records come from. @internal */
  scopes: Hit[] = NO_SCOPES;
  /** What the record being read came from. @internal */
  scope: Hit = ROOT;
  /** The index of the record being read, where a page has several. @internal */
  record: number | undefined;
  /** What the last warning about a field said of it. @internal */
  lastProblem: string | undefined;
  /** For each record that has some, the fields that took their `default`. @internal */
  defaults: Record<number, string[]> | undefined = undefined;
  /** Whether rules should work out where each value is. */
  isExplaining = false;
  private stepsLeft: number;
  private listedValues = 0;
  private readonly options: ExtractOptions;
  private parsed: Document | undefined = undefined;
  private knownPositions: Positions | undefined = undefined;
  private kept: Map<unknown, unknown> | undefined = undefined;

  /** @internal */
  constructor(page: Markup | Document, options: ExtractOptions, allocate?: Allocate) {
    this.options = checkedOptions(options);
    this.stepsLeft = freeSteps(options.timeLimit);
    this.url = options.url ? checkedUrl(String(options.url)) : page instanceof Document ? page.url : null;
    if (page instanceof Document) {
      this.source = page.tree.source;
      this.parsed = this.url === page.url ? page : new Document(page.tree, options);
    } else {
      this.source = readSource(page, options, allocate);
    }
  }

  /** Missing for a page that was not fetched. */
  get response(): PageResponse | undefined {
    return this.options.response;
  }

  get document(): Document {
    this.parsed ??= new Document(treeOf(this.source, this.options), this.options);
    return this.parsed;
  }

  /** @internal */
  get hasTree(): boolean {
    return this.parsed !== undefined;
  }

  /** @internal */
  get tree(): Tree {
    return this.document.tree;
  }

  /** The node that a hit is or came from, if any. */
  node(hit: Hit): Node | null {
    const id = typeof hit === 'number' ? hit : hit.node;
    return id === undefined ? null : this.document.nodeAt(id);
  }

  /** A hit as text: a node's source, with LF for each line break, or a value, as JSON unless it is a string. */
  text(hit: Hit): string {
    if (hit === ROOT) return this.once(wholeText);
    if (typeof hit === 'number') return this.tree.source.rawText(...this.span(hit));
    return typeof hit.value === 'string' ? hit.value : JSON.stringify(hit.value);
  }

  /** Text from the source as the options want it. @internal */
  decoded(text: string): string {
    return this.options.decodeEntities ? decodeReferences(text) : text;
  }

  /** Announces work of up to this many steps. If the sum is large, the page is started again under a time limit. */
  mayTake(steps: number): void {
    if (this.stepsLeft === Number.POSITIVE_INFINITY) return;
    this.stepsLeft -= steps;
    if (this.stepsLeft < 0) throw NEEDS_LIMIT;
  }

  /** Counts the items of a list. Lists within lists multiply, and could fill the memory. @internal */
  countListed(items: number): void {
    this.listedValues += items;
    if (this.listedValues <= LISTED_VALUES + this.source.length) return;
    throw new RunawayError(this.field, 'its lists have too many values; let each search only its own record');
  }

  /** Forgets all but the tree, for a run under the time limit. @internal */
  restartLimited(): void {
    this.stepsLeft = Number.POSITIVE_INFINITY;
    this.listedValues = 0;
    this.warnings = [];
    this.defaults = undefined;
    this.record = undefined;
    this.kept = undefined;
    this.scope = ROOT;
  }

  /** Works something out once for the page. */
  once<Value>(compute: (page: PageReader) => Value): Value {
    this.kept ??= new Map();
    if (!this.kept.has(compute)) this.kept.set(compute, compute(this));
    return this.kept.get(compute) as Value;
  }

  /** @internal */
  noteDefault(field: string): void {
    this.defaults ??= {};
    this.defaults[this.record ?? 0] ??= [];
    this.defaults[this.record ?? 0].push(field);
  }

  /** Reports a problem with the field that is being read. */
  warn(kind: RecipeWarning['kind'], problem: string): void {
    const { field, record } = this;
    this.lastProblem = problem;
    const message = aboutField(field, record) + problem;
    this.warnings.push({ kind, isFailure: FAILS[kind], message, field, record });
  }

  /** Reports a problem that belongs to no one field. @internal */
  warnOfPage(kind: RecipeWarning['kind'], message: string): void {
    this.warnings.push({ kind, isFailure: FAILS[kind], message, field: undefined, record: undefined });
  }

  /** Where a node's markup is in the source's view. An implied element spans what it contains. @internal */
  span(id: number): [start: number, stop: number] {
    if (id === ROOT) return [0, this.source.length];
    const { tree } = this;
    if (!tree.isImplied(id)) return [tree.start(id), markupStop(tree, id)];
    let [start, stop] = [this.source.length, 0];
    for (let inner = id + 1; inner < tree.end(id); inner++) {
      if (!tree.isImplied(inner))
        [start, stop] = [Math.min(start, tree.start(inner)), Math.max(stop, tree.stop(inner))];
    }
    return [Math.min(start, stop), stop];
  }

  /** @internal */
  get positions(): Positions {
    this.knownPositions ??= this.parsed?.positions ?? new Positions(this.source);
    return this.knownPositions;
  }

  /** A range of the source's view as a place in the decoded page. @internal */
  range(viewStart: number, viewStop: number): SourceRange {
    const { positions } = this;
    const start = positions.textOffset(viewStart);
    return { start, end: positions.textOffset(viewStop), ...positions.locate(start) };
  }
}

function wholeText({ source }: PageReader): string {
  return source.rawText(0, source.length);
}

keepShape(new PageReader('', {}));
