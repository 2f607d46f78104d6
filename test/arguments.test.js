// What a caller in plain JavaScript may get wrong. Each mistake is named before anything is fetched or written.
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import * as tagsift from '../dist/index.js';
import { temporaryFolder } from './support/folder.js';
import { startServer } from './support/server.js';

const site = await startServer({ '/': '<h1>home</h1>' });
afterAll(site.close);

const url = site.url();
const definition = { fields: { title: 'h1' } };
const recipe = tagsift.compile(definition);
const client = await tagsift.createClient({ proxy: false });
const { crawl, extractAll, readInputs, seeds } = tagsift;
const FUNCTIONS = {
  ...tagsift,
  crawl: (...given) => crawl(...given).next(),
  seeds: (...given) => seeds(...given).next(),
  readInputs: (...given) => readInputs(...given).next(),
  extractAll: (given, ...rest) => extractAll(given, [url], ...rest).next(),
  'client.fetch': client.fetch.bind(client),
  'client.send': client.send.bind(client),
  'recipe.extract': recipe.extract.bind(recipe),
  'recipe.explain': recipe.explain.bind(recipe),
};

const CLIENT = { headers: new Headers(), namedUrls: url, proxy: true, signal: new AbortController(), cookiesFile: [] };
const PAGE = { ...CLIENT, render: 'yes', waitFor: /h1/, timeout: '5' };
const JOB = { ...CLIENT, include: /a/, exclude: [1], robots: 'no', onEvent: {} };
const CRAWL = { ...JOB, seeds: null, state: true, follow: 1, warc: true, queue: {}, delay: '1' };
const EXPORT = { file: 1, stream: {}, format: null, columns: 'a', exporters: {}, settle: 'replace', onWarning: true };

/** For each function: right arguments but for the options, right options, and wrong values for some options. */
const callsIn = (folder, file = path.join(folder, 'out')) => ({
  createClient: [[], {}, CLIENT],
  'client.fetch': [[url], {}, { headers: 'a: b' }],
  'client.send': [[url], {}, { headers: new Map() }],
  fetchPage: [[url], {}, { ...PAGE, client: Promise.resolve(client) }],
  fetchDocument: [[url], {}, PAGE],
  fetchTitle: [[url], {}, PAGE],
  readInputs: [[[url]], {}, { ...PAGE, stdin: '<h1>' }],
  extractAll: [[recipe], {}, { ...PAGE, explain: 1, jobs: '2' }],
  crawl: [[definition], { seeds: url }, CRAWL],
  exportCrawl: [[definition], { seeds: url, output: { file } }, { ...CRAWL, output: file, onFailure: 1 }],
  runWorker: [[], { queue: url.replace('http', 'redis') }, { queue: null, onTrouble: 1, signal: {}, concurrency: '1' }],
  seeds: [[url], {}, { ...JOB, since: 2026, select: 1 }],
  checkLinks: [[url], {}, { ...JOB, external: 'no', root: 1 }],
  mirror: [[url], { folder: file }, { ...JOB, folder: true }],
  exportRecords: [[[{ a: 1 }]], { file }, EXPORT],
  exportBatches: [[[{ records: [] }]], { file }, EXPORT],
  startWorkbench: [[], {}, { ...CLIENT, recipe: definition, plugins: 'a.js', port: file }],
  compile: [[JSON.stringify(definition)], {}, { plugins: ['a.js'], syntax: 1 }],
  prepare: [[definition], {}, { plugins: [Promise.resolve({})] }],
  loadRecipe: [[path.join(folder, 'recipe.json')], {}, { plugins: {} }],
  'recipe.extract': [['<h1>'], {}, {}],
  'recipe.explain': [['<h1>'], {}, {}],
  createArchive: [[file]],
  loadPlugin: [[file]],
  take: [[tagsift.parse('')]],
});

test.each(Object.keys(callsIn('.')))('%s names an argument of the wrong type', async (name) => {
  const folder = temporaryFolder({ 'recipe.json': JSON.stringify(definition) });
  const [first, options, wrongOptions = {}] = callsIn(folder)[name];
  const refuses = async (given, cause = '') => {
    const error = await (async () => FUNCTIONS[name](...given))().catch((error) => error);
    expect.soft(error, JSON.stringify(given)).toBeInstanceOf(tagsift.UsageError);
    expect.soft(error?.message, JSON.stringify(given)).toContain(cause);
  };
  if (first.length > 0)
    for (const wrong of [undefined, null, 1, [null], Promise.resolve()]) await refuses([wrong, options]);
  if (options) for (const wrong of [null, url]) await refuses([...first, wrong], 'option');
  if (Object.keys(options ?? {}).length > 0) await refuses(first);
  for (const [key, wrong] of Object.entries(wrongOptions)) await refuses([...first, { ...options, [key]: wrong }], key);
  expect({ connections: site.connections, files: fs.readdirSync(folder) }).toEqual({
    connections: 0,
    files: ['recipe.json'],
  });
});
