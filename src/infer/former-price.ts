import { AttributeKey, getAttribute } from '../tree/attributes.ts';
import { ROOT } from '../tree/layout.ts';
import type { Outline } from './selectors/outline.ts';

const LONGEST_PRICE = 40;
const STYLE = new AttributeKey('style');
const STRUCK =
  /line-?through|strike|(?<![a-z])(?:old|was|compare)[\w-]{0,4}price|price[_-]{0,2}(?:old|was|compare)|(?:^|,)(?:was|rrp|msrp|list-?price)[, ]/i;
/** One number, and at most a currency or a unit. */
const AMOUNT = /^[\d.,'’]+\D{0,12}$/;
/** Such as the user name "sofia631". No currency has so many letters. */
const NAME_WITH_DIGITS = /^(?:\p{LC}[._-]?){4,}\d+\w*$/u;
/** Such as the user name "was22". */
const WORD_WITH_DIGITS = /^\p{Ll}+\d+$/u;
/** At the end of the squeezed text before the first digit. */
const LABEL = /(?:^|[^\p{L}])(?:was|statt|rrp|msrp|uvp|(?:list|old|original)price)[:：]?\p{Sc}?$/iu;

/** Whether an element holds a number that is struck out, or that a class or a label marks as not the price to pay. */
export function isFormerPrice(outline: Outline, element: number): boolean {
  const { tree, letters, offsets } = outline;
  const length = outline.length(element);
  const digit = length < LONGEST_PRICE ? letters.slice(offsets[element], offsets[element] + length).search(/\d/) : -1;
  if (digit === -1 || !AMOUNT.test(letters.slice(offsets[element] + digit, offsets[element] + length))) return false;
  if (outline.children(element).length === 0 && NAME_WITH_DIGITS.test(outline.text(element))) return false;
  const isLabelled = (id: number) =>
    LABEL.test(letters.slice(offsets[id], offsets[element] + digit)) && !WORD_WITH_DIGITS.test(outline.text(element));
  const isStruck = (id: number) =>
    /^(?:s|del|strike)$/.test(outline.name(id)) ||
    STRUCK.test(`${outline.classes(id)} ${getAttribute(tree, id, STYLE) ?? ''}`);
  // Only what holds no other number speaks for this one.
  const digitsIn = (id: number) => outline.lettersOf(id).replace(/\D/g, '');
  let id = element;
  for (; id !== ROOT && outline.length(id) < LONGEST_PRICE && digitsIn(id) === digitsIn(element); id = tree.parent(id))
    if (isStruck(id) || isLabelled(id)) return true;
  const before = outline.previous(element);
  return before > ROOT && outline.length(before) < LONGEST_PRICE && LABEL.test(outline.text(before).replace(/ /g, ''));
}
