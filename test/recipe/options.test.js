import { expect, test } from 'vitest';
import { compile, UsageError } from '../../dist/index.js';

const DEFINITION = { fields: { link: { css: 'a', as: 'url' } } };

test.each([null, 'https://example.com/'])('%s in the place of options is refused', (options) => {
  expect(() => compile(DEFINITION, options)).toThrow(UsageError);
  expect(() => compile(DEFINITION).extract('<a href=/a>', options)).toThrow(UsageError);
});
