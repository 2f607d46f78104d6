// Readers for the values of options.
import { InvalidArgumentError } from 'commander';
import { resolveUrl } from '../base/url.ts';

const MILLISECONDS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export function wholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number of 0 or more.');
}

export function byteSize(text: string): number {
  const [, amount, unit = ' '] = /^(\d+(?:\.\d+)?) ?(?:([kmg])i?)?b?$/i.exec(text) ?? [];
  if (amount === undefined) throw new InvalidArgumentError('Give a number of bytes, such as 500000 or 128M.');
  return Math.floor(Number(amount) * 1024 ** ' KMG'.indexOf(unit.toUpperCase()));
}

export function absoluteUrl(text: string): string {
  const url = resolveUrl(text, null);
  if (url === null) throw new InvalidArgumentError('Give a whole address, such as https://example.com/page.');
  return url;
}

export function positiveNumber(text: string): number {
  if (/^0*[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number of 1 or more.');
}

/** Milliseconds, from seconds or from a number with a unit. */
export function duration(text: string): number {
  const [, amount, unit = 's'] = /^(\d*\.?\d+) ?(ms|s|m|h|d)?$/.exec(text) ?? [];
  if (amount === undefined) throw new InvalidArgumentError('Give a number of seconds, or a time such as 500ms or 2m.');
  return Math.ceil(Number(amount) * MILLISECONDS[unit]);
}
