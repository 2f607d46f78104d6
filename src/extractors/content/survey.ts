import { oneLine } from '../../base/whitespace.ts';
import type { Node } from '../../dom/node.ts';
import { findHeadline, headingText, likenessOf } from '../../infer/content/headline.ts';
import { type Outline, outlineOf } from '../../infer/content/outline.ts';
import { findElement } from '../../tree/document.ts';
import { NONE, ROOT } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import { metaTags } from '../metadata.ts';

const TITLE_SEPARATOR = /\s+[-|–—·•»/:]{1,2}\s+|\s*[|｜]\s*/;
const LEAST_LIKENESS = 0.15;

/** What is read from a page before any of it is judged. */
export interface Survey {
  outline: Outline;
  /** The first content of each `<meta>` name. */
  meta: Map<string, string>;
  /** The index of the block that heads the page, or NONE. */
  headline: number;
  /** The headline's text. */
  heading: string | null;
  /** That, or else the page's title without the site's name. */
  title: string | null;
}

export function surveyOf({ document, tree, index }: Node): Survey {
  const body = index === ROOT ? findElement(tree, Tag.body) : NONE;
  const outline = outlineOf(tree, body === NONE ? index : body);
  const meta = metaTags(document);
  const siteName = meta.get('og:site_name') ?? '';
  const fullTitle = oneLine(meta.get('og:title') ?? document.title ?? '');
  const parts = fullTitle.split(TITLE_SEPARATOR).filter((part) => part !== siteName);
  const title = parts.reduce((longest, part) => (part.length > 1.5 * longest.length ? part : longest), '') || fullTitle;
  const headline = findHeadline(
    outline,
    title,
    siteName || (/\/\/(?:www\.)?([^/]*)/.exec(document.url ?? '')?.[1] ?? ''),
  );
  const heading = headline === NONE ? null : headingText(outline, headline) || null;
  // A heading that has nothing of the title is a slogan or a notice.
  const isTitle =
    heading !== null &&
    (parts.length === 0 ||
      title === '' ||
      likenessOf(heading, fullTitle) > LEAST_LIKENESS ||
      fullTitle.includes(heading));
  return { outline, meta, headline, heading, title: isTitle ? heading : title || null };
}
