import { ARCHIVE_NAME } from '../input/bytes.ts';
import { fileSource } from '../input/file.ts';
import { checkRenderable, type InputFailure, readSources, type Source } from '../input/index.ts';
import type { InputOptions } from '../input/options.ts';
import { wantsRendering } from '../net/render/options.ts';
import { runSettings } from '../run/run-recipe.ts';
import { Autoscaler, type PageJob } from './autoscaler.ts';
import type { Item } from './extract-in-threads.ts';
import {
  asFromWorker,
  type Extraction,
  type Outcome,
  type PageSettings,
  type PageTask,
  type PageWork,
} from './extract-page.ts';
import type { ThreadOptions } from './options.ts';

const NO_BYTES = new Uint8Array(0);

/** The results of all pages, in order: from `work` until the autoscaler has threads, and then from those. */
export async function* shareWork(
  job: PageJob,
  work: PageWork,
  sources: readonly Source[],
  options: InputOptions & PageSettings & ThreadOptions,
): AsyncGenerator<Extraction | InputFailure> {
  checkRenderable(sources, options);
  const settings = { ...runSettings(options), url: options.url, isRendered: wantsRendering(options) };
  const autoscaler = new Autoscaler(job, work, settings, options);
  const hasPlugins = 'plugins' in job && job.plugins.length > 0;
  const ending = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, ending.signal]) : ending.signal;
  const reading = { ...options, signal };
  let pages = 0;

  async function* outcomesOf(items: AsyncGenerator<Item>): AsyncGenerator<Outcome> {
    while (!autoscaler.isThreaded) {
      const { done, value } = await items.next();
      if (done) return;
      // A page from an archive tells nothing of how many are left.
      const shareDone = ++pages <= sources.length && 'isUnread' in value ? pages / sources.length : undefined;
      const outcome = 'error' in value ? value : autoscaler.here(value, shareDone);
      yield hasPlugins ? asFromWorker(await outcome) : outcome;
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
