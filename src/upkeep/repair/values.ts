// Whether the values that a proposal reads could be the old ones' successors, wherever they stand.

import { sample, shareOf } from '../../base/sample.ts';
import { overlap } from '../../infer/selectors/names.ts';
import type { Outline } from '../../infer/selectors/outline.ts';
import { Kind } from '../../tree/layout.ts';
import { LENGTH_SLACK } from './build.ts';
import { wordsIn } from './words.ts';

export interface Values {
  outline: Outline;
  nodes: number[];
}

/** A shorter value, such as "0" or "Yes", may be the same by chance. */
export const SHORTEST_TELLING_TEXT = 5;
/** From so many values on, what they have in common is no chance. */
export const SHORTEST_COLUMN = 3;
const MOST_COMPARED = 200;
const LEAST_SHARED_WORDS = 0.5;
/** How many times longer than the longest of one column the shortest of the other may be; and of single values. */
const MOST_LENGTH_GAP = { column: 2, single: 3 };
const SHORTEST_TELLING_START = 3;
const LONGEST_NUMBER_WITH_UNIT = 30;
/** "Written by" or "Price:". */
const BARE_LABEL = /^(?:\p{L}{1,25} )?by$|^[\p{L} ]{1,25}[:：]$/iu;

/** What stands in for an address until a script puts the real one there. */
export function isPlaceholder(value: string): boolean {
  return /^(?:data:|javascript:|#?$)|(?:placeholder|blank|spacer|loading)\.\w+$/i.test(value);
}

function textsOf({ outline, nodes }: Values): string[] {
  return sample(nodes, 30).map((node) => outline.text(node));
}

/** The same values for the most part, or addresses in the same folder. */
export function haveSameValues(was: Values, is: Values): boolean {
  const kind = was.outline.tree.kind(was.nodes[0]);
  const isByWords = was.nodes.length > 1 && kind === Kind.Element;
  const valuesOf = ({ outline, nodes }: Values) =>
    new Set(
      nodes
        .slice(0, MOST_COMPARED)
        .flatMap((id) => (isByWords ? wordsIn(outline, id) : outline.text(id).toLowerCase())),
    );
  const old = valuesOf(was);
  const size = isByWords ? old.size : [...old].join('').length;
  if (size >= SHORTEST_TELLING_TEXT && overlap(old, valuesOf(is)) >= LEAST_SHARED_WORDS) return true;
  const folder = kind === Kind.Attribute ? folderOf(was) : '';
  return folder.length >= SHORTEST_TELLING_START && folder === folderOf(is);
}

/** The path that all of a column of addresses start with. */
function folderOf(values: Values): string {
  const paths = [...new Set(textsOf(values))].map((text) => text.replace(/^(?:https?:)?\/\/[^/]*/, '')).sort();
  if (paths.length < SHORTEST_COLUMN) return '';
  const [first, last] = [paths[0], paths[paths.length - 1]];
  let same = 0;
  while (same < first.length && first[same] === last[same]) same++;
  return first.slice(0, same).replace(/[^/]*$/, '');
}

/** One value of an unmistakable element may change at will, but a whole column that does is another column. */
export function misfitOf(was: Values, is: Values, isUnmistakable: boolean): string | undefined {
  const isColumn = Math.min(was.nodes.length, is.nodes.length) >= SHORTEST_COLUMN;
  const [old, now] = [textsOf(was), textsOf(is).filter(Boolean)];
  const isLabel = (text: string) => BARE_LABEL.test(text);
  if (shareOf(now, isLabel) === 1 && !old.some(isLabel)) return 'only a label is left of it';
  if (!isColumn && isUnmistakable) return undefined;
  const [oldLengths, newLengths] = [old, now].map((texts) => texts.map(({ length }) => length + LENGTH_SLACK));
  const gap = Math.max(
    Math.min(...newLengths) / Math.max(...oldLengths),
    Math.min(...oldLengths) / Math.max(...newLengths),
  );
  if (now.length > 0 && gap > MOST_LENGTH_GAP[isColumn ? 'column' : 'single'])
    return 'the likeliest values are of quite another length';
  const isNumber = (text: string) => text.length <= LONGEST_NUMBER_WITH_UNIT && /\d/.test(text);
  const isWords = (text: string) => !/\d/.test(text);
  const are = (texts: string[], test: typeof isNumber) => shareOf(texts, test) === 1;
  if (are(old, isNumber) && are(now, isWords)) return 'the likeliest values are words, where there were numbers';
  if (are(old, isWords) && are(now, isNumber)) return 'the likeliest values are numbers, where there were words';
  return undefined;
}
