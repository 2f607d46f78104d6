// Loads the built files for the command and for worker threads, keeping V8's bytecode beside each. Compiling would
// otherwise take a short run longer than its work does. Node's own compile cache needs Node 22.
import { accessSync, constants, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Script } from 'node:vm';

const LIB = join(__dirname, 'lib');
const CACHE = join(LIB, 'cache', `${process.version}-${process.arch}`);
const Module = module.constructor as typeof import('node:module').Module;
const WRAPPER = '(function (exports, require, module) {';

/** As `require`, for a file in lib/. */
export function launch(name: string): unknown {
  const file = join(LIB, name);
  // Shared with Node's loader, so a plug-in that imports the library meets the same classes.
  const known = require.cache[file];
  if (known) return known.exports;
  if (!name.endsWith('.cjs')) return require(file);
  const source = readFileSync(file);
  const code = source.toString();
  // Only code that Node itself has compiled can import.
  if (code.includes('import(')) return require(file);
  const loading = Object.assign(new Module(file), { filename: file, loaded: true });
  require.cache[file] = loading;
  const script = compile(`${WRAPPER}${code}\n})`, file, source);
  script.runInThisContext()(loading.exports, requireFromBuild, loading);
  return loading.exports;
}

const requireFromBuild = Object.assign((name: string) => (name.startsWith('./') ? launch(name) : require(name)), {
  resolve: require.resolve,
});

function compile(code: string, filename: string, source: Buffer): Script {
  const cacheFile = join(CACHE, basename(filename, '.cjs'));
  const cachedData = keptBytecode(cacheFile, source);
  const script = cachedData && new Script(code, { filename, cachedData });
  // V8 rejects bytecode that was made under other flags.
  if (script && !script.cachedDataRejected) return script;
  return compileAndKeep(code, filename, cacheFile, source) ?? script ?? new Script(code, { filename });
}

/** The file has the source after the bytecode, since V8 would take any source of the same length for it. */
function keptBytecode(cacheFile: string, source: Buffer): Buffer | undefined {
  try {
    const kept = readFileSync(cacheFile);
    return kept.subarray(-source.length).equals(source) ? kept.subarray(0, -source.length) : undefined;
  } catch {
    return undefined;
  }
}

/** Gives nothing where the bytecode cannot be kept, as in a folder that is read-only. */
function compileAndKeep(code: string, filename: string, cacheFile: string, source: Buffer): Script | undefined {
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
    writeFileSync(temporary, Buffer.concat([script.createCachedData(), source]));
    renameSync(temporary, cacheFile);
    return script;
  } catch {
    return undefined;
  }
}
