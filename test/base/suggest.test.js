import { expect, test } from 'vitest';
import { nearest } from '../../src/base/suggest.ts';

const keys = ['css', 'xpath', 'fields', 'required', 'as', 'all'];

test.each([
  ['feilds', 'fields'],
  ['XPATH', 'xpath'],
  ['requierd', 'required'],
  ['cs', 'css'],
  ['colour', undefined],
  ['z', undefined],
])('the key nearest to %s is %s', (word, expected) => {
  expect(nearest(word, keys)).toBe(expected);
});
