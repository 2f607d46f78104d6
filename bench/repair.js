// How many fields repair restores on real and made-up redesigns, and how many it gets wrong. upkeep.js has mutations and timings.
import fs from 'node:fs';
import { LABELLED_REDESIGNS, labelledOutcomes, labelledSites } from './support/labelled-redesigns.js';
import { REDESIGNS, redesignOutcomes } from './support/redesigns.js';
import { countOf, repairFigures } from './support/repair-figures.js';
import { LAYOUTS, productsOf, shopOutcomes, without } from './support/shop-layouts.js';

/** Every third site by name. docs/performance.md has their figures from before any rule was made with them in view. */
const SET_ASIDE = /^(?:bongeats|gesund-aktiv|melskitchencafe|reishunger|seriouseats)/;

function figures(outcomes) {
  const touched = outcomes.filter(({ outcome, entry }) => outcome === 'unbroken' && entry).length;
  return { ...repairFigures(outcomes), working: countOf(outcomes, 'unbroken'), 'of those, reported': touched };
}

function shopFigures() {
  const names = Object.keys(LAYOUTS);
  const pairs = names.flatMap((from) =>
    names.flatMap((to) => (LAYOUTS[from].recipe && from !== to ? [[from, to]] : [])),
  );
  const editions = {
    'the same products': () => productsOf(0),
    'other products': () => productsOf(1),
    'a field removed': (at) => without(['grower', 'price', 'stock', 'reviews'][at % 4]),
  };
  const outcomes = (productsAt) => pairs.flatMap(([from, to], at) => shopOutcomes(from, to, productsAt(at)));
  console.log(`A made-up shop in ${names.length} layouts: ${pairs.length} redesigns`);
  console.table(
    Object.fromEntries(Object.entries(editions).map(([name, one]) => [name, repairFigures(outcomes(one))])),
  );
}

export function run() {
  shopFigures();
  if (![REDESIGNS, LABELLED_REDESIGNS].every(fs.existsSync))
    return console.log('Real redesigns: skipped (needs ../shared)');
  const rows = {};
  for (const [name, isSetAside] of Object.entries({ 'tuned on': false, 'set aside': true })) {
    const sites = labelledSites().filter(({ site }) => SET_ASIDE.test(site) === isSetAside);
    for (const isReversed of [false, true]) {
      const outcomes = sites.flatMap((labels) => labelledOutcomes(labels, isReversed));
      rows[`${sites.length} pairs ${name}${isReversed ? ', new to old' : ''}`] = figures(outcomes);
    }
  }
  const earlier = JSON.parse(fs.readFileSync(`${REDESIGNS}/index.json`, 'utf8')).map(({ dir }) => dir);
  rows[`${earlier.length} pairs labelled by value, tuned on`] = figures(earlier.flatMap(redesignOutcomes));
  console.log('Real redesigns, without JSON-LD. Targets: 90% restored, at most 1% wrong');
  console.table(rows);
}
