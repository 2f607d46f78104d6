// A record often says one thing twice: for screen readers, in a tooltip, or cut short.

const SHORTEST_ECHO = 15;
/** The share of a column's values that may differ from those of the column that it repeats. */
const MOST_DIFFERENT = 0.1;
const FEWEST_FOR_PHRASE = 3;

/** Whether a column adds nothing to another. Each has a value for each record, which may be empty. */
export function repeatsColumn(values: readonly string[], others: readonly string[]): boolean {
  const pairs = values.flatMap((value, at) => (value === '' ? [] : [[value, others[at]]]));
  const different = pairs.filter(([value, other]) => !echoes(value, other));
  if (different.length <= MOST_DIFFERENT * pairs.length) return true;
  // "Thank Ann" beside "Ann", or "List: $9" beside "$9".
  const phrases = new Set(pairs.map(([value, other]) => phraseAround(value, other)));
  return phrases.size === 1 && !phrases.has(undefined) && new Set(values).size >= FEWEST_FOR_PHRASE;
}

function echoes(value: string, other: string): boolean {
  if (value === other) return true;
  const start = /^(.+?) ?(?:\.\.\.|…)$/.exec(value)?.[1];
  if (start !== undefined && other.startsWith(start)) return true;
  return other.length > SHORTEST_ECHO && value.includes(other) && value.length < 2 * other.length;
}

/** What a value has beside the other, or the label that the other has before it. */
function phraseAround(value: string, other: string): string | undefined {
  const [short, long] = value.length < other.length ? [value, other] : [other, value];
  if (short === '' || !long.includes(short)) return undefined;
  const phrase = long.replace(short, '');
  // An address that has a name in it is more than that name.
  if (/[/=]/.test(phrase)) return undefined;
  return long === value || /[:：] ?$/.test(phrase) ? phrase : undefined;
}
