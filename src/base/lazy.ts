/** A package that is loaded by the first call, for synchronous code that cannot await an import. */
export function lazy<Module>(load: () => Module): () => Module {
  let loaded: Module | undefined;
  return () => {
    loaded ??= load();
    return loaded;
  };
}
