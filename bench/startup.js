// A whole run of `tagsift query` on a 100 KB page, beside a Node that does nothing.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const PAGE_BYTES = 100_000;
const ROUNDS = 30;
const TARGET = 1.5;
const CLI = path.resolve(import.meta.dirname, '../dist/cli.cjs');

function page() {
  let html = '<!DOCTYPE html><meta charset="utf-8"><title>Catalogue</title>';
  for (let id = 0; html.length < PAGE_BYTES; id++) {
    html += `<div class="item"><h2><a href="/item/${id}">Item ${id}</a></h2><p>${'Words &amp; more words. '.repeat(8)}</p></div>\n`;
  }
  return html;
}

export async function run() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tagsift-bench-'));
  const file = path.join(folder, 'page.html');
  fs.writeFileSync(file, page());
  // Extra certificates slow down every start of Node, which would flatter the ratio.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  const commands = { 'node -e 0': ['-e', '0'], 'tagsift query': [CLI, 'query', 'h2 > a', file] };
  const fastest = {};
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, args] of Object.entries(commands)) {
      const start = performance.now();
      execFileSync(process.execPath, args, { env });
      fastest[name] = Math.min(fastest[name] ?? Infinity, performance.now() - start);
    }
  }
  fs.rmSync(folder, { recursive: true });
  const [idle, query] = Object.values(fastest);
  console.log(
    `Start-up, best of ${ROUNDS}: node -e 0 ${idle.toFixed(1)} ms, tagsift query ${query.toFixed(1)} ms, ` +
      `${(query / idle).toFixed(2)} times (target: at most ${TARGET})`,
  );
}

if (process.argv[1] === import.meta.filename) await run();
