// The ways to make a string of a node. Markdown takes long to load, so recipe/take.ts adds it.
import { metaContent, plainValue } from './plain-value.ts';
import { readableText } from './readable-text.ts';
import { innerHtml, outerHtml } from './serialize.ts';
import { Tag } from './tags.ts';
import { textContent } from './text-content.ts';
import type { Tree } from './tree.ts';

export const TAKE_NAMES = ['text', 'lines', 'raw', 'html', 'inner', 'markdown'] as const;
export type TakeName = (typeof TAKE_NAMES)[number];

export const PLAIN_TAKES: Record<Exclude<TakeName, 'markdown'>, (tree: Tree, id: number) => string> = {
  text: plainValue,
  lines: (tree, id) => (tree.htmlTag(id) === Tag.meta ? metaContent(tree, id) : readableText(tree, id)),
  raw: textContent,
  html: outerHtml,
  inner: innerHtml,
};
