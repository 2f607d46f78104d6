import fc from 'fast-check';
import { expect } from 'vitest';
import { STATES } from '../../src/query/css/states.ts';
import { chromiumTest } from '../support/chromium.js';
import { differences } from './browser.js';
import { expressions, pages, selectors } from './generators.js';
import { STATE_PAGES, WRITTEN_EXPRESSIONS, WRITTEN_SELECTORS } from './written-cases.js';

const SEED = Number(process.env.SEED ?? 1);

chromiumTest('generated selectors and expressions agree with Chromium, from every context', async (tab) => {
  for (const [index, html] of fc.sample(pages, { seed: SEED, numRuns: 8 }).entries()) {
    const sample = (arbitrary) => fc.sample(arbitrary, { seed: SEED * 100 + index, numRuns: 100 });
    const found = await differences(tab, { html, css: sample(selectors), xpath: sample(expressions), stride: 3 });
    expect(found, html).toEqual([]);
  }
});

chromiumTest('every pseudo-class agrees with Chromium', async (tab) => {
  const css = [...[...STATES.keys()].map((name) => `:${name}`), ...WRITTEN_SELECTORS];
  for (const html of STATE_PAGES) expect(await differences(tab, { html, css }), html).toEqual([]);
});

chromiumTest('XPath functions and corner cases agree with Chromium', async (tab) => {
  const html =
    '<!doctype html><p id=a lang=en xml:lang=de n=" 2 " n=3>x😀<?pi data?><b id=b>a  b</b><!--c--></p><p id=a>';
  expect(await differences(tab, { html, xpath: WRITTEN_EXPRESSIONS, stride: 1 })).toEqual([]);
});
