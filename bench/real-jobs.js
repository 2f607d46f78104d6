// Whole jobs through the command, by the clock, each beside the script that a Node user would write for it.
// REAL_JOBS=details,api picks some.
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { listings } from './support/shop.js';
import { median, rounded } from './support/timing.js';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);
const CONNECTIONS = 16;
const [COMMAND, SCRIPT, SHOP] = ['../dist/cli.js', 'peers/shop-script.js', 'support/shop.js'].map((file) =>
  path.join(import.meta.dirname, file),
);
const CRAWL = ['--delay', 0, '--per-host', CONNECTIONS];
const FIELDS = { sku: '::attr(data-sku)', name: 'h3', price: { css: '.price', as: 'number' } };
const PRODUCTS = { each: '.product', fields: FIELDS };

const listOf = (count, site) => `${site}/list/0/${count}`;

function folderOf(count, _site, scratch) {
  const folder = fs.mkdtempSync(path.join(scratch, 'pages-'));
  for (const [index, text] of listings(count).entries()) fs.writeFileSync(path.join(folder, `${index}.html`), text);
  return folder;
}

function harOf(count, _site, scratch) {
  const entries = listings(count).map((text, index) => ({
    request: { url: `https://shop.test/${index}` },
    response: { status: 200, content: { mimeType: 'text/html', text } },
  }));
  const file = path.join(scratch, `${count}.har`);
  fs.writeFileSync(file, JSON.stringify({ log: { entries } }));
  return file;
}

/** `sizes` count records. */
const JOBS = {
  details: {
    sizes: [50, 2000],
    input: listOf,
    recipe: {
      each: '.product',
      fields: { ...FIELDS, link: { css: 'a::attr(href)', as: 'url' } },
      crawl: { follow: 'a.next', visit: 'link', pages: [{ fields: { stock: { css: '.stock', as: 'number' } } }] },
    },
    command: ['crawl', ...CRAWL],
  },
  files: {
    sizes: [50, 2000],
    input: listOf,
    recipe: { each: '.product', fields: { ...FIELDS, photo: { css: 'img', as: 'file' } }, crawl: { follow: 'a.next' } },
    command: ['crawl', ...CRAWL, '--files', 'media'],
  },
  api: {
    sizes: [200, 50_000],
    input: (count, site) => `${site}/api/${count}`,
    recipe: {
      each: '$.items[*]',
      fields: { sku: '$.sku', name: '$.name', price: '$.price' },
      crawl: { follow: { param: 'cursor', value: '$.next' } },
    },
    command: ['crawl', ...CRAWL],
  },
  changes: {
    sizes: [200, 50_000],
    input: folderOf,
    recipe: { ...PRODUCTS, key: 'sku' },
    command: ['extract', '--changes'],
  },
  har: { sizes: [200, 50_000], input: harOf, recipe: PRODUCTS, command: ['extract'] },
};

function milliseconds(scratch, count, args) {
  const cwd = fs.mkdtempSync(path.join(scratch, 'run-'));
  const start = performance.now();
  execFileSync(process.execPath, args.map(String), { cwd, stdio: 'pipe' });
  const time = performance.now() - start;
  const records = fs.readFileSync(path.join(cwd, 'out.jsonl'), 'utf8').split('\n').length - 1;
  if (records !== count) throw new Error(`${args.join(' ')} gave ${records} records of ${count}`);
  fs.rmSync(cwd, { recursive: true });
  return time;
}

export async function run() {
  const shop = fork(SHOP);
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'tagsift-bench-'));
  const recipeFile = path.join(scratch, 'recipe.json');
  const rows = {};
  try {
    const site = `http://127.0.0.1:${(await once(shop, 'message'))[0]}`;
    for (const job of process.env.REAL_JOBS?.split(',') ?? Object.keys(JOBS)) {
      const { sizes, input, recipe, command } = JOBS[job];
      fs.writeFileSync(recipeFile, JSON.stringify(recipe));
      for (const count of sizes) {
        const source = input(count, site, scratch);
        const sides = [
          [COMMAND, ...command, recipeFile, source, '-o', 'out.jsonl'],
          [SCRIPT, job, source, CONNECTIONS],
        ];
        const rounds = Array.from({ length: ROUNDS }, () => sides.map((args) => milliseconds(scratch, count, args)));
        const [ours, script] = [0, 1].map((side) => Math.round(median(rounds.map((round) => round[side]))));
        rows[`${job}, ${count} records`] = { 'tagsift, ms': ours, 'script, ms': script, ratio: rounded(script / ours) };
      }
    }
  } finally {
    shop.disconnect();
    fs.rmSync(scratch, { recursive: true, force: true });
  }
  console.table(rows);
}
