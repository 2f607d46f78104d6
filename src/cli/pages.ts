import path from 'node:path';
import { counted } from '../base/counted.ts';
import { InputError, UsageError } from '../base/errors.ts';
import { type InputFailure, listSources, type Page, readSources, type Source } from '../input/index.ts';
import type { InputOptions } from '../input/options.ts';
import { judge, type Suspicion } from '../run/verdict.ts';
import type { InputFlags } from './options.ts';
import { showProgress } from './progress.ts';
import { type OwnFileFlags, ownFilesOf, protectInputs } from './protect-inputs.ts';
import { reportError, warn } from './report.ts';
import { runStoppably, type TimeLimitFlags } from './time-limit.ts';

/** How many pages this run has read, and how many inputs have failed. */
export const tally = {
  /** Of those that were read, the logins and challenges. */
  barriers: 0,
  read: 0,
  failed: 0,
  firstPage: undefined as string | undefined,
  firstFailure: undefined as string | undefined,
};

/** The verdict on the inputs so far, in which a barrier counts as a failure. */
export function judgeInputs(hasValues?: boolean): Suspicion[] {
  const { read, failed, barriers } = tally;
  return judge({ ...tally, read: read - barriers, failed: failed + barriers, hasValues }, {});
}

type Flags = InputFlags & TimeLimitFlags & OwnFileFlags & Pick<InputOptions, 'isEnough'>;
type Named = Pick<Page, 'name' | 'warning'>;
/** Makes something of each page of the sources, as `readSources` does. */
type Reader<Item> = (sources: Source[], options: InputOptions) => AsyncIterable<Item | InputFailure>;

/**
 * What `work` makes of each page of the inputs, in order. An input that cannot be read, or for which `work` throws an
 * `InputError`, is reported and passed over.
 */
export function mapPages<Result>(
  inputs: readonly string[],
  flags: Flags,
  work: (page: Page) => Result,
): AsyncGenerator<Result> {
  return mapInputs(inputs, flags, readSources, (page) => runStoppably(flags, () => work(page)));
}

/** As `mapPages`, for what another reader gives in the place of pages. */
export function mapInputs<Item extends Named, Result>(
  inputs: readonly string[],
  flags: Flags,
  read: Reader<Item>,
  work: (item: Item) => Result | Promise<Result>,
): AsyncGenerator<Result> {
  return flatMapInputs(inputs, flags, read, async (item) => [await work(item)]);
}

/** As `mapInputs`, for work that gives a page's results in parts, so that they need not be held all at once. */
export async function* flatMapInputs<Item extends Named, Result>(
  inputs: readonly string[],
  flags: Flags,
  read: Reader<Item>,
  work: (item: Item) => Iterable<Result> | Promise<Iterable<Result>>,
): AsyncGenerator<Result> {
  if (inputs.length === 0 && process.stdin.isTTY) {
    throw new UsageError('no input: name a URL, file or folder, or pipe a page in (- reads the terminal)');
  }
  const sources = await listSources(inputs.length > 0 ? inputs : ['-'], ownFilesOf(flags));
  if (flags.output !== undefined) {
    // A folder or a glob may hold the last run's output. A file that the user names may be rewritten in place.
    const outputName = path.basename(flags.output);
    const found = sources.map(({ name }) => name).filter((name) => name.endsWith(outputName) && !inputs.includes(name));
    protectInputs(found, flags);
  }
  const stopProgress = showProgress((seconds) => describeProgress(sources.length, seconds), flags);
  try {
    for await (const page of read(sources, { ...flags, namedUrls: inputs, onWarning: warn })) {
      try {
        if ('error' in page) throw page.error;
        if (page.warning) warn(page.warning, page.name);
        for (const result of await work(page)) yield result;
        tally.read++;
        tally.firstPage ??= page.name;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        tally.failed++;
        tally.firstFailure ??= page.name;
        reportError(error, page.name);
      }
    }
  } finally {
    stopProgress();
  }
}

/** What `parse` and a recipe need to know of a page, beside its bytes. */
export function parseOptions(page: Page, { type, encoding, maxPageBytes, maxNodes }: InputFlags) {
  return {
    type,
    url: page.url,
    contentType: page.contentType,
    encoding: page.encoding ?? encoding,
    maxPageBytes,
    maxNodes,
  };
}

function describeProgress(sources: number, seconds: number): string {
  const done = tally.read + tally.failed;
  // One source may hold many pages, and then the total is not known.
  const count = done <= sources ? `${done} of ${counted(sources, 'page')}` : counted(done, 'page');
  return `${count}, ${Math.round(done / seconds)} a second${tally.failed > 0 ? `, ${tally.failed} failed` : ''}`;
}
