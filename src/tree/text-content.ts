import { latin1Slice } from '#platform';
import { attributeValue } from './attributes.ts';
import { END, HEAD, KIND_MASK, Kind, LITERAL, NAME_SHIFT, RAW, ROW, START, STOP } from './layout.ts';
import type { Tree } from './tree.ts';
import { firstMarkedOfTwo, LOW_BITS, markEncoded, WORD } from './words.ts';

export const MOST_GATHERED = 4096;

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

/** Plain texts that follow each other gather here. A string for each would keep the collector busy on a large page. */
const gathered = new Uint8Array(MOST_GATHERED + WORD);
const gatheredWords = new DataView(gathered.buffer);

const textWithin = (tree: Tree, root: number): string => {
  const { rows } = tree;
  const end = rows[root * ROW + END];
  let text = '';
  let length = 0;
  for (let id = root; id < end; id++) {
    const head = rows[id * ROW + HEAD];
    if ((head & KIND_MASK) !== Kind.Text) continue;
    const start = rows[id * ROW + START];
    const stop = rows[id * ROW + STOP];
    if ((head & LITERAL) === 0 && gatherIfPlain(tree.source.words, start, stop, length)) length += stop - start;
    else {
      text += gatheredText(length) + textValue(tree, id);
      length = 0;
    }
  }
  return text + gatheredText(length);
};

/** Copies a range to the offset `to`, and says whether it fits and is plain, as `Source.isPlain` has it. */
const gatherIfPlain = (words: DataView, start: number, stop: number, to: number): boolean => {
  const shift = (to - start) | 0;
  if (stop + shift > MOST_GATHERED) return false;
  for (let at = start | 0; at < stop; at = (at + WORD) | 0) {
    const word = words.getInt32(at, true);
    gatheredWords.setInt32((at + shift) | 0, word, true);
    const marks = markEncoded(word, LOW_BITS);
    if (marks !== 0) return at + firstMarkedOfTwo(marks, 0) >= stop;
  }
  return true;
};

const gatheredText = (length: number): string => {
  // Outside the branch, where its first use would have V8 compile all callers again.
  const single = String.fromCharCode(gathered[0]);
  if (length > 1) return latin1Slice.call(gathered, 0, length);
  return length === 0 ? '' : single;
};
