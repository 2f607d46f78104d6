// Whether the values that a proposal reads could be the old ones' successors, wherever they stand.
import { sample, shareOf } from '../../../base/sample.ts';
import { overlap } from '../../../infer/selectors/names.ts';
import type { Outline } from '../../../infer/selectors/outline.ts';
import { Kind } from '../../../tree/layout.ts';
import { comparable } from '../features/pieces.ts';
import { VALUES } from '../weights.ts';

export interface Values {
  outline: Outline;
  nodes: number[];
}

const MOST_COMPARED = 200;
const NUMBER_WITH_UNIT = /^(?=.*\d).{1,30}$/s;
/** "Written by" or "Price:". */
const BARE_LABEL = /^(?:\p{L}{1,25} )?by$|^[\p{L} ]{1,25}[:：]$/iu;

const textsOf = ({ outline, nodes }: Values) => sample(nodes, 30).map((node) => outline.text(node));

/** The same values for the most part, or addresses in the same folder. */
export function haveSameValues(was: Values, is: Values): boolean {
  const kind = was.outline.tree.kind(was.nodes[0]);
  const isByWords = was.nodes.length > 1 && kind === Kind.Element;
  const [old, now] = [was, is].map(({ outline, nodes }) => {
    const valuesAt = (id: number) => (isByWords ? outline.words(id) : comparable(outline.text(id)));
    return new Set(nodes.slice(0, MOST_COMPARED).flatMap(valuesAt));
  });
  const size = isByWords ? old.size : [...old].join('').length;
  if (size >= VALUES.shortestTelling && overlap(old, now) >= VALUES.sharedWords) return true;
  return kind === Kind.Attribute && folderOf(was).length > '//'.length && folderOf(was) === folderOf(is);
}

/** The path that all of a column of addresses start with. */
function folderOf(values: Values): string {
  const paths = [...new Set(textsOf(values))].map((text) => text.replace(/^(?:https?:)?\/\/[^/]*/, '')).sort();
  if (paths.length < VALUES.shortestColumn) return '';
  const [first, last] = [paths[0], paths[paths.length - 1]];
  let same = 0;
  while (same < first.length && first[same] === last[same]) same++;
  return first.slice(0, same).replace(/[^/]*$/, '');
}

/** One value of an unmistakable element may change at will, but a whole column that does is another column. */
export function doubtAboutValues(was: Values, is: Values, isUnmistakable: boolean): string | undefined {
  const isColumn = Math.min(was.nodes.length, is.nodes.length) >= VALUES.shortestColumn;
  const [old, now] = [textsOf(was), textsOf(is).filter(Boolean)];
  const all = (texts: string[], pattern: RegExp) => shareOf(texts, (text) => pattern.test(text)) === 1;
  if (all(now, BARE_LABEL) && !old.some((text) => BARE_LABEL.test(text))) return 'only a label is left of it';
  if (now.length === 0 || (!isColumn && isUnmistakable)) return undefined;
  const isRepeated = (text: string) => !/\d/.test(text) && shareOf(now, (other) => other === text) > 0.5;
  if (isColumn && new Set(old).size === old.length && now.some(isRepeated))
    return 'the likeliest values are mostly the same words, where each was different';
  const [ours, theirs] = [old, now].map((texts) => texts.map(({ length }) => length + VALUES.lengthSlack));
  const gap = Math.max(Math.min(...theirs) / Math.max(...ours), Math.min(...ours) / Math.max(...theirs));
  if (gap > VALUES.lengthGap[isColumn ? 'column' : 'single']) return 'the likeliest values are of quite another length';
  if (all(old, NUMBER_WITH_UNIT) && all(now, /^\D*$/))
    return 'the likeliest values are words, where there were numbers';
  if (all(old, /^\D*$/) && all(now, NUMBER_WITH_UNIT))
    return 'the likeliest values are numbers, where there were words';
  return undefined;
}
