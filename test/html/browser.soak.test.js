import fc from 'fast-check';
import { expect } from 'vitest';
import { parse } from '../../dist/index.js';
import { dumpInBrowser } from '../support/browser-dump.js';
import { chromiumTest } from '../support/chromium.js';
import { dump } from '../support/dump.js';
import { runs, tagSoup } from '../support/tag-soup.js';

/** Where Chromium departs from the standard and tagsift does not. docs/parser.md lists them too. */
const CHROMIUM_DEPARTS = [
  // It lets <frameset> replace a body whose only text is U+FFFD.
  /(?:&#x0;|<\0).*<frameset/s,
  // It restores the case of an end tag in SVG, which then misses an HTML element of that name.
  /<(foreignObject|clipPath).*<svg.*<\/\1/s,
  // It closes a <noscript> in the head at a <head> tag, against html5lib's noscript01.dat.
  /<noscript.*<head/s,
];

async function compare(tab, cases) {
  // The comment keeps Chromium from taking its shortcut for simple markup, which is not the standard's parser.
  const kept = cases
    .filter(([html]) => !CHROMIUM_DEPARTS.some((pattern) => pattern.test(html)))
    .map(([html, context]) => [`<!---->${html}`, context]);
  expect(kept.length).toBeGreaterThan(0.9 * cases.length);
  const expected = JSON.parse(await tab.evaluate(dumpInBrowser, kept));
  for (const [index, [html, context]] of kept.entries()) {
    const markup = index % 2 ? html : Buffer.from(html);
    expect(dump(parse(markup, { context })), JSON.stringify({ html, context })).toBe(expected[index]);
  }
}

chromiumTest('tag soup makes the same document as in Chromium', (tab) =>
  compare(tab, fc.sample(fc.tuple(tagSoup), runs(5000))),
);

chromiumTest('tag soup makes the same fragment as in Chromium', (tab) => {
  const context = fc.constantFrom(...'div template table caption tbody tr td html head frameset form'.split(' '));
  return compare(tab, fc.sample(fc.tuple(tagSoup, context), runs(2000)));
});

chromiumTest('tag soup at the limit of depth makes the same document as in Chromium', (tab) => {
  const deep = fc
    .tuple(fc.integer({ min: 505, max: 514 }), tagSoup)
    .map(([depth, soup]) => ['<div>'.repeat(depth) + soup]);
  return compare(tab, fc.sample(deep, { ...runs(), numRuns: 60 }));
});
