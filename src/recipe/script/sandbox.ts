// QuickJS in WebAssembly. It is given no function of the host, so a script can only compute.
//
// Each page starts from a copy of the engine's memory as it was when new. That keeps pages apart, and
// mends an engine that was stopped in mid-step by the time limit.

import { readFile } from 'node:fs/promises';
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSSyncVariant } from 'quickjs-emscripten-core';
import { installedFile } from '../../base/installed.ts';
import type { Sandbox, ScriptOutcome } from './session.ts';

const BUILD = '@jitl/quickjs-wasmfile-release-sync';
const WASM_PAGE = 65536;
const INITIAL_BYTES = 16 * 2 ** 20;
const MEMORY_BYTES = 128 * 2 ** 20;
const SCRIPT_STACK_BYTES = 256 * 1024;

// Facts of this build, which is why package.json pins it. Its memory holds static data, the stack, then the heap.
const STACK_BYTES = 5 * 2 ** 20;
const GET_STACK_POINTER = 'Oa';
const SET_STACK_POINTER = 'Ma';
const LOCAL_TIME = 'm';
const UTC_OFFSET_IN_TM = 36;

/** The part of the WebAssembly global that is used here, which Node's types lack. */
declare const WebAssembly: {
  Memory: new (limits: { initial: number; maximum: number }) => { buffer: ArrayBuffer };
  instantiate(bytes: Uint8Array, imports: object): Promise<{ instance: { exports: Exports } }>;
};
type Exports = Record<string, (value?: number) => number>;

/**
 * Runs inside the engine, where each step is dear: one text goes in and one comes out, both JSON.
 * The input is `[script number, news, calls]`, and a script's first use on a page has news. The output has an item for
 * each call: a primitive value, a list that holds the JSON of `[value, added]`, or `{ thrown }`.
 */
const RUNNER = `(() => {
  const { parse, stringify } = JSON, { apply } = Reflect, compile = Function, scripts = [], page = {};
  let added, seed;
  const add = (name, value) => void (added ??= []).push([String(name), plain(value)]);
  const plain = (value) => {
    if (typeof value === 'function') throw new TypeError('the result is a function; write only its body, such as value.trim()');
    if (typeof value !== 'object' || value === null) return value;
    if (value instanceof Promise) throw new TypeError('a script cannot be async');
    return value instanceof Set ? [...value] : value instanceof Map ? Object.fromEntries(value) : value;
  };
  // The engine's own generator would start anew with each page.
  Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const describe = (error) => {
    // With no memory left for an error object, the engine throws null.
    if (error === null || error instanceof InternalError) throw error;
    return typeof error?.message === 'string' ? error.name + ': ' + error.message : (stringify(error) ?? 'undefined');
  };
  return (input) => {
    const request = parse(input), news = request[1], calls = request[2];
    if (news) {
      Object.assign(page, news.page);
      seed ??= news.seed;
    }
    const results = [];
    let script = scripts[request[0]];
    for (let at = 0; at < calls.length; at++) {
      added = undefined;
      try {
        script ??= scripts[request[0]] = compile('add', 'page', 'return ' + news.source)(news.canAdd ? add : undefined, page);
        const value = apply(script, undefined, calls[at]), type = typeof value;
        const isPrimitive = type === 'string' || type === 'number' || type === 'boolean';
        results[at] = isPrimitive && !added ? value : [stringify([plain(value), added ?? []])];
      } catch (error) {
        results[at] = { thrown: describe(error) };
      }
    }
    return stringify(results);
  };
})()`;

export async function createSandbox(): Promise<Sandbox> {
  const memory = new WebAssembly.Memory({ initial: INITIAL_BYTES / WASM_PAGE, maximum: MEMORY_BYTES / WASM_PAGE });
  const { quickJs, exports } = await instantiate(memory);
  const context = quickJs.newContext();
  context.runtime.setMaxStackSize(SCRIPT_STACK_BYTES);
  const runner = context.unwrapResult(context.evalCode(RUNNER));

  const stackTop = exports[GET_STACK_POINTER]();
  const words = new BigInt64Array(memory.buffer);
  let used = words.length;
  while (words[used - 1] === 0n) used--;
  const data = new Uint8Array(memory.buffer.slice(0, stackTop - STACK_BYTES));
  const heap = new Uint8Array(memory.buffer.slice(stackTop, used * words.BYTES_PER_ELEMENT + WASM_PAGE));

  function call(input: string): ScriptOutcome {
    const argument = context.newString(input);
    const result = context.callFunction(runner, context.undefined, argument);
    argument.dispose();
    if (!result.error) return { output: result.value.consume((handle) => context.getString(handle)) };
    const error = result.error.consume((handle) => context.dump(handle));
    if (error === null || error === '' || /out of memory|string too long/.test(error?.message))
      return { exceeded: 'memory' };
    return error?.message === 'stack overflow' ? { exceeded: 'stack' } : { output: '' };
  }

  return {
    reset() {
      const bytes = new Uint8Array(memory.buffer);
      bytes.set(data);
      bytes.set(heap, stackTop);
      exports[SET_STACK_POINTER](stackTop);
    },
    run(input) {
      if (input.length > MEMORY_BYTES / 8) return { exceeded: 'input' };
      try {
        return call(input);
      } catch (error) {
        return { exceeded: error instanceof RangeError ? 'stack' : 'memory' };
      }
    },
  };
}

async function instantiate(memory: { buffer: ArrayBuffer }) {
  const bytes = await readFile(installedFile(`${BUILD}/wasm`));
  const { default: build } = await import('@jitl/quickjs-wasmfile-release-sync');
  let exports: Exports = {};
  const emscriptenModule = {
    async instantiateWasm(imports: { a: Record<string, unknown> }, done: (instance: object) => void) {
      // Scripts live in UTC, wherever the machine is.
      imports.a[LOCAL_TIME] = (_: bigint, tm: number) => new DataView(memory.buffer).setInt32(tm + UTC_OFFSET_IN_TM, 0);
      const { instance } = await WebAssembly.instantiate(bytes, imports);
      exports = instance.exports;
      done(instance);
    },
    printErr() {},
  };
  const options = { wasmMemory: memory, emscriptenModule } as Parameters<typeof newVariant>[1];
  const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(build as unknown as QuickJSSyncVariant, options));
  return { quickJs, exports };
}
