import { allowInterruptions } from '../base/interruptible.ts';
import { run } from './program.ts';
import { reportFatal } from './report.ts';
import { postponeWasmOptimisation } from './wasm-tiering.ts';

/** Left to itself, Node would first wait for V8 to optimise code that will never run again. */
function exitIfIdle(): void {
  if (process.getActiveResourcesInfo().length === 0) process.exit();
}

allowInterruptions();
postponeWasmOptimisation();
// A short run ends inside the callback that loaded it, which still counts as active.
run(process.argv.slice(2))
  .catch(reportFatal)
  .then(() => setImmediate(exitIfIdle));
