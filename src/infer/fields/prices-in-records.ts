// Which part of each record is the price that one pays now, and which the one that was struck out.
import { knownLocale } from '../../base/locales.ts';
import { AttributeKey, getAttribute } from '../../tree/attributes.ts';
import { findElement } from '../../tree/document.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import { textValue } from '../../tree/text-content.ts';
import { outlineOf as boxesOf, Within } from '../content/outline.ts';
import { CURRENCY } from '../numbers/currency.ts';
import { isOtherAmount, OTHER_NAME } from '../price-words.ts';
import { IN_LINK_COST, type ShownPrice, shownPrices } from '../prices.ts';
import { wordsOf } from '../selectors/names.ts';
import type { Outline } from '../selectors/outline.ts';
import { markupOf } from '../selectors/peers.ts';

export interface RecordPrices {
  /** An element, or a text beside the former price. NONE if there is none. */
  current: number;
  former: number;
  /** The elements of all amounts, such as that of a kilogram. */
  all: number[];
}

export const HAS_CURRENCY = new RegExp(CURRENCY, 'u');
/** Ends a selector for an amount whose markup a former price has too. */
export const NOT_STRUCK = ':not(del *, s *)';
const BARE_AMOUNT = new RegExp(
  String.raw`^(?:[\p{L} ]{2,20}[:：] ?|[-–] )?(?:${CURRENCY} ?\d[\d.,' ]{0,12}|\d[\d.,' ]{0,12}-? ?${CURRENCY})$`,
  'u',
);
const LANG = new AttributeKey('lang');
/** In nodes and attributes. */
const LARGEST_RECORD = 4000;
/** `KR161` names a model. */
const MODEL_NUMBER = /(?:^|\s)[A-Z]{1,3}\d+(?:$|[\sA-Z-])/;
/** As in "Free delivery on $35 of items". */
const DELIVERY_TERMS =
  /^(?:\p{L}+ ){0,2}(?:shipping|delivery|versand|livraison|envío)\b.* (?:on|over|above|ab|dès|desde) /iu;
const INSTALMENTS =
  /\b\d\d? ?(?:x|×|cuotas|meses|parcelas|pagos|raten|rate|fois|(?:\S+ )?(?:payments|instal+ments))(?!\p{L})/iu;
/** In percent. Shops round a discount either way. */
const ROUNDING = 1;
/** In letters, with the currency. */
const LONGEST_CENTS = 7;
/** Beside a price that is no link, one that is may be that of other offers. */
const BESIDE_UNLINKED_COST = 1;
/** In letters. */
const [LONGEST_PRICE, LONGEST_OFFER] = [30, 300];
const known = new WeakMap<Outline, Map<number, RecordPrices>>();

export function pricesIn(outline: Outline, record: number): RecordPrices {
  const byRecord = known.get(outline) ?? new Map<number, RecordPrices>();
  if (!byRecord.has(record)) known.set(outline, byRecord.set(record, findPrices(outline, record)));
  return byRecord.get(record) as RecordPrices;
}

/** The current price of one of these records, in the markup that is usual for it; or NONE if they have no prices. */
export function usualPrice(outline: Outline, models: readonly { record: number; body: number }[]): number {
  const isHeadline = (id: number, record: number) =>
    outline.length(id) > LONGEST_PRICE &&
    [id, ...outline.ancestors(id, record)].some(
      (one) => /^(?:a|h[1-6])$/.test(outline.name(one)) && outline.length(one) === outline.length(id),
    );
  const priced = models.flatMap(({ record, body }) => {
    const prices = pricesIn(outline, record);
    // An amount that a long text mentions is no price.
    const isMentioned = body !== NONE && outline.length(body) > LONGEST_OFFER && outline.contains(body, prices.current);
    return prices.current === NONE || isMentioned || isHeadline(prices.current, record) ? [] : prices;
  });
  if (priced.filter(({ current }) => outline.length(current) <= LONGEST_PRICE).length < models.length / 2) {
    const amounts = models.map(({ record }) => bareAmountIn(outline, record)).filter((id) => id !== NONE);
    if (amounts.length > models.length / 2) return amounts[0];
  }
  if (priced.length < Math.max(2, models.length / 2)) return NONE;
  const kinds = priced.map(({ current }) => markupOf(outline, outline.elementOf(current)));
  const counts = kinds.map((kind) => kinds.filter((other) => other === kind).length);
  const usual = priced.filter((_, at) => 2 * counts[at] > Math.max(...counts));
  return outline.elementOf((usual.find(({ former }) => former === NONE) ?? usual[0]).current);
}

function findPrices(outline: Outline, record: number): RecordPrices {
  const prices = rankedPrices(outline, record).filter(
    (price, _, all) =>
      !all.some((whole) => lacksCentsOf(outline, price, whole)) &&
      !DELIVERY_TERMS.test(outline.text(price.box.id)) &&
      !(all.length > 1 && isInstalment(outline, price, all)),
  );
  const all = prices.map(({ box }) => box.id);
  const likeliest = prices.find(({ isFormer }) => !isFormer);
  // An amount in pieces for the eye reads "$16999". Its copy for screen readers has the decimal mark.
  const isWhole = ({ amount, box }: ShownPrice) => amount % 1 === 0 || /\d[.,]\d\d?(?!\d)/.test(outline.text(box.id));
  const best = prices.find((one) => one.amount === likeliest?.amount && !one.isFormer && isWhole(one)) ?? likeliest;
  // A class such as `with-list-price` is on the box of both prices.
  const formers = prices.filter(
    ({ isFormer, box, amount }) =>
      isFormer && !prices.some((one) => one.amount > amount && outline.contains(box.id, one.box.id)),
  );
  // Some templates strike out the same amount for every item, and hide it.
  const former = formers.find(({ amount }) => amount > (best?.amount ?? 0));
  const struck = former ?? formers[0];
  const bare = struck && amountBeside(outline, struck.box.id, record);
  if (struck && bare !== undefined) return { current: bare, former: struck.box.id, all };
  // Where only one price is shown, it is the current one whatever its class.
  if (best === undefined) return { current: all[0] ?? NONE, former: NONE, all };
  const rival =
    former ??
    prices.find((price) => isReduced(outline, best, price) || isReduced(outline, price, best)) ??
    prices.find((price) => isUnmarkedPair(outline, best, price) || isDiscounted(outline, best, price));
  if (rival === undefined) return { current: withCents(outline, best.box.id), former: NONE, all };
  const [low, high] = rival.amount > best.amount ? [best, rival] : [rival, best];
  const isApart = !outline.contains(high.box.id, low.box.id);
  return { current: withCents(outline, low.box.id), former: isApart ? withCents(outline, high.box.id) : NONE, all };
}

/** Whether an amount is the first piece of another, whose cents follow in an element of their own. */
function lacksCentsOf(outline: Outline, piece: ShownPrice, whole: ShownPrice): boolean {
  if (whole.amount === piece.amount || Math.floor(whole.amount) !== piece.amount) return false;
  const end = outline.offsets[outline.tree.end(piece.box.id)];
  return outline.letters
    .slice(end, end + LONGEST_CENTS)
    .replace(/^[.,]/, '')
    .startsWith(whole.amount.toFixed(2).slice(-2));
}

/** Cents of "00" leave an amount as it is, but other records have theirs in that place. */
function withCents(outline: Outline, whole: number): number {
  const { letters, offsets, tree } = outline;
  const rest = (id: number) => letters.slice(offsets[tree.end(whole)], offsets[tree.end(id)]);
  const isAmount = (id: number) =>
    outline.length(id) <= outline.length(whole) + LONGEST_CENTS && /^[.,]?00\D{0,3}$/.test(rest(id));
  return outline.ancestors(whole).slice(0, 3).find(isAmount) ?? whole;
}

/** The likeliest to be the record's own first. Unlike on a product's page, that one may well be in a link. */
function rankedPrices(outline: Outline, record: number): ShownPrice[] {
  const { tree } = outline;
  if (tree.end(record) - record > LARGEST_RECORD) return [];
  const found = shownPrices(boxesOf(tree, record), NONE, localeOf(outline)).filter(({ box }) => box.id !== record);
  const plain = found.filter(({ line }) => !MODEL_NUMBER.test(line));
  const hasUnlinked = found.some(({ box, score, isFormer }) => !(box.within & Within.Link) && score > 1 && !isFormer);
  const linkBonus = IN_LINK_COST - (hasUnlinked ? BESIDE_UNLINKED_COST : 0);
  const scoreOf = ({ score, box }: ShownPrice) => score + (box.within & Within.Link ? linkBonus : 0);
  return (plain.length > 0 ? plain : found).sort((one, other) => scoreOf(other) - scoreOf(one));
}

/** Whether a price stands beside a higher one that is called regular, and is no discount or instalment. */
function isReduced(outline: Outline, low: ShownPrice, regular: ShownPrice): boolean {
  const isOwn = !/^[-−–]/.test(low.line) && low.score > regular.score - 1 && !isOtherOffer(outline, low.box.id);
  return regular.isFormerIfReduced === true && low.amount < regular.amount && isOwn;
}

/** Without the page's language, "$16.500" is no amount. Any will do for a page with none, as amounts are merely compared. */
function localeOf({ tree }: Outline): string {
  const html = findElement(tree, Tag.html);
  return knownLocale((html !== NONE && getAttribute(tree, html, LANG)) || '') ?? 'en';
}

/** Two prices with the percentage between them stated beside them, and the lower one not named as the saving. */
function isDiscounted(outline: Outline, one: ShownPrice, other: ShownPrice): boolean {
  const [low, high] = [one, other].sort((a, b) => a.amount - b.amount);
  const discount = 100 * (1 - low.amount / high.amount);
  const holder = outline.around([one.box.id, other.box.id]);
  // The texts of inline elements run together: "$98" and "9%" give "$989%".
  const texts = [holder, ...outline.children(holder)].map((id) => outline.text(id));
  const stated = texts.join(' ').match(/\d\d?(?= ?%)/g) ?? [];
  const isOwnText = !isOtherAmount(outline.text(low.box.id)) && low.box.id < high.box.id;
  return discount > 0 && isOwnText && stated.some((percent) => Math.abs(Number(percent) - discount) <= ROUNDING);
}

/** Two prices side by side in different styles, of which only a style sheet strikes one out. */
function isUnmarkedPair(outline: Outline, best: ShownPrice, other: ShownPrice): boolean {
  const holder = outline.around([best.box.id, other.box.id]);
  const isRange = /\d\s*\D{0,4}\s*(?:[-–—]|to|bis)\s*\D{0,4}\d[\d.,]*(?![\d.,]|\s?%)/.test(outline.text(holder));
  return (
    !isOtherOffer(outline, outline.ancestors(other.box.id, holder).at(-1) ?? other.box.id) &&
    other.amount !== best.amount &&
    outline.name(holder) !== 'tr' &&
    best.score - other.score < 1 &&
    outline.length(holder) < 3 * (best.box.size + other.box.size) &&
    !isRange
  );
}

/** By the words around it, which often have a number of their own: "3 payments of $5". */
function isInstalment(outline: Outline, price: ShownPrice, all: readonly ShownPrice[]): boolean {
  const parent = outline.tree.parent(price.box.id);
  const isAlone = all.every(({ box, currency }) => box === price.box || !currency || !outline.contains(parent, box.id));
  return isAlone && outline.length(parent) <= 2 * LONGEST_PRICE && INSTALMENTS.test(outline.text(parent));
}

/** An instalment, a saving, or the price of the cheapest variant. */
function isOtherOffer(outline: Outline, box: number): boolean {
  const names = outline.classes(box).flatMap(wordsOf).join(' ');
  return isOtherAmount(outline.text(box)) || OTHER_NAME.test(names) || /cheapest|lowest|\bdrop\b/.test(names);
}

/** A price that is a line of bare text, as in `<a>Fern</a><br>$5`; or NONE. */
export function bareAmountIn(outline: Outline, record: number): number {
  const { tree } = outline;
  for (let id = record; id < Math.min(tree.end(record), record + LARGEST_RECORD); id++) {
    if (tree.kind(id) === Kind.Text && outline.length(id) > 0 && BARE_AMOUNT.test(outline.text(id).trim())) return id;
  }
  return NONE;
}

/** The new price in `<del>$9</del> $5`, which has no element of its own. */
function amountBeside(outline: Outline, former: number, record: number): number | undefined {
  const { tree } = outline;
  // The former price may share a box with the discount.
  const rest = (id: number) => outline.lettersOf(id).replace(/\d+(?:[.,]\d+)?%/, '');
  const digitsIn = (id: number) => rest(id).replace(/\D/g, '').length;
  const holder = [...outline.ancestors(former, record), record].find((id) => digitsIn(id) > digitsIn(former));
  if (holder === undefined) return undefined;
  for (let id = tree.firstChild(holder); id !== NONE; id = tree.nextSibling(id)) {
    const text = tree.kind(id) === Kind.Text ? textValue(tree, id) : '';
    if (/\d/.test(text) && HAS_CURRENCY.test(text) && !/%|save/i.test(text)) return id;
  }
  return undefined;
}
