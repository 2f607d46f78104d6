import fs from 'node:fs';
import path from 'node:path';
import { test } from 'vitest';

const root = path.resolve(import.meta.dirname, '../../../shared');

export const hasShared = fs.existsSync(root);

/** A path in the folder of public suites and saved pages that may stand beside the checkout. */
export const sharedPath = (...parts) => path.join(root, ...parts);

/** A test that reads that folder, and is skipped by name without it. */
export function sharedTest(name, ...rest) {
  test.skipIf(!hasShared)(`${name} (needs ../shared)`, ...rest);
}

/** The files below a shared folder whose names end in `extension`, sorted. */
export function sharedFiles(folder, extension) {
  const names = fs.readdirSync(sharedPath(folder), { recursive: true });
  return names
    .filter((name) => name.endsWith(extension))
    .sort()
    .map((name) => sharedPath(folder, name));
}
