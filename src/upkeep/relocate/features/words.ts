import { memoize } from '../../../base/memoize.ts';
import { wordsOf } from '../../../infer/selectors/names.ts';

export const MOST_WORDS = 20;

/** Sites name the same few things in different ways. Each meaning, and the tags and words in names that have it. */
const MEANINGS = new Map(
  Object.entries({
    title: 'h1 title headline',
    author: 'author authors byline writer creator',
    date: 'date time published timestamp pubdate',
    price: 'price cost',
    description: 'description desc summary excerpt',
    stock: 'stock availability available inventory',
    brand: 'brand vendor maker manufacturer',
    reviews: 'review reviews',
    rating: 'rating stars score',
    tags: 'tag tags chip chips keywords topics',
  }).flatMap(([meaning, words]) => words.split(' ').map((word) => [word, meaning])),
);
/** Tried on squeezed text, and on a link's address. */
const TELLING_VALUES: [string, RegExp][] = [
  ['price', /^\p{Sc}\d[\d.,]{0,30}$|^\d[\d.,]{0,30}\p{Sc}$/u],
  ['author', /\/(?:authors?|profiles?|people)\/./],
];

/** The words of classes, ids or a label, with one word for all that mean the same. */
export const plainWords = memoize((names): readonly string[] => {
  const words = wordsOf(names).map((word) => MEANINGS.get(word) ?? word.replace(/(?<=..[^s])s$/, ''));
  return [...new Set(words.filter((word) => word.length > 2))];
});

/** The meanings that some tags or plain words have, or that some values show. */
export function meaningsOf(words: readonly string[], values: readonly string[]): string[] {
  const found: string[] = [];
  const add = (meaning?: string) => meaning && !found.includes(meaning) && found.push(meaning);
  for (const word of words) add(MEANINGS.get(word));
  for (const [meaning, pattern] of TELLING_VALUES) if (values.some((value) => pattern.test(value))) add(meaning);
  return found;
}
