// What the extractors share: each reads a node and what is below it.
import { UsageError } from '../base/errors.ts';
import { resolveUrl } from '../base/url.ts';
import { trimWhitespace } from '../base/whitespace.ts';
import type { Node } from '../dom/node.ts';
import { elementHead, HEAD, KIND_AND_NAME_MASK, ROOT, ROW } from '../tree/layout.ts';
import { skipToTag } from '../tree/tag-chains.ts';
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
  const usesChain = tag === otherTag && index === ROOT;
  for (let id = usesChain ? skipToTag(tree, tag, index) : index, end = tree.end(index); id < end; id++) {
    const head = rows[id * ROW + HEAD] & KIND_AND_NAME_MASK;
    if (head !== wanted && head !== alsoWanted) continue;
    found.push(id);
    if (usesChain) id = skipToTag(tree, tag, id + 1) - 1;
  }
  return found;
}

/** A URL of the node's page in its absolute form, or `null`. */
export function absoluteUrl({ document }: Node, href: string): string | null {
  return resolveUrl(href, document.baseUrl, document.encoding);
}

/** As `absoluteUrl`, for a value that is better kept as it is written than lost. */
export function absoluteOrWritten(node: Node, href: string): string {
  return absoluteUrl(node, href) ?? trimWhitespace(href);
}

/** Refuses what is not a node, such as the page's markup, with a word on how to get one. */
export function checkNode(node: Node, extractor: string): void {
  if (node?.tree === undefined) {
    throw new UsageError(`${extractor}() takes a document or one of its nodes, as in ${extractor}(parse(html))`);
  }
}

/** A document, one of its nodes, or several nodes such as those that `css` gives. */
export type Selection = Node | readonly Node[];

/** The nodes of a selection without those that are within the one before, which would be read twice. */
export function rootsOf(selection: Selection, extractor: string): Node[] {
  const roots: Node[] = [];
  const nodes: readonly Node[] = Array.isArray(selection) ? selection : [selection];
  for (const node of nodes) {
    checkNode(node, extractor);
    const last = roots.at(-1);
    const isWithin = last?.tree === node.tree && node.index >= last.index && node.index < last.tree.end(last.index);
    if (!isWithin) roots.push(node);
  }
  return roots;
}
