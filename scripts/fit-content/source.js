// Node 20 cannot run the source as it is, so the parts that the fitting needs are bundled first.
import { build } from 'tsdown';

await build({
  config: false,
  entry: 'scripts/fit-content/parts.ts',
  outDir: 'dist/fitting',
  dts: false,
  logLevel: 'error',
  deps: { neverBundle: ['#packages'] },
  inputOptions: { optimization: { inlineConst: { mode: 'all', pass: 3 } } },
});

export default await import('../../dist/fitting/parts.mjs');
