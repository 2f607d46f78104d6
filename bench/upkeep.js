// How well watch and repair cope with changed pages, and how long learning and repairing take.
import { pathToFileURL } from 'node:url';
import { learn, parse, repair } from '../dist/index.js';
import { coldTimes } from './support/cold-upkeep.js';
import { trial } from './support/mutation-trial.js';
import { MutablePage, seeded, unmarked } from './support/mutations.js';
import { versions } from './support/release.js';
import { repairFigures } from './support/repair-figures.js';
import { cpuSeconds, median, rounded } from './support/timing.js';

// docs/upkeep.md explains these settings.
const { TRIAL_PAGES = '0-40', TRIAL_SEED = '0', TRIAL_PARTS = 'timings,commands,even,odd' } = process.env;
const PARTS = TRIAL_PARTS.split(',');
const PAGE_RANGE = TRIAL_PAGES === 'all' ? [] : TRIAL_PAGES.split('-').map(Number);
const LONG_LIST = 4000;
const LARGE_PAGE = 500_000;
const COLD_SIZES = { least: 350_000, most: 600_000 };
const TIMED_PAGES = 5;
/** The pages at even places, and those at odd ones. */
const HALVES = { even: 0, odd: 1 };

function watchFigures(trials) {
  const broken = trials.filter(({ isBroken }) => isBroken);
  const dataOnly = trials.filter(({ dataVerdict }) => dataVerdict);
  return {
    'breaks flagged': `${broken.filter(({ layoutVerdict }) => layoutVerdict.verdict === 'layout broke').length} of ${broken.length}`,
    'false alarms': `${dataOnly.filter(({ dataVerdict }) => dataVerdict.verdict === 'layout broke').length} of ${dataOnly.length}`,
  };
}

async function mutations(pages) {
  const writer = process.env.TRIAL_RECIPES === 'release' ? await import(pathToFileURL(versions().release)) : undefined;
  const rows = {};
  for (const [half, parity] of Object.entries(HALVES)) {
    if (!PARTS.includes(half)) continue;
    const places = [...pages.keys()].filter((index) => index % 2 === parity).slice(...PAGE_RANGE);
    const [single, lists] = [false, true].map((isList) =>
      places.flatMap((place) => {
        const seed = place + Number(TRIAL_SEED);
        const { before: _before, after: _after, ...result } = trial(pages[place], seed, isList, writer) ?? {};
        return result.fields ? result : [];
      }),
    );
    for (const [kind, trials] of Object.entries({ pages: single, lists, both: [...single, ...lists] })) {
      rows[`${half}, ${kind}`] = { ...repairFigures(trials.flatMap(({ fields }) => fields)), ...watchFigures(trials) };
    }
  }
  console.log('Seeded mutations. Targets: 95% restored, at most 1% wrong, every break flagged, no false alarm');
  console.table(rows);
}

function longList(record, heading, price) {
  const item = (_, index) =>
    `<li class="${record}"><${heading} class="${record}-name"><a href="/things/${index}">Thing ${index * 7}</a></${heading}>
    <span class="${price}">£${(index * 37 + price.length) % 900}.50</span></li>`;
  return `<h1>Shop</h1><ul>${Array.from({ length: LONG_LIST }, item).join('')}</ul>`;
}

function timed(page, before, after, examples) {
  const { recipe } = learn(before, examples);
  const milliseconds = (work) => rounded(1000 * median([0, 1, 2].map(() => cpuSeconds(work))), 0);
  return {
    page,
    KB: rounded(before.length / 1000, 0),
    'learn, ms': milliseconds(() => learn(before, examples)),
    'repair, ms': milliseconds(() => repair(recipe, { before: parse(before), after: parse(after) })),
  };
}

function timings(pages) {
  const nearest = pages.toSorted(
    (one, other) => Math.abs(one.length - LARGE_PAGE) - Math.abs(other.length - LARGE_PAGE),
  );
  const rows = nearest.slice(0, TIMED_PAGES).flatMap((bytes, seed) => {
    const texts = parse(bytes)
      .css('h1, h2, h3, p, li')
      .map(({ text }) => text)
      .filter((text) => /^.{10,150}$/.test(text));
    if (texts.length < 3) return [];
    const examples = { first: texts[0], middle: texts[texts.length >> 1], last: texts.at(-1) };
    const changed = new MutablePage(parse(bytes).sourceText, seeded(seed));
    for (const kind of ['renameClasses', 'addWrappers', 'swapTags']) changed[kind]();
    const after = unmarked(changed.marked);
    return timed('saved', bytes, after, examples);
  });
  const [before, after] = [longList('item', 'h3', 'price'), longList('card', 'h2', 'cost')];
  rows.push(timed(`${LONG_LIST} records`, before, after, { name: 'Thing 21', price: '£116.50' }));
  console.log('CPU time on pages of about 500 KB. Target: under a second');
  console.table(rows);
}

function commands(pages) {
  const rows = pages.filter(({ length }) => length >= COLD_SIZES.least && length <= COLD_SIZES.most).map(coldTimes);
  console.log(
    'Whole runs of the command, by the clock: learn with no examples, and repair after all classes and ids are renamed. Target: under a second',
  );
  console.table(rows);
}

export async function run(pages) {
  if (PARTS.includes('timings')) timings(pages);
  if (PARTS.includes('commands')) commands(pages);
  if (PARTS.some((part) => part in HALVES)) await mutations(pages);
}
