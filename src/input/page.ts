import { InputError } from '../base/errors.ts';
import { describeError, errorCode } from '../base/system-error.ts';
import type { PageResponse } from '../recipe/page.ts';
import type { InputOptions } from './options.ts';

export interface Page {
  /** What to call the page in messages: its path, its URL, or `stdin`. */
  name: string;
  bytes: Uint8Array;
  url?: string;
  contentType?: string;
  response?: PageResponse;
  /** Set where `bytes` are only the start of the page, and might suggest another encoding than the whole. */
  encoding?: string;
  /** What the user should know about the page, such as that an archive holds only its start. */
  warning?: string;
}

/** An input that gave no page. The others still do. */
export interface InputFailure {
  name: string;
  /** The cause. Its message does not repeat the name. */
  error: InputError;
}

/** One place that pages come from. Each kind of input has a function that makes these; see `sourcesOf`. */
export type Source = LocalSource | UrlSource;

export interface UrlSource {
  name: string;
  /** As it was given, with any login. */
  address: string;
}

export interface LocalSource {
  name: string;
  /** Whether `name` is the path of a regular file, which another thread can read for itself. */
  isFile?: boolean;
  /** A throw ends this source only, and becomes an `InputFailure` after the pages that it gave. */
  pages(options: InputOptions): Iterable<Page> | AsyncIterable<Page | InputFailure>;
}

/** A source that was found to be unusable while the inputs were listed. */
export function failedSource(name: string, error: unknown): Source {
  return {
    name,
    pages() {
      throw error;
    },
  };
}

/** An error with no code is not the input's fault, and is thrown on. */
export function asInputError(cause: unknown): InputError {
  if (cause instanceof InputError) return cause;
  if (errorCode(cause) === undefined) throw cause;
  return new InputError(describeError(cause), { cause });
}
