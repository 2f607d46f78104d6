import { defineConfig } from 'vitest/config';

const SOAK = 'test/**/*.soak.test.js';

export default defineConfig({
  test: {
    globalSetup: 'test/support/fresh-build.js',
    reporters: ['default', './test/support/skip-reporter.js'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Node itself loads the built package, so that it runs as it ships.
    server: { deps: { external: [/\/dist\//] } },
    projects: [
      { extends: true, test: { name: 'quick', include: ['test/**/*.test.js'], exclude: [SOAK] } },
      { extends: true, test: { name: 'soak', include: [SOAK] } },
    ],
  },
});
