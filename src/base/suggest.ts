import { distance } from 'fastest-levenshtein';

/** The candidate that `word` is most likely a misspelling of, if any is close. Case does not count. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  // Two swapped letters count as two edits, so all but the shortest words are allowed that many.
  let allowed = word.length < 3 ? 1 : Math.max(2, Math.floor(word.length / 3));
  let best: string | undefined;
  for (const candidate of candidates) {
    const edits = distance(word.toLowerCase(), candidate.toLowerCase());
    if (edits > allowed || edits >= Math.max(word.length, candidate.length)) continue;
    best = candidate;
    allowed = edits - 1;
  }
  return best;
}
