import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const COMMIT = '3d84fc5';
const ROOT = path.resolve(import.meta.dirname, '../..');

/** The checkouts to compare: version 0.1.0, built from git's history unless TAGSIFT_RELEASE names it, and this one. */
export function versions() {
  const folder = path.resolve(process.env.TAGSIFT_RELEASE ?? path.join(ROOT, 'bench/peers/release'));
  if (!fs.existsSync(path.join(folder, 'dist/index.js'))) {
    console.log(`Building ${COMMIT} in ${folder}`);
    fs.mkdirSync(folder, { recursive: true });
    execSync('tar -x', { cwd: folder, input: execSync(`git archive ${COMMIT}`, { cwd: ROOT, maxBuffer: 2 ** 30 }) });
    execSync('npm ci --no-audit --no-fund', { cwd: folder, stdio: 'inherit' });
  }
  return { release: path.join(folder, 'dist/index.js'), current: path.join(ROOT, 'dist/index.js') };
}
