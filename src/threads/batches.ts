import { Readable } from 'node:stream';

interface Batching<Item> {
  isFull(batch: Item[]): boolean;
  /** How many batches may be under way or finished but not yet taken. */
  ahead: number;
}

/** How long a batch that is not full waits for items that are slow to come. */
const PATIENCE_MS = 20;

/** What `work` makes of the items, batch by batch and in order. A result never waits for a later item to arrive. */
export async function* mapInBatches<Item, Result>(
  items: AsyncIterator<Item>,
  work: (batch: Item[]) => Promise<Result>,
  { isFull, ahead }: Batching<Item>,
): AsyncGenerator<Result> {
  let onRoom = () => {};
  // It holds promises. The one that its reader waits for has left it.
  const results = new Readable({ objectMode: true, highWaterMark: ahead - 1, read: () => onRoom() });
  const batch: Item[] = [];
  const patience = setTimeout(send, PATIENCE_MS);

  function send(): void {
    if (batch.length === 0 || results.destroyed) return;
    const result = work(batch.splice(0));
    // A failure is heard when its turn comes, or never if the reader leaves.
    result.catch(() => {});
    results.push(result);
  }

  async function fill(): Promise<void> {
    for (let next = await items.next(); !next.done && !results.destroyed; next = await items.next()) {
      if (batch.push(next.value) === 1) patience.refresh();
      if (isFull(batch)) send();
      if (results.readableLength >= ahead - 1) await new Promise<void>((resolve) => (onRoom = resolve));
    }
  }

  const filling = fill().finally(() => {
    clearTimeout(patience);
    send();
    results.push(null);
  });
  filling.catch(() => {});
  yield* results;
  await filling;
}
