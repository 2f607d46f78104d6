// What the server and the page say to each other. Nodes are their ids in the page's tree.

export type Syntax = 'native' | 'cursor' | 'chunks';

export interface PageInfo {
  id: number;
  name: string;
  url?: string;
  kind: 'example' | 'fetched' | 'file';
}

/** A node to draw, after its parent. A text has a string; an element has its namespace, name and attributes. */
export type ViewNode =
  | [id: number, parent: number, text: string]
  | [id: number, parent: number, namespace: string, name: string, attributes: [string, string][]];

export interface PageView {
  nodes: ViewNode[];
  quirks: boolean;
  /** The links to the next page. */
  next: number[];
  source: string;
}

/** A mistake in a text that the user is typing. */
export interface Problem {
  message: string;
  hint?: string;
  offset?: number;
  line?: number;
}

/** A value as text, or why there is none. */
export type Cell = string | { why: string };

export const NO_SUCH_FIELD = 'this record has no such field';

export interface Row {
  /** The id of a loaded page, or the URL of a crawled one. */
  page: number | string;
  /** The record's place among those of its page. */
  index: number;
  /** In the order of the columns. Columns that were found later have no cell here. */
  cells: Cell[];
}

export interface Table {
  columns: string[];
  /** For each column, how many rows have a value. */
  filled: number[];
  rows: Row[];
}

/** The elements of a page that a recipe reads. */
export interface Marks {
  records: number[];
  /** For each column. */
  fields: number[][];
  links: number[];
}

export interface Preview extends Table {
  syntax: Syntax;
  /** Whether the text is yet to get its first field. */
  isBlank: boolean;
  problem?: Problem;
  warnings: string[];
  /** For each field that has an `as`. */
  types: Record<string, string>;
  marks: Marks;
}

export interface Place {
  node?: number;
  range?: { start: number; end: number; line: number };
}

export interface Origin extends Place {
  value: string;
  rule: string | null;
  reason: string | null;
}

export interface QueryResult {
  language: 'CSS' | 'XPath';
  problem?: Problem;
  /** The result of an expression that gives no nodes. */
  value?: string;
  nodes: number[];
  /** The first few matches. */
  samples: (Place & { text: string })[];
}

/** What a click is to do. Without one, the likeliest is chosen. */
export type Intent = 'list' | 'single' | 'link' | 'next' | 'include' | 'exclude-value' | 'exclude-record';

export interface Click {
  text: string;
  page: number;
  node: number;
  /** The selected field. */
  field?: string;
  intent?: Intent;
}

export interface Edit {
  text: string;
  message: string;
  /** The field to select. */
  field?: string;
  /** What else the click may have meant. `adds` builds on this edit; the others replace it. */
  offers?: { label: string; intent: Intent; adds?: boolean }[];
}

export type FieldChange =
  { rename: string } | { type: string | null } | { remove: true } | { add: string; matches: number };

export interface RecipeState {
  name: string;
  path: string;
  /** The file's text and a digest of its bytes, or `null` while there is no file. */
  saved: { text: string; version: string } | null;
}

export interface SessionState {
  file: RecipeState;
  draft: string;
  pages: PageInfo[];
  /** Where the draft's crawl starts. */
  start?: string;
  formats: { name: string; extension: string }[];
  /** Where frames and their resources are served. It gives no access to the API. */
  viewPath: string;
}

export interface RunStatus {
  stage: 'running' | 'done' | 'stopped' | 'failed';
  pages: number;
  queued: number;
  /** Pages that failed or were skipped. */
  missed: number;
  error?: string;
}

/** A line of the answer to `process`. Its rows and failures are those that are new. */
export interface RunUpdate extends Table {
  status: RunStatus;
  failures: string[];
}

export interface RepairReview {
  /** The recipe with the proposals in it. */
  text: string;
  proposals: {
    field: string;
    problem: string;
    selector: string;
    /** Cuts the value out of the selector's text. */
    regex: string | null;
    score: number;
    lead: number;
    before: string[];
    after: string[];
  }[];
  unsure: { field: string; reason: string }[];
}

/** The calls that run on the loaded pages, in a thread of their own. */
export interface EngineCalls {
  view(request: { page: number; resourcePath: string }): PageView;
  preview(request: { text: string; page?: number }): Preview;
  origin(request: { text: string; page: number; index: number; column: string }): Origin;
  query(request: { selector: string; page: number }): QueryResult;
  click(request: Click): Edit;
  changeField(request: { text: string; field: string; change: FieldChange }): Edit;
}

export interface ServerCalls {
  session(request: object): SessionState;
  fetchPage(request: { url: string; isCrawled?: boolean }): PageInfo;
  closePage(request: { page: number }): null;
  /** Without `name`, over the file as it was at `version`. With it, to a new file in the same folder. */
  save(request: { text: string; version: string | null; name?: string }): { file: RecipeState; conflict: boolean };
  stop(request: object): null;
  command(request: { text: string; format: string }): { command: string };
  snapshot(request: object): { message: string };
  repair(request: { text: string }): RepairReview;
}

export type Calls = EngineCalls & ServerCalls;
export type RequestOf<Name extends keyof Calls> = Parameters<Calls[Name]>[0];
export type AnswerOf<Name extends keyof Calls> = ReturnType<Calls[Name]>;

/** The example recipe starts with this, and gives way to the user's first page unless they have typed in it. */
export const EXAMPLE_HEADING = '# An example.';

export const counted = (count: number, noun: string, plural = `${noun}s`) =>
  `${count.toLocaleString('en')} ${count === 1 ? noun : plural}`;
