import { attributeValue } from './attributes.ts';
import { END, HEAD, KIND_MASK, Kind, LITERAL, NAME_SHIFT, RAW, ROW, START, STOP } from './layout.ts';
import type { Tree } from './tree.ts';

/** The value of one text node. */
export const textValue = (
  { rows, source, literals }: Pick<Tree, 'rows' | 'source' | 'literals'>,
  id: number,
): string => {
  const row = id * ROW;
  const head = rows[row + HEAD];
  if (head & LITERAL) return literals.get(id) as string;
  const start = rows[row + START];
  const stop = rows[row + STOP];
  return head & RAW ? source.rawText(start, stop) : source.text(start, stop);
};

/** The DOM's `textContent`, which is also XPath's string-value. A document gives all its text. */
export const textContent = (tree: Tree, id: number): string => {
  switch (tree.kind(id)) {
    case Kind.Attribute:
      return attributeValue(tree, id);
    case Kind.Comment:
    case Kind.Instruction:
      return tree.source.rawText(tree.split(id), tree.stop(id) - (tree.head(id) >>> NAME_SHIFT));
    default:
      return textWithin(tree, id);
  }
};

const textWithin = (tree: Tree, root: number): string => {
  const { rows } = tree;
  const end = rows[root * ROW + END];
  let text = '';
  for (let id = root; id < end; id++) {
    if ((rows[id * ROW + HEAD] & KIND_MASK) === Kind.Text) text += textValue(tree, id);
  }
  return text;
};
