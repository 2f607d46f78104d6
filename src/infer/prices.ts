// The prices that a page shows, each with how likely it is to be what one pays now for the page's own product.
import { lazy } from '../base/lazy.ts';
import { Unreadable } from '../base/unreadable.ts';
import { AttributeKey, getAttribute } from '../tree/attributes.ts';
import { Kind, NONE } from '../tree/layout.ts';
import { oneLineText } from '../tree/readable-text.ts';
import { Tag } from '../tree/tags.ts';
import { textValue } from '../tree/text-content.ts';
import type { Tree } from '../tree/tree.ts';
import { holds } from './content/landmarks.ts';
import { type Box, type Outline, Within } from './content/outline.ts';
import { currencyBeside } from './numbers/currency.ts';
import { groupsApart } from './numbers/element-text.ts';
import { plainText } from './numbers/plain-text.ts';
import { readNumber } from './numbers/read.ts';
import { withPricesInFull } from './numbers/short-prices.ts';
import {
  AFTERTHOUGHT,
  CURRENT_NAME,
  ELSEWHERE_NAME,
  FORMER_NAME,
  FORMER_TEXT,
  isOtherAmount,
  LIST_PRICE,
  OTHER_NAME,
  PRICE_LABEL,
  PRICE_NAME,
  REGULAR,
} from './price-words.ts';
import { favourTaxed } from './tax.ts';

export interface ShownPrice {
  amount: number;
  /** The sign, code or name beside it. */
  currency: string | undefined;
  box: Box;
  /** The index of the block that it is in. */
  block: number;
  /** The amount with the words that belong to it. */
  line: string;
  /** Whether it is struck out, or named as the old or the list price. */
  isFormer: boolean;
  /** Whether it is a former price only if a lower one stands beside it, as one of the class "regular-price" is. */
  isFormerIfReduced?: boolean;
  /** Whether the page has several like it with other amounts, as the cards of a listing are. */
  isRepeated: boolean;
  /** If it is without tax, the amount beside it that has the tax. */
  withTax?: number;
  /** Above 0 where more speaks for it than against it. */
  score: number;
}

/** What a page tells about how its amounts are written. */
interface Reading {
  locale: string | undefined;
  isInPounds(): boolean;
}

const [CLASS, ID, ITEMPROP, STYLE, TEST_ID] = 'class id itemprop style data-testid'
  .split(' ')
  .map((name) => new AttributeKey(name));
/** In characters, and in nodes and attributes. */
const [LONGEST_PRICE, LONGEST_LINE, LARGEST_BOX] = [48, 90, 120];
/** A price in a link is that of another product. */
export const IN_LINK_COST = 2.5;
export const OTHER_AMOUNT_COST = 3;
const LEVELS = 4;
const FURTHEST_LEVEL = 14;
const DIGITS = /\d(?:[\d.,' ⁰¹²³⁴-⁹]*[\d⁰¹²³⁴-⁹])?/g;
/** Between two amounts, what belongs to the first: the likes of "/ kg" or "off". */
const SUFFIX = /^[^(+&|,]*?(?:(?:\/|per ) ?\p{L}+|off\b)/u;
/** By how much the lower of two prices side by side may score less, and still be taken for the reduced one. */
const CLOSE_SCORES = 0.6;

/** `null` for a text that is no one amount. */
export function amountIn(text: unknown, locale: string | undefined, isData: boolean): number | null {
  try {
    const amount = readNumber(text, { locale: undefined, likelyLocale: () => locale, isData }, true);
    return amount > 0 ? amount : null;
  } catch (error) {
    if (error instanceof Unreadable) return null;
    throw error;
  }
}

/** In the order of the page. `headline` is the index of the block that names the product, or NONE. */
export function shownPrices(outline: Outline, headline: number, locale: string | undefined): ShownPrice[] {
  const { tree, boxes, blocks } = outline;
  const names = new Names(tree);
  const reading = { locale, isInPounds: lazy(() => locale === 'en-GB' || showsPounds(outline)) };
  const prices: ShownPrice[] = [];
  /** Boxes with an amount in them already. One around those can add only cents, or a currency. */
  const holders = new Map<Box, ShownPrice[]>();
  for (const box of boxes.toReversed()) {
    const inner = holders.get(box) ?? [];
    const hasDigits = box.size > 0 && box.size <= LONGEST_PRICE && hasDigitsIn(outline, box);
    const price =
      hasDigits && tree.end(box.id) - box.id <= LARGEST_BOX ? priceIn(tree, box, inner, names, reading) : null;
    const own = price === null ? inner : [price];
    if (box.parent === null || box.parent.size > LONGEST_PRICE) prices.push(...own);
    else if (own.length > 0) holders.set(box.parent, [...(holders.get(box.parent) ?? []), ...own]);
  }
  const all = [...prices.reverse(), ...loosePrices(outline, prices, reading)].sort((a, b) => a.block - b.block);
  for (const price of all) judge(tree, price, names, headline);
  markRepeated(all, names);
  for (const price of all) price.score += placeScore(price, headline, blocks.length) - (price.isRepeated ? 2 : 0);
  favourReduced(all);
  favourTaxed(all);
  return all;
}

function showsPounds({ tree, blocks, leaves }: Outline): boolean {
  return leaves.some(
    ({ id, block }) => tree.kind(id) === Kind.Text && blocks[block].digits > 0 && textValue(tree, id).includes('£'),
  );
}

/** Amounts with no element of their own, as in "Was £30, now £20". */
function loosePrices(
  { tree, blocks, leaves }: Outline,
  boxed: ShownPrice[],
  { locale, isInPounds }: Reading,
): ShownPrice[] {
  const taken = new Set<Box | null | undefined>(boxed.map(({ box }) => box));
  return leaves.flatMap(({ id, box, block }) => {
    if (tree.kind(id) !== Kind.Text || blocks[block].digits === 0 || blocks[block].size > LONGEST_LINE) return [];
    if (box.heading !== NONE || taken.has(box) || taken.has(box.parent) || taken.has(box.parent?.parent)) return [];
    const text = withPricesInFull(plainText(textValue(tree, id).replace(/\s+/g, ' ')), isInPounds);
    const found = amountsWithCurrency(text);
    let start = 0;
    return found.flatMap(({ digits, stop, currency }, at) => {
      const end = at === found.length - 1 ? text.length : stop + suffixLength(text.slice(stop, found[at + 1].start));
      const line = text.slice(start, end).trim();
      start = end;
      const amount = amountIn(`${currency} ${digits}`, locale, false);
      return amount === null ? [] : { ...unjudged(amount, currency, box), block, line, score: -0.5 };
    });
  });
}

const suffixLength = (between: string) => SUFFIX.exec(between)?.[0].length ?? 0;

function amountsWithCurrency(plain: string) {
  return [...plain.matchAll(DIGITS)].flatMap(({ 0: digits, index: start }) => {
    const stop = start + digits.length;
    const currency = currencyBeside(plain.slice(0, start), plain.slice(stop));
    return currency === undefined ? [] : { digits, start, stop, currency };
  });
}

function unjudged(amount: number, currency: string | undefined, box: Box): ShownPrice {
  return { amount, currency, box, block: box.firstBlock, line: '', isFormer: false, isRepeated: false, score: 0 };
}

/** The cards of other products all look the same, each with an amount of its own. */
function markRepeated(prices: ShownPrice[], names: Names): void {
  const alike = new Map<string, Map<Box, number>>();
  const formOf = ({ box }: ShownPrice) => `${box.depth} ${names.of(box)} ${names.of(box.wider)}`;
  for (const price of prices) {
    // So do the rows of one offer, but for their labels.
    if (FORMER_TEXT.test(price.line) || isOtherAmount(price.line)) continue;
    alike.set(formOf(price), (alike.get(formOf(price)) ?? new Map<Box, number>()).set(price.box.wider, price.amount));
  }
  const repeated = new Set(
    [...alike].filter(([, amounts]) => new Set(amounts.values()).size >= 3).map(([form]) => form),
  );
  for (const price of prices) price.isRepeated = repeated.has(formOf(price));
}

/** A style sheet may be all that strikes out a former price. Where nothing else decides, the lower one after it is paid. */
function favourReduced(prices: ShownPrice[]): void {
  for (let at = 1; at < prices.length; at++) {
    const [first, second] = [prices[at - 1], prices[at]];
    const isPair = second.block - first.block <= 2 && second.currency === first.currency && !second.isRepeated;
    const isReduced = second.amount < first.amount && second.amount > first.amount / 2;
    if (isPair && isReduced && first.score - second.score < CLOSE_SCORES)
      second.score = Math.max(second.score, first.score + 0.1);
  }
}

function hasDigitsIn({ blocks }: Outline, { firstBlock, stopBlock }: Box): boolean {
  for (let index = firstBlock; index < stopBlock; index++) if (blocks[index].digits > 0) return true;
  return false;
}

function priceIn(
  tree: Tree,
  box: Box,
  inner: ShownPrice[],
  names: Names,
  { locale, isInPounds }: Reading,
): ShownPrice | null {
  if (
    inner.length > 1 &&
    inner.some(({ currency }) => currency !== undefined) &&
    inner.every(({ amount }) => amount % 1 !== 0 || amount > 99)
  )
    return null;
  const written = groupsApart(tree, box.id, oneLineText(tree, box.id));
  const mayBePence = () => PRICE_NAME.test(`${names.of(box)} ${written.toLowerCase()}`) || isInPounds();
  const plainAsWritten = plainText(written);
  const plain = withPricesInFull(plainAsWritten, mayBePence);
  // Only the written text has the line breaks that keep two numbers apart.
  const text = plain === plainAsWritten ? written : plain;
  const currency = amountsWithCurrency(plain).at(0)?.currency;
  const isNamed = PRICE_LABEL.test(plain) || (/^[\d\s.,:'–⁰¹²³⁴-⁹-]+$/.test(plain) && PRICE_NAME.test(names.of(box)));
  const amount =
    currency !== undefined || isNamed
      ? (amountIn(text, locale, false) ?? withCentsApart(text, locale) ?? startOfRange(text, locale))
      : null;
  if (amount === null) return null;
  // The innermost box of an amount says the most about it.
  const same = inner.find((price) => price.amount === amount);
  if (same === undefined) return unjudged(amount, currency, box);
  same.currency ??= currency;
  return inner.every((price) => price === same || price.currency === undefined) ? same : null;
}

/** Two digits after a whole amount, in an element of their own, are its cents. */
function withCentsApart(text: string, locale: string | undefined): number | null {
  const [, whole, cents] = /^\D*?(\d[\d.,]*)(?: |(?=[⁰¹²³⁴-⁹]))([\d⁰¹²³⁴-⁹]{2})\D{0,4}$/.exec(text) ?? [];
  const amount = whole === undefined || text.includes('%') ? null : amountIn(whole, locale, false);
  return amount === null || amount % 1 !== 0 ? null : Number(`${amount}.${cents.normalize('NFKC')}`);
}

/** Variants and sellers are summed up as "€5 – €8". */
function startOfRange(text: string, locale: string | undefined): number | null {
  const [low, high, ...rest] = text.split(/[-–—~]/).map((part) => amountIn(part, locale, false));
  return rest.length === 0 && low && high && low < high && !text.includes('%') ? low : null;
}

/** By the names of the boxes around it, and the words beside it. */
function judge(tree: Tree, price: ShownPrice, names: Names, headline: number): void {
  const { box } = price;
  let near = '';
  let far = '';
  const isLoose = price.line !== '';
  for (
    let around: Box | null = box, level = 0;
    around?.parent && level < FURTHEST_LEVEL;
    around = around.parent, level++
  ) {
    const tag = tree.tag(around.id);
    const isStruck =
      tag === Tag.del ||
      tag === Tag.s ||
      tag === Tag.strike ||
      getAttribute(tree, around.id, STYLE)?.includes('line-through');
    const text =
      around.size <= LONGEST_LINE && level < LEVELS && tree.end(around.id) - around.id <= LARGEST_BOX
        ? plainText(oneLineText(tree, around.id))
        : null;
    // Words belong to this price as long as no other amount stands among them.
    const isOwn = text !== null && (level === 0 || (text.match(/\d+(?:[.,' ]\d+)*(?! ?%|[.,]?\d)/g)?.length ?? 0) <= 1);
    if (isOwn) near += ` ${names.of(around)}`;
    // A box with the product's name in it is the whole offer, and its words are about other things too.
    if (isOwn && !isLoose && (level === 0 || !holds(around, headline))) price.line = text;
    if (isStruck) price.isFormer = true;
    far += ` ${names.of(around)}`;
    if (level === LEVELS && PRICE_NAME.test(far)) price.score += 1;
  }
  const isListPrice = LIST_PRICE.test(price.line);
  price.isFormer ||= FORMER_TEXT.test(price.line.replace(LIST_PRICE, ''));
  const hasFormerName = FORMER_NAME.test(near.replace(/\blist (?:item|inline|unstyled|group)/g, ''));
  price.isFormerIfReduced = !price.isFormer && (hasFormerName || isListPrice || REGULAR.test(`${near} ${price.line}`));
  price.isFormer ||= hasFormerName || isListPrice;
  if (PRICE_NAME.test(near)) price.score += 1;
  if (CURRENT_NAME.test(near)) price.score += 0.7;
  if (price.currency === undefined && !PRICE_LABEL.test(price.line)) price.score -= 1;
  if (OTHER_NAME.test(near.replace(/\b(?:including|incl?|with|final) tax\b/g, ''))) price.score -= 1.5;
  if (isOtherAmount(price.line)) price.score -= OTHER_AMOUNT_COST;
  if (ELSEWHERE_NAME.test(far)) price.score -= 2;
  if (box.within & (Within.Link | Within.Navigation)) price.score -= IN_LINK_COST;
  if ((isLoose ? price.line.replace(AFTERTHOUGHT, '').length : box.size) > LONGEST_PRICE / 2)
    price.score -= isLoose ? 0.5 : 1;
}

/** A product's price stands soon after its name, in a box that holds both and little else. */
function placeScore({ box, block }: ShownPrice, headline: number, blocks: number): number {
  if (headline === NONE) return 0.5 - block / blocks;
  // As in "The best ferns under $5".
  if (block === headline && box.id === box.heading) return -3;
  let common = box;
  for (let level = 0; level < 2 * FURTHEST_LEVEL && !holds(common, headline); level++) common = common.wider;
  const distance = block >= headline ? block - headline : 3 * (headline - block);
  return 3 - 0.5 * Math.log2(1 + distance) - (common.stopBlock - common.firstBlock) / blocks;
}

/** The names of boxes, as lower-case words. */
export class Names {
  private readonly tree: Tree;
  private readonly known = new Map<Box, string>();

  constructor(tree: Tree) {
    this.tree = tree;
  }

  of(box: Box): string {
    let names = this.known.get(box);
    if (names === undefined) {
      const written = [CLASS, ID, ITEMPROP, TEST_ID].map((key) => getAttribute(this.tree, box.id, key) ?? '').join(' ');
      names = written.replace(/(?<=[a-z])(?=[A-Z])|[^a-zA-Z]+/g, ' ').toLowerCase();
      this.known.set(box, names);
    }
    return names;
  }
}
