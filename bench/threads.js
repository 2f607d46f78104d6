// `tagsift extract` on 1 GB of pages, with one thread and with two: from files, and from a gzipped WARC archive.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createArchive } from '../dist/index.js';
import { REFERENCE_RECIPE } from './support/reference-recipe.js';

const TOTAL_BYTES = Number(process.env.BENCH_BYTES ?? 1e9);
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);
const TARGET = 1.7;
const CLI = path.resolve(import.meta.dirname, '../dist/cli.js');

/** Loaded into the command, to tell on descriptor 3 what it used. Only Linux says what its main thread did. */
const PROBE = `
  const fs = require('node:fs');
  if (require('node:worker_threads').isMainThread) process.on('exit', () => {
    const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    const own = '/proc/thread-self/schedstat';
    const main = fs.existsSync(own) ? parseInt(fs.readFileSync(own, 'utf8')) / 1e9 : null;
    fs.writeSync(3, JSON.stringify({ cpu: (userCPUTime + systemCPUTime) / 1e6, main, peak: maxRSS / 1024 }));
  });`;

function measure(cwd, inputs, jobs) {
  const args = ['-r', './probe.cjs', CLI, 'extract', 'recipe.json', ...inputs, '--jobs', String(jobs)];
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, args, { cwd, stdio: ['ignore', 'ignore', 'inherit', 'pipe'] });
  if (status !== 0) throw new Error(`extract ended with ${status}`);
  return { seconds: (performance.now() - start) / 1000, ...JSON.parse(output[3]) };
}

function compare(cwd, input, copies, bytes) {
  const megabytes = (copies * bytes) / 1e6;
  const best = [];
  for (let round = 0; round < ROUNDS; round++) {
    for (const jobs of [1, 2]) {
      const figures = measure(cwd, Array(copies).fill(input), jobs);
      if (!best[jobs] || figures.seconds < best[jobs].seconds) best[jobs] = figures;
    }
  }
  for (const jobs of [1, 2]) {
    const { seconds, cpu, main, peak } = best[jobs];
    const share = main === null ? '' : ` (main thread ${main.toFixed(2)})`;
    console.log(
      `  ${Math.round(megabytes)} MB in ${input}, --jobs ${jobs}: ${seconds.toFixed(2)} s, ${Math.round(megabytes / seconds)} MB/s, ` +
        `CPU ${cpu.toFixed(2)} s${share}, peak ${Math.round(peak)} MB`,
    );
  }
  return best;
}

export async function run(pages) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'tagsift-bench-'));
  try {
    fs.mkdirSync(path.join(cwd, 'files'));
    fs.writeFileSync(path.join(cwd, 'recipe.json'), JSON.stringify(REFERENCE_RECIPE));
    fs.writeFileSync(path.join(cwd, 'probe.cjs'), PROBE);
    const archive = await createArchive(path.join(cwd, 'pages.warc.gz'));
    for (const [index, body] of pages.entries()) {
      fs.writeFileSync(path.join(cwd, 'files', `${index}.html`), body);
      archive.write({ url: `https://site.test/${index}`, status: 200, headers: { 'content-type': 'text/html' }, body });
    }
    archive.close();

    const bytes = pages.reduce((sum, page) => sum + page.length, 0);
    const copies = Math.ceil(TOTAL_BYTES / bytes);
    console.log(`Threads: ${copies * pages.length} pages on ${os.availableParallelism()} cores, best of ${ROUNDS}`);
    const whole = compare(cwd, 'files', copies, bytes);
    const half = compare(cwd, 'files', Math.floor(copies / 2) || 1, bytes);
    const ratio = (seconds) => (seconds(1) / seconds(2)).toFixed(2);
    console.log(`  Two threads are ${ratio((jobs) => whole[jobs].seconds)} times one (target: at least ${TARGET})`);
    // Each thread compiles the hot code for itself, which a long job does not notice.
    console.log(`  In the second half alone: ${ratio((jobs) => whole[jobs].seconds - half[jobs].seconds)} times`);
    const archived = compare(cwd, 'pages.warc.gz', copies, bytes);
    console.log(
      `  From an archive, decompressed on a further thread: ${ratio((jobs) => archived[jobs].seconds)} times`,
    );
  } finally {
    fs.rmSync(cwd, { recursive: true });
  }
}

if (process.argv[1] === import.meta.filename) {
  const folder = process.argv[2] ?? path.resolve(import.meta.dirname, '../../shared/pages');
  const names = fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.html'));
  await run(names.map((name) => fs.readFileSync(path.join(folder, name))));
}
