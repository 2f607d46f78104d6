import fs from 'node:fs';
import { expect } from 'vitest';
import { QueryError } from '../../src/base/errors.ts';
import { cssQuery } from '../../src/query/index.ts';
import { ROOT } from '../../src/tree/layout.ts';
import { sharedPath, sharedTest } from '../support/shared.js';
import { idOf, treeOf } from './support.js';

const read = (file) => fs.readFileSync(sharedPath('conformance/css-wpt-cascadia', file), 'utf8');

/** From each selector that is left out to the reason. */
const EXCLUSIONS = new Map([
  [':target', 'it needs the fragment of the address in a window'],
  ['#pseudo-empty p:empty', 'cascadia counts an element with only whitespace as empty; browsers do not'],
  ['#pseudo-empty :empty', 'cascadia counts an element with only whitespace as empty; browsers do not'],
  ['#head :link, #head :visited', 'HTML no longer counts <link> as a link, nor does Chromium'],
  ['#any-namespace *|div', 'a script makes these elements; they are not in the file'],
  ['#no-namespace |div', 'a script makes these elements; they are not in the file'],
  ['#no-namespace |*', 'a script makes these elements; they are not in the file'],
]);

sharedTest('css-wpt-cascadia: valid selectors', () => {
  const tree = treeOf(read('content.xhtml'));
  const cases = JSON.parse(read('valid_selectors.json'));
  expect(cases).toHaveLength(189);
  for (const { selector, expect: ids } of cases.filter(({ selector }) => !EXCLUSIONS.has(selector))) {
    const found = cssQuery(selector).select(tree, ROOT);
    expect
      .soft(
        found.map((id) => idOf(tree, id)),
        selector,
      )
      .toEqual(ids);
  }
});

sharedTest('css-wpt-cascadia: invalid selectors', () => {
  const cases = JSON.parse(read('invalid_selectors.json'));
  expect(cases).toHaveLength(35);
  for (const { selector } of cases) expect.soft(() => cssQuery(selector), selector).toThrow(QueryError);
});
