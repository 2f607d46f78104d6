import { emitWarning } from '#platform';
import { TIMED_OUT, withDeadline } from '../base/deadline.ts';
import { isStackOverflow } from '../base/errors.ts';
import { checkedLimit } from '../base/limits.ts';
import { type Allocate, withBorrowedMemory } from '../base/memory.ts';
import type { Document } from '../dom/document.ts';
import type { Node } from '../dom/node.ts';
import type { Markup } from '../html/parse.ts';
import { recordReader, scopesOf } from './execute.ts';
import { type Explanation, Trace } from './explanation.ts';
import type { RecipePlugin } from './extension.ts';
import type { ReadRecord } from './field-readers.ts';
import { isSettledInHead } from './head-only.ts';
import { Duplicates, isKept, keyWarning } from './key.ts';
import type { CrawlSection } from './native/crawl.ts';
import { type ExtractOptions, PageReader } from './page.ts';
import { type FieldPlan, type Fields, type Hit, type Plan, rulesOf, type Syntax } from './plan.ts';
import { type RecipeWarning, RunawayError } from './problems.ts';
import { defaultTimeLimit, NEEDS_LIMIT, untilDeadline } from './time-limit.ts';

export interface LocatedRecord<Row = Fields> {
  record: Row;
  /** The element that `each` matched, or the document. `null` where `each` matches no nodes. */
  node: Node | null;
}

export interface ExplainedRecord<Row = Fields> extends LocatedRecord<Row> {
  values: Explanation[];
}

const PAGES_TO_LIMIT = 32;
const DEFAULT_FORMATS = { native: 'jsonl', cursor: 'semicolon', chunks: 'vertical' } as const;

/** A compiled recipe. It keeps nothing of the pages that it reads. */
export class Recipe<Row = Fields> {
  /** The text or object that it was compiled from, to compile it again in another thread or process. */
  readonly source: string | object;
  readonly syntax: Syntax;
  /** The names of a record's fields, or `undefined` where they depend on the page. */
  readonly columns: readonly string[] | undefined;
  /** The fields that identify a record, if the recipe names any. */
  readonly key: readonly string[] | undefined;
  readonly defaultFormat: (typeof DEFAULT_FORMATS)[Syntax];
  readonly crawl: CrawlSection | undefined;
  /** Those that it was compiled with. */
  readonly plugins: readonly RecipePlugin[];
  /** @internal */
  readonly plan: Plan;
  private readonly readRecord: ReadRecord;
  private readExplained: ReadRecord | undefined;
  private readonly needsTree: boolean;
  /** Once a page has needed the time limit the next is likely to, and starts under it. */
  private pagesToLimit = 0;

  /** @internal */
  constructor(plan: Plan, source: string | object, plugins: readonly RecipePlugin[] = []) {
    this.plugins = plugins;
    this.source = source;
    this.syntax = plan.syntax;
    this.columns = plan.columns;
    this.key = plan.key;
    this.defaultFormat = DEFAULT_FORMATS[plan.syntax];
    this.crawl = plan.crawl;
    this.plan = plan;
    this.needsTree = needsTree(plan);
    this.readRecord = recordReader(plan.fields, false);
  }

  /** The page's records. With a `key`, each comes once. */
  extract(page: Markup | Document, options: ExtractOptions = {}): Row[] {
    const read = (allocate?: Allocate) => this.run(new PageReader(page, options, allocate), options, this.readRecord);
    // Only a plug-in could keep a node of the page.
    const records = this.plugins.length > 0 ? read() : withBorrowedMemory(read);
    return (this.key ? withoutDuplicates(records, this.key, options) : records) as Row[];
  }

  /** The page's records, each with the element that it came from. */
  locate(page: Markup | Document, options: ExtractOptions = {}): LocatedRecord<Row>[] {
    return this.run(new PageReader(page, options), options, (scope, reader) => ({
      record: this.readRecord(scope, reader, undefined) as Row,
      node: reader.node(scope),
    }));
  }

  /** The page's records, with where each value came from or why it is `null`. */
  explain(page: Markup | Document, options: ExtractOptions = {}): ExplainedRecord<Row>[] {
    return this.explainPage(new PageReader(page, options), options);
  }

  /** As `extract`, for a caller who goes on to use the page. `check` sees each record once it is read. @internal */
  extractPage(page: PageReader, options: ExtractOptions, check: (record: Fields, index: number) => void): Fields[] {
    return this.run(page, options, (scope) => {
      const record = this.readRecord(scope, page, undefined);
      check(record, page.record ?? 0);
      return record;
    });
  }

  /** @internal */
  explainPage(reader: PageReader, options: ExtractOptions): ExplainedRecord<Row>[] {
    this.readExplained ??= recordReader(this.plan.fields, true);
    const read = this.readExplained;
    reader.isExplaining = true;
    return this.run(reader, options, (scope) => {
      const trace = new Trace(reader);
      return { record: read(scope, reader, trace) as Row, node: reader.node(scope), values: trace.values };
    });
  }

  /**
   * Given the start of a page with its whole `<head>`, whether `extract` gives for that what it would for the whole
   * page, so that a fetch can stop. It may say no where yes were true. The links that a crawl follows do not count.
   */
  settledInHead(head: Document, options: ExtractOptions = {}): boolean {
    const page = new PageReader(head, options);
    return this.limited(page, options, () => isSettledInHead(this.plan, page));
  }

  private run<Result>(
    page: PageReader,
    options: ExtractOptions,
    read: (scope: Hit, page: PageReader, trace: undefined) => Result,
  ): Result[] {
    const results = this.limited(page, options, () => {
      page.scopes = scopesOf(this.plan, page);
      return page.scopes.map((scope, index) => {
        if (this.plan.each) page.record = index;
        page.scope = scope;
        return read(scope, page, undefined);
      });
    });
    for (const warning of page.warnings) (options.onWarning ?? defaultWarning)(warning);
    return results;
  }

  private limited<Result>(page: PageReader, options: ExtractOptions, work: () => Result): Result {
    try {
      return this.timed(page, options, work);
    } catch (error) {
      // V8 finds that a pattern is too large only once it is run.
      if (error instanceof SyntaxError && error.message.startsWith('Invalid regular expression'))
        throw new RunawayError(page.field, 'its pattern is too long or too deeply nested');
      if (!isStackOverflow(error)) throw error;
      throw new RunawayError(page.field, 'it ran out of memory; simplify its pattern');
    }
  }

  private timed<Result>(page: PageReader, { timeLimit }: ExtractOptions, work: () => Result): Result {
    const limit = checkedLimit('timeLimit', timeLimit ?? defaultTimeLimit(page.source.length));
    const result = withDeadline(limit, () => this.stoppable(page, work));
    if (result !== TIMED_OUT) return result;
    const advice = 'simplify its selector, pattern or script, or raise `timeLimit`';
    throw new RunawayError(page.field, `it was stopped after ${Math.round(limit)} ms; ${advice}`);
  }

  /** Selectors watch the deadline themselves. Patterns and scripts have to be stopped from outside. */
  private stoppable<Result>(page: PageReader, work: () => Result): Result {
    if (this.pagesToLimit === 0) {
      try {
        return work();
      } catch (error) {
        if (error !== NEEDS_LIMIT) throw error;
        this.pagesToLimit = PAGES_TO_LIMIT;
      }
    }
    this.pagesToLimit--;
    // The parser shares its buffers between pages, so it must never be stopped halfway.
    if (this.needsTree) page.document;
    page.restartLimited();
    return untilDeadline(work);
  }
}

function withoutDuplicates(records: Fields[], key: readonly string[], options: ExtractOptions): Fields[] {
  const duplicates = new Duplicates(key);
  const kept = duplicates.classify(records).filter(isKept);
  for (const message of duplicates.warnings()) (options.onWarning ?? defaultWarning)(keyWarning(message));
  return kept.map(({ record }) => record);
}

function needsTree(plan: Plan): boolean {
  const converts = (fields: FieldPlan[]): boolean => fields.some((one) => one.convert || converts(one.fields ?? []));
  return rulesOf(plan).some((rule) => rule.needsTree) || converts(plan.fields);
}

function defaultWarning({ message }: RecipeWarning): void {
  emitWarning(message, 'RecipeWarning');
}
