import { execFileSync } from 'node:child_process';
import { isBuildFresh } from '../../scripts/build-stamp.js';

/** Vitest's global setup. However the tests are started, it first builds the package if its sources have changed. */
export default function setup(project) {
  const { root } = project.config;
  function buildIfStale() {
    if (!isBuildFresh(root)) execFileSync(process.execPath, ['scripts/build.js'], { cwd: root, stdio: 'inherit' });
  }
  buildIfStale();
  project.onTestsRerun(buildIfStale);
}
