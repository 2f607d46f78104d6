import { expect, test } from 'vitest';
import { costOf } from '../../src/recipe/pattern-cost.ts';

const degreeOf = (source) => Math.round(Math.log10(costOf(source, 'u')(1e7) / costOf(source, 'u')(1e6)));

test.each([
  ['Stock: (\\d+)', 1],
  ['<a href="([^"]*)"> *(\\d+)\\.', 2],
  ['<b>(.*?)</b>', 2],
  ['a*a*b', 3],
  ['a*b*a*c', 4],
  ['[α-ω]*[α-ω]+x', 3],
  ['a*(?:b|a)a*c', 3],
])('%s is bounded by the power %i of the text', (source, degree) => {
  expect(degreeOf(source)).toBe(degree);
});

test.each(['(a+)+$', '(?:a|a){30}b', '(a*)\\1b'])('%s has no bound', (source) => {
  expect(costOf(source, 'u')(1)).toBe(Number.POSITIVE_INFINITY);
});
