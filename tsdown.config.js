import path from 'node:path';
import { defineConfig } from 'tsdown';
import { bundledLicences, documentedOptions, joinedStyles, snifferWithoutTables } from './scripts/build-plugins.js';

// Most runs need these. Inlined, they spare Node from finding and loading over a hundred files.
const INLINED = ['@exodus/bytes', 'commander', 'encoding-sniffer', 'entities', 'fastest-levenshtein', 'yaml'];
// Each of these is one file, with all that it imports and no earlier one has. Node takes time over each file that it
// loads, and calls within a file are quicker.
const GROUPS = {
  engine: 'dom/document tree/takes',
  // With what the shell shares with the library, so that the library need not load the shell.
  files: `input/index export/index export/destination export/options export/partial-name extractors/script-shell
    run/selector-values base/xml base/lazy recipe/problems recipe/options run/options run/verdict base/counted base/interruptible`,
  shell: 'cli/options cli/output cli/pages cli/help cli/program',
  values: 'recipe/take extractors/json-ld extractors/json-repair infer/numbers/read tree/pruning',
  extractors: 'extractors/links extractors/resources extractors/tables extractors/table-records extractors/metadata',
  rewrite:
    'rewrite/clean rewrite/rewrite rewrite/style-sheet rewrite/truncate/truncate rewrite/url-mappers rewrite/xml',
  recipe: 'recipe/load',
  run: 'threads/extract-all export/run-export crawl/settings run/file-fields',
  extract: 'cli/commands/extract',
  content: 'extractors/content/index extractors/product/index',
  compile: 'recipe/compile',
  // Else the next group would take these in, and a crawl would load that.
  state: 'base/groups base/private-files',
  upkeep: 'upkeep/learn/index upkeep/repair/index infer/selectors/index upkeep/snapshots upkeep/watch/index',
};
const groups = Object.entries(GROUPS).map(([name, files]) => {
  const paths = new Set(files.split(/\s+/).map((file) => path.resolve(`src/${file}.ts`)));
  return { name, test: (id) => paths.has(id) };
});
const FOR_NODE = { platform: 'node', target: 'node20.19', fixedExtension: false, clean: false };

const inlined = { alwaysBundle: INLINED.map((name) => new RegExp(`^${name}(/|$)`)), onlyBundle: INLINED };
// The build of yaml that is ES modules, which it offers only to browsers.
const alias = { yaml: path.resolve('node_modules/yaml/browser/index.js') };

// Named constants become literals, so the hot loops pay nothing for them.
const optimization = { inlineConst: { mode: 'all', pass: 3 } };

const isCommander = (id) => /node_modules.commander/.test(id);

const code = defineConfig({
  ...FOR_NODE,
  entry: {
    index: 'src/index.ts',
    core: 'src/core.ts',
    cli: 'src/launch.ts',
    'cache-worker': 'src/net/cache/worker.ts',
    'extract-worker': 'src/threads/extract-worker.ts',
    'workbench-worker': 'src/workbench/engine/worker.ts',
  },
  dts: false,
  deps: { ...inlined, neverBundle: ['#packages'] },
  plugins: [bundledLicences(), snifferWithoutTables()],
  outputOptions: {
    chunkFileNames: 'lib/[name]-[hash].js',
    codeSplitting: { groups },
    comments: { jsdoc: false },
    // Commander requires Node's modules. The usual shim would go into a file that all share, where its `import.meta`
    // would break a program that is bundled as CommonJS.
    polyfillRequire: false,
    intro: ({ moduleIds }) => (moduleIds.some(isCommander) ? 'const require = process.getBuiltinModule;' : ''),
  },
  inputOptions: { optimization },
});

const packages = defineConfig({
  ...FOR_NODE,
  entry: {
    packages: 'src/base/platform/packages.node.cts',
    'legacy-encodings': 'src/base/platform/legacy-encodings.ts',
    yaml: 'src/base/platform/yaml.ts',
  },
  format: 'cjs',
  dts: false,
  deps: { ...inlined, neverBundle: ['./legacy-encodings.cjs', './yaml.cjs'] },
  alias,
  minify: true,
  // Neutral, since a program that is bundled as an ES module could not require Node's modules.
  inputOptions: { platform: 'neutral', makeAbsoluteExternalsRelative: false },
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
  plugins: [documentedOptions()],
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
