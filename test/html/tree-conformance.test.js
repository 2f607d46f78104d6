import { expect } from 'vitest';
import { parseTree } from '../../src/html/parse.ts';
import { dump, readDat } from '../support/html5lib.js';
import { sharedFiles, sharedTest } from '../support/shared.js';

const PREDATES_INSTRUCTIONS = 'expects a comment where the standard now has a processing instruction';
const EXCLUDED = {
  'tests1.dat #40': PREDATES_INSTRUCTIONS,
  'tests1.dat #44': PREDATES_INSTRUCTIONS,
  'tests1.dat #47': PREDATES_INSTRUCTIONS,
  'html5test-com.dat #12': PREDATES_INSTRUCTIONS,
};

/** Checks the cases both as strings and as bytes, and that each excluded one does still differ. */
function check(cases) {
  for (const { id, data, document, 'document-fragment': context } of cases) {
    for (const markup of [data, Buffer.from(data)]) {
      const tree = dump(parseTree(markup, { context, encoding: 'utf-8' }));
      if (id in EXCLUDED) expect.soft(tree, id).not.toBe(document);
      else expect.soft(tree, `${id}: ${data}`).toBe(document);
    }
  }
}

sharedTest('html5lib tree construction', () => {
  const cases = sharedFiles('conformance/html5lib-tree', '.dat').flatMap((file) => readDat(file));
  expect(cases).toHaveLength(1709);
  // tagsift runs no scripts, and parses as a browser does with scripting off.
  check(cases.filter((one) => !('script-on' in one)));
});

sharedTest('processing instructions', () => {
  const decode = (text) => text.replace(/\\(?:[tnrf]|u[\dA-F]{4})/g, (sequence) => JSON.parse(`"${sequence}"`));
  const cases = sharedFiles('conformance/wpt-pi-draft', '.dat').flatMap((file) => readDat(file));
  expect(cases).toHaveLength(122);
  check(cases.map(({ id, data, document }) => ({ id, data: decode(data), document: decode(document) })));
});
