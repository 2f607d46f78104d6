// What the commands `markdown`, `content` and `product` share.
import type { Command } from 'commander';
import { interruptibly } from '../base/interruptible.ts';
import { ARCHIVE_NAME } from '../input/bytes.ts';
import { type Page, readSources, type Source } from '../input/index.ts';
import type { InputOptions } from '../input/options.ts';
import { RENDER_OPTIONS } from '../net/render/options.ts';
import type { Extraction } from '../threads/extract-page.ts';
import { THREAD_OPTIONS, type ThreadOptions } from '../threads/options.ts';
import { type ReadyMade, readyMadeWork } from '../threads/ready-made.ts';
import { addExtractorOptions, type ExtractorFlags } from './extracting.ts';
import { addFlags } from './flags.ts';
import { mapInputs } from './pages.ts';
import { protectInputs } from './protect-inputs.ts';
import { ExitStatus, raiseStatus, warn } from './report.ts';
import { addTimeLimitOption } from './time-limit.ts';

export type ReadyMadeFlags = ExtractorFlags & ThreadOptions;

export function addReadyMadeOptions(command: Command, defaultFormat: string): void {
  addExtractorOptions(addFlags(addTimeLimitOption(command), { ...RENDER_OPTIONS, ...THREAD_OPTIONS }), defaultFormat);
}

/** A batch for each page. A page that gives no record gets a warning, and a run that gives none exits with 1. */
export function runReadyMade(extractor: ReadyMade['extractor'], inputs: string[], flags: ReadyMadeFlags) {
  protectInputs(inputs, flags);
  const job = { extractor, select: flags.select };
  async function* batches() {
    const work = await readyMadeWork(job);
    async function* read(sources: Source[], options: InputOptions) {
      // A single page need not load what shares the work.
      const isSingle = sources.length === 1 && !ARCHIVE_NAME.test(sources[0].name);
      if (flags.jobs === undefined ? isSingle : flags.jobs === 1) yield* readSources(sources, options);
      else yield* (await import('../threads/share-work.ts')).shareWork(job, work, sources, options);
    }
    let hasRecords = false;
    yield* mapInputs(inputs, flags, read, async (item: Page | Extraction) => {
      const { name } = item;
      const { records } = 'bytes' in item ? await interruptibly(() => work(item, flags)) : item;
      if (records.length > 0) hasRecords = true;
      else warn(`no ${extractor === 'product' ? 'product' : 'text'} was found`, name);
      return { source: name, records };
    });
    if (!hasRecords) raiseStatus(ExitStatus.problem);
  }
  return batches();
}
