import { wordsOf } from '../../infer/selectors/names.ts';
import type { Outline } from '../../infer/selectors/outline.ts';
import { textValue } from '../../tree/text-content.ts';

export const MOST_WORDS = 20;
const MOST_READ = 15 * MOST_WORDS;

/** The words of each text node, which all the elements around it ask for. */
const knownWords = new WeakMap<Outline, Map<number, string[]>>();

/** The first words of an element's text. */
export function wordsIn(outline: Outline, element: number): string[] {
  const { tree, offsets } = outline;
  if (!knownWords.has(outline)) knownWords.set(outline, new Map());
  const known = knownWords.get(outline) as Map<number, string[]>;
  const words: string[] = [];
  for (let at = offsets[element]; at < offsets[tree.end(element)] && words.length < MOST_WORDS; ) {
    const node = outline.textNodeAt(at);
    if (!known.has(node)) known.set(node, wordsOf(textValue(tree, node).trim().slice(0, MOST_READ)));
    const more = known.get(node) as string[];
    for (let next = 0; next < more.length && words.length < MOST_WORDS; next++) words.push(more[next]);
    at = offsets[node + 1];
  }
  return words;
}
