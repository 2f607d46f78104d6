import { allocateBytes, hastenMinorCollection } from '#platform';

/** Where some bytes are. Each user makes the view that it needs, as a view takes as long as parsing a tag. */
export interface Memory {
  buffer: ArrayBufferLike;
  byteOffset: number;
}

/**
 * Gives bytes whose content is left over from other uses. They start at a multiple of eight. A caller who would copy
 * some bytes to their start names those as `head`, and may be given the place where they already are.
 */
export type Allocate = (size: number, head?: Uint8Array) => Memory;

export const ownMemory: Allocate = (size) => {
  hastenMinorCollection(size);
  return allocateBytes(size);
};

/** Enough for the source and tree of nearly any page. What is never touched costs nothing. */
const BLOCK_BYTES = 8 * 1024 * 1024;
const ALIGNMENT = 8;

let block: ArrayBufferLike | undefined;
let lent = 0;

function borrow(size: number, head?: Uint8Array): Memory {
  const byteOffset = head !== undefined && isLastLoan(head) ? head.byteOffset : lent;
  if (byteOffset + size > BLOCK_BYTES) return ownMemory(size);
  block ??= allocateBytes(BLOCK_BYTES).buffer;
  lent = byteOffset + Math.ceil(size / ALIGNMENT) * ALIGNMENT;
  return { buffer: block, byteOffset };
}

function isLastLoan({ buffer, byteOffset, length }: Uint8Array): boolean {
  return buffer === block && byteOffset % ALIGNMENT === 0 && byteOffset + length + ALIGNMENT >= lent;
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
