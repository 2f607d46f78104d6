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
  const results: Promise<Result>[] = [];
  let batch: Item[] = [];
  let patience: NodeJS.Timeout | undefined;
  let isOver = false;
  let wakeReader = () => {};
  let wakeTaker = () => {};

  function send(): void {
    clearTimeout(patience);
    if (batch.length === 0) return;
    const result = work(batch);
    // A failure is heard when its turn comes, or never if the taker leaves.
    result.catch(() => {});
    results.push(result);
    batch = [];
    wakeTaker();
  }

  async function read(): Promise<void> {
    try {
      for (let next = await items.next(); !next.done && !isOver; next = await items.next()) {
        if (batch.push(next.value) === 1) patience = setTimeout(send, PATIENCE_MS);
        if (isFull(batch)) send();
        while (results.length >= ahead && !isOver) await new Promise<void>((resolve) => (wakeReader = resolve));
        if (isOver) break;
      }
    } finally {
      send();
      isOver = true;
      wakeTaker();
    }
  }

  const reading = read();
  reading.catch(() => {});
  try {
    while (results.length > 0 || !isOver) {
      if (results.length === 0) await new Promise<void>((resolve) => (wakeTaker = resolve));
      else {
        yield await results[0];
        results.shift();
        wakeReader();
      }
    }
    await reading;
  } finally {
    isOver = true;
    batch = [];
    clearTimeout(patience);
    wakeReader();
  }
}
