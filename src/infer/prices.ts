// The prices that a page shows, each with how likely it is to be what one pays now for the page's own product.
import { Unreadable } from '../base/unreadable.ts';
import { AttributeKey, getAttribute } from '../tree/attributes.ts';
import { NONE } from '../tree/layout.ts';
import { oneLineText } from '../tree/readable-text.ts';
import { Tag } from '../tree/tags.ts';
import type { Tree } from '../tree/tree.ts';
import { type Box, type Outline, Within } from './content/outline.ts';
import { currencyBeside } from './numbers/currency.ts';
import { groupsApart } from './numbers/element-text.ts';
import { plainText } from './numbers/plain-text.ts';
import { readNumber } from './numbers/read.ts';

export interface ShownPrice {
  amount: number;
  /** The sign, code or name beside it. */
  currency: string | undefined;
  box: Box;
  /** Whether it is struck out, or named as the old or the list price. */
  isFormer: boolean;
  /** Whether the page has several like it with other amounts, as the cards of a listing are. */
  isRepeated: boolean;
  /** Above 0 where more speaks for it than against it. */
  score: number;
}

const [CLASS, ID, ITEMPROP, STYLE, TEST_ID] = 'class id itemprop style data-testid'
  .split(' ')
  .map((name) => new AttributeKey(name));
/** In characters, and in nodes and attributes. */
const [LONGEST_PRICE, LONGEST_LINE, LARGEST_BOX] = [48, 90, 120];
const LEVELS = 4;
const FURTHEST_LEVEL = 14;

/** Words in any of a few languages, as a pattern that matches each only whole. */
const words = (list: string) =>
  new RegExp(`(?<!\\p{L})(?:${list.trim().split(/\s+/).join('|').replaceAll('_', ' ')})(?!\\p{L})`, 'iu');
const PRICE_NAME = /price|preis|prix|precio|prezzo|preco|pret\b|prijs|\bpris|cena|cijena|fiyat|\bprc|amount|\bcost/;
const CURRENT_NAME = words('current final now sale special actual new main our offer reduced sales selling primary');
const FORMER_NAME = words(
  'old was before previous prev original compare list rrp msrp uvp strike strikethrough striked struck crossed through former retail',
);
const OTHER_NAME = words(
  'unit per shipping delivery saving savings save installment installments monthly finance financing tax excl excluding net total subtotal',
);
const ELSEWHERE_NAME =
  words(`related recommended recommendations? similar upsells? crosssell cross also recent recently viewed carousel
  accessories minicart mini menu sponsored suggestions? bundle`);
const FORMER_TEXT =
  words(`was rrp msrp list_price original_price originally compare_at previously uvp statt vorher avant au_lieu_de antes
  anterior pvpr listino anziché adviesprijs vechi prp původně było старая`);
const OTHER_TEXT =
  words(`save savings? off shipping delivery postage over orders? month mo monthly payments installments? deposit fee excl? excluding
  approx approximately estimate est versand sparen ersparnis ohne zzgl monat livraison économisez mois ht envío ahorr[ao]s? cuotas?
  mes spedizione risparmi[oa]? portes poupe frete livrare bez доставка экономия 送料`);
const UNIT_PRICE =
  /(?:\/|\b(?:per|pro|je|par|por|al|le) ) ?(?:\d+ ?)?(?:k?g|m?l|kilo|lit(?:er|re|ro)|lb|(?:fl\.? )?oz|m²|m2|count|ct|wash|sheet)(?!\p{L})|\d ?x ?\p{Sc}|\dx /iu;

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
  const prices: ShownPrice[] = [];
  /** Boxes with an amount in them already. One around those can add only cents, or a currency. */
  const holders = new Map<Box, ShownPrice[]>();
  for (const box of boxes.toReversed()) {
    const inner = holders.get(box) ?? [];
    const hasDigits = box.size > 0 && box.size <= LONGEST_PRICE && hasDigitsIn(outline, box);
    const price =
      hasDigits && tree.end(box.id) - box.id <= LARGEST_BOX ? priceIn(tree, box, inner, names, locale) : null;
    const own = price === null ? inner : [price];
    if (box.parent === null || box.parent.size > LONGEST_PRICE) prices.push(...own);
    else if (own.length > 0) holders.set(box.parent, [...(holders.get(box.parent) ?? []), ...own]);
  }
  prices.reverse();
  // The cards of other products all look the same, each with an amount of its own.
  const alike = new Map<string, Map<Box, number>>();
  const formOf = ({ box }: ShownPrice) => `${box.depth} ${names.of(box)} ${names.of(box.wider)}`;
  for (const price of prices) {
    alike.set(formOf(price), (alike.get(formOf(price)) ?? new Map<Box, number>()).set(price.box.wider, price.amount));
  }
  const repeated = new Set(
    [...alike].filter(([, amounts]) => new Set(amounts.values()).size >= 3).map(([form]) => form),
  );
  for (const price of prices) {
    price.isRepeated = repeated.has(formOf(price));
    judge(tree, price, names);
    price.score += placeScore(price.box, headline, blocks.length) - (price.isRepeated ? 2 : 0);
  }
  return prices;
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
  locale: string | undefined,
): ShownPrice | null {
  if (
    inner.length > 1 &&
    inner.some(({ currency }) => currency !== undefined) &&
    inner.every(({ amount }) => amount % 1 !== 0 || amount > 99)
  )
    return null;
  const text = groupsApart(tree, box.id, oneLineText(tree, box.id));
  const plain = plainText(text);
  let currency: string | undefined;
  for (const { 0: digits, index } of plain.matchAll(/\d(?:[\d.,' ⁰¹²³⁴-⁹]*[\d⁰¹²³⁴-⁹])?/g)) {
    currency ??= currencyBeside(plain.slice(0, index), plain.slice(index + digits.length));
  }
  const isNamed = currency === undefined && /^[\d\s.,:'–-]+$/.test(plain) && PRICE_NAME.test(names.of(box));
  const amount =
    currency !== undefined || isNamed ? (amountIn(text, locale, false) ?? startOfRange(text, locale)) : null;
  if (amount === null) return null;
  // The innermost box of an amount says the most about it.
  const same = inner.find((price) => price.amount === amount);
  if (same === undefined) return { amount, currency, box, isFormer: false, isRepeated: false, score: 0 };
  same.currency ??= currency;
  return inner.every((price) => price === same || price.currency === undefined) ? same : null;
}

/** Variants and sellers are summed up as "€5 – €8". */
function startOfRange(text: string, locale: string | undefined): number | null {
  const [low, high, ...rest] = text.split(/[-–—~]/).map((part) => amountIn(part, locale, false));
  return rest.length === 0 && low && high && low < high && !text.includes('%') ? low : null;
}

/** By the names of the boxes around it, and the words beside it. */
function judge(tree: Tree, price: ShownPrice, names: Names): void {
  const { box } = price;
  let near = '';
  let far = '';
  let line = '';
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
        ? oneLineText(tree, around.id)
        : null;
    // Words belong to this price as long as no other amount stands among them.
    const isOwn = text !== null && (level === 0 || (text.match(/\d+(?:[.,' ]\d+)*(?! ?%|[\d.,])/g)?.length ?? 0) <= 1);
    if (isOwn) [line, near] = [text, `${near} ${names.of(around)}`];
    if (isStruck) price.isFormer = true;
    far += ` ${names.of(around)}`;
    if (level === LEVELS && PRICE_NAME.test(far)) price.score += 1;
  }
  price.isFormer ||=
    FORMER_NAME.test(near.replace(/\blist (?:item|inline|unstyled|group)/g, '')) || FORMER_TEXT.test(line);
  if (PRICE_NAME.test(near)) price.score += 1;
  if (CURRENT_NAME.test(near)) price.score += 0.7;
  if (price.currency === undefined) price.score -= 1;
  if (OTHER_NAME.test(near.replace(/\b(?:including|incl?|with|final) tax\b/g, ''))) price.score -= 1.5;
  if (OTHER_TEXT.test(line.replace(/\d+ ?% off/i, '')) || UNIT_PRICE.test(line)) price.score -= 3;
  if (ELSEWHERE_NAME.test(far)) price.score -= 2;
  if (box.within & (Within.Link | Within.Navigation)) price.score -= 2.5;
  if (box.size > LONGEST_PRICE / 2) price.score -= 1;
}

/** A product's price stands soon after its name, in a box that holds both and little else. */
function placeScore(box: Box, headline: number, blocks: number): number {
  if (headline === NONE) return 0.5 - box.firstBlock / blocks;
  let common = box;
  for (
    let level = 0;
    level < 2 * FURTHEST_LEVEL && (common.firstBlock > headline || common.stopBlock <= headline);
    level++
  )
    common = common.wider;
  const distance = box.firstBlock >= headline ? box.firstBlock - headline : 3 * (headline - box.firstBlock);
  return 3 - 0.5 * Math.log2(1 + distance) - (common.stopBlock - common.firstBlock) / blocks;
}

/** The names of boxes, as lower-case words. */
class Names {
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
