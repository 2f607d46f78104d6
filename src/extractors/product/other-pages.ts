// Listings and pages of services show prices and buttons to buy, too.
import { likenessOf } from '../../infer/content/headline.ts';
import { holds } from '../../infer/content/landmarks.ts';
import { type Box, Within } from '../../infer/content/outline.ts';
import { RATE } from '../../infer/price-words.ts';
import { Names, type ShownPrice } from '../../infer/prices.ts';
import { oneLineText } from '../../tree/readable-text.ts';
import { isOfThePage, type Survey } from '../content/survey.ts';
import { type Declaration, LIKE_TITLE } from './declared.ts';

const OTHER_TYPE = /\b(?:CollectionPage|SearchResultsPage|OfferCatalog|SomeProducts|Service)\b/;
/** How many other amounts are compared with the best one, and how far above it its card may be. */
const [MOST_COMPARED, HIGHEST_CARD] = [12, 12];

/** For a page that declares no offer. `best` is the likeliest of its prices. */
export function isListingOrService(survey: Survey, prices: ShownPrice[], best: ShownPrice | undefined): boolean {
  const { meta, things } = survey;
  if (meta.get('og:type') === 'product.group') return true;
  if (things.some((thing) => isOfThePage(thing) && OTHER_TYPE.test(thing.type))) return true;
  if (best === undefined) return false;
  const isRate = prices.some(({ amount, line }) => amount === best.amount && RATE.test(line));
  return isRate || cardOf(survey, best, prices.slice(prices.indexOf(best) + 1)) !== undefined;
}

/**
 * For a page that declares an offer. A listing may declare one of its cards, or all of them as one product with a range of
 * prices, and shows no price outside its cards.
 */
export function isDeclaringListing(survey: Survey, prices: ShownPrice[], declarations: Declaration[]): boolean {
  const { outline, title } = survey;
  const payable = prices.filter(({ isFormer }) => !isFormer);
  const cardAt = (price: ShownPrice) => {
    const at = payable.indexOf(price);
    return cardOf(survey, price, payable.slice(at + 1)) ?? cardOf(survey, price, payable.slice(0, at).reverse());
  };
  const hasLink = ({ id }: Box) =>
    outline.boxes.some((box) => box.within & Within.Link && box.id >= id && box.id < outline.tree.end(id));
  const isOfCards = ({ name, sku, gtin, brand, offers }: Declaration) => {
    const shown = payable.filter(({ amount }) => offers.some(({ price }) => price === amount)).slice(0, MOST_COMPARED);
    const cards = shown.flatMap((price) => cardAt(price) ?? []);
    if (name === null || cards.length === 0 || cards.length < shown.length) return false;
    if (offers.every(({ isRange }) => isRange) && (sku ?? gtin ?? brand) === null) return cards.every(hasLink);
    const namesIt = ({ id }: Box) => oneLineText(outline.tree, id).toLowerCase().includes(name.toLowerCase());
    return likenessOf(name, title ?? '') < LIKE_TITLE && cards.some(namesIt);
  };
  return declarations.length > 0 && declarations.every(isOfCards);
}

/** The box of a price, if that is one of several like ones, each with a heading or a link to name what it offers. */
function cardOf({ outline, headline }: Survey, best: ShownPrice, others: ShownPrice[]): Box | undefined {
  const names = new Names(outline.tree);
  const isAlike = (a: Box, b: Box) =>
    a.depth === b.depth &&
    outline.tree.tag(a.id) === outline.tree.tag(b.id) &&
    names.of(a).split(' ', 1)[0] === names.of(b).split(' ', 1)[0];
  const hasName = ({ firstBlock }: Box, price: ShownPrice) =>
    outline.blocks.slice(firstBlock, price.block + 1).some(({ box }) => box.within & (Within.Heading | Within.Link));
  for (const other of others.slice(0, MOST_COMPARED)) {
    let [own, next] = [best.box, other.box];
    for (let level = 0; level < HIGHEST_CARD && own.parent && next.parent && isAlike(own, next); level++) {
      if (own.parent === next.parent) {
        if (!holds(own, headline) && hasName(own, best) && hasName(next, other)) return own;
        break;
      }
      [own, next] = [own.parent, next.parent];
    }
  }
  return undefined;
}
