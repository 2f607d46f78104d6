// A native recipe as an object, and the type of the records that it gives.
import type { CrawlDefinition } from './native/crawl.ts';
import type { ContentMember, ProductMember } from './parsers/extractors.ts';
import type { PageFact } from './parsers/page-fact.ts';
import type { TakeName } from './take.ts';

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** What each `as` gives. A plug-in adds its own by declaration merging. */
export interface ValueTypes {
  number: number;
  integer: number;
  boolean: boolean;
  date: string;
  url: string;
  file: string;
  json: Json;
}

type Fallbacks = string | readonly string[];

/** The keys that find a value. A plug-in adds its own by declaration merging. */
export interface RuleDefinition {
  css?: Fallbacks;
  xpath?: Fallbacks;
  regex?: Fallbacks;
  between?: readonly [string, string];
  jsonld?: Fallbacks;
  variable?: Fallbacks;
  path?: Fallbacks;
  script?: string;
  page?: PageFact;
  header?: Fallbacks;
  content?: ContentMember;
  /** Reads what the rule before found as HTML. */
  html?: 'text' | 'lines' | 'markdown';
  product?: ProductMember;
  /** Fallbacks of different kinds. */
  any?: readonly (string | RuleDefinition)[];
  take?: TakeName;
  /** Selectors of descendants to leave out. */
  without?: string | readonly string[];
}

export interface FieldDefinition extends RuleDefinition {
  all?: boolean;
  fields?: FieldDefinitions;
  as?: keyof ValueTypes;
  locale?: string;
  default?: unknown;
  required?: boolean;
}

export interface FieldDefinitions {
  readonly [name: string]: string | FieldDefinition | readonly (string | RuleDefinition)[];
}

export interface RecipeDefinition {
  version?: 1;
  each?: string | RuleDefinition | readonly (string | RuleDefinition)[];
  fields: FieldDefinitions;
  /** The field, or fields, that identify a record. */
  key?: string | readonly string[];
  locale?: string;
  crawl?: CrawlDefinition;
}

type DataRule = { jsonld: unknown } | { variable: unknown } | { path: unknown } | { script: unknown } | `$${string}`;
type ComputedXPath = `${'count' | 'sum' | 'number' | 'boolean' | 'not' | 'contains' | 'string-length'}(${string}`;

type RawOf<Rule> = Rule extends readonly (infer Item)[]
  ? RawOf<Item>
  : Rule extends DataRule | ComputedXPath | { xpath: ComputedXPath }
    ? Json
    : Rule extends { any: infer Items }
      ? RawOf<Items>
      : Rule extends { page: 'status' }
        ? number
        : string;

type ItemOf<Field> = Field extends { fields: infer Nested }
  ? RecordOf<Nested>
  : Field extends { as: infer Name extends keyof ValueTypes }
    ? ValueTypes[Name] | null
    : RawOf<Field>;

type DefaultOf<Field, Otherwise> = Field extends { default: infer Default } ? Default : Otherwise;

type ValueOf<Field> = Field extends { all: true }
  ? ItemOf<Field>[] | DefaultOf<Field, never>
  : ItemOf<Field> | DefaultOf<Field, null>;

/** A `required` field can be `null` too, since a record that lacks it is still given. */
export type RecordOf<Definitions> = { -readonly [Name in keyof Definitions]: ValueOf<Definitions[Name]> };
