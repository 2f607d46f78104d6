import { InputError } from '../base/errors.ts';
import type { InputFailure } from '../input/page.ts';
import { mapInBatches } from './batches.ts';
import { type Archive, type Outcome, type PackedExtraction, type PageTask, unpackExtraction } from './extract-page.ts';
import { movable, type PackedError, unpackError } from './messages.ts';
import { type ThreadPool, WorkerLostError } from './pool.ts';

export type Batch = PageTask[];
type PackedOutcome = PackedExtraction | Archive | { name: string; thrown: PackedError };
export interface BatchResult {
  outcomes: PackedOutcome[];
  milliseconds: number;
}

export type Item = PageTask | InputFailure;
type Pool = ThreadPool<Batch, BatchResult>;

/** A worker idles while the main thread hands it the next batch, so batches are long beside that. */
const BATCH_MS = 60;
const MOST_BATCH_PAGES = 512;
const MOST_BATCH_BYTES = 4 * 1024 * 1024;
/** Batches under way or finished, for each thread. They let the others work on while one has a slow page. */
const BATCHES_AHEAD = 3;

/** The outcome of each item, in order. */
export async function* extractInThreads(items: AsyncIterator<Item>, pool: Pool): AsyncGenerator<Outcome> {
  let pagesInBatch = 1;

  async function work(batch: Item[]): Promise<(PackedOutcome | InputFailure)[]> {
    const tasks = batch.filter((item): item is PageTask => !('error' in item));
    try {
      const { arrays, memory } = movable(tasks.map(({ bytes }) => bytes));
      const sent = tasks.map((task, index) => ({ ...task, bytes: arrays[index] }));
      const { outcomes, milliseconds } = await pool.run(sent, memory);
      const fitting = Math.ceil((tasks.length * BATCH_MS) / milliseconds) || 1;
      pagesInBatch = Math.min(Math.ceil((pagesInBatch + fitting) / 2), pagesInBatch * 2, MOST_BATCH_PAGES);
      let next = 0;
      return batch.map((item) => ('error' in item ? item : outcomes[next++]));
    } catch (error) {
      if (!(error instanceof WorkerLostError)) throw error;
      if (tasks.length <= 1) return batch.map((item) => ('error' in item ? item : { name: item.name, error }));
      // Each page is tried alone, to find the one at fault.
      return (await Promise.all(batch.map((item) => work([item])))).flat();
    }
  }

  const isFull = (batch: Item[]) => batch.length >= pagesInBatch || sizeOf(batch) >= MOST_BATCH_BYTES;
  for await (const outcomes of mapInBatches(items, work, { isFull, ahead: pool.threads * BATCHES_AHEAD })) {
    for (const outcome of outcomes) yield unpack(outcome);
  }
}

/** For a caller that has its pages one at a time, and keeps their bytes. */
export async function extractInThread(task: PageTask, pool: Pool): Promise<Outcome> {
  const bytes = new Uint8Array(task.bytes);
  return unpack((await pool.run([{ ...task, bytes }], bytes.buffer)).outcomes[0]);
}

function unpack(outcome: PackedOutcome | InputFailure): Outcome {
  if ('text' in outcome) return unpackExtraction(outcome);
  if (!('thrown' in outcome)) return outcome;
  const error = unpackError(outcome.thrown);
  if (error instanceof InputError) return { name: outcome.name, error };
  throw error;
}

function sizeOf(batch: Item[]): number {
  return batch.reduce((sum, item) => sum + ('error' in item ? 0 : item.bytes.length), 0);
}
