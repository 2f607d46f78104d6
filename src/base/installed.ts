import { createRequire } from 'node:module';

/** Loads an installed package from synchronous code. A bundler does not see it: the core uses `#packages`. */
export function requireInstalled<Module>(name: string): Module {
  return createRequire(import.meta.url)(name);
}

/** The path of a file that a package exports, or that the `imports` of package.json name. */
export function installedFile(name: string): string {
  return createRequire(import.meta.url).resolve(name);
}
