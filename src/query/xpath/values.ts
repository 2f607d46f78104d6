// XPath's conversions between its four types.

import type { Tree } from '../../tree/tree.ts';
import type { Value } from '../run.ts';
import { stringValue } from '../string-value.ts';

export function stringOf(tree: Tree, value: Value): string {
  if (typeof value === 'object') return value.length > 0 ? stringValue(tree, value[0]) : '';
  return typeof value === 'number' ? formatNumber(value) : String(value);
}

export function numberOf(tree: Tree, value: Value): number {
  return typeof value === 'number' || typeof value === 'boolean' ? Number(value) : parseNumber(stringOf(tree, value));
}

export function booleanOf(value: Value): boolean {
  return typeof value === 'object' ? value.length > 0 : Boolean(value);
}

/** XPath knows no exponent, plus sign or other base. */
export function parseNumber(text: string): number {
  return /^[ \t\n\r\f]*-?(?:\d+(?:\.\d*)?|\.\d+)[ \t\n\r\f]*$/.test(text) ? Number(text) : Number.NaN;
}

/** As JavaScript writes it, but never with an exponent. */
export function formatNumber(value: number): string {
  const [mantissa, exponent] = String(Math.abs(value)).split('e');
  if (exponent === undefined) return String(value);
  const digits = mantissa.replace('.', '');
  const power = Number(exponent);
  return (value < 0 ? '-' : '') + (power > 0 ? digits.padEnd(power + 1, '0') : `0.${'0'.repeat(-power - 1)}${digits}`);
}
