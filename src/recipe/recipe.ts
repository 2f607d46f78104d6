import type { Document } from '../dom/document.ts';
import type { Node } from '../dom/node.ts';
import type { Markup } from '../html/parse.ts';
import { type ReadRecord, recordReader, scopesOf } from './execute.ts';
import { type Explanation, Trace } from './explanation.ts';
import type { CrawlSection } from './native/crawl.ts';
import { type ExtractOptions, PageReader } from './page.ts';
import type { Fields, Hit, Plan, Syntax } from './plan.ts';
import type { RecipeWarning } from './problems.ts';

export interface LocatedRecord<Row = Fields> {
  record: Row;
  /** The element that `each` matched, or the document. `null` where `each` matches no nodes. */
  node: Node | null;
}

export interface ExplainedRecord<Row = Fields> extends LocatedRecord<Row> {
  values: Explanation[];
}

const DEFAULT_FORMATS = { native: 'jsonl', cursor: 'semicolon', chunks: 'vertical' } as const;

/** A compiled recipe. It keeps nothing of the pages that it reads. */
export class Recipe<Row = Fields> {
  /** The text or object that it was compiled from, to compile it again in another thread or process. */
  readonly source: string | object;
  readonly syntax: Syntax;
  /** The names of a record's fields, or `undefined` where they depend on the page. */
  readonly columns: readonly string[] | undefined;
  readonly defaultFormat: (typeof DEFAULT_FORMATS)[Syntax];
  readonly crawl: CrawlSection | undefined;
  /** @internal */
  readonly plan: Plan;
  private readonly readRecord: ReadRecord;
  private readExplained: ReadRecord | undefined;

  /** @internal */
  constructor(plan: Plan, source: string | object) {
    this.source = source;
    this.syntax = plan.syntax;
    this.columns = plan.columns;
    this.defaultFormat = DEFAULT_FORMATS[plan.syntax];
    this.crawl = plan.crawl;
    this.plan = plan;
    this.readRecord = recordReader(plan.fields, false);
  }

  /** The page's records. */
  extract(page: Markup | Document, options: ExtractOptions = {}): Row[] {
    return this.run(page, options, this.readRecord) as Row[];
  }

  /** The page's records, each with the element that it came from. */
  locate(page: Markup | Document, options: ExtractOptions = {}): LocatedRecord<Row>[] {
    return this.run(page, options, (scope, reader) => ({
      record: this.readRecord(scope, reader, undefined) as Row,
      node: reader.node(scope),
    }));
  }

  /** The page's records, with where each value came from or why it is `null`. */
  explain(page: Markup | Document, options: ExtractOptions = {}): ExplainedRecord<Row>[] {
    this.readExplained ??= recordReader(this.plan.fields, true);
    const read = this.readExplained;
    return this.run(page, options, (scope, reader) => {
      const trace = new Trace(reader);
      return { record: read(scope, reader, trace) as Row, node: reader.node(scope), values: trace.values };
    });
  }

  private run<Result>(
    input: Markup | Document,
    options: ExtractOptions,
    read: (scope: Hit, page: PageReader, trace: undefined) => Result,
  ): Result[] {
    const page = new PageReader(input, options);
    const results = scopesOf(this.plan, page).map((scope, index) => {
      if (this.plan.each) page.record = index;
      return read(scope, page, undefined);
    });
    for (const warning of page.warnings) (options.onWarning ?? emitWarning)(warning);
    return results;
  }
}

function emitWarning({ message }: RecipeWarning): void {
  process.emitWarning(message, 'RecipeWarning');
}
