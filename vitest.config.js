import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    reporters: ['default', './test/support/skip-reporter.js'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
