import { defineConfig } from 'tsdown';
import {
  asciiLiterals,
  builtInsWithoutRequire,
  bundledLicences,
  constantBindings,
  joinedStyles,
  lazyPackages,
  loopsInFunctions,
  unpackedEntities,
  withoutSubprocesses,
} from './scripts/build-plugins.js';
import { LIBRARY_PARTS, PROGRAMS } from './scripts/entry-points.js';
import { inlineHelpers } from './scripts/inline.js';

// Most runs need these. Inlined, they spare Node from finding and loading over a hundred files.
const INLINED = ['@exodus/bytes', 'commander', 'encoding-sniffer', 'entities', 'yaml'];
const INLINED_FILES = INLINED.map((name) => new RegExp(`^${name}(/|$)`));
// Each of these is one file, with all that it imports and no earlier one has. Node takes time over each file that it
// loads, and calls within a file are quicker.
const GROUPS = {
  engine: 'dom/document net/options recipe/take',
  files: 'input/index export/index export/destination net/render/shell',
  shell: 'cli/options cli/output cli/pages cli/help cli/render-options',
};
const groups = Object.entries(GROUPS).map(([name, files]) => ({
  name,
  test: (id) => files.split(' ').some((file) => id.replaceAll('\\', '/').endsWith(`/src/${file}.ts`)),
}));
const FOR_NODE = { platform: 'node', target: 'node20.19' };

// CommonJS, because a synchronous call can load it, and because V8's bytecode for it can be kept.
const code = defineConfig({
  ...FOR_NODE,
  entry: { ...LIBRARY_PARTS, ...PROGRAMS },
  format: 'cjs',
  outDir: 'dist/lib',
  dts: false,
  deps: { alwaysBundle: INLINED_FILES, onlyBundle: INLINED },
  plugins: [
    bundledLicences(),
    inlineHelpers('engine', 'copier', 'truncate'),
    asciiLiterals(),
    constantBindings(),
    loopsInFunctions(),
    builtInsWithoutRequire(),
    lazyPackages(INLINED_FILES),
    withoutSubprocesses(),
    unpackedEntities(),
  ],
  outputOptions: {
    codeSplitting: { groups },
    comments: { jsdoc: false },
    exports: 'named',
    strict: true,
  },
  // Named constants become literals, so the hot loops pay nothing for them.
  inputOptions: { optimization: { inlineConst: { mode: 'all', pass: 3 } } },
});

// Apart from the rest, so that it needs no other file.
const launcher = defineConfig({
  ...FOR_NODE,
  entry: 'src/launch.ts',
  format: 'cjs',
  clean: false,
  dts: false,
  plugins: [builtInsWithoutRequire()],
  outputOptions: { comments: false },
});

const types = defineConfig({
  ...FOR_NODE,
  entry: 'src/index.ts',
  fixedExtension: false,
  clean: false,
  dts: { emitDtsOnly: true },
  // TypeScript 6 no longer loads Node's types unasked, and ours refer to them.
  banner: { dts: '/// <reference types="node" />' },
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

export default [code, launcher, types, workbenchPage];
