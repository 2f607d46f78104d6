// What a page declares about its product, for machines.
import type { Node } from '../../dom/node.ts';
import { likenessOf } from '../../infer/content/headline.ts';
import { amountIn } from '../../infer/prices.ts';
import type { JsonObject, JsonValue } from '../json-ld.ts';
import { listOf, microdataThings, objectsOf, type Resolve, resolverOf, type Thing, textOf } from '../schema-org.ts';

export interface Offer {
  price: number | null;
  regularPrice: number | null;
  currency: string | null;
  availability: string | null;
  sku: string | null;
  gtin: string | null;
  /** Whether the page's address names this variant. */
  isChosen?: boolean;
  /** It declares a price of zero, which may mean "ask us" and so leaves `price` unknown. */
  isZero?: boolean;
  /** It sums up several offers by their lowest price. */
  isRange?: boolean;
}

/** What one source says. */
export interface Declaration {
  name: string | null;
  brand: string | null;
  sku: string | null;
  gtin: string | null;
  images: string[];
  /** One for each variant or seller. The one that the page's address names comes first. */
  offers: Offer[];
}

export interface PageContext {
  node: Node;
  title: string;
  locale: string | undefined;
}

const PRODUCT = /\b(?:Product|ProductGroup|ProductModel|IndividualProduct|Vehicle|Car)\b/i;
const OF_THE_PAGE = /^(?:\.(?:mainEntity|mainEntityOfPage|object|itemOffered|about))*$/;
const FORMER_PRICE = /ListPrice|StrikethroughPrice|MSRP|SRP|RegularPrice/;
const AVAILABILITIES =
  'InStock OutOfStock PreOrder PreSale BackOrder SoldOut Discontinued InStoreOnly OnlineOnly LimitedAvailability MadeToOrder Reserved'.split(
    ' ',
  );
const OTHER_NAMES: Record<string, string> = {
  available: 'InStock',
  oos: 'OutOfStock',
  unavailable: 'OutOfStock',
  notavailable: 'OutOfStock',
};

const isZero = (text: string | null) => /^0+(?:[.,]0+)?$/.test(text ?? '');

export function availabilityOf(text: string | null | undefined): string | null {
  const letters = (text ?? '')
    .replace(/^.*[/:]/, '')
    .replace(/[^a-z]/gi, '')
    .toLowerCase();
  return (
    AVAILABILITIES.find((name) => name.toLowerCase() === letters) ??
    (Object.hasOwn(OTHER_NAMES, letters) ? OTHER_NAMES[letters] : null)
  );
}

/** The digits of a GTIN, if they have its length and its check digit. */
export function validGtin(text: string | null | undefined): string | null {
  const digits = (text ?? '').replace(/[\s-]/g, '');
  if (!/^(?:\d{8}|\d{12,14})$/.test(digits) || Number(digits) === 0) return null;
  const sum = [...digits].reverse().reduce((total, digit, at) => total + Number(digit) * (at % 2 ? 3 : 1), 0);
  return sum % 10 === 0 ? digits : null;
}

/** From JSON-LD and from microdata, where each names the page's own product. */
export function schemaDeclarations(page: PageContext, jsonLdThings: Thing[]): Declaration[] {
  return [jsonLdThings, microdataThings(page.node)].flatMap((things) => {
    const own = ownProducts(things, page.title);
    const resolve = resolverOf(things);
    return own.map((product) => declarationOf(product, resolve, page));
  });
}

/** How like the page's title a product's name must be, for it to be the page's own. */
export const LIKE_TITLE = 0.7;

function ownProducts(things: Thing[], title: string): JsonObject[] {
  const isProduct = ({ type, value }: Thing) =>
    PRODUCT.test(type) || (/\bBook\b/.test(type) && value.offers !== undefined);
  const products = things.filter((thing) => OF_THE_PAGE.test(thing.path) && isProduct(thing)).map(({ value }) => value);
  const names = [...new Set(products.map(({ name }) => textOf(name)))].filter((name) => name !== null);
  if (names.length <= 1) return products;
  // The others are neighbours. If none is like the headline, the page is a listing.
  const ranked = names.map((name) => ({ name, likeness: likenessOf(name, title) }));
  const best = ranked.reduce((a, b) => (b.likeness > a.likeness ? b : a));
  return best.likeness < LIKE_TITLE ? [] : products.filter(({ name }) => textOf(name) === best.name);
}

function declarationOf(product: JsonObject, resolve: Resolve, page: PageContext): Declaration {
  const resolved = (value: JsonValue | undefined) => objectsOf(value).map(resolve);
  const variants = [product, ...resolved(product.hasVariant)];
  const offers = variants.flatMap((variant) => {
    const outer = resolved(variant.offers ?? variant.Offers);
    const all =
      outer.length === 0 && variant.price !== undefined
        ? [variant]
        : outer.flatMap((offer) => [offer, ...objectsOf(offer.offers)]);
    return all.map((offer) => ({
      ...offerOf(offer, variant, page),
      isChosen: namesPage(textOf(offer.url ?? variant.url), page),
    }));
  });
  const imageUrls = (value: JsonValue) =>
    typeof value === 'string'
      ? value
      : (textOf(objectsOf(value).map((image) => image.contentUrl ?? image.url)[0]) ?? []);
  return {
    name: textOf(product.name),
    brand: textOf(resolved(product.brand)) ?? textOf(product.brand) ?? textOf(product.manufacturer),
    sku: textOf(product.sku) ?? textOf(product.productID)?.replace(/^sku:/, '') ?? textOf(product.productGroupID),
    gtin: gtinOf(product),
    images: listOf(product.image ?? variants[1]?.image).flatMap(imageUrls),
    offers: offers.sort((a, b) => Number(b.isChosen) - Number(a.isChosen)),
  };
}

/** Whether a variant's URL has a query, all of which the page's address has too. */
function namesPage(url: string | null, { node }: PageContext): boolean {
  const query = /\?([^#]+)/.exec(url ?? '')?.[1];
  const own = /\?([^#]+)/.exec(node.document.url ?? '')?.[1].split('&');
  return query !== undefined && own !== undefined && query.split('&').every((pair) => own.includes(pair));
}

function offerOf(offer: JsonObject, product: JsonObject, { locale }: PageContext): Offer {
  const amount = (value: JsonValue | undefined) => amountIn(textOf(value), locale, true);
  const specifications = objectsOf(offer.priceSpecification);
  const former = specifications.find(({ priceType }) => FORMER_PRICE.test(textOf(priceType) ?? ''));
  const current =
    specifications.find((one) => one !== former && !one.referenceQuantity && !one.validForMemberTier) ?? former;
  return {
    price: amount(offer.price) ?? amount(offer.lowPrice) ?? amount(current?.price),
    isZero: isZero(textOf(offer.price ?? current?.price)),
    isRange: offer.price === undefined && offer.lowPrice !== undefined,
    regularPrice: amount(former?.price),
    currency: textOf(offer.priceCurrency ?? current?.priceCurrency),
    availability: availabilityOf(textOf(offer.availability)),
    sku: textOf(offer.sku ?? objectsOf(offer.itemOffered)[0]?.sku ?? product.sku),
    gtin: gtinOf(offer) ?? gtinOf(product),
  };
}

function gtinOf(object: JsonObject): string | null {
  const keys = ['gtin', 'gtin13', 'gtin12', 'gtin14', 'gtin8', 'isbn'];
  return keys.map((key) => validGtin(textOf(object[key]))).find(Boolean) ?? null;
}

/** From Open Graph's product tags. */
export function metaDeclarations(meta: Map<string, string>, { locale }: PageContext): Declaration[] {
  const get = (name: string) =>
    meta.get(`product:${name}`) ?? meta.get(`og:${name}`) ?? meta.get(`og:product:${name}`) ?? null;
  const [price, salePrice] = [get('price:amount'), get('sale_price:amount')].map((text) =>
    amountIn(text, locale, true),
  );
  if (price === null && !/^(?:og:)?product(?:\.item)?$/i.test(meta.get('og:type') ?? '')) return [];
  const gtin = validGtin(get('ean') ?? get('upc') ?? get('gtin') ?? get('isbn'));
  const offer: Offer = {
    price: salePrice ?? price,
    isZero: isZero(get('price:amount')),
    regularPrice:
      salePrice === null ? amountIn(get('original_price:amount') ?? get('price:standard_amount'), locale, true) : price,
    currency: get('price:currency'),
    availability: availabilityOf(get('availability')),
    sku: get('retailer_item_id'),
    gtin,
  };
  return [{ name: null, brand: get('brand'), sku: null, gtin, images: [], offers: [offer] }];
}
