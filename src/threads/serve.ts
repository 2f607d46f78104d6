import { Tinypool } from 'tinypool';
import { InputError } from '../base/errors.ts';
import { packError, type Reply } from './messages.ts';

/** The default export of a worker's module. `prepare` is called once, and gives the function that does a task. */
export function serve<Setup, Task, Result>(
  prepare: (setup: Setup) => Promise<(task: Task) => Result | Promise<Result>>,
) {
  // A thread that exits tells tinypool nothing, and its task would wait for the timeout.
  process.exit = (code) => {
    throw new InputError(`a plug-in called process.exit(${code ?? ''}) in a worker thread`);
  };
  let prepared: ReturnType<typeof prepare> | undefined;
  return async (task: Task | null): Promise<Reply<Result | null>> => {
    try {
      prepared ??= prepare(Tinypool.workerData);
      const work = await prepared;
      return { result: task === null ? null : await work(task) };
    } catch (error) {
      return { thrown: packError(error) };
    }
  };
}
