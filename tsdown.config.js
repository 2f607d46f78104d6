import { defineConfig } from 'tsdown';

export default defineConfig({
  entry: { index: 'src/index.ts' },
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  dts: true,
  // Named constants become literals, so the hot loops pay nothing for them.
  inputOptions: { optimization: { inlineConst: { mode: 'all', pass: 3 } } },
});
