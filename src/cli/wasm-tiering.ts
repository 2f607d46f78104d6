const CONNECTING = 'undici:client:beforeConnect';
/** About a thousand answers' worth. Node 20's own is used up by the first. */
const TIERING_BUDGET = 2_000_000_000;

/**
 * Node 20 starts to optimise undici's Wasm parser during the first answer, and a process cannot end in the tenth of a
 * second that this takes. Later versions wait longer of their own accord.
 */
export function postponeWasmOptimisation(): void {
  if (!process.versions.node.startsWith('20.')) return;
  const { subscribe, unsubscribe } = process.getBuiltinModule('node:diagnostics_channel');
  // No sooner, as under a changed flag Node compiles its own modules anew.
  subscribe(CONNECTING, function postpone() {
    unsubscribe(CONNECTING, postpone);
    process.getBuiltinModule('node:v8').setFlagsFromString(`--wasm-tiering-budget=${TIERING_BUDGET}`);
  });
}
