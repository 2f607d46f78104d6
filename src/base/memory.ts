/** Gives bytes whose content is left over from other uses. They start at a multiple of eight. */
export type Allocate = (size: number) => Buffer;

export const ownMemory: Allocate = Buffer.allocUnsafe;

/** Enough for the source and tree of nearly any page. What is never touched costs nothing. */
const BLOCK_BYTES = 8 * 1024 * 1024;
const ALIGNMENT = 8;

let block: Buffer | undefined;
let lent = 0;

function borrow(size: number): Buffer {
  if (lent + size > BLOCK_BYTES) return ownMemory(size);
  block ??= Buffer.allocUnsafeSlow(BLOCK_BYTES);
  const start = lent;
  lent += Math.ceil(size / ALIGNMENT) * ALIGNMENT;
  return block.subarray(start, start + size);
}

/**
 * Runs synchronous work with memory that is taken back when it returns, so nothing that lives longer may hold it.
 * That memory is still in the processor's cache, and leaves the garbage collector nothing to do.
 */
export function withBorrowedMemory<Result>(work: (allocate: Allocate) => Result): Result {
  const lentBefore = lent;
  try {
    return work(borrow);
  } finally {
    lent = lentBefore;
  }
}
