// Runs the core's smoke test in workerd, Deno and Bun, against a project that has the package installed.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { EXPECTED } from '../test/build/smoke.js';

const RUNTIMES = ['workerd@1.20261217.1', 'deno@2.9.6', 'bun@1.5.0'];
/** No update checks, and no crash reports. */
export const QUIET_RUNTIMES = { DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1' };

const IMPORTS = "import * as core from 'tagsift/core';\nimport { smoke } from './smoke.js';\n";
const PRINT = 'console.log(JSON.stringify(smoke(core)));';
// `workerd test` calls the worker's `test`, and listens on no socket.
const WORKERD_CONFIG = `
using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (services = [(name = "smoke", worker = (
  modules = [(name = "worker.js", esModule = embed "worker.bundle.js")],
  compatibilityDate = "2025-01-01",
))]);
`;

/** `run` runs a command in the project and gives its output. */
export function checkRuntimes(project, run) {
  run('npm', 'install', ...RUNTIMES);
  const bin = (name, ...args) => run(`node_modules/.bin/${name}`, ...args);
  const write = (name, text) => fs.writeFileSync(path.join(project, name), text);
  const check = (runtime, output) => assert.deepEqual(JSON.parse(output), EXPECTED, runtime);
  const bundle = (name, ...flags) =>
    bin(
      'esbuild',
      `${name}.js`,
      '--bundle',
      '--format=esm',
      '--log-level=warning',
      `--outfile=${name}.bundle.js`,
      ...flags,
    );

  fs.copyFileSync(path.join(import.meta.dirname, '../test/build/smoke.js'), path.join(project, 'smoke.js'));
  write('program.js', IMPORTS + PRINT);
  bundle('program');
  // These two import the build for Node. The bundle has the one for the web.
  for (const file of ['program.js', 'program.bundle.js']) {
    check(`Deno, ${file}`, bin('deno', 'run', '--no-remote', '--no-prompt', file));
    check(`Bun, ${file}`, bin('bun', '--no-install', file));
  }

  write('worker.js', `${IMPORTS}export default { test() { ${PRINT} } };`);
  bundle('worker', '--conditions=workerd,worker,browser');
  write('workerd.capnp', WORKERD_CONFIG);
  check('workerd', bin('workerd', 'test', 'workerd.capnp'));
  console.log('The core works in workerd, Deno and Bun.');
}
