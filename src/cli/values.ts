// Readers for the values of options.
import { InvalidArgumentError } from 'commander';
import { UsageError } from '../base/errors.ts';
import { HIGHEST_PORT, type Kind } from '../base/option-groups.ts';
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

export const sizeText = (bytes: number) => (bytes % 2 ** 30 === 0 ? `${bytes / 2 ** 30}G` : `${bytes / 2 ** 20}M`);

function share(text: string): number {
  const value = text.endsWith('%') ? Number(text.slice(0, -1)) / 100 : Number(text);
  if (/\d/.test(text) && value >= 0 && value <= 1) return value;
  throw new InvalidArgumentError('Give a share of the pages, such as 10% or 0.1.');
}

function port(text: string): number {
  if (wholeNumber(text) <= HIGHEST_PORT) return Number(text);
  throw new InvalidArgumentError(`Give a port from 0 to ${HIGHEST_PORT}.`);
}

export const repeated = (text: string, earlier: string[] = []) => [...earlier, text];

// The next three throw errors of their own, as commander's would repeat the value, which may be secret.
function origins(text: string, earlier?: string[]): string[] {
  if (/^https?:$/.test(URL.parse(text)?.protocol ?? '')) return repeated(text, earlier);
  throw new UsageError('--credentials-for needs a URL, such as https://example.com');
}

function headers(line: string, earlier: Record<string, string> = {}): Record<string, string> {
  const colon = line.indexOf(':');
  if (colon < 1) throw new UsageError("--header needs a name, a colon and a value, such as 'Accept-Language: de'");
  const name = line.slice(0, colon).trim().toLowerCase();
  const before = Object.hasOwn(earlier, name) ? `${earlier[name]}${name === 'cookie' ? ';' : ','} ` : '';
  return { ...earlier, [name]: before + line.slice(colon + 1).trim() };
}

function variables(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^(\w+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new UsageError('--var needs a name, an equals sign and a value, such as USER=guest');
  return { ...earlier, [name]: value };
}

type Readers = { [Name in Kind]?: (text: string, earlier: never) => unknown };

/** A kind that has no reader takes the text as it is. */
export const READERS: Readers = {
  number: wholeNumber,
  count: positiveNumber,
  positive: positiveNumber,
  duration,
  bytes: byteSize,
  share,
  port,
  url: absoluteUrl,
  character: (text) => text.replace('\\t', '\t'),
  proxy: (text, earlier?: string | string[]) => (earlier === undefined ? text : [earlier, text].flat()),
  statuses: (text, earlier?: number[]) => [...(earlier ?? []), ...text.split(/\s*,\s*/).map(wholeNumber)],
};

/** For the flags that may be repeated. */
export const LIST_READERS: Readers = { strings: repeated, patterns: repeated, origins, headers, variables };
