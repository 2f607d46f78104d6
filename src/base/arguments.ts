// Callers in plain JavaScript may pass anything. Messages give the type and not the value, which may be secret.
import { UsageError } from './errors.ts';

const isString = (value: unknown) => typeof value === 'string';
const isAddress = (value: unknown) => isString(value) || value instanceof URL;
const isArrayOf = (test: (item: unknown) => boolean) => (value: unknown) => Array.isArray(value) && value.every(test);
const isOneOrMore = (test: (item: unknown) => boolean) => (value: unknown) => [value].flat().every(test);
const canWrite = (value: unknown) => typeof Object(value).write === 'function';
const tagOf = (value: unknown) => Object.prototype.toString.call(value).slice('[object '.length, -1);

const TYPES = {
  'a string': isString,
  'a string or false': (value) => isString(value) || value === false,
  'a string, an array of them or false': (value) => isOneOrMore(isString)(value) || value === false,
  'a string or a Date': (value) => isString(value) || value instanceof Date,
  'a string or a URL': isAddress,
  'an array of strings': isArrayOf(isString),
  'a string or an array of them': isOneOrMore(isString),
  'a string, a URL or an array of them': isOneOrMore(isAddress),
  'true or false': (value) => typeof value === 'boolean',
  'a function': (value) => typeof value === 'function',
  'a plain object': (value) => tagOf(value) === 'Object',
  'an array': Array.isArray,
  'a name or an exporter': (value) => isString(value) || canWrite(value),
  'a writable stream': canWrite,
  'a stream': (value) => Symbol.asyncIterator in Object(value),
  'the result of "await createClient()"': (value) => typeof Object(value).fetcher === 'function',
  'an AbortSignal': (value) => value instanceof AbortSignal,
} satisfies Record<string, (value: unknown) => boolean>;

export type ArgumentType = keyof typeof TYPES;

export function checkArgument(name: string, value: unknown, type: ArgumentType): void {
  if (TYPES[type](value)) return;
  const found = Array.isArray(value) ? `an array of ${[...new Set(value.map(tagOf))].join(', ')}` : tagOf(value);
  throw new UsageError(`${name} must be ${type}, not ${found}`);
}
