import path from 'node:path';
import { defineConfig } from 'vitest/config';

const SOAK = 'test/**/*.soak.test.js';

export default defineConfig({
  test: {
    globalSetup: 'test/support/fresh-build.js',
    reporters: ['default', './test/support/skip-reporter.js'],
    // What the tests name is not to be remembered in the home folder.
    env: { TAGSIFT_USER_STATE: path.join(import.meta.dirname, 'node_modules/.cache/tagsift-user-state') },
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
