import path from 'node:path';
import * as node from '../../dist/core.js';
import * as web from '../../dist/web/core.js';

export const ROOT = path.resolve(import.meta.dirname, '../..');

/** `tagsift/core` as it ships, with a name for each build. */
export const BUILDS = Object.entries({ 'for Node': node, 'for the web': web });

/** A program that imports `tagsift/core`, bundled for a browser with no shims. Its exports are the global `bundle`. */
export async function bundleForBrowser(contents, options) {
  const { build } = await import('esbuild');
  const stdin = { contents, resolveDir: ROOT };
  const settings = {
    bundle: true,
    minify: true,
    globalName: 'bundle',
    write: false,
    metafile: true,
    logLevel: 'silent',
  };
  const { outputFiles, metafile } = await build({ stdin, ...settings, ...options });
  const inputs = Object.entries(Object.values(metafile.outputs)[0].inputs);
  const files = inputs.filter(([, { bytesInOutput }]) => bytesInOutput > 0).map(([file]) => file);
  return { code: outputFiles[0].text, files };
}
