// What a run has given, in a form that is small however long the run is.
import { isEmpty } from '../recipe/empty-fields.ts';
import type { Fields } from '../recipe/plan.ts';

/** A page as the verdict sees it. */
export interface JudgedPage {
  url: string;
  records: readonly Fields[];
  /** How many of them lack a required field. */
  incomplete?: number;
  /** The page that linked to it. */
  from?: string;
  /** Whether it is the next page of a list. */
  isChained?: boolean;
}

export interface FieldStatistics {
  /** How many records have a value, and about how many of those have the commonest one. */
  filled: number;
  commonest: number;
}

type PageCount = [url: string, records: number, from?: string, isChained?: boolean];

/** What is stored of the last complete run of a job. */
export interface Baseline {
  records: number;
  incomplete: number;
  fields: [name: string, FieldStatistics][];
  /** The first pages, to name one that has changed. */
  pages: PageCount[];
  /** How many chains of pages broke for each cause. Only a forced run can have any. */
  brokenChains: Record<string, number>;
  /** The share of the pages that failed. */
  failed: number;
  /** How its pages ended that lacked `</html>`, for each host and kind of page. */
  openEndings?: string[];
}

const MOST_PAGES = 10_000;
const MOST_FIELDS = 1000;
const COUNTED_VALUES = 32;
const COMPARED_CHARACTERS = 200;

export class FieldTally {
  filled = 0;
  /** The first page on which most records lack it, or else some. */
  firstEmptyPage: string | undefined;
  firstGapPage: string | undefined;
  /** Misra and Gries's counters, which keep every value that is common. */
  private readonly values = new Map<unknown, { count: number; value: unknown; page: string }>();

  get commonest(): { count: number; value?: unknown; page?: string } {
    return [...this.values.values()].reduce((most, one) => (one.count > most.count ? one : most), { count: 0 } as {
      count: number;
    });
  }

  add(name: string, { url, records }: JudgedPage): void {
    const before = this.filled;
    for (const { [name]: value } of records) {
      if (isEmpty(value)) continue;
      this.filled++;
      this.count(value, url);
    }
    const filled = this.filled - before;
    if (filled < records.length) this.firstGapPage ??= url;
    if (filled < records.length / 2) this.firstEmptyPage ??= url;
  }

  private count(value: unknown, page: string): void {
    const text = typeof value === 'object' ? JSON.stringify(value) : value;
    const isLong = typeof text === 'string' && text.length > COMPARED_CHARACTERS;
    const key = isLong ? `${text.length} ${text.slice(0, COMPARED_CHARACTERS)}` : text;
    const known = this.values.get(key);
    if (known) known.count++;
    else if (this.values.size < COUNTED_VALUES) this.values.set(key, { count: 1, value, page });
    else for (const [other, counter] of this.values) if (--counter.count === 0) this.values.delete(other);
  }
}

export class RunStatistics {
  records = 0;
  incomplete = 0;
  firstIncompletePage: string | undefined;
  readonly fields = new Map<string, FieldTally>();
  /** For each page of the baseline that was read again, how many records it gave. */
  readonly revisited = new Map<string, number>();
  private readonly pages: PageCount[] = [];
  private readonly earlierPages: Set<string>;
  private readonly hasColumns: boolean;

  constructor(columns: readonly string[] | undefined, baseline?: Baseline) {
    this.hasColumns = columns !== undefined;
    for (const name of columns ?? []) this.fields.set(name, new FieldTally());
    this.earlierPages = new Set(baseline?.pages.map(([url]) => url));
  }

  get hasValues(): boolean {
    return [...this.fields.values()].some(({ filled }) => filled > 0);
  }

  /** The fields that had no value in any record, which is how a stale selector shows. */
  get emptyFields(): string[] {
    return this.hasColumns && this.records > 0
      ? [...this.fields].flatMap(([name, { filled }]) => (filled ? [] : name))
      : [];
  }

  add(page: JudgedPage): void {
    const { url, records, incomplete = 0, from, isChained } = page;
    this.records += records.length;
    this.incomplete += incomplete;
    if (incomplete > 0) this.firstIncompletePage ??= url;
    if (this.pages.length < MOST_PAGES) this.pages.push([url, records.length, from, isChained]);
    if (this.earlierPages.has(url)) this.revisited.set(url, (this.revisited.get(url) ?? 0) + records.length);
    if (!this.hasColumns) for (const record of records) this.addFields(record);
    for (const [name, tally] of this.fields) tally.add(name, page);
  }

  asBaseline(failed = 0, brokenChains: Baseline['brokenChains'] = {}): Baseline {
    const { records, incomplete, pages } = this;
    const fields = Array.from(this.fields, ([name, { filled, commonest }]): Baseline['fields'][0] => [
      name,
      { filled, commonest: commonest.count },
    ]);
    return { records, incomplete, fields, pages, brokenChains, failed };
  }

  private addFields(record: Fields): void {
    for (const name in record) {
      if (!this.fields.has(name) && this.fields.size < MOST_FIELDS) this.fields.set(name, new FieldTally());
    }
  }
}
