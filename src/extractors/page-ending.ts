// How a page's markup ends, which shows whether a server gave up on it halfway.
import type { Document } from '../dom/document.ts';
import type { Node } from '../dom/node.ts';
import { hasEndTag } from '../tree/spans.ts';

export interface Ending {
  /** `CLOSED`, `NOTHING_OPEN`, `BLANK`, or what the page ends inside, such as `<main><ul>`. */
  place: string;
  /**
   * What speaks for a cut, the strongest first. No template ends `broken`: in a tag, a script or an error message. Few end
   * in `content`, such as a `<ul>`, a `<b>` or half an item. Some end on a `list`, with no footer after it.
   */
  sign?: 'broken' | 'content' | 'list';
}

/** A document that has its `</html>` or `</body>`. */
export const CLOSED = '</html>';
/** One that lacks them, as HTML allows, and leaves nothing else open. */
export const NOTHING_OPEN = '';
/** Nothing, or a few words such as "Database error". */
export const BLANK = 'blank';

const DOCUMENT_START = /<(?:!doctype )?html[\s>]/i;
const END_TAG = /<\/html/gi;
const USUAL_END = /<\/(?:html|body)>\s*(?:$|<!--|<script)/i;
/** Markup in these is only text. */
const QUOTING_NODES = '//script/text() | //textarea/text() | //comment() | //*[@srcdoc]';
const OPEN_TAG = /<[/!]?[a-z][^<>]*$/i;
const OPEN_COMMENT = /^<!--(?!.*--!?>$)/s;
const LAST_WORDS = /(?:^|>)\s*(?:(?:PHP )?Fatal error(?:<\/b>)?:|Traceback \(most recent call last\))/m;
const NEEDS_NO_END_TAG =
  /^(?:html|head|body|p|li|d[dt]|opt(?:ion|group)|r[bpt]|rtc|t(?:head|body|foot|[rdh])|caption|col(?:group)?|plaintext|area|base|br|embed|frame|hr|img|input|link|meta|param|source|track|wbr)$/;
/** What holds a whole page or its footer, and so is what a template forgets to close. */
const LAYOUT = /^(?:div|main|section|article|aside|footer|center|font|form|table|blockquote|\w+[-:].*)$/;
const CODE = /^(?:script|style|title|textarea)$/;
/** These are items of a list even without a class. */
const ITEM = /^(?:li|tr|article)$/;
const [START_LENGTH, END_LENGTH] = [4096, 512];
const MOST_NAMED = 12;
/** Fewer like elements may be the rows of a layout. */
const LEAST_ITEMS = 4;
/** A closed list with less of the body's markup may be a footer's links. */
const MAIN_LIST_SHARE = 0.2;

/** A fragment need not close its elements, so it has an ending only if that is broken. */
export function endingOf(document: Document): Ending | undefined {
  if (document.pageType !== 'html') return undefined;
  const { source } = document.tree;
  const end = source.slice(Math.max(source.length - END_LENGTH, 0), source.length);
  if (USUAL_END.test(end)) return { place: CLOSED };
  if (source.length <= END_LENGTH && !end.includes('<')) return { place: BLANK };
  const isDocument = DOCUMENT_START.test(source.slice(0, Math.min(source.length, START_LENGTH)));
  if (isDocument && hasOwnEndTag(document)) return { place: CLOSED };
  if (LAST_WORDS.test(end)) return { place: 'an error message', sign: 'broken' };
  if (endsInComment(document)) return { place: 'a comment', sign: 'broken' };
  const open = isDocument ? openAtEnd(document) : undefined;
  return open?.sign !== 'broken' && OPEN_TAG.test(end) ? { place: 'a tag', sign: 'broken' } : open;
}

/** Settles most pages before they are parsed. */
export const endsAsUsual = (bytes: Uint8Array) => USUAL_END.test(String.fromCharCode(...bytes.subarray(-END_LENGTH)));

/** The reason for which a page with this ending fails. */
export function cutShort({ place }: Ending): string {
  if (place === BLANK) return 'the page is cut short, as it has no markup';
  return `the page is cut short, as it ${place === NOTHING_OPEN ? 'lacks its </html>' : `ends inside ${place}`}`;
}

function hasOwnEndTag(document: Document): boolean {
  const { tree } = document;
  const countIn = (start: number, stop: number) => tree.source.slice(start, stop).match(END_TAG)?.length ?? 0;
  const all = countIn(0, tree.source.length);
  const quoted = all > 0 ? document.xpath(QUOTING_NODES) : [];
  return all > quoted.reduce((sum, { index }) => sum + countIn(tree.start(index), tree.stop(index)), 0);
}

function endsInComment(document: Document): boolean {
  const { tree } = document;
  if (!tree.source.view.includes('<!--')) return false;
  const [last] = document.xpath('(//comment())[last()]');
  return last !== undefined && OPEN_COMMENT.test(tree.source.slice(tree.start(last.index), tree.stop(last.index)));
}

function openAtEnd(document: Document): Ending {
  const { tree } = document;
  const open: string[] = [];
  let [isOpen, isOnList, isInItem, bodyStart] = [true, false, false, 0];
  const sizeOf = ({ index }: Node) => tree.stop(index) - tree.start(index);
  const isWritten = ({ index, childNodes }: Node) => !tree.isImplied(index) || childNodes.length > 0;
  for (let parent: Node = document; ; ) {
    const siblings: Node[] = parent.children.filter(isWritten);
    const node = siblings.at(-1);
    if (!node) break;
    const { index, name } = node;
    const isImplied = tree.isImplied(index);
    // Servers send the head ahead, before the work that may fail.
    if (name === 'head' && !isImplied) return { place: '<head>', sign: 'content' };
    if (name === 'body' && !isImplied) bodyStart = tree.start(index);
    const run = isImplied ? [] : runAtEnd(siblings);
    if (run.length > 1) {
      const share = (tree.source.length - tree.start(run[0].index)) / (tree.source.length - bodyStart);
      isOnList ||= isOpen || share > MAIN_LIST_SHARE;
    }
    if (!isImplied && !NEEDS_NO_END_TAG.test(name)) {
      isOpen &&= !hasEndTag(tree, index) && tree.stop(index) >= tree.source.length;
      if (isOpen) open.push(name);
      isInItem ||= isOpen && run.length >= LEAST_ITEMS && run.every((item) => sizeOf(item) >= sizeOf(node));
    }
    parent = node;
  }
  const place = open.slice(0, MOST_NAMED).map((name) => `<${name}>`);
  const innermost = open.at(-1) ?? 'div';
  const sign = CODE.test(innermost) ? 'broken' : LAYOUT.test(innermost) && !isInItem ? undefined : 'content';
  return { place: place.join(''), sign: sign ?? (isOnList ? 'list' : undefined) };
}

/** The like elements that some siblings end with. Rows may be striped, so one class in common will do. */
function runAtEnd(siblings: Node[]): Node[] {
  const last = siblings.at(-1) as Node;
  const classesOf = (node: Node): string[] => node.attr('class')?.match(/\S+/g) ?? [];
  const classes = classesOf(last);
  const isLike = (node: Node) =>
    node.name === last.name && (ITEM.test(node.name) || classesOf(node).some((name) => classes.includes(name)));
  return siblings.slice(siblings.findLastIndex((node) => !isLike(node)) + 1);
}
