// Listings and pages of services show prices and buttons to buy, too.
import { holds } from '../../infer/content/landmarks.ts';
import { type Box, Within } from '../../infer/content/outline.ts';
import { RATE } from '../../infer/price-words.ts';
import { Names, type ShownPrice } from '../../infer/prices.ts';
import { isOfThePage, type Survey } from '../content/survey.ts';

const OTHER_TYPE = /\b(?:CollectionPage|SearchResultsPage|OfferCatalog|SomeProducts|Service)\b/;
/** How many later amounts are compared with the best one, and how far above it its card may be. */
const [MOST_COMPARED, HIGHEST_CARD] = [12, 12];

/** For a page that declares no offer. `best` is the likeliest of its prices. */
export function isListingOrService(survey: Survey, prices: ShownPrice[], best: ShownPrice | undefined): boolean {
  const { meta, things } = survey;
  if (meta.get('og:type') === 'product.group') return true;
  if (things.some((thing) => isOfThePage(thing) && OTHER_TYPE.test(thing.type))) return true;
  if (best === undefined) return false;
  const isRate = prices.some(({ amount, line }) => amount === best.amount && RATE.test(line));
  return isRate || isOneOfCards(survey, prices, best);
}

/** Whether the price is in one of several like boxes, each with a heading or a link to name what it offers. */
function isOneOfCards({ outline, headline }: Survey, prices: ShownPrice[], best: ShownPrice): boolean {
  const names = new Names(outline.tree);
  const isAlike = (a: Box, b: Box) =>
    a.depth === b.depth &&
    outline.tree.tag(a.id) === outline.tree.tag(b.id) &&
    names.of(a).split(' ', 1)[0] === names.of(b).split(' ', 1)[0];
  const hasName = ({ firstBlock }: Box, price: ShownPrice) =>
    outline.blocks.slice(firstBlock, price.block + 1).some(({ box }) => box.within & (Within.Heading | Within.Link));
  const at = prices.indexOf(best);
  return prices.slice(at + 1, at + 1 + MOST_COMPARED).some((other) => {
    let [own, next] = [best.box, other.box];
    for (let level = 0; level < HIGHEST_CARD && own.parent && next.parent && isAlike(own, next); level++) {
      if (own.parent === next.parent) return !holds(own, headline) && hasName(own, best) && hasName(next, other);
      [own, next] = [own.parent, next.parent];
    }
    return false;
  });
}
