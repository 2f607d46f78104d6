// A product's page has one price today and two in a sale. An example of the price to pay means that one in both states.
import type { Document } from '../../dom/document.ts';
import { ANY_NUMBER, literal } from '../../infer/fields/patterns.ts';
import { HAS_CURRENCY, NOT_STRUCK, pricesIn } from '../../infer/fields/prices-in-records.ts';
import { isFormerPrice } from '../../infer/former-price.ts';
import { FORMER_NAME, LONGEST_BARE_PRICE, PRICE_NAME } from '../../infer/price-words.ts';
import { wordsOf } from '../../infer/selectors/names.ts';
import { type Outline, outlineOf } from '../../infer/selectors/outline.ts';
import { scopesOn } from '../../infer/selectors/scopes.ts';
import { searchSelector } from '../../infer/selectors/search.ts';
import { stepsFor } from '../../infer/selectors/steps.ts';
import { compileQuery, cssQuery, isXPath } from '../../query/index.ts';
import type { FieldDefinition, RuleDefinition } from '../../recipe/index.ts';
import { Kind, NONE, ROOT } from '../../tree/layout.ts';
import { type DraftField, fieldOf } from './draft.ts';
import { gives, type Rule } from './field-rules.ts';
import type { Example } from './places.ts';

const STRUCK = ['del', 's'];
/** Text for screen readers repeats both prices of a sale. */
const UNSEEN = ['.screen-reader-text', '.sr-only', '.visually-hidden'];
/** In a selector, these name markup that only a sale has. */
const OF_SALE = /^(?:ins|del|s|sale|onsale|special|new|now|discount(?:ed)?|reduced|offer|promo|deal|red|nth)$/;
/** A field with such a name is meant to be empty without a sale. */
const ASKS_FOR_SALE = /sale|special|discount|reduced|promo|saving/i;
/** In letters: both prices, a badge, and the same for screen readers. */
const LONGEST_BOX = 120;
const LEVELS = 4;
const COSTS = { foreseen: -0.2, withPattern: 0.1, saleMarkup: 6 };

/** The rules that stand for one which reads a page's price. Any other rule stays as it is. */
export function inAnySaleState(rule: Rule, example: Example, pages: readonly Document[]): Rule[] {
  const { page, name, values } = example;
  const outline = outlineOf(page.tree);
  const { node, field } = rule;
  const selector = typeof field === 'string' ? field : (field.css ?? field.xpath);
  if (typeof selector !== 'string' || values.length > 1 || !isPriceToPay(outline, node, example)) return [rule];
  const box = boxOfSale(outline, node);
  const isSaleOnly = hasSaleMarkup(selector) || box === node;
  if (box !== NONE && !isSaleOnly) return [rule];
  if (box === NONE && (/itemprop/.test(selector) || !PRICE_NAME.test(`${name} ${selector}`.toLowerCase())))
    return [rule];
  const others = scopesOn(pages, page);
  const extraCost = (text: string) => (hasSaleMarkup(text) ? COSTS.saleMarkup : 0);
  const selectorOf = (id: number) =>
    searchSelector({ outline, include: [id], match: 'first', others, name, extraCost })?.text;
  // A further page may show which of the elements around the price gets the second one.
  const boxElsewhere = () =>
    [node, ...outline.ancestors(node).slice(0, LEVELS)]
      .filter((id) => others.length > 0 && outline.length(id) === outline.length(node))
      .map((id) => (id === node ? selector : selectorOf(id)))
      .find(
        (text) =>
          text !== undefined && others.some((other) => showsSale(other.outline, firstMatch(other.outline, text))),
      );
  const boxSelector = box === NONE ? (boxElsewhere() ?? outsideStruck(outline, node, selector)) : selectorOf(box);
  if (boxSelector === undefined) return [rule];
  const found = fieldsFor(boxSelector, values[0], pages)
    .filter((one) => gives(one, example))
    .map((one, at) => ({ ...rule, field: one, cost: rule.cost + COSTS.foreseen + at * COSTS.withPattern }));
  return [...found, rule];
}

function isPriceToPay(outline: Outline, node: number, { name, values: [value] }: Example): boolean {
  if (node === NONE || outline.tree.kind(node) !== Kind.Element || outline.length(node) > LONGEST_BOX) return false;
  const isAmount = value.length <= LONGEST_BARE_PRICE && value.match(new RegExp(ANY_NUMBER, 'g'))?.length === 1;
  const isOther = ASKS_FOR_SALE.test(name) || FORMER_NAME.test(wordsOf(name).join(' '));
  return isAmount && !isOther && HAS_CURRENCY.test(outline.text(node)) && !isFormerPrice(outline, node);
}

function hasSaleMarkup(selector: string): boolean {
  return / \+ /.test(selector) || wordsOf(selector).some((word) => OF_SALE.test(word));
}

/** The innermost element that holds a price and the former one; NONE without a sale. */
function boxOfSale(outline: Outline, price: number): number {
  return [price, ...outline.ancestors(price).slice(0, LEVELS)].find((id) => showsSale(outline, id)) ?? NONE;
}

function showsSale(outline: Outline, box: number): boolean {
  return box !== NONE && outline.length(box) <= LONGEST_BOX && pricesIn(outline, box).former !== NONE;
}

function firstMatch({ tree }: Outline, selector: string): number {
  return compileQuery(selector).first(tree, ROOT);
}

/** A template that wraps an amount may wrap the former one in the same way. */
function outsideStruck(outline: Outline, price: number, selector: string): string {
  const isWrapped =
    /^(?:span|bdi)$/.test(outline.name(price)) && outline.length(outline.tree.parent(price)) === outline.length(price);
  return isWrapped && !isXPath(selector) ? selector + NOT_STRUCK : selector;
}

/** The box without what is not the price to pay: its whole text, and then only the amount in it. */
function fieldsFor(selector: string, value: string, pages: readonly Document[]): DraftField[] {
  const beside = pages.flatMap(({ tree }) => besidePrice(outlineOf(tree), firstMatch(outlineOf(tree), selector)));
  // WooCommerce has such text in a sale only.
  const isUsed = (mark: string) =>
    pages.some(
      ({ tree }) =>
        cssQuery(mark === UNSEEN[0] ? `${mark}, .woocommerce-Price-amount` : mark).first(tree, ROOT) !== NONE,
    );
  const without = [...new Set([...STRUCK, ...UNSEEN.filter(isUsed), ...beside])].join(', ');
  const regex = `(${value.split(new RegExp(ANY_NUMBER)).map(literal).join(ANY_NUMBER)})`;
  return [{}, { regex }].map((keys: FieldDefinition) => {
    const field = fieldOf(selector, { without, ...keys });
    // The class of the former price may be that of the only one without a sale.
    const isByClass = beside.some((mark) => !UNSEEN.includes(mark) && !STRUCK.includes(mark));
    return isByClass ? { any: [field, fieldOf(selector, { regex })] as RuleDefinition[] } : field;
  });
}

/** Selectors for what a box in a sale holds beside the price to pay, such as the former price and a badge. */
function besidePrice(outline: Outline, box: number): string[] {
  const { tree } = outline;
  if (!showsSale(outline, box)) return [];
  const { current } = pricesIn(outline, box);
  const holders = [...outline.ancestors(current, box), box];
  const others = holders
    .flatMap((id) => outline.children(id))
    .filter((id) => !outline.contains(id, current) && /\d/.test(outline.text(id)));
  const sparesPrice = (step: string) =>
    !cssQuery(step)
      .select(tree, box)
      .some((id) => outline.contains(id, current) || outline.contains(current, id));
  return others.flatMap((id) => {
    const known = [...STRUCK, ...UNSEEN].find((mark) => cssQuery(mark).matches(tree, id));
    return known ?? stepsFor(outline, id, 'old was').find(({ text }) => sparesPrice(text))?.text ?? [];
  });
}
