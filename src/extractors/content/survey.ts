import type { Node } from '../../dom/node.ts';
import { findHeadline, headingText } from '../../infer/content/headline.ts';
import { type Outline, outlineOf } from '../../infer/content/outline.ts';
import { findElement } from '../../tree/document.ts';
import { NONE, ROOT } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import { metaTags } from '../metadata.ts';

/** What is read from a page before any of it is judged. */
export interface Survey {
  outline: Outline;
  /** The first content of each `<meta>` name. */
  meta: Map<string, string>;
  /** The index of the block that heads the page, or NONE. */
  headline: number;
  /** The headline's text. */
  heading: string | null;
}

export function surveyOf({ document, tree, index }: Node): Survey {
  const body = index === ROOT ? findElement(tree, Tag.body) : NONE;
  const outline = outlineOf(tree, body === NONE ? index : body);
  const meta = metaTags(document);
  const headline = findHeadline(outline, meta.get('og:title') ?? document.title ?? '');
  return { outline, meta, headline, heading: headline === NONE ? null : headingText(outline, headline) || null };
}
