import { knownLocale } from '../../base/locales.ts';
import { isSafeUrl } from '../../base/url.ts';
import type { Node } from '../../dom/node.ts';
import { type ShownPrice, shownPrices } from '../../infer/prices.ts';
import { surveyOf } from '../content/survey.ts';
import { rootLanguage } from '../metadata.ts';
import { absoluteOrWritten, checkNode } from '../scope.ts';
import { type Declaration, metaDeclarations, type Offer, schemaDeclarations } from './declared.ts';
import { freePricing, isAddOn } from './free.ts';
import { isDeclaringListing, isListingOrService } from './other-pages.ts';
import { pricingOf } from './price.ts';
import { type ShownFacts, shownFacts, shownImages } from './shown.ts';
import { stateDeclarations } from './state.ts';

export interface Product {
  name: string | null;
  /** What one pays now. */
  price: number | null;
  /** The higher price that is struck out, if there is one. */
  regularPrice: number | null;
  /** An ISO 4217 code. */
  currency: string | null;
  /** `InStock`, `OutOfStock` or another of schema.org's names. */
  availability: string | null;
  sku: string | null;
  gtin: string | null;
  brand: string | null;
  images: string[];
}

export const PRODUCT_MEMBERS = [
  'name',
  'price',
  'regularPrice',
  'currency',
  'availability',
  'sku',
  'gtin',
  'brand',
  'images',
] as const;

/** The least score of a price that makes a page a product's, with a sign such as a button to buy, and without. */
const [WITH_SIGN, WITHOUT_SIGN] = [1, 2.5];

/** The product that a page offers, or `null` if it offers none, or is a listing of many. */
export function product(node: Node): Product | null {
  checkNode(node, 'product');
  const survey = surveyOf(node);
  const { outline, meta, things, headline, title } = survey;
  const locale = knownLocale(rootLanguage(node.tree) ?? meta.get('og:locale') ?? '');
  const page = { node, title: title ?? '', locale };
  const schemas = schemaDeclarations(page, things);
  const declarations = [...schemas, ...metaDeclarations(meta, page)];
  if (!declarations.some(({ offers }) => offers.some(({ price }) => price !== null)))
    declarations.push(...stateDeclarations(page));
  const offers = declarations.flatMap((declaration) => declaration.offers);
  const hasDeclaredPrice = offers.some((one) => one.price !== null);
  const all = shownPrices(outline, headline, locale);
  if (isDeclaringListing(survey, all, schemas)) return null;
  const isUnpriced = !hasDeclaredPrice && offers.some(({ isZero }) => isZero);
  const prices = isUnpriced ? all.filter((price) => !isAddOn(outline, price)) : all;
  const paid = pricingOf(offers, prices);
  const { price, regularPrice, offer, shown } =
    (hasDeclaredPrice ? null : freePricing(outline, headline, prices)) ?? paid;
  const facts = shownFacts(node, outline, headline);
  if (!hasDeclaredPrice && !schemas.some((one) => one.offers.length > 0 || one.gtin !== null)) {
    const hasSign = offers.length > 0 || facts.canBeBought || facts.skus.length > 0;
    // Some pages call themselves a product only to show stars in search results.
    const isOffer =
      schemas.length > 0 ? price !== null || facts.canBeBought : price === 0 ? hasSign : looksLikeOffer(shown, hasSign);
    if (!isOffer || isListingOrService(survey, prices, shown)) return null;
  }
  const declared = (key: 'name' | 'brand' | 'gtin') => declarations.map((one) => one[key]).find(Boolean) ?? null;
  const name = declared('name') ?? title;
  const images = [
    schemas.flatMap((one) => one.images),
    [meta.get('og:image') ?? []].flat(),
    shownImages(outline, headline, name ?? ''),
  ];
  const urls = images.find((list) => list.length > 0)?.map((href) => absoluteOrWritten(node, href)) ?? [];
  const [declaredCurrency, shownCurrency] = [
    offer?.currency ?? offers.find((one) => one.currency)?.currency,
    shown?.currency,
  ].map((written) => currencyCode(written, node.document.url, locale));
  // A code beside the very amount leaves no doubt.
  const isConverted = (offer?.price !== price && shown?.currency !== '$') || /^[A-Z]{3}$/.test(shown?.currency ?? '');
  return {
    name,
    price,
    regularPrice,
    currency: isConverted ? (shownCurrency ?? declaredCurrency) : (declaredCurrency ?? shownCurrency),
    availability: availabilityAt(price, offers) ?? facts.availability,
    sku: skuOf(declarations, offer, facts, node.document.url),
    gtin: offer?.gtin ?? declared('gtin') ?? facts.gtin,
    brand: declared('brand') ?? facts.brand,
    images: [...new Set(urls)].filter(isSafeUrl),
  };
}

function looksLikeOffer(shown: ShownPrice | undefined, hasSign: boolean): boolean {
  return shown !== undefined && shown.score > (hasSign && !shown.isRepeated ? WITH_SIGN : WITHOUT_SIGN);
}

/** A product is in stock if any of its variants at that price is. */
function availabilityAt(price: number | null, offers: Offer[]): string | null {
  const stated = offers.filter(({ availability }) => availability !== null);
  const atPrice = stated.filter((offer) => offer.price === price);
  const names = (atPrice.length > 0 ? atPrice : stated).map(({ availability }) => availability);
  return names.includes('InStock') && !stated[0].isChosen ? 'InStock' : (names[0] ?? null);
}

/** The code that the page shows wins, unless it could be another product's and the page declares its own. */
function skuOf(
  declarations: Declaration[],
  offer: Offer | undefined,
  { skus }: ShownFacts,
  url: string | null,
): string | null {
  const declared = [...declarations.map(({ sku }) => sku), offer?.sku].filter((sku) => typeof sku === 'string');
  const address = (url ?? '').toLowerCase();
  const isConfirmed = (sku: string) =>
    declared.some((one) => one.startsWith(sku)) || address.includes(sku.toLowerCase());
  const own = offer?.isChosen ? offer.sku : null;
  return own ?? skus.find(isConfirmed) ?? declared[0] ?? skus[0] ?? numberInAddress(address);
}

/** Many shops end a product's address with its number. */
function numberInAddress(address: string): string | null {
  return /(?<![a-z\d]{2})(\d{5,14})(?:\.\w+|\/)?$/.exec(URL.parse(address)?.pathname ?? '')?.[1] ?? null;
}

// ISO 4217 codes for the signs and short names that stand beside prices.
const table = (pairs: string) => new Map(pairs.split(/\s+/).map((pair) => pair.split('=') as [string, string]));

const CODES =
  table(`€=EUR euro=EUR euros=EUR £=GBP us$=USD c$=CAD ca$=CAD a$=AUD au$=AUD nz$=NZD r$=BRL hk$=HKD s$=SGD nt$=TWD mx$=MXN
  ₹=INR ₽=RUB руб=RUB б.р=BYN ₴=UAH грн=UAH ₺=TRY tl=TRY zł=PLN kč=CZK ft=HUF lei=RON лв=BGN ₩=KRW 원=KRW 円=JPY 元=CNY rmb=CNY ₪=ILS ₫=VND đ=VND
  ฿=THB บาท=THB ₱=PHP ₦=NGN ₸=KZT rp=IDR rm=MYR sfr=CHF kn=HRK
  ر.س=SAR د.إ=AED ج.م=EGP د.ب=BHD د.أ=JOD د.ك=KWD د.ل=LYD ر.ع=OMR د.ت=TND`);
/** Signs that several countries use, by a country or a language. */
const SHARED =
  table(`$us=USD $ca=CAD $au=AUD $nz=NZD $sg=SGD $hk=HKD $mx=MXN $cl=CLP $ar=ARS $tw=TWD ¥jp=JPY ¥ja=JPY ¥cn=CNY ¥zh=CNY
  krse=SEK krsv=SEK krno=NOK krnb=NOK krdk=DKK krda=DKK kris=ISK rsin=INR rspk=PKR rslk=LKR rsnp=NPR rza=ZAR frch=CHF рru=RUB рby=BYN`);

function currencyCode(
  written: string | null | undefined,
  url: string | null,
  locale: string | undefined,
): string | null {
  const sign = (written ?? '').trim().replace(/\.$/, '').toLowerCase();
  if (CODES.has(sign) || /^[a-z]{3}$/.test(sign)) return CODES.get(sign) ?? sign.toUpperCase();
  const domain = /\.([a-z]{2})$/.exec(URL.parse(url ?? '')?.hostname ?? '')?.[1];
  const places = [domain, ...(locale ?? '').toLowerCase().split('-').reverse()];
  const found = places.map((place) => SHARED.get(sign + place)).find(Boolean);
  return found ?? (sign === '$' && domain === undefined && locale === 'en' ? 'USD' : null);
}
