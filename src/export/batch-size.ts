import type { Fields } from './exporter.ts';

/** About how many characters of text one batch may make. */
const BATCH_CHARACTERS = 1024 * 1024;
/** What a format may put around a value. */
const CHARACTERS_PER_FIELD = 64;

/** How many records like this one to take at once. It bounds the memory that wide or long records need. */
export function batchSize(sample: Fields, most: number): number {
  let characters = 0;
  for (const name in sample) {
    const value = sample[name];
    characters += CHARACTERS_PER_FIELD + (typeof value === 'string' || Array.isArray(value) ? value.length : 0);
  }
  return Math.min(most, Math.ceil(BATCH_CHARACTERS / characters));
}
