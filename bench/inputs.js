// Each feature of the library beside its best peer, on kinds and sizes of input that it was not tuned on.
// FEATURES, KINDS and SIZES pick cells: FEATURES=xml,text KINDS=dense SIZES=100KB npm run bench -- --only inputs
// PATIENCE=3 runs three times the rounds, and LARGE_PEERS=1 runs the peers on the large pages too.
import { FEATURES } from './inputs/features.js';
import { KINDS, pageOf } from './inputs/pages.js';
import { chosen, printGaps, printTable } from './inputs/report.js';
import { inputFor } from './peers/common.js';
import { bestOf, settled } from './support/timing.js';

/** Peers take seconds for each large page, so the two large sizes only show how tagsift's time grows. */
const SIZES = {
  '2KB': { bytes: 2e3, count: 24, rounds: 3, hasPeers: true },
  '100KB': { bytes: 1e5, count: 2, rounds: 3, hasPeers: true },
  '2MB': { bytes: 2e6, count: 1, rounds: 2 },
  '20MB': { bytes: 2e7, count: 1, rounds: 2 },
};
const LARGE_KINDS = ['article', 'dense', 'tables', 'chinese'];
const SAVED_PAGES = 24;
const TURN_SECONDS = 0.025;
const WARM_UP_SECONDS = 0.25;
/** Amounts of output may differ by this factor, and by a few items, as peers read broken markup differently. */
const WIDEST_DIFFERENCE = 1.5;
const FEW = 4;

/** The sides of a comparison, tagsift first. Each runs on all the pages, and hands its results to `use`. */
async function sidesOf(feature, pages, encoding, hasPeers) {
  const { call, peers } = FEATURES[feature];
  const sideOf = (name, job) => ({
    name,
    async run(use = settled) {
      for (const page of pages) {
        const result = job(page);
        use(result instanceof Promise ? await result : result);
      }
    },
  });
  const sides = [sideOf('tagsift', call)];
  for (const name of hasPeers ? peers : []) {
    const peer = await import(`./peers/${name}.js`);
    sides.push(sideOf(name, (page) => peer[feature](inputFor(peer, page, encoding))));
  }
  return sides;
}

/** Says so where a peer's output is too unlike tagsift's for the times to be compared. */
async function compareWork(sides, { feature, kind, size }) {
  const amounts = sides.map(() => 0);
  for (const [index, { run }] of sides.entries()) {
    await run((result) => {
      amounts[index] += FEATURES[feature].amount(result);
    });
    const [less, more] = [amounts[0], amounts[index]].sort((a, b) => a - b);
    if (more <= less * WIDEST_DIFFERENCE + FEW) continue;
    console.log(
      `Unlike work in ${feature}, ${kind}, ${size}: ${amounts[0]} against ${amounts[index]} for ${sides[index].name}`,
    );
  }
}

const warmed = new Set();

async function measure(cell, pages, encoding, { rounds, hasPeers }) {
  const sides = await sidesOf(cell.feature, pages, encoding, hasPeers);
  const jobs = sides.map(({ run }) => run);
  if (hasPeers) await compareWork(sides, cell);
  if (!warmed.has(cell.feature)) await bestOf(jobs, 2, WARM_UP_SECONDS);
  warmed.add(cell.feature);
  const [ours, ...theirs] = await bestOf(jobs, rounds * Number(process.env.PATIENCE ?? 1), TURN_SECONDS);
  const speed = pages.reduce((sum, page) => sum + Buffer.byteLength(page), 0) / 1e6 / ours;
  if (!hasPeers) return { ...cell, speed };
  const best = Math.min(...theirs);
  return { ...cell, speed, ratio: best / ours, peer: sides[theirs.indexOf(best) + 1].name };
}

export async function run(savedPages) {
  const features = chosen('FEATURES', Object.keys(FEATURES));
  const kinds = chosen('KINDS', [...Object.keys(KINDS), 'saved']);
  const cells = [];
  for (const size of chosen('SIZES', Object.keys(SIZES))) {
    const { bytes, count, rounds, hasPeers = process.env.LARGE_PEERS !== undefined } = SIZES[size];
    for (const kind of kinds) {
      if (kind === 'saved' ? size !== '100KB' : count === 1 && !process.env.KINDS && !LARGE_KINDS.includes(kind))
        continue;
      const pages =
        kind === 'saved'
          ? savedPages.filter((_, index) => index % Math.ceil(savedPages.length / SAVED_PAGES) === 0)
          : Array.from({ length: count }, (_, seed) => pageOf(kind, bytes, seed));
      for (const feature of features) {
        cells.push(await measure({ feature, kind, size }, pages, KINDS[kind]?.encoding, { rounds, hasPeers }));
      }
    }
  }
  const speedAt2Mb = ({ feature, kind }) =>
    cells.find((cell) => cell.feature === feature && cell.kind === kind && cell.size === '2MB')?.speed;
  printTable('MB per CPU second, parsing included', cells, ({ speed }) => speed);
  printTable('Times the best peer', cells, ({ ratio }) => ratio);
  printTable('Time for a byte at 20 MB, over that at 2 MB', cells, (cell) =>
    cell.size === '20MB' && speedAt2Mb(cell) ? speedAt2Mb(cell) / cell.speed : undefined,
  );
  printGaps(cells);
}
