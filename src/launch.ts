// Loads the built files for the command and for worker threads, keeping V8's bytecode beside each. Compiling would
// otherwise take a short run longer than its work does. Node's own compile cache needs Node 22.
import { accessSync, constants, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { Module } from 'node:module';
import { basename, join } from 'node:path';
import { Script } from 'node:vm';

const CACHE = join(__dirname, 'cache', process.versions.v8);
const WRAPPER = '(function (exports, require, module) {';

/** As `require`, for a file in this one's folder. */
export function launch(name: string): unknown {
  const file = join(__dirname, name);
  // Shared with Node's loader, so a plug-in that imports the library meets the same classes.
  const known = require.cache[file];
  if (known) return known.exports;
  const code = readFileSync(file, 'utf8');
  // Only code that Node itself has compiled can import.
  if (code.includes('import(')) return require(file);
  const loading = Object.assign(new Module(file), { filename: file, loaded: true });
  require.cache[file] = loading;
  const script = compile(`${WRAPPER}${code}\n})`, file);
  script.runInThisContext()(loading.exports, requireFromBuild, loading);
  return loading.exports;
}

const requireFromBuild = Object.assign(
  (name: string) => (name.startsWith('./') && name.endsWith('.cjs') ? launch(name) : require(name)),
  { resolve: require.resolve },
);

function compile(code: string, filename: string): Script {
  const cacheFile = join(CACHE, basename(filename, '.cjs'));
  const cachedData = existsSync(cacheFile) ? readFileSync(cacheFile) : undefined;
  const script = cachedData && new Script(code, { filename, cachedData });
  // V8 rejects bytecode that is cut short or was made under other flags.
  if (script && !script.cachedDataRejected) return script;
  return compileAndKeep(code, filename, cacheFile) ?? script ?? new Script(code, { filename });
}

/** Gives nothing where the bytecode cannot be kept, as in a folder that is read-only. */
function compileAndKeep(code: string, filename: string, cacheFile: string): Script | undefined {
  // V8's flags hold for the whole process, which a worker thread may share with a program that is not ours.
  if (!require('node:worker_threads').isMainThread) return undefined;
  const { setFlagsFromString }: typeof import('node:v8') = require('node:v8');
  const temporary = `${cacheFile}.${process.pid}`;
  try {
    mkdirSync(CACHE, { recursive: true });
    accessSync(CACHE, constants.W_OK);
    // Every function, whichever this run will call. The offset keeps V8 from reusing a compilation of a moment ago.
    setFlagsFromString('--no-lazy');
    const script = new Script(code, { filename, columnOffset: -WRAPPER.length });
    setFlagsFromString('--lazy');
    writeFileSync(temporary, script.createCachedData());
    renameSync(temporary, cacheFile);
    return script;
  } catch {
    return undefined;
  }
}
