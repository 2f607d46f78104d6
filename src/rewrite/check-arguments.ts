import { UsageError } from '../base/errors.ts';

export function checkedWholeNumber(option: string, value: unknown): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= 0) return value;
  throw new UsageError(`\`${option}\` must be a whole number of 0 or more, not ${describe(value)}`);
}

export function checkedString(what: string, value: unknown): string {
  if (typeof value === 'string') return value;
  throw new UsageError(`${what} must be a string, not ${describe(value)}`);
}

/** One string or several, as a list. */
export function checkedStrings(what: string, value: string | readonly string[] = []): string[] {
  return [value].flat().map((item) => checkedString(`each of ${what}`, item));
}

export function checkedChoice<Choice extends string>(what: string, value: Choice, choices: readonly Choice[]): Choice {
  if (choices.includes(value)) return value;
  throw new UsageError(`${what} must be ${choices.map(describe).join(' or ')}, not ${describe(value)}`);
}

function describe(value: unknown): string {
  return typeof value === 'string' ? JSON.stringify(value) : String(value);
}
