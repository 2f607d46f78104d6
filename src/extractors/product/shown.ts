// What a page tells its reader about the product, apart from the price.

import type { Node } from '../../dom/node.ts';
import { likenessOf } from '../../infer/content/headline.ts';
import type { Outline } from '../../infer/content/outline.ts';
import { Within } from '../../infer/content/outline.ts';
import { imageSource } from '../../infer/images.ts';
import { AttributeKey, getAttribute } from '../../tree/attributes.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import { textValue } from '../../tree/text-content.ts';
import { elementsIn } from '../scope.ts';
import { validGtin } from './declared.ts';

const [ALT, TYPE, VALUE] = ['alt', 'type', 'value'].map((name) => new AttributeKey(name));
const either = (list: string) =>
  list
    .trim()
    .split(/\s*,\s*/)
    .join('|');
const SKU_LABELS =
  either(`sku, (?:item|article|product|style|stock|catalog(?:ue)?|ad|post|listing|web) ?(?:number|no|nr|code|id|ref|#),
  art(?:ikel)?[. -]*(?:nr|nummer|no), bestell-?(?:nr|nummer), produktnummer, varenummer, r[eé]f(?:[eéê]r[eéê]n(?:ce|cia))?(?: (?:d[eou] )?produ[a-z]+)?,
  c[oó]d(?:e|igo|ice)?\\.?(?: (?:d[eo]l? )?(?:produ[a-z]+|prodotto|art[a-zí]+))?, id (?:d[eo]l? )?produ[a-z]+, num[eé]ro (?:d[e'’] ?(?:l['’])?)?(?:article|objet|oggetto|articolo)(?: \\w+)?,
  k[oó]d(?: produktu| zboží| tovaru| towaru)?, šifra(?: \\w+)?, ürün kodu, cikkszám, артикул, код(?: товар[ау])?, 商品番号, 商品コード, 品番, 货号, 상품코드`);
const labelled = (labels: string, value: string) =>
  new RegExp(`(?<!\\p{L})(?:${labels})(?!\\p{L})[\\s.:#：°]*(${value})`, 'giu');
const SKU = labelled(SKU_LABELS, String.raw`(?=[\w./-]*\d)[a-z\d][\w./-]{1,38}[a-z\d](?![\w%€])`);
const GTIN = labelled('gtin(?:-?\\d+)?|ean(?:-?13)?|upc|isbn(?:-?13)?|barcode', String.raw`\d[\d-]{7,16}`);
const BRAND = /^(?:brand|marke|marque|marca|merk|marka|бренд|ブランド|品牌)(?: ?: ?|\n)([^\n:]{2,40})$/imu;
const BUY = new RegExp(
  either(`add to (?:shopping |my )?(?:cart|bag|basket|trolley), buy (?:it )?now, ^buy$, ^pre-?order(?: now)?$, add to order, ^(?:jetzt )?kaufen$, ^acheter$, ^kup(?:i|ić| teraz)?$, ^k[oú]u?pi[tť]$, ^köp$, satın al,
  in den (?:waren|einkaufs), (?:au|mon) panier, al carr(?:ito|o|ello), a la cesta,
  ao carrinho, ^comprar, ^acquista, winkel(?:wagen|mand), (?:varu|kund)korg, i kurv, do koszyka, do košíku?, u košaricu, [iî]n co[sș], kosárba, sepete ekle,
  в корзину, ^купит[ьи], カートに, 加入购物车, 장바구니`),
  'imu',
);
const SOLD_OUT = new RegExp(
  `^.{0,24}(?:${either(`out of stock, sold out, no longer available, currently unavailable, ausverkauft, nicht (?:mehr )?(?:verfügbar|lieferbar), épuisé, rupture de stock,
  agotado, esgotado, esaurito, non disponibile, uitverkocht, niedostępny, vyprodáno, stoc epuizat, нет в наличии, 在庫切れ, 売り切れ, 缺货, 품절`)}).{0,12}$`,
  'imu',
);
const IN_STOCK =
  /^.{0,16}(?:in stock|auf lager|en stock|em stock|[iî]n stoc|op voorraad|skladem|в наличии|在庫あり)/imu;
/** How many blocks before and after its name belong to a product's offer. */
const [BEFORE, AFTER] = [8, 60];
const LONGEST_LINE = 120;

export interface ShownFacts {
  /** Those with a label such as "Item no.", the nearest first. */
  skus: string[];
  gtin: string | null;
  brand: string | null;
  availability: string | null;
  canBeBought: boolean;
}

export function shownFacts(node: Node, { tree, blocks, leaves }: Outline, headline: number): ShownFacts {
  const lines = blocks.map(() => '');
  for (const { id, block, box } of leaves) {
    if (tree.kind(id) !== Kind.Text || box.within & Within.Navigation) continue;
    const text = textValue(tree, id).replace(/\s+/g, ' ').trim();
    if (text.length <= LONGEST_LINE && (blocks[block].size <= 4 * LONGEST_LINE || box.isWhole))
      lines[block] += `${lines[block] && '\n'}${text}`;
  }
  const start = Math.max(headline - BEFORE, 0);
  const rest = lines.slice(start).join('\n');
  const offer = headline === NONE ? rest : lines.slice(start, headline + AFTER).join('\n');
  const buttons = elementsIn(node, Tag.input).filter((id) =>
    /^(?:submit|button|image)$/i.test(getAttribute(tree, id, TYPE) ?? ''),
  );
  const canBeBought =
    BUY.test(rest) ||
    buttons.some((id) => BUY.test(getAttribute(tree, id, VALUE) ?? getAttribute(tree, id, ALT) ?? ''));
  // Beside a button to buy, "sold out" is about a variant.
  const isSoldOut = SOLD_OUT.test(offer) && !BUY.test(offer);
  return {
    skus: Array.from(rest.matchAll(SKU), (match) => match[1]),
    gtin: Array.from(rest.matchAll(GTIN), (match) => validGtin(match[1])).find(Boolean) ?? null,
    brand: BRAND.exec(rest)?.[1] ?? null,
    availability: isSoldOut ? 'OutOfStock' : canBeBought || IN_STOCK.test(offer) ? 'InStock' : null,
    canBeBought,
  };
}

/** The images near the headline whose text is the product's name. */
export function shownImages({ tree, leaves }: Outline, headline: number, name: string): string[] {
  const isNear = (block: number) => Math.abs(block - headline) <= AFTER;
  return leaves
    .filter(
      ({ id, block }) =>
        tree.tag(id) === Tag.img && isNear(block) && likenessOf(getAttribute(tree, id, ALT) ?? '', name) > 0.8,
    )
    .flatMap(({ id }) => imageSource(tree, id) ?? []);
}
