import { escapeText } from '../../base/escape.ts';
import { lazy } from '../../base/lazy.ts';
import { ownMemory, withBorrowedMemory } from '../../base/memory.ts';
import type { Node } from '../../dom/node.ts';
import { mainContent } from '../../infer/content/index.ts';
import { readableText } from '../../tree/readable-text.ts';
import { markdownHeading, markdownOf } from '../markdown/index.ts';
import { checkNode } from '../scope.ts';
import { declaredBody } from './declared-body.ts';
import { type Facts, factsOf } from './facts.ts';
import { contentHtml } from './html.ts';
import { cluesOf, surveyOf } from './survey.ts';

export interface Content extends Facts {
  /** The body, without the headline. */
  text: string;
  /** This and `html` start with the headline, if the page shows one. */
  markdown: string;
  /** A fragment with nothing active in it, as from `clean`. */
  html: string;
}

export const CONTENT_MEMBERS = ['title', 'author', 'date', 'language', 'text', 'markdown', 'html'] as const;

/** The main content of a page, or of a part of one, without navigation, banners and related links. */
export function content(node: Node): Content {
  checkNode(node, 'content');
  return withBorrowedMemory((allocate) => {
    const readers = contentReaders(node, allocate);
    return { ...readers.facts(), text: readers.text(), markdown: readers.markdown(), html: readers.html() };
  });
}

/** For callers that need only some of the members. */
export function contentReaders(node: Node, allocate = ownMemory) {
  const survey = surveyOf(node);
  const { outline, heading } = survey;
  const { pruned, root: shownRoot, kept } = mainContent(outline, cluesOf(survey), allocate);
  const { tree, root } = declaredBody(survey, kept) ?? { tree: pruned.tree, root: shownRoot };
  const { baseUrl } = node.document;
  const after = (start: string, gap: string, body: string) =>
    heading === null ? body : body === '' ? start : start + gap + body;
  return {
    facts: lazy(() => factsOf(node, survey, kept)),
    text: () => readableText(tree, root),
    markdown: () => after(markdownHeading(heading ?? ''), '\n\n', markdownOf(tree, root, baseUrl)),
    html: () => after(`<h1>${escapeText(heading ?? '')}</h1>`, '\n', contentHtml(tree, root, baseUrl)),
  };
}
