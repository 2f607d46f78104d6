// What the extractors share: each reads a node and what is below it.
import type { Node } from '../dom/node.ts';
import { elementHead, HEAD, KIND_AND_NAME_MASK, ROW } from '../tree/layout.ts';
import type { Tag } from '../tree/tags.ts';

/** A part of a page that an extractor had to leave out. */
export interface Problem {
  message: string;
  line: number;
  column: number;
}
export type ProblemHandler = (problem: Problem) => void;

export function problemAt({ document }: Node, id: number, message: string): Problem {
  const { line, column } = document.nodeAt(id).source ?? { line: 1, column: 1 };
  return { message, line, column };
}

/** The elements at or below a node that have one of two tags, in any namespace. */
export function elementsIn({ tree, index }: Node, tag: Tag, otherTag = tag): number[] {
  const { rows } = tree;
  const wanted = elementHead(tag);
  const alsoWanted = elementHead(otherTag);
  const found: number[] = [];
  for (let id = index, end = tree.end(index); id < end; id++) {
    const head = rows[id * ROW + HEAD] & KIND_AND_NAME_MASK;
    if (head === wanted || head === alsoWanted) found.push(id);
  }
  return found;
}
