// A long run: FUZZ_SECONDS=600 npx vitest run fuzz. Each test gets that time. FUZZ_SEED picks other inputs.
import fc from 'fast-check';
import { test } from 'vitest';

const SECONDS = Number(process.env.FUZZ_SECONDS ?? 0);
const SEED = Number(process.env.FUZZ_SEED ?? 1);
const MS_PER_TEST = SECONDS * 1000;

/** A test that checks a property on one round of inputs, or on round after round in a long run. */
export function fuzz(name, property, runsPerRound = 1500) {
  const rounds = async () => {
    const end = Date.now() + MS_PER_TEST;
    const before = process.cpuUsage();
    let round = 0;
    do {
      await fc.assert(property, { seed: SEED * 1e6 + round++, numRuns: runsPerRound });
      await new Promise(setImmediate);
    } while (Date.now() < end);
    const cpuSeconds = (process.cpuUsage(before).user / 1e6).toFixed(1);
    if (SECONDS > 0) console.log(`${name}: ${round * runsPerRound} inputs in ${cpuSeconds} s of CPU`);
  };
  test(name, rounds, MS_PER_TEST + 120_000);
}

/** A text from `texts` with a few of its stretches replaced by `pieces`. */
export function damaged(texts, pieces) {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(6), pieces), { maxLength: 4 });
  return fc.tuple(texts, edits).map(([text, edits]) =>
    edits.reduce((result, [place, length, piece]) => {
      const at = place % (result.length + 1);
      return result.slice(0, at) + piece + result.slice(at + length);
    }, text),
  );
}
