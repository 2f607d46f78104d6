// The files of dist/ through which the package is entered. The code itself is in dist/lib/.
import fs from 'node:fs';
import { createRequire } from 'node:module';

/** The modules that src/index.ts exports from, by the name of their folder or file. */
export const LIBRARY_PARTS = Object.fromEntries(
  Array.from(fs.readFileSync('src/index.ts', 'utf8').matchAll(/^export (?!type)[^;]*'\.\/(.+)\.ts'/gm), ([, file]) => [
    file.replace('/index', '').replaceAll('/', '-'),
    `src/${file}.ts`,
  ]).concat([['all', 'src/index.ts']]),
);

/** What runs as a command or a thread of its own. */
export const PROGRAMS = {
  cli: 'src/cli/main.ts',
  'extract-worker': 'src/threads/extract-worker.ts',
  'visit-worker': 'src/crawl/visit-worker.ts',
  'workbench-worker': 'src/workbench/engine/worker.ts',
};

const require = createRequire(import.meta.url);
const built = (part) => require(`../dist/lib/${part}.cjs`);

export function writeEntryPoints() {
  writeLibrary();
  // Each has the launcher in it, as Node takes a millisecond to load one more file.
  const launcher = fs.readFileSync('dist/launch.cjs', 'utf8');
  fs.rmSync('dist/launch.cjs');
  for (const name of Object.keys(PROGRAMS)) {
    const launch = `launch('${name}.cjs')`;
    const code =
      name === 'cli'
        ? `#!/usr/bin/env node\n${launcher}${launch};\n`
        : `${launcher}module.exports = ${launch}.default;\n`;
    fs.writeFileSync(`dist/${name}.cjs`, code, { mode: name === 'cli' ? 0o755 : 0o644 });
  }
}

/** An ES module with the core's exports, and for each other function one that loads its part and calls it. */
function writeLibrary() {
  const parts = Object.keys(LIBRARY_PARTS).filter((part) => part !== 'all');
  const lines = ["import parts from './parts.cjs';", ''];
  for (const [name, value] of Object.entries(built('all'))) {
    const part = parts.find((one) => built(one)[name] === value);
    if (part === 'core') lines.push(`export const { ${name} } = parts.core();`);
    else if (isCallable(value)) lines.push(`export const ${name} = (...args) => parts['${part}']().${name}(...args);`);
    else throw new Error(`${name} is no plain function, so src/core.ts has to export it`);
  }
  fs.writeFileSync('dist/index.js', `${lines.join('\n')}\n`);
  fs.rmSync('dist/lib/all.cjs');

  // Each `require` is written out, for bundlers to follow.
  const loaders = parts.map((part) => `  '${part}': () => (loaded['${part}'] ??= require('./lib/${part}.cjs')),\n`);
  fs.writeFileSync('dist/parts.cjs', `const loaded = {};\nmodule.exports = {\n${loaders.join('')}};\n`);
}

function isCallable(value) {
  return typeof value === 'function' && !String(value).startsWith('class');
}
