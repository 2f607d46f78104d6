// A selector or a pattern that spells out what one page says works on no other.
import { wordsOf } from './names.ts';

export const OWN_DATA_COST = 12;
const SHORTEST_WORD = 3;

/** Gives a test of whether a selector has one of these values in a name or a string, whole or for two words. */
export function spellsOut(values: readonly string[], fieldName = ''): (selector: string) => boolean {
  const named = new Set(wordsOf(fieldName));
  const pieces = values.flatMap((value) => {
    const words = wordsOf(value).slice(0, 40);
    const runs = words.length === 1 ? [words] : words.slice(1).map((word, at) => [words[at], word]);
    return runs
      .filter((run) => run.join('').length >= SHORTEST_WORD && !run.some((word) => named.has(word)))
      .map((run) => ` ${run.join(' ')} `);
  });
  return (selector) => {
    const names = selector.replace(/::attr\(.*?\)/g, '').match(/"[^"]*"|[.#=](?:[\w-]|\\.|\P{ASCII})+/gu) ?? [];
    return names.some((name) => {
      const spelled = ` ${wordsOf(name).join(' ')} `;
      return pieces.some((piece) => spelled.includes(piece));
    });
  };
}
