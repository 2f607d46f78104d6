// A product that costs nothing shows no amount, so that the first one on its page is that of an add-on.
import { type Box, type Outline, Within } from '../../infer/content/outline.ts';
import { CURRENCY } from '../../infer/numbers/currency.ts';
import { plainText } from '../../infer/numbers/plain-text.ts';
import { isOtherAmount, OTHER_NAME, PRICE_NAME } from '../../infer/price-words.ts';
import { Names, type ShownPrice } from '../../infer/prices.ts';
import { NONE } from '../../tree/layout.ts';
import { oneLineText } from '../../tree/readable-text.ts';
import { Tag } from '../../tree/tags.ts';
import type { Pricing } from './price.ts';

const WORD =
  'free(?: of charge)?|gr[aá]tis|gratuit[eoa]?|kostenlos|za darmo|zdarma|ücretsiz|бесплатно|مجاني|無料|免费|무료';
const ZERO = `(?<sign>${CURRENCY}) ?0(?:[.,]00)?|0(?:[.,]00)? ?(?<suffix>${CURRENCY})`;
const NO_COST = new RegExp(`^(?<before>.*[ :])?(?:${WORD}|${ZERO})!?$`, 'iu');
/** In blocks after the headline: how far off it may stand if it is named as a price, and if not. */
const [FAR, NEAR] = [12, 3];
/** In characters. */
const [LONGEST_LINE, LONGEST_LABEL] = [30, 12];
/** In nodes and attributes. */
const LARGEST_LINE = 40;

/** The pricing of a page that says "Free" or shows a zero where the price belongs, or else `null`. */
export function freePricing(outline: Outline, headline: number, prices: ShownPrice[]): Pricing | null {
  const { tree, blocks } = outline;
  if (headline === NONE) return null;
  const names = new Names(tree);
  const textOf = ({ id, size }: Box) =>
    size <= LONGEST_LINE && tree.end(id) - id <= LARGEST_LINE ? plainText(oneLineText(tree, id)) : '';
  const payable = prices.filter(({ isFormer, isRepeated, score }) => !isFormer && !isRepeated && score > 0);
  const stop = Math.min(headline + FAR + 1, payable.find(({ block }) => block > headline)?.block ?? blocks.length);
  for (let index = headline + 1; index < stop; index++) {
    const { box } = blocks[index];
    const groups = NO_COST.exec(textOf(box.block))?.groups;
    if (groups === undefined || box.within & (Within.Link | Within.Navigation | Within.Heading)) continue;
    const former = prices.find(({ isFormer, block }) => isFormer && Math.abs(block - index) <= 1);
    const label = (groups.before ?? labelBefore(blocks[index - 1].box.block)).toLowerCase();
    const ownNames = `${names.of(box)} ${names.of(box.block)}`;
    const isNamed = PRICE_NAME.test(`${ownNames} ${label}`);
    // As in "Delivery: free" and "Size: free".
    const isOfOther = isOtherAmount(label) || (label !== '' && !PRICE_NAME.test(label) && former?.block !== index);
    if (isOfOther || OTHER_NAME.test(ownNames) || (!isNamed && index > headline + NEAR)) continue;
    // A zero may only wait for a script to fill it in, and a badge may stand right before the price.
    const isZero = (groups.sign ?? groups.suffix) !== undefined;
    const isRival = ({ block, line }: ShownPrice) =>
      (block === index + 1 && blocks[block].size <= LONGEST_LABEL) ||
      (isZero && (!/\p{L}{4}/u.test(line) || PRICE_NAME.test(line.toLowerCase())));
    if (payable.some(isRival)) return null;
    return { price: 0, regularPrice: former?.amount ?? null, offer: undefined, shown: undefined };
  }
  return null;

  function labelBefore(box: Box): string {
    const text = textOf(box);
    const isLabel = [Tag.dt, Tag.th, Tag.td].includes(tree.tag(box.id)) || text.endsWith(':') || isOtherAmount(text);
    return isLabel ? text : '';
  }
}

const ADD_ON = /^(?:add|plus)\b|\b(?:add-?ons?|optional|extra|upgrade|warranty|gift ?wrap\w*|aufpreis|zubehör)\b/i;
/** How far above an amount its label may be. */
const HIGHEST_LABEL = 3;

/** Whether a price is that of something to tick or to add. Variants have labels too, but come several at once. */
export function isAddOn({ tree }: Outline, { box, line, isRepeated }: ShownPrice): boolean {
  if (ADD_ON.test(line)) return true;
  for (let level = 0, outer: Box | null = box; outer && level < HIGHEST_LABEL; level++, outer = outer.parent) {
    if (tree.tag(outer.id) !== Tag.label) continue;
    const text = oneLineText(tree, outer.id).toLowerCase();
    return !isRepeated && /\p{L}{4}/u.test(text) && !PRICE_NAME.test(text);
  }
  return false;
}
