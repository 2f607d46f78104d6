import { defineConfig } from 'tsdown';
import { bundledLicences } from './scripts/bundled-licences.js';

// Every run needs these. Inlined, they spare Node from finding and loading some forty files.
const INLINED = ['@exodus/bytes', 'commander', 'encoding-sniffer', 'entities'];

export default defineConfig({
  entry: { index: 'src/index.ts', cli: 'src/cli/main.ts' },
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  dts: true,
  deps: { alwaysBundle: INLINED.map((name) => new RegExp(`^${name}(/|$)`)), onlyBundle: INLINED },
  plugins: [bundledLicences(INLINED)],
  // Named constants become literals, so the hot loops pay nothing for them.
  inputOptions: { optimization: { inlineConst: { mode: 'all', pass: 3 } } },
});
