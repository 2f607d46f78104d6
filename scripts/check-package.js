// Installs the package outside the checkout, from a tarball and from a git URL, and uses each part of it.
// The git URL holds the last commit, not the working tree.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { checkRuntimes, QUIET_RUNTIMES } from './check-runtimes.js';

const checkout = path.resolve(import.meta.dirname, '..');
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'tagsift-package-'));
// Anything that tried to compile would fail.
const env = { ...process.env, ...QUIET_RUNTIMES, DENO_DIR: path.join(scratch, 'deno'), CC: 'false', CXX: 'false' };
const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

const CONSUMER = `
import { compile, crawl, parse } from 'tagsift';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

const html = '<meta charset=shift_jis><h1>\\x92\\xeb</h1><b>7.5</b>';
const recipe = compile({ fields: { name: 'h1', price: { css: 'b', as: 'number' } } });
const price: number | null = recipe.extract(parse(html))[0].price;
// @ts-expect-error The recipe has no such field.
recipe.extract(html)[0].colour;

const server = createServer((_, response) => response.setHeader('content-type', 'text/html').end(html, 'latin1'));
await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
const seeds = [\`http://127.0.0.1:\${(server.address() as AddressInfo).port}/\`];
for await (const { name } of crawl(recipe, { seeds, allowPrivate: true, jobs: 2 })) console.log(name, price);
server.close();
`;

const TSC_FLAGS = ['--strict', '--exactOptionalPropertyTypes', '--module', 'nodenext'];

const SMALL_PROGRAM = `
import { compile, parse } from 'tagsift';
const page = parse(Buffer.from('<meta charset=shift_jis><h1>\\x92\\xeb</h1><script>var n = [7]</script>', 'latin1'));
console.log(...Object.values(compile('fields: { name: h1, n: { variable: n, path: "$[0]" } }').extract(page)[0]));
`;

/** The bundles run where no package is in reach. */
function checkBundles(project) {
  fs.writeFileSync(path.join(project, 'small.js'), SMALL_PROGRAM);
  for (const [format, file] of Object.entries({ cjs: 'bundle.cjs', esm: 'bundle.mjs' })) {
    const flags = ['--bundle', '--platform=node', '--log-level=warning', `--format=${format}`, `--outfile=../${file}`];
    run(project, 'node_modules/.bin/esbuild', 'small.js', ...flags);
    assert.equal(run(scratch, process.execPath, file), '庭 7\n');
  }
}

const NOBODY = 65534;

/** File modes do not bind root, who therefore runs these as another user. */
function checkReadOnly(project, command) {
  const uid = process.getuid() === 0 ? NOBODY : undefined;
  const node = (...args) => execFileSync(process.execPath, args, { cwd: project, env, uid, encoding: 'utf8' });
  fs.cpSync(path.join(checkout, 'examples'), path.join(project, 'examples'), { recursive: true });
  fs.chmodSync(scratch, 0o755);
  run(project, 'chmod', '-R', 'a+rX,a-w', '.');
  try {
    assert.equal(node('-e', "fs.mkdir('node_modules/tagsift/x', (error) => console.log(error?.code))"), 'EACCES\n');
    assert.match(node(command, 'extract', 'examples/plants.yaml', 'examples/plants.html', '--jobs', '2'), /^\{"name":/);
    assert.equal(node('small.js'), '庭 7\n');
  } finally {
    run(project, 'chmod', '-R', 'u+w', '.');
  }
}

async function checkWorkbench(project, command) {
  const child = spawn(command, ['workbench', '--no-open'], { cwd: project, stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    const [address] = await once(createInterface(child.stdout), 'line', { signal: AbortSignal.timeout(60_000) });
    const { chromium } = await import('playwright-core');
    const executablePath = run(project, 'sh', '-c', 'command -v chromium').trim();
    const browser = await chromium.launch({
      executablePath,
      args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    });
    try {
      const tab = await browser.newPage();
      await tab.goto(address);
      // A cell of results needs the page's script, the server and its worker.
      await tab.locator('[role=cell], [role=gridcell], td').first().waitFor();
    } finally {
      await browser.close();
    }
  } finally {
    child.kill();
  }
}

async function check(name, specifier) {
  const project = path.join(scratch, name);
  fs.mkdirSync(project);
  fs.writeFileSync(path.join(project, 'package.json'), '{ "type": "module" }');
  run(project, 'npm', 'install', specifier, '@types/node@20', 'esbuild');

  const command = path.join(project, 'node_modules/.bin/tagsift');
  const installedFiles = () => fs.readdirSync(path.join(project, 'node_modules/tagsift'), { recursive: true }).sort();
  const filesAtFirst = installedFiles();
  const example = ['plants.yaml', 'plants.html'].map((file) => path.join(checkout, 'examples', file));
  const records = run(project, command, 'extract', ...example);
  assert.match(records, /^\{"name":/);
  assert.equal(run(project, command, 'extract', ...example, '--jobs', '2'), records);
  for (const format of ['sqlite', 'xlsx', 'parquet'])
    run(project, command, 'extract', ...example, '-o', `out.${format}`);

  fs.writeFileSync(path.join(project, 'consumer.ts'), CONSUMER);
  run(project, path.join(checkout, 'node_modules/.bin/tsc'), ...TSC_FLAGS, 'consumer.ts');
  assert.equal(run(project, process.execPath, 'consumer.js'), '庭 7.5\n');

  checkBundles(project);
  await checkWorkbench(project, command);
  assert.deepEqual(installedFiles(), filesAtFirst);
  checkReadOnly(project, command);
  console.log(
    `Installed from a ${name}: the command, the library and its types, bundles, threads and the workbench work, also read-only.`,
  );
  return project;
}

try {
  const [{ filename }] = JSON.parse(run(checkout, 'npm', 'pack', '--json', '--pack-destination', scratch));
  const tarball = path.join(scratch, filename);
  console.log(run(checkout, 'npx', 'publint', '--strict', tarball));
  const project = await check('tarball', tarball);
  checkRuntimes(project, (...command) => run(project, ...command));
  await check('git URL', `git+${pathToFileURL(checkout)}`);
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
