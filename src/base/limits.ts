import { LimitError, UsageError } from './errors.ts';

export interface Limits {
  /** The largest page that is read, in bytes. Default: 64 MiB. */
  maxPageBytes?: number;
  /** How many nodes a page may have beyond one for each of its bytes. Default: 2 million. */
  maxNodes?: number;
}

export const DEFAULT_MAX_PAGE_BYTES = 64 * 1024 * 1024;
export const DEFAULT_MAX_NODES = 2_000_000;
/** The most milliseconds that a timer can be set to. */
export const LONGEST_TIMER = 2 ** 31 - 1;
/** V8 needs stack for each repetition of a group or a Unicode class, so patterns that read pages repeat no oftener. */
export const LONGEST_RUN = 100_000;

/** Refuses a page of which `size` bytes are known, if that is over the limit. */
export function checkPageSize(size: number, limit = DEFAULT_MAX_PAGE_BYTES): void {
  if (size <= checkedLimit('maxPageBytes', limit)) return;
  throw new LimitError(`the page is over the limit of ${describeBytes(limit)}; raise it with \`maxPageBytes\``);
}

export function tooManyNodes(limit: number): LimitError {
  return new LimitError(
    `the page makes more than ${limit} nodes plus one for each byte; raise the limit with \`maxNodes\``,
  );
}

/** Each unclosed element takes far more memory than its row, so these are counted apart. */
export function tooManyOpen(limit: number): LimitError {
  return new LimitError(`the page leaves more than ${limit} nodes open; raise the limit with \`maxNodes\``);
}

/** So does each parse error. */
export function tooManyErrors(limit: number): LimitError {
  return new LimitError(`the page has more than ${limit} parse errors; raise the limit with \`maxNodes\``);
}

export function checkedLimit(option: string, value: number): number {
  if (typeof value === 'number' && value >= 0) return value;
  throw new UsageError(`\`${option}\` must be a number of 0 or more, not ${String(value)}`);
}

export function checkedCount(option: string, value: number): number {
  if (Number.isInteger(value) && value >= 1) return value;
  throw new UsageError(`\`${option}\` must be a whole number of 1 or more, not ${String(value)}`);
}

function describeBytes(bytes: number): string {
  const mebibytes = bytes / 2 ** 20;
  return bytes > 0 && Number.isInteger(mebibytes) ? `${mebibytes} MiB` : `${bytes} bytes`;
}
