import { InputError } from '../../base/errors.ts';
import { startPool, type ThreadPool, WorkerLostError } from '../../threads/pool.ts';
import type { Call, CallName, SharedPage, Task, WorkerCalls } from './tasks.ts';

/** Patterns and scripts have a shorter limit of their own. This one is for all else, such as a costly XPath. */
const CALL_TIMEOUT_MS = 10_000;

/** Runs recipes and selectors in a thread that can be stopped, so that none of them holds up the server. */
export class Engine {
  private readonly pool: ThreadPool<Task, unknown>;
  private readonly pages: () => SharedPage[];

  static async start(pluginFiles: readonly string[], pages: () => SharedPage[]): Promise<Engine> {
    const options = { worker: '#workbench-worker', setup: pluginFiles, threads: 1, timeout: CALL_TIMEOUT_MS };
    return new Engine(await startPool(options), pages);
  }

  private constructor(pool: ThreadPool<Task, unknown>, pages: () => SharedPage[]) {
    this.pool = pool;
    this.pages = pages;
  }

  async call<Name extends CallName>(
    name: Name,
    request: Parameters<WorkerCalls[Name]>[0],
    pages = this.pages(),
  ): Promise<ReturnType<WorkerCalls[Name]>> {
    try {
      const task = { call: { name, request } as Call, pages };
      return (await this.pool.run(task, new ArrayBuffer(0))) as ReturnType<WorkerCalls[Name]>;
    } catch (cause) {
      if (!(cause instanceof WorkerLostError)) throw cause;
      const limit = `${CALL_TIMEOUT_MS / 1000} s`;
      throw new InputError(`it was stopped, as it took over ${limit} or too much memory; simplify it`, { cause });
    }
  }

  close(): Promise<void> {
    return this.pool.close();
  }
}
