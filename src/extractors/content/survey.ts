import { oneLine } from '../../base/whitespace.ts';
import type { Node } from '../../dom/node.ts';
import type { Clues } from '../../infer/content/features.ts';
import { findHeadline, headingText, likenessOf } from '../../infer/content/headline.ts';
import { type Outline, outlineOf } from '../../infer/content/outline.ts';
import { findElement } from '../../tree/document.ts';
import { NONE, ROOT } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import { metaTags } from '../metadata.ts';
import { jsonLdThings, type Thing } from '../schema-org.ts';

const TITLE_SEPARATOR = /\s+[-|–—·•»/:]{1,2}\s+|\s*[|｜]\s*/;
const [LEAST_LIKENESS, SURE_LIKENESS] = [0.5, 0.6];

/** What is read from a page before any of it is judged. */
export interface Survey {
  outline: Outline;
  /** The first content of each `<meta>` name. */
  meta: Map<string, string>;
  /** Those of its JSON-LD. */
  things: Thing[];
  /** The index of the block that heads the page, or NONE. */
  headline: number;
  /** The headline's text. */
  heading: string | null;
  /** That, or else the page's title without the site's name. */
  title: string | null;
}

export function surveyOf(node: Node): Survey {
  const { document, tree, index } = node;
  const body = index === ROOT ? findElement(tree, Tag.body) : NONE;
  const outline = outlineOf(tree, body === NONE ? index : body);
  const meta = metaTags(document);
  const siteName = meta.get('og:site_name') ?? '';
  const site = siteName || (/\/\/(?:www\.)?([^/]*)/.exec(document.url ?? '')?.[1] ?? '');
  const [shared, own] = [meta.get('og:title'), document.title].map((title) => oneLine(title ?? ''));
  const first = headlineFor(outline, shared || own, siteName, site);
  // Some sites have one title for sharing all of their pages.
  const second = first.likeness > SURE_LIKENESS || !shared || !own ? first : headlineFor(outline, own, siteName, site);
  const { headline, heading, title } = second.likeness > SURE_LIKENESS ? second : first;
  // A heading that has little of either title is a slogan or a notice.
  const isTitle =
    heading !== null &&
    (title === '' ||
      Math.max(first.likeness, second.likeness) > LEAST_LIKENESS ||
      `${shared} ${own}`.includes(heading));
  const things = jsonLdThings(node);
  return { outline, meta, things, headline, heading, title: isTitle ? heading : title || shared || own || null };
}

export const isOfThePage = ({ path }: Thing) => /^(?:\.mainEntity(?:OfPage)?)?$/.test(path);

export function cluesOf({ meta, things, headline, title }: Survey): Clues {
  const types = things
    .filter(isOfThePage)
    .map(({ type }) => type)
    .join(' ');
  const sharedType = meta.get('og:type') ?? '';
  return {
    headline,
    titleLength: title?.length ?? 0,
    isArticle: /Article|BlogPosting/.test(types),
    isSharedAsArticle: sharedType.includes('article'),
    isProduct: types.includes('Product') || sharedType.includes('product'),
    isList: /ItemList|Collection/.test(types),
    isThread: /Discussion|QAPage/.test(types),
  };
}

/** `title` is the full one without the site's name, and `likeness` how like it the heading is. */
function headlineFor(outline: Outline, fullTitle: string, siteName: string, site: string) {
  const parts = fullTitle.split(TITLE_SEPARATOR).filter((part) => part !== siteName);
  const title = parts.reduce((longest, part) => (part.length > 1.5 * longest.length ? part : longest), '');
  const headline = findHeadline(outline, title || fullTitle, site);
  const heading = headline === NONE ? null : headingText(outline, headline) || null;
  return { headline, heading, title, likeness: heading === null ? 0 : likenessOf(heading, title) };
}
