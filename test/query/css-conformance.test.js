import fs from 'node:fs';
import { expect } from 'vitest';
import { BUILDS } from '../support/builds.js';
import { sharedPath, sharedTest } from '../support/shared.js';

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

for (const [build, { parse, QueryError }] of BUILDS) {
  sharedTest(`css-wpt-cascadia: valid selectors, as built ${build}`, () => {
    const document = parse(Buffer.from(read('content.xhtml')), { contentType: 'text/html; charset=utf-8' });
    const cases = JSON.parse(read('valid_selectors.json'));
    expect(cases).toHaveLength(189);
    for (const { selector, expect: ids } of cases.filter(({ selector }) => !EXCLUSIONS.has(selector))) {
      const found = document.css(selector).map((node) => node.attr('id'));
      expect.soft(found, selector).toEqual(ids);
    }
  });

  sharedTest(`css-wpt-cascadia: invalid selectors, as built ${build}`, () => {
    const cases = JSON.parse(read('invalid_selectors.json'));
    expect(cases).toHaveLength(35);
    for (const { selector } of cases) expect.soft(() => parse('').css(selector), selector).toThrow(QueryError);
  });
}
