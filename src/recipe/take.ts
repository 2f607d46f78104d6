import { UsageError } from '../base/errors.ts';
import { oneLine } from '../base/whitespace.ts';
import { Node } from '../dom/node.ts';
import { AttributeKey, getAttribute } from '../tree/attributes.ts';
import { Kind, NONE } from '../tree/layout.ts';
import { oneLineText, readableText } from '../tree/readable-text.ts';
import { innerHtml, outerHtml } from '../tree/serialize.ts';
import { Tag } from '../tree/tags.ts';
import { textContent } from '../tree/text-content.ts';
import type { Tree } from '../tree/tree.ts';

export const TAKE_NAMES = ['text', 'lines', 'raw', 'html', 'inner'] as const;
export type TakeName = (typeof TAKE_NAMES)[number];
export type Take = (tree: Tree, id: number) => string;

const LONGEST_NUMBER = 20;
const [CONTENT, HREF, SRC] = ['content', 'href', 'src'].map((name) => new AttributeKey(name));

export const TAKES: Record<TakeName, Take> = {
  text: (tree, id) => (tree.htmlTag(id) === Tag.meta ? oneLine(metaContent(tree, id)) : oneLineText(tree, id)),
  lines: (tree, id) => (tree.htmlTag(id) === Tag.meta ? metaContent(tree, id) : readableText(tree, id)),
  raw: textContent,
  html: outerHtml,
  inner: innerHtml,
};

/** For JSON, whose strings must keep their whitespace. */
export const takeVerbatim: Take = (tree, id) =>
  tree.htmlTag(id) === Tag.meta ? metaContent(tree, id) : textContent(tree, id);

/** For URLs: where a link or a picture points. Line breaks are kept for the URL parser, which drops them. */
export const takeTarget: Take = (tree, id) =>
  (tree.kind(id) === Kind.Element ? (getAttribute(tree, id, HREF) ?? getAttribute(tree, id, SRC)) : null) ??
  TAKES.lines(tree, id);

/** For numbers: `$19<sup>99</sup>` must not be read as 1999, so digits in different elements or lines are kept apart. */
export const takeDigitsApart: Take = (tree, id) => {
  const text = TAKES.text(tree, id);
  if (tree.end(id) <= id + 2) return text;
  const lines = /\d \d{3}/.test(text) ? TAKES.lines(tree, id) : '';
  if (/\d[\n\t]+\d{3}/.test(lines)) return lines;
  let previous = NONE;
  for (let inner = id + 1; inner < tree.end(id); inner++) {
    if (tree.kind(inner) !== Kind.Text) continue;
    if (previous !== NONE && tree.parent(previous) !== tree.parent(inner)) {
      const head = /^\d+/.exec(textContent(tree, inner))?.[0];
      const tail = head && /\d+$/.exec(textContent(tree, previous).slice(-LONGEST_NUMBER))?.[0];
      if (tail && text.includes(tail + head)) return text.replace(tail + head, `${tail} ${head}`);
    }
    previous = inner;
  }
  return text;
};

/** For a number that no further rule picks out: the space in `<s>299</s> <b>199</b>` does not group thousands. */
export const takeGroupsApart: Take = (tree, id) => {
  const text = takeDigitsApart(tree, id);
  if (tree.end(id) <= id + 2 || !/\d\s\d{3}/.test(text)) return text;
  let parentOfDigit = NONE;
  for (let inner = id + 1; inner < tree.end(id); inner++) {
    const piece = tree.kind(inner) === Kind.Text ? textContent(tree, inner).trim() : '';
    if (piece === '') continue;
    const parent = tree.parent(inner);
    if (parentOfDigit !== NONE && parentOfDigit !== parent && /^\d{3}/.test(piece)) {
      return text.replace(/(?<=\d)\s(?=\d{3})/g, '\n');
    }
    parentOfDigit = /\d/.test(piece.slice(-1)) ? parent : NONE;
  }
  return text;
};

function metaContent(tree: Tree, id: number): string {
  return getAttribute(tree, id, CONTENT) ?? '';
}

/** A node as a string, as a recipe's `take` gives it. */
export function take(node: Node, how: TakeName = 'text'): string {
  if (!Object.hasOwn(TAKES, how)) throw new UsageError(`take must be one of ${TAKE_NAMES.join(', ')}, not "${how}"`);
  if (!(node instanceof Node)) throw new UsageError('take needs one node, such as document.css(selector)[0]');
  return TAKES[how](node.tree, node.index);
}
