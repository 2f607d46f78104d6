import { interruptibly } from '../base/interruptible.ts';
import { ARCHIVE_NAME, fileSource } from '../input/file.ts';
import { type InputFailure, readSources, type Source } from '../input/index.ts';
import type { InputOptions } from '../input/options.ts';
import type { Autoscaler } from './autoscaler.ts';
import type { Item } from './extract-in-threads.ts';
import type { Extraction, Outcome, PageTask } from './extract-page.ts';

const NO_BYTES = new Uint8Array(0);

/** The results of all pages, in order: from `extract` until the autoscaler has threads, and then from those. */
export async function* shareWork(
  sources: readonly Source[],
  options: InputOptions,
  autoscaler: Autoscaler,
  extract: (task: PageTask) => Outcome,
): AsyncGenerator<Extraction | InputFailure> {
  const ending = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, ending.signal]) : ending.signal;
  const reading = { ...options, signal };
  let pages = 0;

  function extractHere(task: PageTask): Outcome {
    pages++;
    // A page from an archive tells nothing of how many are left.
    const shareDone = task.isUnread && pages <= sources.length ? pages / sources.length : undefined;
    return autoscaler.here(() => extract(task), shareDone);
  }

  async function* outcomesOf(items: AsyncGenerator<Item>): AsyncGenerator<Outcome> {
    while (!autoscaler.isThreaded) {
      const { done, value } = await items.next();
      if (done) return;
      yield 'error' in value ? value : interruptibly(() => extractHere(value));
    }
    const { extractInThreads } = await import('./extract-in-threads.ts');
    yield* extractInThreads(items, await autoscaler.pool());
  }

  async function* resultsOf(from: readonly Source[]): AsyncGenerator<Extraction | InputFailure> {
    const items = readSources(from, reading);
    try {
      for await (const outcome of outcomesOf(items)) {
        options.signal?.throwIfAborted();
        if ('isArchive' in outcome) yield* resultsOf([fileSource(outcome.name)]);
        else yield outcome;
      }
    } finally {
      // Not awaited: it may be in the middle of a read that takes long.
      items.return(undefined).catch(() => {});
    }
  }

  try {
    yield* resultsOf(sources.map(leftUnread));
  } finally {
    ending.abort();
    await autoscaler.close();
  }
}

/** Leaves a file to the thread that extracts from it, so that its bytes never pass through another. */
function leftUnread(source: Source): Source {
  const { name } = source;
  if ('address' in source || !source.isFile || ARCHIVE_NAME.test(name)) return source;
  const task: PageTask = { name, bytes: NO_BYTES, isUnread: true };
  return { name, pages: () => [task] };
}
