// What all three syntaxes are translated into, and what execute.ts runs.
import type { CrawlSection } from './native/crawl.ts';
import type { PageReader } from './page.ts';
import type { Take } from './take.ts';

export type Fields = Record<string, unknown>;

/** A value that a rule found: text, or anything that JSON can hold. */
export interface Found {
  value: unknown;
  /** The id of the node that it came from. */
  node?: number;
  /** Where it starts in `page.source.view`, for explanations. */
  start?: number;
  /** Either where it stops there, or how many characters of `page.text` lie between `start` and the value. */
  stop?: number;
  skip?: number;
  /** Whether other records are given the same value. @internal */
  isShared?: boolean;
  /** Names the rule that found it, where that says more than the field's. */
  rule?: string;
}

/** A node, by its id, or a value. The whole page is node 0, even if its tree has not been built. */
export type Hit = number | Found;

/** A search that a record is about to make. */
export interface Lookup {
  scope: Hit;
  earlier: Fields;
}

/** `first`: a first hit that lies in a finished `<head>` stays the first. `all`: nothing after the head counts. */
export type HeadReach = 'first' | 'all' | undefined;

/** A way from one hit, the scope, to others. `earlier` has the record's fields so far if the rule `readsFields`. */
export interface Rule {
  find(scope: Hit, page: PageReader, earlier: Fields): Hit[];
  /** The first of what `find` gives, if there is a quicker way to it. */
  first?(scope: Hit, page: PageReader, earlier: Fields): Hit | undefined;
  /** Whether its hits are nodes, in which selectors can look further. */
  yieldsNodes?: boolean;
  readsFields?: boolean;
  /** Whether it uses the page's tree, which is otherwise never built. */
  needsTree?: boolean;
  /** Whether it looks at nothing but its scope's text or data. */
  isLocal?: boolean;
  /** Whether it finds the same from every scope. @internal */
  isPageWide?: boolean;
  /** Announces the searches that follow, for a rule that makes many at once faster than one by one. @internal */
  prefetch?(lookups: Lookup[], page: PageReader, wantsAll: boolean): void;
  /** Whether it may leave something behind for another field or record to read. @internal */
  dependsOnOrder?: boolean;
  /** @internal */
  needsSandbox?: boolean;
  /** Whether it reads more pages with the sandbox than without. @internal */
  prefersSandbox?: boolean;
  /** @internal */
  headReach?(): HeadReach;
}

/** A rule as a field uses it. */
export interface Choice {
  rule: Rule;
  /** How explanations name it: `css: h3`. */
  label: string;
  take: Take;
}

/** Throws `Unreadable` for a value that it cannot read. */
export type Convert = (raw: unknown, page: PageReader, hit: Hit) => unknown;

export interface FieldPlan {
  name: string;
  /** Fallbacks: the first that gives a non-empty value counts. */
  choices: Choice[];
  all: boolean;
  /** Makes a record of each hit. */
  fields?: FieldPlan[];
  convert?: Convert;
  /** Whether `convert` gives what it would on the whole page, when the page has only its `<head>`. */
  isConvertSettled?(raw: unknown, page: PageReader): boolean;
  default?: unknown;
  required?: boolean;
  /** Whether its values are the URLs of files to download. */
  isFile?: boolean;
  /** Makes a field of each value, named with a number that starts here. */
  numberFrom?: number;
}

export interface RecordPlan {
  /** One record for each hit of the first choice that has any. Without it, one for the page. */
  each?: Choice[];
  fields: FieldPlan[];
}

export type Syntax = 'native' | 'cursor' | 'chunks';

export interface Plan extends RecordPlan {
  syntax: Syntax;
  /** All names that a record can have, if the recipe alone tells. */
  columns: string[] | undefined;
  key?: string[];
  crawl?: CrawlSection;
}

/** All rules of a plan, at any depth. */
export function rulesOf({ each = [], fields }: RecordPlan): Rule[] {
  const own = [...each, ...fields.flatMap((field) => field.choices)].map((choice) => choice.rule);
  return [...own, ...fields.flatMap((field) => (field.fields ? rulesOf({ fields: field.fields }) : []))];
}

/** Sets a field whatever its name, `__proto__` too. */
export function setField(record: Fields, name: string, value: unknown): void {
  if (name !== '__proto__') record[name] = value;
  else Object.defineProperty(record, name, { value, enumerable: true, writable: true, configurable: true });
}

/** Whether a choice reads the page's URL, status or headers, and nothing of its markup. */
export const readsResponse = ({ label }: Choice): boolean => /^(?:page: (?:url|status)|header:)/.test(label);

/** The names of the fields that read nothing else. */
export function responseFields(plan: RecordPlan | undefined): string[] {
  return plan?.fields.flatMap(({ name, choices }) => (choices.every(readsResponse) ? name : [])) ?? [];
}
