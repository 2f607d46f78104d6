import { LimitError, UsageError } from './errors.ts';
import type { ParseSettings } from './parse-options.ts';

export interface Limits extends Pick<ParseSettings, 'maxPageBytes' | 'maxNodes'> {}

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

export function checkedLimit(option: string, value: number, least = 0, most = Number.POSITIVE_INFINITY): number {
  if (typeof value === 'number' && value >= least && value <= most) return value;
  const range = Number.isFinite(most) ? `from ${least} to ${most}` : `of ${least} or more`;
  throw new UsageError(`\`${option}\` must be a number ${range}, not ${String(value)}`);
}

export function checkedCount(option: string, value: number): number {
  if (Number.isInteger(value) && value >= 1) return value;
  throw new UsageError(`\`${option}\` must be a whole number of 1 or more, not ${String(value)}`);
}

export function describeBytes(bytes: number): string {
  const mebibytes = bytes / 2 ** 20;
  return bytes > 0 && Number.isInteger(mebibytes) ? `${mebibytes} MiB` : `${bytes} bytes`;
}
