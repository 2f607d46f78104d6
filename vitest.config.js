import { availableParallelism } from 'node:os';
import path from 'node:path';
import { defineConfig } from 'vitest/config';

const SOAK = 'test/**/*.soak.test.js';

export default defineConfig({
  test: {
    globalSetup: 'test/support/fresh-build.js',
    reporters: ['default', './test/support/skip-reporter.js'],
    env: {
      // What the tests name is not to be remembered in the home folder.
      TAGSIFT_USER_STATE: path.join(import.meta.dirname, 'node_modules/.cache/tagsift-user-state'),
      // Extra certificates treble the time that Node takes to start, and no test needs the machine's.
      NODE_EXTRA_CA_CERTS: '',
    },
    // Many tests wait for a server or a command, so no core is left spare.
    maxWorkers: Math.max(2, availableParallelism()),
    // Loading the sources anew for each file would take a third of the run.
    isolate: false,
    unstubEnvs: true,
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
