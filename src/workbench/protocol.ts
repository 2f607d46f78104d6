// What the server and the page say to each other. Nodes are their ids in the page's tree.

export type Syntax = 'native' | 'cursor' | 'chunks';

export interface PageInfo {
  id: number;
  name: string;
  url?: string;
  kind: 'example' | 'fetched' | 'file';
  /** Set for a page that the user opened from a row: the one that it links to, or the one that a crawl read it on. */
  role?: 'detail' | 'crawled';
}

/** A node to draw, after its parent. One with a negative id cannot be picked. A text has a string; an element has its namespace, name and attributes. */
export type ViewNode =
  | [id: number, parent: number, text: string]
  | [id: number, parent: number, namespace: string, name: string, attributes: [string, string][]];

export interface PageView {
  nodes: ViewNode[];
  quirks: boolean;
  /** The links to the next page. */
  next: number[];
  /** JSON and XML are drawn as a tree. */
  isTree: boolean;
  source: string;
}

/** A mistake in a text that the user is typing. */
export interface Problem {
  message: string;
  hint?: string;
  offset?: number;
  line?: number;
}

/** A value as text, or why there is none. One that `isUnread` is on a page that has not been fetched. */
export type Cell = string | { why: string; isUnread?: true };

export const NO_SUCH_FIELD = 'this record has no such field';

export interface Row {
  /** The id of a loaded page, or the place of a crawled one among the crawl's results. */
  page: number;
  /** The record's place among those of its page. */
  index: number;
  /** In the order of the columns. Columns that were found later have no cell here. */
  cells: Cell[];
}

export interface Table {
  columns: string[];
  /** For each column, how many rows have a value, and how many are yet to be read. */
  filled: number[];
  unread: number[];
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
  key: string[];
  /** Whether the recipe goes on to further pages, or may: a script is not looked into. */
  isPaged: boolean;
  marks: Marks;
}

export interface Place {
  node?: number;
  range?: { start: number; end: number; line: number };
}

export interface Origin extends Place {
  page: number;
  value: string;
  rule: string | null;
  reason: string | null;
}

export interface QueryResult {
  language: 'CSS' | 'XPath' | 'JSONPath';
  problem?: Problem;
  /** The result of an expression that gives no nodes. */
  value?: string;
  nodes: number[];
  /** The first few matches. */
  samples: (Place & { text: string })[];
}

/** What a click is to do. Without one, the likeliest is chosen. */
export type Intent =
  | 'list'
  | 'single'
  | 'column'
  | 'link'
  | 'detail'
  | 'file'
  | 'next'
  | 'next-from-here'
  | 'count-pages'
  | 'more'
  | 'include'
  | 'exclude-value'
  | 'exclude-record';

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
  /** The page that the clicked row links to. */
  detail?: string;
  /** A button that brings more rows, for the browser to click. */
  more?: string;
}

export type FieldChange = { rename: string } | { type: string | null } | { remove: true } | { isKey: boolean };

export interface LoginForm {
  url: string;
  inputs: { name: string; label: string; isPassword: boolean }[];
}

/** What a loaded page needs or offers. */
export interface Advice {
  obstacle?: 'login' | 'challenge' | 'scripts';
  login?: LoginForm;
  /** A button that brings more rows. */
  more?: { label: string; selector: string };
  /** Recipes to begin with. */
  starters: { label: string; edit: Edit }[];
}

/** How pages are fetched. These are options of the commands, and no part of a recipe. */
export interface Fetching {
  render?: boolean;
  click?: string;
  scroll?: boolean;
}

export interface RecipeState {
  name: string;
  path: string;
  /** The file's text and a digest of its bytes, or `null` while there is no file. */
  saved: { text: string; version: string } | null;
}

export interface DraftState {
  text: string;
  /** Grows with each change. */
  revision: number;
  canUndo: boolean;
  canRedo: boolean;
}

export interface SessionState {
  /** Grows with each change. */
  revision: number;
  /** As it was when the draft was last read from it or saved to it. */
  file: RecipeState;
  draft: DraftState;
  pages: PageInfo[];
  earlierRuns: EarlierRun[];
  fetching: Fetching;
  /** Why the work will not outlast this process, if it will not. */
  notKept?: { reason: string };
  formats: { name: string; extension: string }[];
  /** Where frames and their resources are served. It gives no access to the API. */
  viewPath: string;
}

export interface RunStatus {
  /** `done` is what the command's exit status 0 is. A crawl is `interrupted` by the end of the workbench. */
  stage: 'running' | 'done' | 'incomplete' | 'stopped' | 'interrupted' | 'failed';
  /** Why it is incomplete, or has failed. */
  reasons: string[];
  queued: number;
  /** The page that holds it up. */
  waiting?: string;
}

/** A crawl whose rows are kept, as no other has replaced them yet. */
export interface EarlierRun {
  id: string;
  /** When Process was pressed. */
  time: number;
  rows: number;
}

/** What is downloaded: the loaded pages' rows, the crawl's, or those of the earlier crawl with this id. */
export type RowSource = 'preview' | 'run' | { earlier: string };

/** A crawl's table. Its rows are those from `firstRow` on. */
export interface RunUpdate extends Table {
  /** A table with the same id has only grown. */
  id: string;
  firstRow: number;
  /** The recipe that gave the rows. */
  text: string;
  status: RunStatus;
  pages: number;
  /** Pages that failed or were skipped. Like the warnings, only the first are listed. */
  missed: number;
  failures: string[];
  /** Resuming would ask only where a redirect led, and knows of no login that the recipe has got since. */
  needsNewCrawl: boolean;
  warned: number;
  warnings: string[];
}

/** Rows of items on sale, where a price column has the old price or nothing. */
export interface WrongPrices {
  column: string;
  rows: number;
  /** The first page that has one. */
  url: string;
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
  advise(request: { text: string; page: number }): Advice;
  origin(request: { text: string; page: number; index: number; column: string }): Origin;
  query(request: { selector: string; page: number }): QueryResult;
  click(request: Click): Edit;
  changeField(request: { text: string; field: string; change: FieldChange }): Edit;
  /** Makes a field of a selector that was tried on the whole page. */
  addTried(request: { text: string; page: number; selector: string }): Edit;
  /** The address in the first row whose page is not loaded yet. */
  nextDetail(request: { text: string; field: string }): { url: string };
  /** The loaded pages that a crawl from the recipe's `start` would miss. */
  unreached(request: { text: string }): { start: string[]; urls: string[] };
  /** Puts those pages into `start`. */
  setStart(request: { text: string; mode: 'if-none' | 'add' | 'replace' }): Edit;
}

export interface ServerCalls {
  /** Also takes up a change to the file, unless the draft has changes of its own. */
  session(request: object): SessionState;
  /** Answers once the session is past `revision`. `run` is what the caller has of the crawl's table. */
  watch(request: { revision: number; run?: { id: string; rows: number } }): { session: SessionState; run?: RunUpdate };
  /** `typist` names the tab, whose keystrokes in a row are one step of the history. */
  edit(request: { text: string; typist?: string }): DraftState;
  undo(request: object): DraftState;
  redo(request: object): DraftState;
  /** Makes the file's text the draft. */
  revert(request: object): SessionState;
  recipes(request: object): { names: string[] };
  /** Goes to another recipe of the folder or, without a name, to a new one. */
  open(request: { name?: string }): SessionState;
  /** Without `name`, over the file as the draft knows it, or as it was at `version`. With it, to a new file beside it. */
  save(request: { text: string; version?: string | null; name?: string }): { file: RecipeState; conflict: boolean };
  /** `isCrawled` is for an address that a page or the recipe gave, and not the user. */
  fetchPage(request: { url: string; isCrawled?: boolean; role?: 'detail' }): PageInfo;
  /** Fetches the loaded pages again. With `fetching`, they and all later ones are fetched in that way. */
  refetch(request: { fetching?: Fetching }): null;
  closePage(request: { page: number }): null;
  /** Where the recipe starts, and the variables that it lacks, with the address that they are for. */
  needs(request: { text: string }): { start?: string; variables: string[]; url?: string };
  setVariables(request: { text: string; values: Record<string, string> }): null;
  /** `values` are by the names of the form's inputs. */
  logIn(request: { text: string; form: LoginForm; values: Record<string, string> }): Edit;
  process(request: { text: string }): null;
  stop(request: object): null;
  resume(request: object): null;
  /** Shows an earlier crawl in the place of the present one, which is kept in its turn. */
  goBack(request: { id: string }): null;
  /** Runs a changed recipe on the pages of the crawl that has ended. */
  reread(request: { text: string }): null;
  /** In the table of the crawl that has ended. */
  wrongPrices(request: object): WrongPrices[];
  mendPrice(request: { text: string; column: string }): Edit;
  crawledOrigin(request: { page: number; index: number; column: string }): Origin;
  command(request: { text: string; format: string; bom?: boolean }): { command: string; notes: string[] };
  snapshot(request: { force?: boolean }): { message: string; isRefused: boolean };
  repair(request: { text: string }): RepairReview;
}

export type Calls = EngineCalls & ServerCalls;
export type RequestOf<Name extends keyof Calls> = Parameters<Calls[Name]>[0];
export type AnswerOf<Name extends keyof Calls> = ReturnType<Calls[Name]>;

/** The example recipe starts with this, and gives way to the user's first page unless they have typed in it. */
export const EXAMPLE_HEADING = '# An example.';

export const counted = (count: number, noun: string, plural = `${noun}s`) =>
  `${count.toLocaleString('en')} ${count === 1 ? noun : plural}`;
