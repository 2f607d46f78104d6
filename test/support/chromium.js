import fs from 'node:fs';
import path from 'node:path';
import { test } from 'vitest';

const executablePath = (process.env.PATH ?? '')
  .split(path.delimiter)
  .map((folder) => path.join(folder, 'chromium'))
  .find((file) => fs.existsSync(file));

export const hasChromium = executablePath !== undefined;

/** A test that is handed a tab of a real Chromium that reaches only 127.0.0.1. Skipped by name without one. */
export function chromiumTest(name, body, timeout) {
  const run = async () => {
    const { chromium } = await import('playwright-core');
    const args = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
    const browser = await chromium.launch({ executablePath, args });
    try {
      await body(await browser.newPage());
    } finally {
      await browser.close();
    }
  };
  test.skipIf(!executablePath)(`${name} (needs chromium)`, run, timeout);
}
