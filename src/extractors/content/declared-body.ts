// A page that draws its article with a script may still declare the whole text for search engines.
import { escapeText } from '../../base/escape.ts';
import { parse } from '../../dom/document.ts';
import { outlineOf } from '../../infer/content/outline.ts';
import { findElement } from '../../tree/document.ts';
import { PrunedTree } from '../../tree/pruning.ts';
import { oneLineText } from '../../tree/readable-text.ts';
import { Tag } from '../../tree/tags.ts';
import type { Tree } from '../../tree/tree.ts';
import { isOfThePage, type Survey } from './survey.ts';

const SHORTEST_BODY = 200;
/** How many times as large as the shown content it must be. A shown article has links and pictures, so it comes first. */
const LEAST_RATIO = 4;
const TEXT_TAGS = 'a|b|blockquote|br|div|em|figcaption|figure|h[1-6]|i|img|li|ol|p|span|strong|sub|sup|u|ul';
const FRAGMENT = /^\s*<(?:!--|(?:article|div|figure|h[1-6]|p|section)[\s>])/i;
/** A sentence about "the <br> tag" is no markup. */
const HAS_TEXT_TAGS = new RegExp(`</(?:${TEXT_TAGS})>|<(?:br|BR) ?/?>(?! \\p{Ll})`, 'u');
const OTHER_BRACKET = new RegExp(`<(?!/?(?:${TEXT_TAGS})[\\s/>])`, 'gi');
/** Beside a tag, a line break only lays out the markup. */
const PARAGRAPH_BREAK = /(?<![\r\n]|<br ?\/?>)[\r\n]+(?![\r\n]|<\/?(?:blockquote|br|div|figure|h\d|li|ol|p|ul)\b)/gi;

/** The page's `articleBody`, if the page shows little of it. `kept` tells which blocks are its shown content. */
export function declaredBody(
  { outline, things, heading }: Survey,
  kept: boolean[],
): { tree: Tree; root: number } | null {
  const bodies = things.filter(isOfThePage).map(({ value }) => value.articleBody);
  const [body, other] = new Set(bodies.filter((one) => typeof one === 'string').filter(Boolean));
  // Several are the articles of a listing.
  if (body === undefined || other !== undefined) return null;
  const shownSize = outline.blocks.reduce((sum, { size }, index) => sum + (kept[index] ? size : 0), 0);
  const least = Math.max(LEAST_RATIO * shownSize, SHORTEST_BODY);
  if (body.length < least) return null;
  const { tree } = parse(asHtml(body), { type: 'html' });
  const root = findElement(tree, Tag.body);
  const declared = root > 0 ? outlineOf(tree, root) : undefined;
  if (declared === undefined || declared.boxes[0].size < least) return null;
  const pruned = new PrunedTree(tree);
  const first = declared.blocks[0].box.block.id;
  if (first !== root && oneLineText(tree, first) === heading) pruned.leaveOut(first);
  return { tree: pruned.tree, root };
}

/** Sites declare an HTML fragment, plain lines, or lines with a few tags in them. */
function asHtml(body: string): string {
  if (FRAGMENT.test(body)) return body;
  const lines = HAS_TEXT_TAGS.test(body) ? body.replace(OTHER_BRACKET, '&lt;') : escapeText(body);
  return `<p>${lines.trim().replace(PARAGRAPH_BREAK, '<p>')}`;
}
