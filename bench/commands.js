// Each command beside a script that does its job with the best peer: whole runs, by the clock, output thrown away.
// FEATURES, KINDS and SIZES pick cells, as for `inputs`.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { FEATURES, RECIPE, RECIPE_FILE } from './inputs/features.js';
import { KINDS, pageOf } from './inputs/pages.js';
import { chosen, printGaps, printTable } from './inputs/report.js';

const CLI = path.resolve(import.meta.dirname, '../dist/cli.js');
const PEER_COMMAND = path.resolve(import.meta.dirname, 'peers/command.js');
const SIZES = {
  '2KB': { bytes: 2e3, rounds: 3, kinds: ['article'] },
  '100KB': { bytes: 1e5, rounds: 2, kinds: ['dense', 'tables', 'gbk'] },
  '20MB': { bytes: 2e7, rounds: 1, kinds: ['article'] },
  folder: { bytes: 1e5, files: 100, rounds: 1, kinds: ['article'] },
};
const FILE_KINDS = Object.keys(KINDS).filter((kind) => KINDS[kind].encoding !== undefined);
/** The status of a command that ran and found nothing, or found errors in the page. */
const FOUND_PROBLEM = 1;
/** Some peers take minutes for 20 MB. They are stopped, and their cells get no ratio. */
const LONGEST_RUN_MILLISECONDS = 8000;
// Extra certificates slow down every start of Node, which would hide the difference.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

function millisecondsOf(args, cwd) {
  const start = performance.now();
  const options = { cwd, env, stdio: ['ignore', 'ignore', 'pipe'], timeout: LONGEST_RUN_MILLISECONDS };
  const { status, stderr, error } = spawnSync(process.execPath, args, options);
  if (error?.code === 'ETIMEDOUT') return Number.POSITIVE_INFINITY;
  const time = performance.now() - start;
  const hasRun = status === 0 || (status === FOUND_PROBLEM && !/^\s+at /m.test(stderr));
  if (!hasRun) throw new Error(`${args.join(' ')} failed: ${stderr}`);
  return time;
}

/** Writes a page, or a folder of them, and gives its path. */
function writeInput(folder, kind, { bytes, files }) {
  const input = fs.mkdtempSync(path.join(folder, kind));
  for (let seed = 0; seed < (files ?? 1); seed++)
    fs.writeFileSync(path.join(input, `${seed}.html`), pageOf(kind, bytes, seed));
  return files ? input : path.join(input, '0.html');
}

function measure(cell, input, folder) {
  const { command, peers } = FEATURES[cell.feature];
  const [peer] = peers;
  const sides = [
    [CLI, ...command, input],
    [PEER_COMMAND, peer, cell.feature, KINDS[cell.kind].encoding, input],
  ];
  const rounds = Array.from({ length: SIZES[cell.size].rounds }, () =>
    sides.map((args) => millisecondsOf(args, folder)),
  );
  const [ours, theirs] = sides.map((_, side) => Math.min(...rounds.map((round) => round[side])));
  return { ...cell, milliseconds: ours, ratio: Number.isFinite(theirs) ? theirs / ours : undefined, peer };
}

export async function run() {
  const withCommand = Object.keys(FEATURES).filter((name) => FEATURES[name].command);
  const features = chosen('FEATURES', withCommand);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tagsift-bench-'));
  const cells = [];
  try {
    fs.writeFileSync(path.join(folder, RECIPE_FILE), JSON.stringify(RECIPE));
    for (const size of chosen('SIZES', Object.keys(SIZES))) {
      for (const kind of chosen('KINDS', FILE_KINDS, SIZES[size].kinds)) {
        const input = writeInput(folder, kind, SIZES[size]);
        for (const feature of features) {
          if (size === 'folder' && FEATURES[feature].isForOnePage) continue;
          cells.push(measure({ feature, kind, size }, input, folder));
        }
      }
    }
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
  printTable('Milliseconds for a run', cells, ({ milliseconds }) => milliseconds);
  printTable('Times the peer', cells, ({ ratio }) => ratio);
  printGaps(cells);
}
