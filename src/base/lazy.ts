import { createRequire } from 'node:module';

/** A package that is loaded by the first call, for synchronous code that cannot await an import. */
export function lazyRequire<Module>(name: string): () => Module {
  let loaded: Module | undefined;
  return () => {
    loaded ??= createRequire(import.meta.url)(name) as Module;
    return loaded;
  };
}
