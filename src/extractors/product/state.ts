// Shops that draw their pages with scripts embed the product as JSON, under names of their own.
import { likenessOf } from '../../infer/content/headline.ts';
import { amountIn } from '../../infer/prices.ts';
import { AttributeKey, getAttribute } from '../../tree/attributes.ts';
import { Tag } from '../../tree/tags.ts';
import { textContent } from '../../tree/text-content.ts';
import type { JsonObject, JsonValue } from '../json-ld.ts';
import { objectsOf, textOf } from '../schema-org.ts';
import { elementsIn } from '../scope.ts';
import { availabilityOf, type Declaration, type Offer, type PageContext, validGtin } from './declared.ts';

const TYPE = new AttributeKey('type');
const ASSIGNMENT = /^\s*(?:(?:var|let|const) )?[\w$.[\]'"]+\s*=\s*(?=\{\s*")/;
const CURRENT = ['salePrice', 'sale_price', 'currentPrice', 'finalPrice', 'sellingPrice', 'price', 'prices'];
const FORMER = [
  'compare_at_price',
  'compareAtPrice',
  'listPrice',
  'regularPrice',
  'originalPrice',
  'wasPrice',
  'oldPrice',
];
const AMOUNT = ['current', 'sale', 'now', 'amount', 'value', 'price'];
const LEAST_LIKENESS = 0.85;

/** The first object in the page's JSON that has a price and the headline's name. */
export function stateDeclarations(page: PageContext): Declaration[] {
  const { tree } = page.node;
  for (const script of elementsIn(page.node, Tag.script)) {
    const type = getAttribute(tree, script, TYPE) ?? '';
    const waiting = type.includes('ld+json') ? [] : [jsonIn(textContent(tree, script))];
    for (let at = 0; at < waiting.length; at++) {
      const value = waiting[at];
      if (typeof value !== 'object' || value === null) continue;
      const declaration = Array.isArray(value) ? null : declarationOf(value, page);
      if (declaration !== null) return [declaration];
      for (const inner of Object.values(value)) if (typeof inner === 'object') waiting.push(inner);
    }
  }
  return [];
}

function jsonIn(code: string): JsonValue {
  const start = /^\s*[[{]/.test(code) ? 0 : ASSIGNMENT.exec(code)?.[0].length;
  if (start === undefined || !/price/i.test(code)) return null;
  try {
    return JSON.parse(code.slice(start).trimEnd().replace(/;$/, ''));
  } catch {
    return null;
  }
}

function declarationOf(object: JsonObject, page: PageContext): Declaration | null {
  const name = object.name ?? object.title ?? object.productName;
  if (typeof name !== 'string' || !(object.variants || CURRENT.some((key) => key in object))) return null;
  if (likenessOf(name, page.title) < LEAST_LIKENESS) return null;
  const own = offerOf(object, page);
  const offers = [own, ...objectsOf(object.variants).map((variant) => offerOf(variant, page))].filter(
    ({ price }) => price !== null,
  );
  if (offers.length === 0) return null;
  return { name, brand: textOf(object.brand ?? object.vendor), sku: own.sku, gtin: own.gtin, images: [], offers };
}

function offerOf(object: JsonObject, { locale }: PageContext): Offer {
  const amountAt = (holder: JsonObject, keys: string[], depth: number): number | null => {
    for (const key of keys) {
      const [inner] = objectsOf(holder[key]);
      const amount =
        inner === undefined
          ? amountIn(holder[key], locale, true)
          : depth < 2
            ? amountAt(inner, AMOUNT, depth + 1)
            : null;
      if (amount !== null) return amount;
    }
    return null;
  };
  // Where this key is, prices that are numbers are in cents.
  const isInCents = 'compare_at_price' in object && typeof object.price === 'number';
  const [price, regularPrice] = [CURRENT, FORMER]
    .map((keys) => amountAt(object, keys, 0))
    .map((amount) => (isInCents && amount ? amount / 100 : amount));
  const [details = {}] = objectsOf(object.price);
  const isAvailable = object.available ?? object.inStock ?? object.isInStock ?? object.availableForSale;
  return {
    price,
    regularPrice,
    currency: textOf(object.currency ?? object.currencyCode ?? details.currency ?? details.currencyCode),
    availability:
      typeof isAvailable === 'boolean'
        ? isAvailable
          ? 'InStock'
          : 'OutOfStock'
        : availabilityOf(textOf(object.availability)),
    sku: textOf(object.sku),
    gtin: validGtin(textOf(object.gtin ?? object.ean ?? object.barcode ?? object.upc)),
  };
}
