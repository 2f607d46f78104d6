// https://www.w3.org/TR/1999/REC-xpath-19991116/#booleans

import type { Tree } from '../../tree/tree.ts';
import type { Value } from '../run.ts';
import { stringValue } from '../string-value.ts';
import type { Comparison } from './syntax.ts';
import { booleanOf, numberOf, parseNumber } from './values.ts';

/** The operator that says the same with its sides swapped. */
export const MIRRORED = { '=': '=', '!=': '!=', '<': '>', '<=': '>=', '>': '<', '>=': '<=' } as const;

type Single = Exclude<Value, number[]>;

export function compare(tree: Tree, operator: Comparison, left: Value, right: Value): boolean {
  if (typeof right !== 'object') {
    if (typeof left !== 'object') return compareSingles(tree, operator, left, right);
    return compareWithNodes(tree, MIRRORED[operator], right, left);
  }
  if (typeof left !== 'object') return compareWithNodes(tree, operator, left, right);
  if (left.length > right.length) return compare(tree, MIRRORED[operator], right, left);
  return left.some((id) => compareWithNodes(tree, operator, stringValue(tree, id), right));
}

function compareSingles(tree: Tree, operator: Comparison, left: Single, right: Single): boolean {
  if (operator === '=' || operator === '!=') return areEqual(tree, left, right) === (operator === '=');
  const a = numberOf(tree, left);
  const b = numberOf(tree, right);
  if (operator === '<') return a < b;
  if (operator === '>') return a > b;
  return operator === '<=' ? a <= b : a >= b;
}

function areEqual(tree: Tree, left: Single, right: Single): boolean {
  if (typeof left === typeof right) return left === right;
  if (typeof left === 'boolean' || typeof right === 'boolean') return booleanOf(left) === booleanOf(right);
  return numberOf(tree, left) === numberOf(tree, right);
}

/** More nodes than this are summarised, so that comparing many values with them stays linear. */
const FEW_NODES = 4;

function compareWithNodes(tree: Tree, operator: Comparison, value: Single, nodes: number[]): boolean {
  if (typeof value === 'boolean') return compareSingles(tree, operator, value, nodes.length > 0);
  if (nodes.length <= FEW_NODES)
    return nodes.some((id) => compareSingles(tree, operator, value, stringValue(tree, id)));
  const { strings, numbers, least, greatest } = summaryOf(tree, nodes);
  if (operator !== '=' && operator !== '!=') {
    return compareSingles(tree, operator, value, operator.startsWith('<') ? greatest : least);
  }
  const values: Set<Single> = typeof value === 'string' ? strings : numbers;
  const isAmong = values.has(value) && !Number.isNaN(value);
  return operator === '=' ? isAmong : !isAmong || values.size > 1;
}

interface Summary {
  strings: Set<string>;
  numbers: Set<number>;
  least: number;
  greatest: number;
}

const summaries = new WeakMap<number[], Summary>();

function summaryOf(tree: Tree, nodes: number[]): Summary {
  let summary = summaries.get(nodes);
  if (!summary) {
    const strings = new Set(nodes.map((id) => stringValue(tree, id)));
    const numbers = new Set([...strings].map(parseNumber));
    summary = { strings, numbers, least: Number.NaN, greatest: Number.NaN };
    for (const number of numbers) {
      if (number < summary.least || Number.isNaN(summary.least)) summary.least = number;
      if (number > summary.greatest || Number.isNaN(summary.greatest)) summary.greatest = number;
    }
    summaries.set(nodes, summary);
  }
  return summary;
}
