import path from 'node:path';
import type { InputFailure } from '../input/index.ts';
import { FetchError } from '../net/fetch-error.ts';
import type { CacheOptions } from '../net/options.ts';
import { isKept } from '../recipe/key.ts';
import type { Recipe } from '../recipe/recipe.ts';
import { KeyedRun, mayStillExist } from '../run/keys/keyed-run.ts';
import type { ChangeOptions } from '../run/keys/options.ts';
import type { VerdictOptions } from '../run/options.ts';
import { RunStatistics } from '../run/statistics.ts';
import { judge, type RunOutcome, type Suspicion } from '../run/verdict.ts';
import type { Extraction } from './extract-page.ts';

type Options = ChangeOptions & CacheOptions & VerdictOptions & { url?: string };

const isUrl = (input: string) => /^\s*https?:/i.test(input);

/** An `extract` by a recipe that has a key. With `changes`, it is judged beside its last complete run as a crawl is. */
export class KeyedExtraction {
  private readonly keys: KeyedRun;
  private readonly options: Options;
  private readonly statistics: RunStatistics;
  private readonly outcome: Omit<RunOutcome, 'hasValues'> = { read: 0, failed: 0 };
  /** A file that fails may be an archive, of whose pages nothing is known. */
  private hasLostFile = false;

  constructor({ key = [], columns }: Recipe<unknown>, inputs: readonly string[], options: Options) {
    // `./pages/` is `pages`, wherever the project has been moved to.
    const names = inputs.map((input) => (isUrl(input) ? input : path.relative('.', input))).sort();
    this.keys = new KeyedRun({ key, columns }, ['extract', names, options.url], options);
    this.options = options;
    this.statistics = new RunStatistics(columns, this.keys.baseline);
  }

  async *withoutDuplicates(
    results: AsyncIterable<Extraction | InputFailure>,
  ): AsyncGenerator<Extraction | InputFailure> {
    for await (const result of results) yield 'error' in result ? this.failed(result) : this.read(result);
  }

  /** Once all pages have been read. */
  *changes(): Generator<Extraction> {
    for (const batch of this.keys.changes({ isAccepted: this.isAccepted(), isCutShort: this.hasLostFile })) {
      yield { name: batch.source, ...batch, warnings: [] };
    }
  }

  suspicions(): Suspicion[] {
    const { outcome, statistics, options } = this;
    return options.changes
      ? judge({ ...outcome, hasValues: statistics.hasValues }, options, statistics, this.keys.baseline)
      : [];
  }

  isAccepted(): boolean {
    return this.options.force === true || this.suspicions().length === 0;
  }

  warnings(): string[] {
    return this.keys.warnings();
  }

  /** To be called once the records are safe elsewhere. */
  finish(): void {
    if (this.isAccepted()) this.keys.commit(this.statistics.asBaseline());
  }

  close(): void {
    this.keys.close();
  }

  private read(page: Extraction): Extraction {
    const { name, source, warning, warnings, explanations, hasOnlyDefaults, records: all } = page;
    const isUnread = warnings.some(({ kind }) => kind === 'barrier');
    const keyed = this.keys.add({ url: name, isUnread }, all);
    const isFirst = (_: unknown, index: number) => isKept(keyed[index]);
    const records = all.filter(isFirst);
    if (this.options.changes) {
      const failures = warnings.filter(
        ({ isFailure, record = 0 }) => isFailure && keyed[record] && isKept(keyed[record]),
      );
      this.statistics.add({ url: name, records, incomplete: new Set(failures.map(({ record }) => record)).size });
      this.outcome[isUnread ? 'failed' : 'read']++;
      if (isUnread) this.outcome.firstFailure ??= name;
      this.outcome.firstPage ??= name;
    }
    return { name, source, warning, warnings, records, hasOnlyDefaults, explanations: explanations?.filter(isFirst) };
  }

  private failed(failure: InputFailure): InputFailure {
    const { name, error } = failure;
    this.outcome.failed++;
    this.outcome.firstFailure ??= name;
    this.hasLostFile ||= !isUrl(name);
    this.keys.add({ url: name, isUnread: !(error instanceof FetchError) || mayStillExist(error.status) }, []);
    return failure;
  }
}

/** For `extractAll`. With `changes`, the pages come without their records, and the changes after the last page. */
export async function* keyedResults(
  results: AsyncIterable<Extraction | InputFailure>,
  recipe: Recipe<unknown>,
  inputs: readonly string[],
  options: Options & { onWarning?: (message: string) => void },
): AsyncGenerator<Extraction | InputFailure> {
  const { changes, onWarning = (message) => process.emitWarning(message) } = options;
  const run = new KeyedExtraction(recipe, inputs, options);
  try {
    for await (const result of run.withoutDuplicates(results)) {
      yield changes && 'records' in result ? { ...result, records: [] } : result;
    }
    yield* run.changes();
    for (const message of [...run.warnings(), ...run.suspicions().map(({ message }) => message)]) onWarning(message);
    run.finish();
  } finally {
    run.close();
  }
}
