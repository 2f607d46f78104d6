// Whole runs of the command by the clock, beside version 0.1.0: `extract` on 100 MB and on 10 MB, and a `query`.
// The pages are those of ../shared/content, which the engine was not tuned on.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { cataloguePage, QUERY } from './startup.js';
import { REFERENCE_RECIPE } from './support/reference-recipe.js';
import { versions } from './support/release.js';
import { median } from './support/timing.js';

const PAGES = path.resolve(import.meta.dirname, '../../shared/content/pages');
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 11);
/** For each size in MB, how many times as fast as the release a run is to be. */
const TARGETS = { 100: 1.4, 10: 1 };
const QUERY_TARGET = 2;

function commandOf(library) {
  const root = path.resolve(library, '../..');
  return path.join(root, JSON.parse(fs.readFileSync(path.join(root, 'package.json'))).bin.tagsift);
}

/** The median milliseconds of each run. They take turns, after a round that fills the caches. */
function timeInTurns(runs, cwd, rounds) {
  const times = Object.values(runs).map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, args] of Object.values(runs).entries()) {
      const start = performance.now();
      const { status, stderr } = spawnSync(process.execPath, args, { cwd });
      if (round > 0) times[index].push(performance.now() - start);
      if (status !== 0) throw new Error(`${args.join(' ')} ended with ${status}: ${stderr}`);
    }
  }
  return Object.fromEntries(Object.keys(runs).map((name, index) => [name, median(times[index])]));
}

/** Unpacks every third page until the folder is large enough. None is kept, as a large process is slow to start others. */
function fill(folder, megabytes) {
  fs.mkdirSync(folder);
  const filled = { pages: 0, bytes: 0 };
  for (const [index, file] of fs.readdirSync(PAGES).sort().entries()) {
    if (index % 3 !== 0 || filled.bytes >= megabytes * 1e6) continue;
    const page = gunzipSync(fs.readFileSync(path.join(PAGES, file)));
    fs.writeFileSync(path.join(folder, path.basename(file, '.gz')), page);
    filled.pages++;
    filled.bytes += page.length;
  }
  return filled;
}

function compareExtract(commands, cwd, megabytes) {
  const folder = `pages-${megabytes}`;
  const { pages, bytes } = fill(path.join(cwd, folder), megabytes);

  const args = (name) => [commands[name], 'extract', 'recipe.json', folder, '-o', `${folder}-${name}.jsonl`];
  const { release, current } = timeInTurns({ release: args('release'), current: args('current') }, cwd, ROUNDS);
  for (const name of Object.keys(commands)) {
    const records = fs.readFileSync(path.join(cwd, args(name).at(-1)), 'utf8').split('\n').length - 1;
    if (records !== pages) throw new Error(`${name} wrote ${records} records for ${pages} pages`);
  }
  console.log(
    `  extract, ${pages} pages, ${(bytes / 1e6).toFixed(0)} MB: ${current.toFixed(0)} ms; the release ` +
      `${release.toFixed(0)} ms; ${(release / current).toFixed(2)} times as fast (target: at least ${TARGETS[megabytes]})`,
  );
}

function compareQuery(commands, cwd) {
  fs.writeFileSync(path.join(cwd, 'page.html'), cataloguePage());
  const args = (name) => [commands[name], 'query', QUERY, 'page.html'];
  const runs = { node: ['-e', '0'], release: args('release'), current: args('current') };
  const { node, release, current } = timeInTurns(runs, cwd, 3 * ROUNDS);
  console.log(
    `  query, 100 KB: ${current.toFixed(0)} ms; the release ${release.toFixed(0)} ms; node -e 0 ${node.toFixed(0)} ms; ` +
      `${(current / node).toFixed(2)} times as long as that (target: at most ${QUERY_TARGET})`,
  );
}

export async function run() {
  if (!fs.existsSync(PAGES)) return console.log('Skipped: whole-runs needs ../shared/content');
  const { release, current } = versions();
  const commands = { release: commandOf(release), current: commandOf(current) };
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'tagsift-bench-'));
  try {
    fs.writeFileSync(path.join(cwd, 'recipe.json'), JSON.stringify(REFERENCE_RECIPE));
    console.log(`Whole runs by the clock on Node ${process.versions.node}, median of ${ROUNDS} or more`);
    compareQuery(commands, cwd);
    for (const megabytes of Object.keys(TARGETS)) compareExtract(commands, cwd, Number(megabytes));
  } finally {
    fs.rmSync(cwd, { recursive: true });
  }
}
