// Each of these takes an element and its text on one line, and marks in that text where its numbers part.
import { AttributeKey, getAttribute } from '../../tree/attributes.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import { readableText } from '../../tree/readable-text.ts';
import { Tag } from '../../tree/tags.ts';
import { textContent } from '../../tree/text-content.ts';
import type { Tree } from '../../tree/tree.ts';
import { LONGEST_PRICE, RAISED_DIGITS } from './numerals.ts';

const CLASS = new AttributeKey('class');
const LONGEST_NUMBER = 20;
const NAMED_CENTS = /(?<![a-z])(?:cents?|centimes|centavos|decimals?|fraction|pence|penny)(?![a-z])/i;
const CENTS_CLASS = new RegExp(`${NAMED_CENTS.source}|(?<![a-z])sup(?:er(?:script)?)?(?![a-z])`, 'i');
const BARE_PRICE = /^\d(?:[\d.,]*\d)? \d\d$/;

/** `$19<sup>99</sup>` must not be read as 1999, so digits in different elements or lines are kept apart. */
export function digitsApart(tree: Tree, id: number, text: string): string {
  if (tree.end(id) <= id + 2) return text;
  const lines = /\d \d{3}/.test(text) ? readableText(tree, id) : '';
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
}

/** For a number that no further rule picks out: the space in `<s>299</s> <b>199</b>` does not group thousands. */
export function groupsApart(tree: Tree, id: number, line: string): string {
  const text = withCentsRaised(tree, id, digitsApart(tree, id, line));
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
}

/** Writes the cents of `$24<sup>99</sup>` as raised digits, which is how the number's reader knows them. */
function withCentsRaised(tree: Tree, root: number, text: string): string {
  if (tree.end(root) <= root + 2 || text.length > LONGEST_PRICE || !/\d \d\d/.test(text)) return text;
  let marked = text;
  for (let id = root + 1; id < tree.end(root); id++) {
    const cents = isSetAsCents(tree, id) ? /^\s*(\d\d)(?![\d.,]| ?%)/.exec(textContent(tree, id))?.[1] : undefined;
    if (cents === undefined) continue;
    // With no currency, only a class tells cents from a power or a footnote.
    if (BARE_PRICE.test(text) && NAMED_CENTS.test(getAttribute(tree, id, CLASS) ?? '')) return text.replace(' ', '. ');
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
