// The elements of each known tag, chained in document order as their rows are written. They spare a query by name
// its scan of the rows. All trees share the chains, so only the one that was written last has them, which is nearly
// always the one that is asked.
import { elementHead, HEAD, KIND_AND_NAME_MASK, NONE, ROW, USUAL_ROWS } from './layout.ts';
import { KNOWN_TAGS } from './tags.ts';
import type { Tree } from './tree.ts';

/** From each element to the next of its tag. Before them stands a link for each tag, to its first element. */
const links = new Int32Array(KNOWN_TAGS + USUAL_ROWS);
const LINKS_TO_FIRST = Int32Array.from({ length: KNOWN_TAGS }, (_, tag) => tag);
/** For each tag, the link that its next element will go into. */
const openLinks = LINKS_TO_FIRST.slice();
/** By its serial, since a reference would keep the page alive. */
let owner = NONE;

export function clearChains(): void {
  owner = NONE;
  openLinks.set(LINKS_TO_FIRST);
}

export const chainElement = (tag: number, id: number): void => {
  if (tag >= KNOWN_TAGS || id >= USUAL_ROWS) return;
  links[openLinks[tag]] = id;
  openLinks[tag] = KNOWN_TAGS + id;
};

/** For a tree whose rows kept the ids under which they were chained. */
export function giveChainsTo(tree: Tree): void {
  if (tree.size <= USUAL_ROWS) owner = tree.serial;
}

/** Where a scan for a tag can start in place of `from`, as no element between has it. */
export const skipToTag = (tree: Tree, tag: number, from: number): number => {
  if (tree.serial !== owner || tag >= KNOWN_TAGS) return from;
  if (openLinks[tag] < KNOWN_TAGS + from) return USUAL_ROWS;
  if (from <= links[tag]) return links[tag];
  const followsOne = (tree.rows[(from - 1) * ROW + HEAD] & KIND_AND_NAME_MASK) === elementHead(tag);
  return followsOne ? links[KNOWN_TAGS + from - 1] : from;
};
