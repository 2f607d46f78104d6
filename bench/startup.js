// A whole run of `tagsift query` on a 100 KB page, beside a Node that does nothing and a cheerio script.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const PAGE_BYTES = 100_000;
const ROUNDS = 20;
const TARGET = 2;
const CLI = path.resolve(import.meta.dirname, '../dist/cli.js');
export const QUERY = 'h2 > a';
const CHEERIO = `
  const $ = require('cheerio').loadBuffer(fs.readFileSync(process.argv[1]));
  console.log($('${QUERY}').map((_, node) => $(node).text()).get().join('\\n'));`;

export function cataloguePage() {
  let html = '<!DOCTYPE html><meta charset="utf-8"><title>Catalogue</title>';
  for (let id = 0; html.length < PAGE_BYTES; id++) {
    html += `<div class="item"><h2><a href="/item/${id}">Item ${id}</a></h2><p>${'Words &amp; more words. '.repeat(8)}</p></div>\n`;
  }
  return html;
}

function compare(commands, env, setting) {
  const fastest = {};
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, args] of Object.entries(commands)) {
      const start = performance.now();
      execFileSync(process.execPath, args, { env, cwd: import.meta.dirname });
      fastest[name] = Math.min(fastest[name] ?? Infinity, performance.now() - start);
    }
  }
  console.log(`Start-up ${setting}, best of ${ROUNDS}`);
  for (const [name, time] of Object.entries(fastest)) {
    console.log(`  ${name}: ${time.toFixed(1)} ms, ${(time / fastest['node -e 0']).toFixed(2)} times`);
  }
}

export async function run() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tagsift-bench-'));
  const file = path.join(folder, 'page.html');
  fs.writeFileSync(file, cataloguePage());
  const commands = {
    'node -e 0': ['-e', '0'],
    'tagsift query': [CLI, 'query', QUERY, file],
    'importing tagsift': [path.join(CLI, '../index.js')],
    'importing tagsift/core': [path.join(CLI, '../core.js')],
    'a cheerio script': ['-e', CHEERIO, file],
  };
  // Extra certificates slow down every start of Node, which flatters the ratios.
  compare(commands, { ...process.env, NODE_EXTRA_CA_CERTS: undefined }, 'of a plain Node');
  if (process.env.NODE_EXTRA_CA_CERTS)
    compare(commands, process.env, `with NODE_EXTRA_CA_CERTS (target for the query: at most ${TARGET} times)`);
  fs.rmSync(folder, { recursive: true });
}

if (process.argv[1] === import.meta.filename) await run();
