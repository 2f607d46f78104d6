// npm run bench -- [FOLDER] [--only NAME,NAME | --only all]
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';

const SHARED_PAGES = path.resolve(import.meta.dirname, '../../shared/pages');
const benchmarks = fs
  .readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.js') && file !== 'run.js')
  .map((file) => path.basename(file, '.js'));

function fail(message) {
  console.error(message);
  process.exit(2);
}

function readPages(folder) {
  if (!fs.existsSync(folder)) fail(`There is no ${folder}. Name a folder of saved pages: npm run bench -- FOLDER`);
  const files = fs.readdirSync(folder, { recursive: true }).filter((file) => /\.html?$/i.test(file));
  if (files.length === 0) fail(`There are no .html files in ${folder}`);
  return files.sort().map((file) => fs.readFileSync(path.join(folder, file)));
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string', default: 'engine' } },
});
const folder = path.resolve(process.env.INIT_CWD ?? '.', positionals[0] ?? SHARED_PAGES);
const names = values.only === 'all' ? benchmarks : values.only.split(',');
for (const name of names)
  if (!benchmarks.includes(name)) fail(`There is no benchmark "${name}". Try: ${benchmarks.join(', ')}`);

if (names.length === 1) {
  const { run } = await import(`./${names[0]}.js`);
  await run(run.length > 0 ? readPages(folder) : undefined);
} else {
  // A process each, so that none warms up or slows down the next.
  for (const name of names) {
    const { status } = spawnSync(
      process.execPath,
      [...process.execArgv, import.meta.filename, folder, '--only', name],
      { stdio: 'inherit' },
    );
    process.exitCode ||= status ?? 1;
    console.log();
  }
}
