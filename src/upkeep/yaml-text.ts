// For writing recipes, and for editing their text in place.
import type * as Yaml from 'yaml';
import { yaml } from '#packages';

const PLAIN = /^(?!(?:true|false|null|\.inf|\.nan)$|\.\d)[a-z._][\w .>+-]*(?<! )$/i;

/** A string as YAML that means the same in a block and in brackets. */
export function yamlString(text: string): string {
  if (PLAIN.test(text)) return text;
  return /\p{Cc}/u.test(text) ? JSON.stringify(text) : `'${text.replaceAll("'", "''")}'`;
}

/** Strings, numbers, lists and maps on one line, as JSON if that is what `text` is written in. */
export function writtenFor(text: string, value: unknown): string {
  const written = (item: unknown) => writtenFor(text, item);
  if (Array.isArray(value)) return `[${value.map(written).join(', ')}]`;
  if (typeof value === 'string' && !/^\s*\{/.test(text)) return yamlString(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, item]) => `${written(key)}: ${written(item)}`);
  return `{ ${pairs.join(', ')} }`;
}

export function pairAt(map: unknown, key: string): Yaml.Pair | undefined {
  return yaml().isMap(map) ? map.items.find((pair) => String(pair.key) === key) : undefined;
}

/** Without the line break that ends a block. */
export function rangeIn(text: string, { range }: Yaml.Node): [start: number, end: number] {
  const [start, end] = range as Yaml.Range;
  return [start, start + text.slice(start, end).trimEnd().length];
}
