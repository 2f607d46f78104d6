import { InputError, type Mistake, SourceError } from '../base/errors.ts';

export type RecipePath = readonly (string | number)[];

/** A mistake in a recipe. */
export class RecipeError extends SourceError {
  override name = 'RecipeError';
  /** The keys that lead to the mistake in a native recipe. */
  readonly path: RecipePath;

  constructor(reason: string, mistake: Mistake, path: RecipePath = []) {
    super(reason, mistake);
    this.path = path;
  }
}

/** A selector, pattern or script ran out of time or memory on a page. The recipe can still be used on others. */
export class RunawayError extends InputError {
  override name = 'RunawayError';
  readonly field: string;

  constructor(field: string, what: string) {
    super(aboutField(field) + what);
    this.field = field;
  }
}

/** Each kind of warning, and whether it makes the command exit with 1. */
export const FAILS = {
  /** A record lacks a `required` field. */
  required: true,
  /** A cursor script could not go on. */
  stopped: true,
  /** A script threw an error. */
  script: true,
  /** A value is there, but cannot be read as its type. */
  unreadable: false,
  /** Nothing was found on a page that seems to be built by its scripts. Only the command gives it. */
  'script-shell': false,
  /** The page looks like a login or a challenge for robots. Only the command gives it. */
  barrier: false,
  /** A crawl that is logged in has passed over a link that may or may not log out. */
  'log-out': false,
  /** Relative URLs were kept as written. Given once a page. */
  'no-address': false,
  /** A field's XPath searches the whole page, where its record seems to be meant. */
  outside: false,
  /** A cursor script's `get` ran beyond its row. */
  swallowed: false,
  /** The `key` of some records is empty, or is that of another record with other values. */
  key: false,
};

export interface RecipeWarning {
  kind: keyof typeof FAILS;
  /** Whether the records fall short of what the recipe demands, so that the command exits with 1. */
  isFailure: boolean;
  /** Names the field and the record, but not the page. */
  message: string;
  /** Such as `price` or `offers.seller`. */
  field: string | undefined;
  /** The index of the record among those of its page. */
  record: number | undefined;
}

/** How a warning about a field starts. `record` counts from 0. */
export function aboutField(field: string, record?: number): string {
  return `${record === undefined ? '' : `record ${record + 1}, `}field "${field}": `;
}

/** Page text in a message: quoted, on one line, and short. */
export function quoted(value: unknown): string {
  const text = JSON.stringify(value) ?? 'undefined';
  return text.length > 80 ? `${text.slice(0, 78)}…"` : text;
}
