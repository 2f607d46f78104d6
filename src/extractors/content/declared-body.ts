// A page that draws its article with a script may still declare the whole text for search engines.
import { escapeText } from '../../base/escape.ts';
import { parse } from '../../dom/document.ts';
import { outlineOf } from '../../infer/content/outline.ts';
import { findElement } from '../../tree/document.ts';
import { Tag } from '../../tree/tags.ts';
import type { Tree } from '../../tree/tree.ts';
import { isOfThePage, type Survey } from './survey.ts';

const SHORTEST_BODY = 200;
/** How many times as large as the shown content it must be. A shown article has links and pictures, so it comes first. */
const LEAST_RATIO = 4;
const MARKUP = /<\/(?:p|div)>|<br\b/i;

/** The page's `articleBody`, if the page shows little of it. `kept` tells which blocks are its shown content. */
export function declaredBody({ outline, things }: Survey, kept: boolean[]): { tree: Tree; root: number } | null {
  const works = things.filter((thing) => typeof thing.value.articleBody === 'string' && isOfThePage(thing));
  // Several are the articles of a listing.
  if (works.length !== 1) return null;
  const body = works[0].value.articleBody as string;
  const shownSize = outline.blocks.reduce((sum, { size }, index) => sum + (kept[index] ? size : 0), 0);
  const least = Math.max(LEAST_RATIO * shownSize, SHORTEST_BODY);
  if (body.length < least) return null;
  const { tree } = parse(MARKUP.test(body) ? body : `<p>${escapeText(body).replace(/[\r\n]+/g, '<p>')}`, {
    type: 'html',
  });
  const root = findElement(tree, Tag.body);
  return root > 0 && outlineOf(tree, root).boxes[0].size >= least ? { tree, root } : null;
}
