// https://html.spec.whatwg.org/multipage/parsing.html#the-insertion-mode
import { NONE } from '../../tree/layout.ts';
import type { TreeBuilder } from '../builder/builder.ts';

/** What one mode does with each kind of token. To "reprocess" a token, a mode calls the next one. */
export interface InsertionMode {
  text(builder: TreeBuilder, start: number, stop: number): void;
  startTag(builder: TreeBuilder, tag: number): void;
  endTag(builder: TreeBuilder, tag: number): void;
  /** Handles the end of the input, and returns the mode that handles it next, if any. */
  end(builder: TreeBuilder): InsertionMode | null;
  /** Called before a comment or DOCTYPE, for a mode that holds text back. */
  flush(builder: TreeBuilder): void;
  /** The node that comments go to, if that is not the current one; else NONE. */
  lateNoteParent(builder: TreeBuilder): number;
}

type Rules = Pick<InsertionMode, 'text' | 'startTag' | 'endTag' | 'end'> & Partial<InsertionMode>;

const holdsNothing = (): void => {};
const currentNode = (): number => NONE;

/** Gives all modes one shape, which keeps the calls to them fast. */
export function defineMode(rules: Rules): InsertionMode {
  const { text, startTag, endTag, end, flush = holdsNothing, lateNoteParent = currentNode } = rules;
  return { text, startTag, endTag, end, flush, lateNoteParent };
}
