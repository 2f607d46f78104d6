// https://html.spec.whatwg.org/multipage/parsing.html#the-stack-of-open-elements
import { Namespace } from '../../tree/layout.ts';
import type { Source } from '../../tree/source.ts';
import { flagsOf, Tag, tagTable } from '../../tree/tags.ts';
import type { TagToken } from '../tokenizer/tokens.ts';

export const SPECIAL = 1 << 0;
/** Hides what is open around it from "has an element in scope". */
export const SCOPE_BOUNDARY = 1 << 1;
/** Special, but a new <li>, <dd> or <dt> looks past it for one to close. */
export const OPEN_TO_LIST_ITEMS = 1 << 2;
export const END_TAG_IMPLIED = 1 << 3;
/** Table structure, in which content that does not belong is moved in front of the table. */
export const FOSTERS = 1 << 4;
export const FOREIGN = 1 << 5;
/** An SVG or MathML element whose content is HTML. */
const HTML_INTEGRATION = 1 << 6;
/** As above, but for <mglyph> and <malignmark>. */
const MATH_TEXT_INTEGRATION = 1 << 7;

// The standard counts <search> as special too, but Chromium does not.
export const HTML_CATEGORIES = tagTable(
  [
    SPECIAL,
    `address applet area article aside base basefont bgsound blockquote body br button caption center col colgroup dd
    details dir div dl dt embed fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header
    hgroup hr html iframe img input keygen li link listing main marquee menu meta nav noembed noframes noscript object
    ol p param plaintext pre script section select source style summary table tbody td template textarea tfoot
    th thead title tr track ul wbr xmp`,
  ],
  [SCOPE_BOUNDARY, 'applet caption html marquee object select table td template th'],
  [OPEN_TO_LIST_ITEMS, 'address div p'],
  [END_TAG_IMPLIED, 'dd dt li optgroup option p rb rp rt rtc'],
  [FOSTERS, 'table tbody tfoot thead tr'],
);

const BOUNDARY = SPECIAL | SCOPE_BOUNDARY;
const SVG_CATEGORIES = tagTable([BOUNDARY | HTML_INTEGRATION, 'desc foreignobject title']);
const MATH_CATEGORIES = tagTable([BOUNDARY | MATH_TEXT_INTEGRATION, 'mi mn mo ms mtext'], [BOUNDARY, 'annotation-xml']);

/** The categories of an SVG or MathML element, with those that its start tag's attributes decide. */
export function foreignCategories(namespace: Namespace, token: TagToken, source: Source): number {
  if (namespace === Namespace.Svg) return FOREIGN | flagsOf(SVG_CATEGORIES, token.tag);
  const holdsHtml =
    token.tag === Tag['annotation-xml'] &&
    /^(?:text\/html|application\/xhtml\+xml)$/i.test(token.attribute(source, 'encoding') ?? '');
  return FOREIGN | flagsOf(MATH_CATEGORIES, token.tag) | (holdsHtml ? HTML_INTEGRATION : 0);
}

const LEAVES_FOREIGN_CONTENT = tagTable([
  1,
  `b big blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 head hr i img li listing menu meta nobr
  ol p pre ruby s small span strike strong sub sup table tt u ul var`,
]);

/** Whether a start tag closes the SVG or MathML that it stands in. */
export function leavesForeignContent(token: TagToken, source: Source): boolean {
  if (token.tag !== Tag.font) return flagsOf(LEAVES_FOREIGN_CONTENT, token.tag) !== 0;
  return ['color', 'face', 'size'].some((name) => token.attribute(source, name) !== null);
}

/** Whether a start tag in this SVG or MathML element is read as HTML. */
export function takesHtmlTag(parent: { name: number; categories: number }, tag: number): boolean {
  if (parent.categories & HTML_INTEGRATION) return true;
  if (parent.categories & MATH_TEXT_INTEGRATION) return tag !== Tag.mglyph && tag !== Tag.malignmark;
  return tag === Tag.svg && parent.name === Tag['annotation-xml'] && (parent.categories & SPECIAL) !== 0;
}

/** Whether text in an element is read as HTML. */
export function takesHtmlText(categories: number): boolean {
  return !(categories & FOREIGN) || (categories & (HTML_INTEGRATION | MATH_TEXT_INTEGRATION)) !== 0;
}
