import { AttributeKey, attributeValue, findAttribute, getAttribute } from './attributes.ts';
import { Kind, Namespace, NONE } from './layout.ts';
import { flagsOf, Tag, tagTable } from './tags.ts';
import type { Tree } from './tree.ts';
import { AMPERSANDS, markZeros, WORD, wordOf } from './words.ts';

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
  [Display.Box, 'button input marquee meter progress select textarea'],
  [Display.Cell, 'td th'],
  [Display.Row, 'tr'],
  [
    Display.Block,
    `address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li listing main menu nav ol optgroup option p
    plaintext pre search section summary table tbody tfoot thead ul xmp`,
  ],
  [Display.LineBreak, 'br'],
  [Display.None, 'audio datalist head iframe noembed noframes script selectedcontent style template title video'],
  // A ruby reading stands above the line, and is no part of the sentence.
  [Display.None, 'rp rt rtc'],
);

const FOREIGN_DISPLAY = tagTable(
  [Display.Box, 'foreignobject text'],
  [Display.None, 'annotation annotation-xml defs desc metadata script style symbol title'],
);

const WITHIN_RUBY = tagTable([1, 'a b em font i rb rt rtc span strong']);

const PREFORMATTED = tagTable([1, 'listing plaintext pre textarea xmp']);

const BLOCK_DISPLAYS = ['block', 'flex', 'flow-root', 'grid', 'list-item', 'table', 'table-cell', 'table-row'];

const HIDDEN = new AttributeKey('hidden');
const TYPE = new AttributeKey('type');
const STYLE = new AttributeKey('style');
const [ASTERISKS, LOWER_AS, LOWER_YS, CASE_BITS] = ['****', 'aaaa', 'yyyy', '    '].map(wordOf);
const DISPLAY_DECLARATION = /(?:^|;)\s*display\s*:\s*([\w-]+)[^;!]*(!\s*important)?/gi;

/** An element's display, with `hidden` and its `style` attribute taken into account. */
export function displayOf(tree: Tree, element: number): Display {
  const isHtml = tree.namespace(element) === Namespace.Html;
  if (!isHtml && tree.xml !== null) return standsInText(tree, element) ? Display.Inline : Display.Box;
  let display = flagsOf(isHtml ? HTML_DISPLAY : FOREIGN_DISPLAY, tree.tag(element));
  if (display === Display.None && isStrayReading(tree, element)) display = Display.Inline;
  if (display === Display.None || !mayBeRestyled(tree, element)) return display;
  if (findAttribute(tree, element, HIDDEN) !== NONE) return Display.None;
  if (display === Display.Box && isHiddenInput(tree, element)) return Display.None;
  const declared = inlineDisplay(tree, element);
  if (declared === 'none') return Display.None;
  // Only what parts words is followed: a block that is made inline usually has margins that still part them.
  return display === Display.Inline && BLOCK_DISPLAYS.includes(declared) ? Display.Block : display;
}

/** Outside a `<ruby>`, a reading is text like any other. */
function isStrayReading(tree: Tree, element: number): boolean {
  const tag = tree.htmlTag(element);
  if (tag !== Tag.rt && tag !== Tag.rtc) return false;
  let parent = tree.parent(element);
  while (parent > 0 && flagsOf(WITHIN_RUBY, tree.htmlTag(parent))) parent = tree.parent(parent);
  return tree.htmlTag(parent) !== Tag.ruby;
}

/** XML hides nothing. Its fields are kept apart, as in `<first>Ann</first><last>Lee</last>`, but not the parts of a word. */
function standsInText(tree: Tree, element: number): boolean {
  const next = tree.nextSibling(element);
  const isSiblingText = (id: number) => tree.kind(id) === Kind.Text && tree.parent(id) === tree.parent(element);
  return isSiblingText(element - 1) || (next !== NONE && isSiblingText(next));
}

/** Whether an HTML element shows the whitespace in its text as it is. */
export function isPreformatted(tag: number): boolean {
  return flagsOf(PREFORMATTED, tag) !== 0;
}

export function isHidden(tree: Tree, element: number): boolean {
  if (!mayBeRestyled(tree, element)) return false;
  return findAttribute(tree, element, HIDDEN) !== NONE || inlineDisplay(tree, element) === 'none';
}

/** Rules out most elements in one look at their attributes. */
function mayBeRestyled(tree: Tree, element: number): boolean {
  for (let id = element + 1, end = tree.end(element); id < end && tree.kind(id) === Kind.Attribute; id++) {
    if (mayRestyle(tree.head(id))) return true;
  }
  return false;
}

/** Whether an attribute with this HEAD may give its element another display than `usualDisplay`. */
export const mayRestyle = (head: number): boolean => head === STYLE.head || head === HIDDEN.head || head === TYPE.head;

/** The display of an HTML element by its tag alone. */
export const usualDisplay = (tag: number): Display => flagsOf(HTML_DISPLAY, tag);

function isHiddenInput(tree: Tree, element: number): boolean {
  return tree.htmlTag(element) === Tag.input && getAttribute(tree, element, TYPE)?.toLowerCase() === 'hidden';
}

/** The display that the `style` attribute sets, if any. */
function inlineDisplay(tree: Tree, element: number): string {
  const style = findAttribute(tree, element, STYLE);
  if (style === NONE || !mayDeclareDisplay(tree, style)) return '';
  return declaredDisplay(attributeValue(tree, style)).toLowerCase();
}

/** Spares most styles their decoding. A comment or a character reference could hide the word. */
function mayDeclareDisplay(tree: Tree, style: number): boolean {
  const { words } = tree.source;
  for (let at = tree.split(style), stop = tree.stop(style); at < stop; at += WORD) {
    const word = words.getInt32(at, true);
    const lowerCase = word | CASE_BITS;
    const next = words.getInt32(at + 1, true) | CASE_BITS;
    const ay = (lowerCase ^ LOWER_AS) | (next ^ LOWER_YS);
    const marks = markZeros(word ^ ASTERISKS) | markZeros(word ^ AMPERSANDS) | markZeros(ay);
    if (marks !== 0) return true;
  }
  return false;
}

/** The last declaration wins, unless an earlier one is important. */
function declaredDisplay(style: string): string {
  const css = style.includes('/*') ? style.replace(/\/\*.*?(?:\*\/|$)/gs, '') : style;
  let winner: RegExpExecArray | undefined;
  for (let match = DISPLAY_DECLARATION.exec(css); match !== null; match = DISPLAY_DECLARATION.exec(css)) {
    if (match[2] || !winner?.[2]) winner = match;
  }
  return winner?.[1] ?? '';
}
