// The crawler beside Crawlee and version 0.1.0 on loopback, and with a million URLs queued.
// CRAWL_PART=speed, release or queue runs one part. CRAWL_PAGES shortens a trial run.
import { execSync, fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { versions } from './support/release.js';
import { median, rounded } from './support/timing.js';

const PAGES = Number(process.env.CRAWL_PAGES ?? 5000);
const QUEUED = 1_000_000;
const ROUNDS = 5;
const CURRENT = path.join(import.meta.dirname, '../dist/index.js');
const CRAWLEE = '@crawlee/cheerio@3';
const PEERS = path.join(import.meta.dirname, 'peers', 'crawlee');

const support = (name) => path.join(import.meta.dirname, 'support', name);

function installCrawlee() {
  const manifest = path.join(PEERS, 'node_modules/@crawlee/cheerio/package.json');
  if (!fs.existsSync(manifest)) {
    console.log(`Installing ${CRAWLEE} into ${PEERS}`);
    fs.mkdirSync(PEERS, { recursive: true });
    fs.writeFileSync(path.join(PEERS, 'package.json'), '{ "private": true }\n');
    execSync(`npm install --prefix . --ignore-scripts --no-audit --no-fund ${CRAWLEE}`, {
      cwd: PEERS,
      stdio: 'inherit',
    });
  }
  return JSON.parse(fs.readFileSync(manifest, 'utf8')).version;
}

async function measure(scratch, job) {
  const folder = fs.mkdtempSync(path.join(scratch, 'state-'));
  const child = fork(support('crawl-runner.js'), [JSON.stringify({ library: CURRENT, ...job, folder, peers: PEERS })], {
    cwd: folder,
  });
  let result;
  child.on('message', (message) => {
    result = message;
  });
  await once(child, 'close');
  fs.rmSync(folder, { recursive: true });
  if (result?.records !== PAGES) throw new Error(`${job.tool} gave ${result?.records} records of ${PAGES}`);
  return {
    'pages/s': Math.round(PAGES / result.seconds),
    'pages/CPU s': Math.round(PAGES / result.cpuSeconds),
    'peak MB': Math.round(result.peakMB),
  };
}

async function speed(scratch, port) {
  const version = installCrawlee();
  const seeds = [`http://127.0.0.1:${port}/page/0`];
  const peer = await measure(scratch, { tool: 'crawlee', seeds });
  const rows = { [`Crawlee ${version}`]: peer };
  for (const [name, cache, target] of [
    ['tagsift, no cache', false, 10],
    ['tagsift, cache', true, 5],
  ]) {
    const row = await measure(scratch, { tool: 'tagsift', seeds, cache });
    rows[name] = { ...row, ratio: Number((row['pages/s'] / peer['pages/s']).toFixed(1)), target };
  }
  console.log(`${PAGES} pages of 79 KB and 50 links, 32 connections, no delays, journal on.`);
  console.table(rows);
}

async function release(scratch, port) {
  const gzipSite = fork(support('crawl-site.js'), [PAGES, 79_000, 'gzip']);
  const [gzipPort] = await once(gzipSite, 'message');
  const lanes = [
    ['no cache', port, false, 1],
    ['cache', port, true, 2],
    ['cache, gzip and cookies', gzipPort, true, undefined],
  ];
  const rows = {};
  for (const [lane, sitePort, cache, target] of lanes) {
    const seeds = [`http://127.0.0.1:${sitePort}/page/0`];
    const runs = { release: [], current: [] };
    for (let round = 0; round < ROUNDS; round++) {
      for (const [name, library] of Object.entries(versions())) {
        runs[name].push(await measure(scratch, { tool: 'tagsift', library, seeds, cache }));
      }
    }
    const both = (what) => [runs.release, runs.current].map((all) => median(all.map((run) => run[what])));
    const [[before, now], [cpuBefore, cpuNow]] = [both('pages/s'), both('pages/CPU s')];
    rows[lane] = {
      '0.1.0': before,
      now,
      ratio: rounded(now / before, 2),
      target,
      'ratio by CPU time': rounded(cpuNow / cpuBefore, 2),
    };
  }
  gzipSite.disconnect();
  console.log(`Pages a second, in turn with version 0.1.0. Medians of ${ROUNDS}.`);
  console.table(rows);
}

async function queue(scratch, port) {
  const seedsFile = path.join(scratch, 'seeds.txt');
  const hosts = { 'one host': () => '127.0.0.1', 'a host each': (number) => `host${number}.test` };
  const rows = {};
  for (const [name, host] of Object.entries(hosts)) {
    for (const count of [PAGES, QUEUED]) {
      fs.writeFileSync(
        seedsFile,
        Array.from({ length: count }, (_, number) => `http://${host(number)}:${port}/page/${number}\n`).join(''),
      );
      // With a host each, links would lead back to hosts that are done, and the two rows would do different work.
      const exclude = name === 'one host' ? [] : ['*'];
      rows[`${count} queued, ${name}`] = await measure(scratch, {
        tool: 'tagsift',
        seedsFile,
        exclude,
        maxPages: PAGES,
        cache: false,
      });
    }
  }
  console.log(`The first ${PAGES} pages of a queue. Targets: under 300 MB, and no slower for the longer queue.`);
  console.table(rows);
}

export async function run() {
  const site = fork(support('crawl-site.js'), [PAGES]);
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'tagsift-bench-'));
  try {
    const [port] = await once(site, 'message');
    for (const [name, part] of Object.entries({ speed, release, queue })) {
      if ((process.env.CRAWL_PART ?? name) === name) await part(scratch, port);
    }
  } finally {
    site.disconnect();
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
