// How well watch and repair cope with changed pages, and how long learning and repairing take.
import fs from 'node:fs';
import { learn, parse, repair } from '../dist/index.js';
import { trial } from './support/mutation-trial.js';
import { MutablePage, seeded, unmarked } from './support/mutations.js';
import { REDESIGNS, redesignOutcomes } from './support/redesigns.js';
import { cpuSeconds, median, rounded } from './support/timing.js';

/** TRIAL_PAGES=all takes every page. */
const PAGES_IN_EACH_HALF =
  process.env.TRIAL_PAGES === 'all' ? Number.POSITIVE_INFINITY : Number(process.env.TRIAL_PAGES ?? 40);
const LARGE_PAGE = 500_000;
const TIMED_PAGES = 5;
/** Pages and sites at even places were looked at while the rules were tuned. Those at odd places were not. */
const HALVES = { tuned: 0, unseen: 1 };

const percent = (part, whole) => `${part} (${rounded((100 * part) / (whole || 1))}%)`;
const countOf = (items, outcome) => items.filter((item) => item.outcome === outcome).length;

function repairFigures(fields) {
  const broken = fields.filter(({ outcome, isGone }) => !isGone && /restored|left|wrong/.test(outcome)).length;
  return {
    'broken fields': broken,
    restored: percent(countOf(fields, 'restored'), broken),
    'removed fields': fields.filter(({ outcome, isGone }) => isGone || outcome === 'gone').length,
    wrong: percent(countOf(fields, 'wrong'), broken),
  };
}

function watchFigures(trials) {
  const broken = trials.filter(({ isBroken }) => isBroken);
  const dataOnly = trials.filter(({ dataVerdict }) => dataVerdict);
  return {
    'breaks flagged': `${broken.filter(({ layoutVerdict }) => layoutVerdict.verdict === 'layout broke').length} of ${broken.length}`,
    'false alarms': `${dataOnly.filter(({ dataVerdict }) => dataVerdict.verdict === 'layout broke').length} of ${dataOnly.length}`,
  };
}

function mutations(pages) {
  const rows = {};
  for (const [half, parity] of Object.entries(HALVES)) {
    const seeds = [...pages.keys()].filter((index) => index % 2 === parity).slice(0, PAGES_IN_EACH_HALF);
    const [single, lists] = [false, true].map((isList) =>
      seeds.flatMap((seed) => {
        const { before: _before, after: _after, ...result } = trial(pages[seed], seed, isList) ?? {};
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

function redesigns() {
  const sites = JSON.parse(fs.readFileSync(`${REDESIGNS}/index.json`, 'utf8')).map(({ dir }) => dir);
  const rows = {};
  for (const [half, parity] of Object.entries(HALVES)) {
    const outcomes = sites.filter((_, index) => index % 2 === parity).flatMap(redesignOutcomes);
    for (const style of ['generated', 'copied']) {
      const own = outcomes.filter((outcome) => outcome.style === style);
      rows[`${half}, ${style} selectors`] = {
        ...repairFigures(own),
        unbroken: countOf(own, 'unbroken'),
        unlabelled: countOf(outcomes, 'unlabelled'),
      };
    }
  }
  console.log('Real redesigns, without JSON-LD. Targets: 80% restored, none wrong');
  console.table(rows);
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
    const { recipe } = learn(bytes, examples);
    const milliseconds = (work) => rounded(1000 * median([0, 1, 2].map(() => cpuSeconds(work))), 0);
    return {
      KB: rounded(bytes.length / 1000, 0),
      'learn, ms': milliseconds(() => learn(bytes, examples)),
      'repair, ms': milliseconds(() => repair(recipe, { before: parse(bytes), after: parse(after) })),
    };
  });
  console.log('CPU time on the pages nearest to 500 KB. Target: under a second');
  console.table(rows);
}

export async function run(pages) {
  timings(pages);
  if (fs.existsSync(REDESIGNS)) redesigns();
  else console.log('Real redesigns: skipped (needs ../shared)');
  mutations(pages);
}
