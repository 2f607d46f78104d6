import { AttributeKey, findAttribute, getAttribute } from './attributes.ts';
import { Namespace, NONE } from './layout.ts';
import { flagsOf, tagTable } from './tags.ts';
import type { Tree } from './tree.ts';

/** How an element lays out its text, by a browser's own style sheet. */
export enum Display {
  Inline,
  /** A box within a line, such as a button: its words never join those around it. */
  Box,
  Block,
  Cell,
  Row,
  LineBreak,
  None,
}

const HTML_DISPLAY = tagTable(
  [Display.Box, 'button marquee select textarea'],
  [Display.Cell, 'td th'],
  [Display.Row, 'tr'],
  [
    Display.Block,
    `address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li listing main menu nav ol optgroup option p
    plaintext pre search section summary table tbody tfoot thead ul xmp`,
  ],
  [Display.LineBreak, 'br'],
  [Display.None, 'datalist head iframe noembed noframes rp script selectedcontent style template title'],
);

const FOREIGN_DISPLAY = tagTable(
  [Display.Box, 'foreignobject text'],
  [Display.None, 'desc metadata script style title'],
);

const PREFORMATTED = tagTable([1, 'listing plaintext pre textarea xmp']);

const HIDDEN = new AttributeKey('hidden');
const STYLE = new AttributeKey('style');
const DISPLAY_DECLARATION = /(?:^|;)\s*display\s*:\s*([\w-]+)[^;!]*(!\s*important)?/gi;

/** An element's display, with `hidden` and an inline `display: none` taken into account. */
export function displayOf(tree: Tree, element: number): Display {
  const isHtml = tree.namespace(element) === Namespace.Html;
  const display = flagsOf(isHtml ? HTML_DISPLAY : FOREIGN_DISPLAY, tree.tag(element));
  return display === Display.None || isHidden(tree, element) ? Display.None : display;
}

/** Whether an HTML element shows the whitespace in its text as it is. */
export function isPreformatted(tag: number): boolean {
  return flagsOf(PREFORMATTED, tag) !== 0;
}

export function isHidden(tree: Tree, element: number): boolean {
  if (findAttribute(tree, element, HIDDEN) !== NONE) return true;
  const style = getAttribute(tree, element, STYLE);
  return style !== null && /none/i.test(style) && declaredDisplay(style).toLowerCase() === 'none';
}

/** The last declaration wins, unless an earlier one is important. */
function declaredDisplay(style: string): string {
  const declarations = [...style.replace(/\/\*.*?(?:\*\/|$)/gs, '').matchAll(DISPLAY_DECLARATION)];
  return (declarations.findLast(([, , important]) => important) ?? declarations.at(-1))?.[1] ?? '';
}
