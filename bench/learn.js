// How right learned recipes are on labelled sites: those that were tuned on first, and a third that was set aside.
// docs/learning.md says what that third scored before it was looked at.
import fs from 'node:fs';
import { mean } from './support/labelled-pages.js';
import {
  isNextLinkRight,
  listingPages,
  listingTrial,
  SITES,
  templateSites,
  templateTrial,
} from './support/learning-trial.js';
import { rounded } from './support/timing.js';

/** The pages of a site from which learning starts in turn. */
const STARTS = [0, 3, 6];
const WAYS = {
  'one page': { count: 1 },
  'three pages': { count: 3 },
  'three, each with examples': { count: 3, hasOwnExamples: true },
};

/** A table with a row for the tuned sites, one for those set aside, and one for all. */
function report(rows, summarise) {
  console.table({
    'tuned on': summarise(rows.filter(({ isSetAside }) => !isSetAside)),
    'set aside': summarise(rows.filter(({ isSetAside }) => isSetAside)),
    all: summarise(rows),
  });
}

function reportTemplates() {
  const rows = templateSites().flatMap(({ site, isSetAside, pages }) => {
    const parsed = pages();
    return Object.entries(WAYS).flatMap(([way, options]) =>
      STARTS.flatMap((start) => templateTrial(parsed, { start, ...options })).map(({ f1 }) => ({
        site,
        isSetAside,
        way,
        f1,
      })),
    );
  });
  console.log(
    'Templates: mean F1 over fields, on the pages not learned from. Targets: 0.95 from one page, 0.97 from three',
  );
  report(rows, (some) => ({
    sites: new Set(some.map(({ site }) => site)).size,
    ...Object.fromEntries(
      Object.keys(WAYS).map((way) => [
        way,
        rounded(mean(some.filter((row) => row.way === way).map(({ f1 }) => f1)), 3),
      ]),
    ),
  }));
}

function reportListings() {
  const rows = listingPages().map(({ label, isSetAside, open }) => {
    const document = open();
    const list = label.each && listingTrial(document, label);
    return { isSetAside, list, next: label.next && isNextLinkRight(document, label) };
  });
  console.log('Listings, with no examples. Targets: list and fields 95%, next link 97%, meaningless names under 10%');
  report(rows, (some) => {
    const lists = some.flatMap(({ list }) => list ?? []);
    const links = some.flatMap(({ next }) => next ?? []);
    const count = (key) => lists.flatMap((list) => list[key]).length;
    return {
      list: `${lists.filter(({ isListRight }) => isListRight).length} of ${lists.length}`,
      'list and fields': `${lists.filter(({ isRight }) => isRight).length} of ${lists.length}`,
      'next link': `${links.filter(Boolean).length} of ${links.length}`,
      'meaningless names': `${count('meaningless')} of ${count('names')}`,
    };
  });
}

export function run() {
  if (!fs.existsSync(SITES)) return console.log(`Skipped: there is no ${SITES}`);
  reportTemplates();
  reportListings();
}
