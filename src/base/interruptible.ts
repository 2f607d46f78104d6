// A listener for a signal runs only between tasks, so having one makes slow synchronous work deaf to Ctrl-C.
import { TIMED_OUT, withDeadline } from './deadline.ts';
import { exitBySignal, SIGNALS, temporaryPaths } from './temporary.ts';

const LONGEST_TASK_MS = 500;
/** The program of a second process, which removes our working files if we end without the chance to. */
const REMOVE_AT_END_OF_INPUT = `process.stdin.resume().on('close', () => {
  for (const path of process.argv.slice(1)) fs.rmSync(path, { recursive: true, force: true });
})`;

let isAllowed = false;

/** For a program that owns its process. A library must leave the listeners of its host alone. */
export function allowInterruptions(): void {
  // The system ignores a signal to the first process of a container, unless that has a listener.
  isAllowed = process.pid !== 1;
}

/** Runs work on a page. If its selectors, patterns or scripts prove slow, it is run again so that a signal ends it. */
export function interruptibly<Result>(work: () => Result): Result | Promise<Result> {
  if (!isAllowed || process.listenerCount('SIGINT') === 0) return work();
  const result = withDeadline(LONGEST_TASK_MS, work);
  return result === TIMED_OUT ? runWithoutListeners(work) : result;
}

/** With no listener, the system itself ends the process at a signal. */
async function runWithoutListeners<Result>(work: () => Result): Promise<Result> {
  const [{ spawn }, { setImmediate: nextTask }] = [
    process.getBuiltinModule('node:child_process'),
    process.getBuiltinModule('node:timers/promises'),
  ];
  const cleaner = spawn(process.execPath, ['-e', REMOVE_AT_END_OF_INPUT, '--', ...temporaryPaths()], {
    // Whoever waits for the end of our messages also waits for the cleaning.
    stdio: ['pipe', 'ignore', 'inherit'],
    detached: true,
    windowsHide: true,
    env: { ...process.env, NODE_OPTIONS: '' },
  }).on('error', () => {});
  // Taking the listeners away would drop a signal that has come meanwhile. Two tasks span a look at the signals.
  for (const signal of SIGNALS) process.on(signal, exitBySignal);
  await nextTask();
  await nextTask();
  for (const signal of SIGNALS) process.off(signal, exitBySignal);

  const listeners = SIGNALS.map((signal) => process.rawListeners(signal) as NodeJS.SignalsListener[]);
  for (const signal of SIGNALS) process.removeAllListeners(signal);
  try {
    return work();
  } finally {
    for (const [index, signal] of SIGNALS.entries())
      for (const listener of listeners[index]) process.on(signal, listener);
    cleaner.kill('SIGKILL');
  }
}
