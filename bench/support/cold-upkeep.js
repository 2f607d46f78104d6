// Learning and repairing as a user meets them: each in a new process, in which no code is warm.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parse } from '../../dist/index.js';
import { MutablePage, seeded, unmarked } from './mutations.js';
import { median, rounded } from './timing.js';

const CLI = path.resolve(import.meta.dirname, '../../dist/cli.js');
const ROUNDS = 3;
/** The status of a command that found no list, or is unsure of a field. */
const FOUND_PROBLEM = 1;

function timedRun(cwd, args) {
  const runs = Array.from({ length: ROUNDS }, () => {
    const start = performance.now();
    return { stdout: run(cwd, args), milliseconds: performance.now() - start };
  });
  return { stdout: runs[0].stdout, milliseconds: rounded(median(runs.map((one) => one.milliseconds)), 0) };
}

function run(cwd, args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], { cwd, encoding: 'utf8' });
  if (status !== 0 && (status !== FOUND_PROBLEM || /^\s+at /m.test(stderr)))
    throw new Error(`${args.join(' ')} failed: ${stderr}`);
  return stdout;
}

/** A page that has no list gets no recipe, and so no time for its repair. */
export function coldTimes(bytes, seed) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tagsift-bench-'));
  const write = (name, content) => fs.writeFileSync(path.join(folder, name), content);
  try {
    write('page.html', bytes);
    const learned = timedRun(folder, ['learn', 'page.html']);
    const row = { KB: rounded(bytes.length / 1000, 0), 'learn, ms': learned.milliseconds };
    if (learned.stdout === '') return row;
    write('recipe.yaml', learned.stdout);
    run(folder, ['snapshot', 'recipe.yaml', 'page.html']);
    const changed = new MutablePage(parse(bytes).sourceText, seeded(seed));
    changed.renameClasses(1);
    // The byte order mark overrules the encoding that the page declares.
    write('page.html', `\ufeff${unmarked(changed.marked)}`);
    const { stdout, milliseconds } = timedRun(folder, ['repair', 'recipe.yaml', '--json']);
    const fields = stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    const proposed = fields.filter(({ selector }) => selector !== null);
    return { ...row, 'repair, ms': milliseconds, broken: fields.length, proposed: proposed.length };
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
