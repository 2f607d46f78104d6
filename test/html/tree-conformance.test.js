import { describe, expect } from 'vitest';
import { BUILDS, bundleForBrowser } from '../support/builds.js';
import { chromiumTest } from '../support/chromium.js';
import { dumpBothWays } from '../support/dump.js';
import { readDat } from '../support/html5lib.js';
import { hasShared, sharedFiles, sharedTest } from '../support/shared.js';

const PREDATES_INSTRUCTIONS = 'expects a comment where the standard now has a processing instruction';
const EXCLUDED = {
  'tests1.dat #40': PREDATES_INSTRUCTIONS,
  'tests1.dat #44': PREDATES_INSTRUCTIONS,
  'tests1.dat #47': PREDATES_INSTRUCTIONS,
  'html5test-com.dat #12': PREDATES_INSTRUCTIONS,
};

function treeCases() {
  const cases = sharedFiles('conformance/html5lib-tree', '.dat').flatMap((file) => readDat(file));
  expect(cases).toHaveLength(1709);
  // tagsift runs no scripts, and parses as a browser does with scripting off.
  return cases.filter((one) => !('script-on' in one));
}

function instructionCases() {
  const decode = (text) => text.replace(/\\(?:[tnrf]|u[\dA-F]{4})/g, (sequence) => JSON.parse(`"${sequence}"`));
  const cases = sharedFiles('conformance/wpt-pi-draft', '.dat').flatMap((file) => readDat(file));
  expect(cases).toHaveLength(122);
  return cases.map(({ id, data, document }) => ({ id, data: decode(data), document: decode(document) }));
}

/** Checks both trees of each case, and that each excluded one does still differ. */
function check(cases, trees) {
  for (const [index, { id, data, document }] of cases.entries()) {
    if (id in EXCLUDED) expect.soft(trees[index], id).not.toContain(document);
    else expect.soft(trees[index], `${id}: ${data}`).toEqual([document, document]);
  }
}

for (const [build, core] of BUILDS) {
  const checkBuilt = (cases) =>
    check(
      cases,
      cases.map((one) => dumpBothWays(core, one.data, one['document-fragment'])),
    );
  sharedTest(`html5lib tree construction, as built ${build}`, () => checkBuilt(treeCases()));
  sharedTest(`processing instructions, as built ${build}`, () => checkBuilt(instructionCases()));
}

const IN_BROWSER = `
  import * as core from 'tagsift/core';
  import { dumpBothWays } from './test/support/dump.js';
  export const trees = (cases) => cases.map((one) => dumpBothWays(core, one.data, one['document-fragment']));`;

describe.skipIf(!hasShared)('with the core running in a browser (needs ../shared)', () => {
  chromiumTest('the same trees', async (tab) => {
    const cases = [...treeCases(), ...instructionCases()];
    await tab.addScriptTag({ content: (await bundleForBrowser(IN_BROWSER)).code });
    const trees = await tab.evaluate((json) => JSON.stringify(bundle.trees(JSON.parse(json))), JSON.stringify(cases));
    check(cases, JSON.parse(trees));
  });
});
