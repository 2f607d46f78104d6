// The words, in names of elements and in text, that tell one kind of price from another.

/** Words in any of a few languages, as a pattern that matches each only whole. */
const words = (list: string) =>
  new RegExp(`(?<!\\p{L})(?:${list.trim().split(/\s+/).join('|').replaceAll('_', ' ')})(?!\\p{L})`, 'iu');
export const PRICE_NAME =
  /price|preis|prix|precio|prezzo|preco|pret\b|prijs|\bpris|cena|cijena|fiyat|\bprc|amount|\bcost/;
export const CURRENT_NAME = words(
  'current final now sale special actual new main our offer reduced sales selling primary',
);
export const FORMER_NAME = words(
  'old was before previous prev original compare list rrp msrp uvp strike strikethrough striked struck crossed through former retail',
);
export const OTHER_NAME = words(
  'unit per shipping delivery saving savings save installment installments monthly finance financing tax excl excluding net total subtotal',
);
export const ELSEWHERE_NAME =
  words(`related recommended recommendations? similar upsells? crosssell cross also recent recently viewed carousel
  accessories minicart mini menu sponsored suggestions? bundle`);
export const FORMER_TEXT =
  words(`was rrp msrp mrp m\\.r\\.p de(?=:?_r\\$) list_price original_price originally compare_at previously uvp statt vorher avant au_lieu_de antes
  anterior pvpr listino anziché adviesprijs vechi prp původně było старая 原价 原價`);
/** Some shops sell at the list price, and call it that. */
export const LIST_PRICE = words('list_price mrp m\\.r\\.p');
/** A shop calls a price this whether or not it is reduced. */
export const REGULAR = words(
  'regular reg standard normal normale normalpreis regulärer regularna habitual ord ordinarie běžná обычная 通常価格 定価 정가',
);
const OTHER_TEXT =
  words(`save savings? off shipping delivery postage over orders? month mo monthly payments installments? deposit fee ex excl? excluding
  approx approximately estimate est versand sparen ersparnis ohne zzgl monat livraison économisez mois ht envío ahorr[ao]s? cuotas?
  mes meses parcelas? spedizione risparmi[oa]? portes poupe frete livrare bez доставка экономия 送料
  (?<!non.?)members? coupon voucher earn cashback lowest niedrigster najniższa \\d+_rat[ey] buy_\\d+_for`);
const SURCHARGE = /^[^\d+]*\+ ?\p{Sc}? ?\d[^+]*$/u;
const UNIT_PRICE =
  /(?:\/|\b(?:per|pro|je|par|por|al|le) ) ?(?:\d+ ?)?(?:k?g|m?l|kilo|lit(?:er|re|ro)|lb|(?:fl\.? )?oz|m²|m2|count|ct|wash|sheet)(?!\p{L})|\d ?x ?\p{Sc}|\dx /iu;

/** What is paid again and again, or by time, is the price of a service. */
export const RATE =
  /(?:\/ ?|\b(?:per|an?|pro|im|par|por|al) )(?:hour|hr|month|mo|year|yr|user|seat|session|visit|stunde|monat|jahr|heure|mois|hora|mes|mese|año)(?!\p{L})/iu;

/** After an amount: the cost of delivery, or another amount in brackets. It says nothing of the amount itself. */
export const AFTERTHOUGHT =
  /(?<=\d.*)(?:(?:free|plus|excl\.?|zzgl\.?|kostenlose?r?|gratis|[+&]) ?(?:shipping|delivery|postage|versand)|(?:livraison|envío|frete|spedizione) (?:gr[aá]t|offert)|\(\D*\d).*/iu;
/** An amount with no currency is a price if it is labelled as one, or written as in Sweden. */
export const PRICE_LABEL =
  /^(?:price|preis|prix|precio|prezzo|preço|prijs|pris|cena|цена) ?:? ?\d[\d .,]*$|^\d[\d ]*:-$/iu;

/** Words further off say nothing of an amount, and the patterns are slow on long texts. */
const LONGEST_LINE = 200;

/** Whether the words around an amount make it a saving, a fee, an instalment or the price of a unit. */
export function isOtherAmount(line: string): boolean {
  const own = line
    .slice(0, LONGEST_LINE)
    .replace(AFTERTHOUGHT, '')
    .replace(/\d+ ?% off/i, '');
  return OTHER_TEXT.test(own) || UNIT_PRICE.test(own) || SURCHARGE.test(own);
}

export const isUnitPrice = (line: string) => UNIT_PRICE.test(line) && !OTHER_TEXT.test(line) && !/\d ?x/i.test(line);

/** A longer text is no price, though it may have one in it. */
export const LONGEST_BARE_PRICE = 30;
