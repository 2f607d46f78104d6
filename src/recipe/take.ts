import { UsageError } from '../base/errors.ts';
import { oneLine } from '../base/whitespace.ts';
import { Node } from '../dom/node.ts';
import { AttributeKey, findAttribute, getAttribute } from '../tree/attributes.ts';
import { Kind, NONE } from '../tree/layout.ts';
import { oneLineText, readableText } from '../tree/readable-text.ts';
import { innerHtml, outerHtml } from '../tree/serialize.ts';
import { Tag } from '../tree/tags.ts';
import { textContent } from '../tree/text-content.ts';
import type { Tree } from '../tree/tree.ts';
import { LONGEST_PRICE, RAISED_DIGITS } from './values/numerals.ts';

export const TAKE_NAMES = ['text', 'lines', 'raw', 'html', 'inner'] as const;
export type TakeName = (typeof TAKE_NAMES)[number];
export type Take = (tree: Tree, id: number) => string;

const LONGEST_NUMBER = 20;
const CENTS_CLASS =
  /(?<![a-z])(?:cents?|centimes|centavos|decimals?|fraction|pence|penny|sup(?:er(?:script)?)?)(?![a-z])/i;
const ISO_DAY = /^[12]\d{3}-\d\d-\d\d(?:[T ](?:[01]\d|2[0-3]):[0-5]\d(?::[\d.]+)?(?:Z|[-+]\d\d:?\d\d)?)?$/;
const [CLASS, CONTENT, DATETIME, HREF, SRC] = ['class', 'content', 'datetime', 'href', 'src'].map(
  (name) => new AttributeKey(name),
);

export const TAKES: Record<TakeName, Take> = {
  text: (tree, id) => (tree.htmlTag(id) === Tag.meta ? oneLine(metaContent(tree, id)) : oneLineText(tree, id)),
  lines: (tree, id) => (tree.htmlTag(id) === Tag.meta ? metaContent(tree, id) : readableText(tree, id)),
  raw: textContent,
  html: outerHtml,
  inner: innerHtml,
};

/** For JSON, whose strings must keep their whitespace. */
export const takeVerbatim: Take = (tree, id) =>
  tree.htmlTag(id) === Tag.meta ? metaContent(tree, id) : textContent(tree, id);

/** For URLs: where a link or a picture points. Line breaks are kept for the URL parser, which drops them. */
export const takeTarget: Take = (tree, id) =>
  (tree.kind(id) === Kind.Element ? (getAttribute(tree, id, HREF) ?? getAttribute(tree, id, SRC)) : null) ??
  TAKES.lines(tree, id);

/** For numbers: `$19<sup>99</sup>` must not be read as 1999, so digits in different elements or lines are kept apart. */
export const takeDigitsApart: Take = (tree, id) => {
  const text = TAKES.text(tree, id);
  if (tree.end(id) <= id + 2) return text;
  const lines = /\d \d{3}/.test(text) ? TAKES.lines(tree, id) : '';
  if (/\d[\n\t]+\d{3}/.test(lines)) return lines;
  let previous = NONE;
  for (let inner = id + 1; inner < tree.end(id); inner++) {
    if (tree.kind(inner) !== Kind.Text) continue;
    if (previous !== NONE && tree.parent(previous) !== tree.parent(inner)) {
      const head = /^\d+/.exec(textContent(tree, inner))?.[0];
      const tail = head && /\d+$/.exec(textContent(tree, previous).slice(-LONGEST_NUMBER))?.[0];
      if (tail && text.includes(tail + head)) return text.replace(tail + head, `${tail} ${head}`);
    }
    previous = inner;
  }
  return text;
};

/** For a number that no further rule picks out: the space in `<s>299</s> <b>199</b>` does not group thousands. */
export const takeGroupsApart: Take = (tree, id) => {
  const text = withCentsRaised(tree, id, takeDigitsApart(tree, id));
  if (tree.end(id) <= id + 2 || !/\d\s\d{3}/.test(text)) return text;
  let parentOfDigit = NONE;
  for (let inner = id + 1; inner < tree.end(id); inner++) {
    const piece = tree.kind(inner) === Kind.Text ? textContent(tree, inner).trim() : '';
    if (piece === '') continue;
    const parent = tree.parent(inner);
    if (parentOfDigit !== NONE && parentOfDigit !== parent && /^\d{3}/.test(piece)) {
      return text.replace(/(?<=\d)\s(?=\d{3})/g, '\n');
    }
    parentOfDigit = /\d/.test(piece.slice(-1)) ? parent : NONE;
  }
  return text;
};

/** Writes the cents of `$24<sup>99</sup>` as raised digits, which is how the number's reader knows them. */
function withCentsRaised(tree: Tree, root: number, text: string): string {
  if (tree.end(root) <= root + 2 || text.length > LONGEST_PRICE || !/\d \d\d/.test(text)) return text;
  let marked = text;
  for (let id = root + 1; id < tree.end(root); id++) {
    const cents = isSetAsCents(tree, id) ? /^\s*(\d\d)(?![\d.,]| ?%)/.exec(textContent(tree, id))?.[1] : undefined;
    if (cents === undefined) continue;
    const raised = cents.replace(/\d/g, (digit) => RAISED_DIGITS[+digit]);
    marked = marked.replace(new RegExp(`(?<=\\d) ${cents}(?![\\d.,%])`), raised);
  }
  return marked;
}

function isSetAsCents(tree: Tree, id: number): boolean {
  const tag = tree.htmlTag(id);
  if (tag === Tag.none || tag === Tag.sup) return tag === Tag.sup;
  // Small print is cents only where it is two digits and no word.
  const isSmall = tag === Tag.small || tag === Tag.sub || CENTS_CLASS.test(getAttribute(tree, id, CLASS) ?? '');
  return isSmall && /^\s*\d\d\s*\p{Sc}?\s*$/u.test(textContent(tree, id));
}

/** For dates: `<time datetime>` holds the date that its text may only hint at, as in "2 days ago". */
export const takeDate: Take = (tree, id) => {
  const text = TAKES.text(tree, id);
  if (tree.kind(id) !== Kind.Element) return text;
  let holder = id;
  while (holder < tree.end(id) && findAttribute(tree, holder, DATETIME) === NONE) holder++;
  if (holder === tree.end(id)) return text;
  // Digits outside that element may be another date.
  if (holder !== id && /\d/.test(text.replace(TAKES.text(tree, holder), ''))) return text;
  const stated = (getAttribute(tree, holder, DATETIME) as string).trim();
  return ISO_DAY.test(stated) || (/\d{4}\D|\D\d{4}/.test(stated) && !/\d{4}/.test(text)) ? stated : text;
};

function metaContent(tree: Tree, id: number): string {
  return getAttribute(tree, id, CONTENT) ?? '';
}

/** A node as a string, as a recipe's `take` gives it. */
export function take(node: Node, how: TakeName = 'text'): string {
  if (!Object.hasOwn(TAKES, how)) throw new UsageError(`take must be one of ${TAKE_NAMES.join(', ')}, not "${how}"`);
  if (!(node instanceof Node)) throw new UsageError('take needs one node, such as document.css(selector)[0]');
  return TAKES[how](node.tree, node.index);
}
