import { defineConfig } from 'tsdown';
import { bundledLicences, constantBindings, joinedStyles, keepApart } from './scripts/build-plugins.js';

// Every run needs these. Inlined, they spare Node from finding and loading some forty files.
const INLINED = ['@exodus/bytes', 'commander', 'encoding-sniffer', 'entities'];
// What `tagsift query` and the library both start with.
const CORE = /src[\\/](dom[\\/]document|input[\\/]index|export[\\/](index|destination)|recipe[\\/]take)\.ts$/;

const library = defineConfig({
  entry: {
    index: 'src/index.ts',
    cli: 'src/cli/main.ts',
    'extract-worker': 'src/threads/extract-worker.ts',
    'visit-worker': 'src/crawl/visit-worker.ts',
    'workbench-worker': 'src/workbench/engine/worker.ts',
  },
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  dts: true,
  // TypeScript 6 no longer loads Node's types unasked, and ours refer to them.
  banner: { dts: '/// <reference types="node" />' },
  deps: { alwaysBundle: INLINED.map((name) => new RegExp(`^${name}(/|$)`)), onlyBundle: INLINED },
  plugins: [bundledLicences(), constantBindings('core'), keepApart('multi-byte.encodings.json')],
  // Node takes time over each file that it loads, so the core is one.
  outputOptions: { codeSplitting: { groups: [{ name: 'core', test: CORE }] } },
  // Named constants become literals, so the hot loops pay nothing for them.
  inputOptions: { optimization: { inlineConst: { mode: 'all', pass: 3 } } },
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

export default [library, workbenchPage];
