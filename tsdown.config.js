import path from 'node:path';
import { defineConfig } from 'tsdown';
import { bundledLicences, joinedStyles, snifferWithoutTables } from './scripts/build-plugins.js';

// Most runs need these. Inlined, they spare Node from finding and loading over a hundred files.
const INLINED = ['@exodus/bytes', 'commander', 'encoding-sniffer', 'entities', 'fastest-levenshtein', 'yaml'];
// Each of these is one file, with all that it imports and no earlier one has. Node takes time over each file that it
// loads, and calls within a file are quicker.
const GROUPS = {
  engine: /\/src\/(?:dom\/document|recipe\/take)\.ts$/,
  files:
    /\/src\/(?:input\/index|export\/(?:index|destination|partial-name)|extractors\/script-shell|recipe\/problems|base\/(?:counted|interruptible))\.ts$/,
  shell: /\/src\/cli\/(?:options|output|pages|help)\.ts$/,
  extractors: /\/src\/extractors\/(?:links|resources|tables|table-records|metadata|text)\.ts$/,
  rewrite: /\/src\/rewrite\//,
  recipe: /\/src\/recipe\/(?:compile|load)\.ts$/,
};
const groups = Object.entries(GROUPS).map(([name, files]) => ({
  name,
  test: (id) => files.test(id.replaceAll('\\', '/')),
}));
const FOR_NODE = { platform: 'node', target: 'node20.19', fixedExtension: false, clean: false };

const inlined = { alwaysBundle: INLINED.map((name) => new RegExp(`^${name}(/|$)`)), onlyBundle: INLINED };
// The build of yaml that is ES modules, which it offers only to browsers.
const alias = { yaml: path.resolve('node_modules/yaml/browser/index.js') };

// Named constants become literals, so the hot loops pay nothing for them.
const optimization = { inlineConst: { mode: 'all', pass: 3 } };

const code = defineConfig({
  ...FOR_NODE,
  entry: {
    index: 'src/index.ts',
    core: 'src/core.ts',
    cli: 'src/launch.ts',
    'extract-worker': 'src/threads/extract-worker.ts',
    'workbench-worker': 'src/workbench/engine/worker.ts',
  },
  dts: false,
  deps: { ...inlined, neverBundle: ['#packages'] },
  alias,
  plugins: [bundledLicences(), snifferWithoutTables()],
  outputOptions: {
    chunkFileNames: 'lib/[name]-[hash].js',
    codeSplitting: { groups },
    comments: { jsdoc: false },
    // Commander requires Node's modules. The usual shim would go into a file that all share, where its `import.meta`
    // would break a program that is bundled as CommonJS.
    polyfillRequire: false,
    intro: ({ name }) => (name === 'shell' ? 'const require = process.getBuiltinModule;' : ''),
  },
  inputOptions: { optimization },
});

const packages = defineConfig({
  ...FOR_NODE,
  entry: {
    packages: 'src/base/platform/packages.node.cts',
    'legacy-encodings': 'src/base/platform/legacy-encodings.ts',
  },
  format: 'cjs',
  dts: false,
  deps: { ...inlined, neverBundle: ['./legacy-encodings.cjs'] },
  minify: true,
  inputOptions: { makeAbsoluteExternalsRelative: false },
});

// The core for browsers and edge runtimes. It needs no other package, and keeps a file for each module, so that a
// bundler can leave out what a program does not use.
const web = defineConfig({
  entry: 'src/core.ts',
  outDir: 'dist/web',
  platform: 'browser',
  target: 'es2023',
  dts: false,
  clean: false,
  unbundle: true,
  root: '.',
  deps: { alwaysBundle: [/./], onlyBundle: false },
  plugins: [bundledLicences(), snifferWithoutTables()],
  // npm would leave a folder named node_modules out of the package.
  outputOptions: {
    entryFileNames: ({ name }) => `${name.replace(/^src\//, '').replaceAll('node_modules', 'packages')}.js`,
    comments: { jsdoc: false },
  },
  inputOptions: { optimization },
});

const types = defineConfig({
  ...FOR_NODE,
  entry: ['src/index.ts', 'src/core.ts'],
  dts: { emitDtsOnly: true },
  // TypeScript 6 no longer loads Node's types unasked, and all but the core's refer to them.
  outputOptions: { banner: ({ fileName }) => (fileName === 'index.d.ts' ? '/// <reference types="node" />' : '') },
});

const workbenchPage = defineConfig({
  entry: { main: 'src/workbench/page/main.tsx' },
  outDir: 'dist/workbench',
  tsconfig: 'src/workbench/page/tsconfig.json',
  platform: 'browser',
  target: 'es2023',
  dts: false,
  minify: true,
  deps: { alwaysBundle: [/./], onlyBundle: false },
  plugins: [bundledLicences(), joinedStyles('src/workbench/page/styles', 'main.css')],
});

export default [code, packages, web, types, workbenchPage];
