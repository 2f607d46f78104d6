// Which part of each record is the price that one pays now, and which the one that was struck out.
import { Kind, NONE } from '../../tree/layout.ts';
import { textValue } from '../../tree/text-content.ts';
import { outlineOf as boxesOf } from '../content/outline.ts';
import { CURRENCY } from '../numbers/currency.ts';
import { type ShownPrice, shownPrices } from '../prices.ts';
import type { Outline } from '../selectors/outline.ts';

export interface RecordPrices {
  /** An element, or a text beside the former price. NONE if there is none. */
  current: number;
  former: number;
  /** The elements of all amounts, such as that of a kilogram. */
  all: number[];
}

const HAS_CURRENCY = new RegExp(CURRENCY, 'u');
/** Only the decimal mark depends on it, and amounts are merely compared. */
const ANY_LOCALE = 'en';
/** In nodes and attributes. */
const LARGEST_RECORD = 4000;
const known = new WeakMap<Outline, Map<number, RecordPrices>>();

export function pricesIn(outline: Outline, record: number): RecordPrices {
  const byRecord = known.get(outline) ?? new Map<number, RecordPrices>();
  if (!byRecord.has(record)) known.set(outline, byRecord.set(record, findPrices(outline, record)));
  return byRecord.get(record) as RecordPrices;
}

function findPrices(outline: Outline, record: number): RecordPrices {
  const { tree } = outline;
  const isSmall = tree.end(record) - record <= LARGEST_RECORD;
  const prices = isSmall
    ? shownPrices(boxesOf(tree, record), NONE, ANY_LOCALE).filter(({ box }) => box.id !== record)
    : [];
  const [best] = prices.filter(({ isFormer }) => !isFormer).sort((one, other) => other.score - one.score);
  const all = prices.map(({ box }) => box.id);
  const former = prices.find(({ isFormer }) => isFormer);
  const bare = former && amountBeside(outline, former.box.id, record);
  if (bare !== undefined) return { current: bare, former: former?.box.id ?? NONE, all };
  // Where only one price is shown, it is the current one whatever its class.
  if (best === undefined) return { current: all[0] ?? NONE, former: NONE, all };
  const rival = former ?? prices.find((price) => isUnmarkedPair(outline, best, price));
  if (rival === undefined) return { current: best.box.id, former: NONE, all };
  const [low, high] = rival.isFormer || rival.amount > best.amount ? [best, rival] : [rival, best];
  return { current: low.box.id, former: high.box.id, all };
}

/** Two prices side by side in different styles, of which only a style sheet strikes one out. */
function isUnmarkedPair(outline: Outline, best: ShownPrice, other: ShownPrice): boolean {
  const holder = outline.around([best.box.id, other.box.id]);
  const isRange = /\d\s*\D{0,4}\s*(?:[-–—]|to|bis)\s*\D{0,4}\d[\d.,]*(?![\d.,]|\s?%)/.test(outline.text(holder));
  return (
    other.amount !== best.amount &&
    best.score - other.score < 1 &&
    outline.length(holder) < 3 * (best.box.size + other.box.size) &&
    !isRange
  );
}

/** The new price in `<del>$9</del> $5`, which has no element of its own. */
function amountBeside(outline: Outline, former: number, record: number): number | undefined {
  const { tree } = outline;
  const holder = [...outline.ancestors(former, record), record].find(
    (id) => outline.length(id) > outline.length(former),
  );
  if (holder === undefined) return undefined;
  for (let id = tree.firstChild(holder); id !== NONE; id = tree.nextSibling(id)) {
    const text = tree.kind(id) === Kind.Text ? textValue(tree, id) : '';
    if (/\d/.test(text) && HAS_CURRENCY.test(text) && !/%|save/i.test(text)) return id;
  }
  return undefined;
}
