// The selector of a field in a list. One example stands for a meaning, such as "the price to pay" or "the third
// column", and other records may hold that in other markup.
import { sample } from '../../base/sample.ts';
import { compileQuery, isXPath } from '../../query/index.ts';
import { attributeKey, attributeName, findAttribute, getAttribute } from '../../tree/attributes.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import { cellAt, columnOf } from '../../tree/table-layout.ts';
import { pictureAttribute } from '../images.ts';
import { candidatesFor } from '../selectors/candidates.ts';
import { coveringSelector } from '../selectors/cover.ts';
import { matcherOf } from '../selectors/matcher.ts';
import type { Outline } from '../selectors/outline.ts';
import { markupOf, peersOf } from '../selectors/peers.ts';
import { scopeOf } from '../selectors/scopes.ts';
import { searchSelector, type Wanted } from '../selectors/search.ts';
import type { Candidate } from '../selectors/steps.ts';
import { HAS_CURRENCY, NOT_STRUCK, pricesIn } from './prices-in-records.ts';
import { pathInColumn, spannedCellOf } from './spanned-column.ts';

export type InList = Wanted & { records: readonly number[] };

const MOST_RECORDS = 120;
const [MOST_VARIANTS, MOST_TRIED] = [3, 30];
const COLUMN_COST = 4;
/** A selector that is pieced together is as good as a plain one where it is needed. */
const PIECED_COST = 3;

export function fieldSelector(wanted: Wanted): Candidate | undefined {
  const { outline, include, exclude = [], records } = wanted;
  const record = scopeOf(wanted, include[0]);
  if (records === undefined || include.length > 1 || exclude.length > 0 || record === NONE)
    return searchSelector(wanted);
  const inList = { ...wanted, records };
  const cell = spannedCellOf(outline, include[0], record, records);
  if (cell !== undefined) return inSpannedColumn(inList, cell);
  const plain = searchSelector(wanted);
  if (wanted.match !== 'first') return plain;
  const special = ofPrice(inList, record, plain) ?? (plain && ofImage(inList, plain));
  return special ?? (plain && readyForSale(inList, record, pastPrefixes(inList, plain)));
}

/** In some records, an element such as a date or the link "Solved" may stand before the one that is meant. */
function pastPrefixes(wanted: InList, plain: Candidate): Candidate {
  const { outline, include, records } = wanted;
  const kindOf = (id: number) => markupOf(outline, outline.elementOf(id));
  const parentOf = (id: number) => outline.tree.parent(outline.elementOf(id));
  const exclude = sample(records, MOST_RECORDS).flatMap((record) => {
    const [first, ...rest] = compileQuery(plain.text).select(outline.tree, record);
    const meant = rest.find((id) => kindOf(id) === kindOf(include[0]) && parentOf(id) === parentOf(first));
    return meant !== undefined && kindOf(first) !== kindOf(meant) ? first : [];
  });
  const mostCost = plain.cost + 2 * PIECED_COST;
  // A word in bold is in the value today, and may not be tomorrow.
  const extraCost = (text: string) => (/(?<!:not\():has\(/.test(text) ? mostCost : 0);
  return (
    (exclude.length > 0 &&
      searchSelector({ ...wanted, exclude: sample(exclude, MOST_VARIANTS), mostCost, extraCost })) ||
    plain
  );
}

/** A shop's markup for any amount will hold the former price too, on a page that has a sale. */
function readyForSale({ outline, include: [node] }: InList, record: number, plain: Candidate): Candidate {
  const isAnyAmount = /(?:\bbdi|[.-]amount|\.money)$/i.test(plain.text) && !plain.text.includes(',');
  const isCurrent = () => {
    const { current } = pricesIn(outline, record);
    return current !== NONE && outline.text(current) === outline.text(node);
  };
  return isAnyAmount && isCurrent() ? { text: plain.text + NOT_STRUCK, cost: plain.cost } : plain;
}

/** A cheap selector may rest on what only most records have, such as a link's `rel`. Gives one that the rest have too. */
export function forAllPeers(wanted: InList, usual: Candidate): Candidate {
  const { outline, include, records } = wanted;
  const { tree } = outline;
  const [node] = include;
  if (tree.kind(node) === Kind.Text) return usual;
  const some = sample(records, MOST_RECORDS);
  const firstsOf = ({ text }: Candidate) => some.map((id) => compileQuery(text).first(tree, id));
  const firsts = firstsOf(usual);
  if (!firsts.includes(NONE)) return usual;
  const peers = peersOf(outline, outline.elementOf(node)).map((id) =>
    tree.kind(node) === Kind.Attribute ? findAttribute(tree, id, attributeKey(attributeName(tree, node))) : id,
  );
  const missed = some
    .filter((_, at) => firsts[at] === NONE)
    .flatMap((record) => peers.find((id) => outline.contains(record, id)) ?? []);
  const wider =
    missed.length > 0 &&
    searchSelector({
      ...wanted,
      include: [...include, ...sample(missed, MOST_VARIANTS)],
      mostCost: usual.cost + PIECED_COST,
    });
  return wider && firstsOf(wider).every((id, at) => firsts[at] === NONE || id === firsts[at]) ? wider : usual;
}

/**
 * Some records, such as a featured first one, may have the value in other markup. `ownIn` finds it, or gives NONE.
 * If a share above `mostLacking` of the records lack the value, it is taken for optional.
 */
export function withVariants(
  wanted: InList,
  usual: Candidate,
  ownIn: (record: number) => number,
  mostLacking = 0.5,
): Candidate {
  const { outline, records } = wanted;
  const some = sample(records, MOST_RECORDS);
  const firstsOf = (text: string) => some.map((id) => compileQuery(text).first(outline.tree, id));
  let [best, firsts] = [usual, firstsOf(usual.text)];
  const lacking = some.filter((_, at) => firsts[at] === NONE);
  if (isXPath(usual.text) || lacking.length > mostLacking * some.length) return usual;
  for (const record of sample(lacking, MOST_VARIANTS)) {
    const own = firsts[some.indexOf(record)] === NONE ? ownIn(record) : NONE;
    if (own === NONE || outline.tree.kind(own) === Kind.Text) continue;
    const isSound = (id: number, at: number) => {
      if (some[at] === record) return id !== NONE && outline.text(id) === outline.text(own);
      if (firsts[at] !== NONE) return outline.text(id) === outline.text(firsts[at]);
      return id === NONE || outline.paths[outline.elementOf(id)] === outline.paths[outline.elementOf(own)];
    };
    const keepsOthers = ({ text }: Candidate) => firstsOf(`${best.text}, ${text}`).every(isSound);
    const variant = candidatesFor(outline, own, record, wanted.name)
      .filter(({ text }) => !isXPath(text) && text !== '.' && !/:nth-|#\S*\d/.test(text))
      .slice(0, MOST_TRIED)
      .find(keepsOthers);
    if (variant === undefined) continue;
    best = { text: `${best.text}, ${variant.text}`, cost: best.cost };
    firsts = firstsOf(best.text);
  }
  return best;
}

/** For a price that has no element of its own: the text with its currency. */
export function amountSelector({ outline, include: [text], records }: InList): Candidate {
  const sign = HAS_CURRENCY.exec(outline.text(text))?.[0];
  const parent = outline.tree.parent(text);
  const holder = records.includes(parent) ? '.' : `.//${outline.name(parent)}`;
  return { text: `${holder}/text()[contains(., "${sign}")]`, cost: PIECED_COST };
}

/** A class or a label will do, if it finds the column's own cell in each row. A position would not on another page. */
function inSpannedColumn(wanted: InList, cell: number): Candidate {
  const { outline, include, records } = wanted;
  const { tree } = outline;
  const column = columnOf(tree, cell);
  const plain = searchSelector(wanted);
  const fits = ({ text }: Candidate, row: number) => {
    const [own, match] = [cellAt(tree, row, column), compileQuery(text).first(tree, row)];
    return own === NONE ? match === NONE : tree.parent(own) === row && (match === NONE || outline.contains(own, match));
  };
  const isNamed = plain && /[.#[]|^(?!t[dh]\b)\w+(?:::|$)/.test(plain.text) && !/:nth-| \+ /.test(plain.text);
  return isNamed && records.every((row) => fits(plain, row))
    ? plain
    : { text: pathInColumn(outline, include[0], cell), cost: COLUMN_COST };
}

/** Where some items are on sale, the example's markup holds the former price in some and the current one in others. */
function ofPrice(wanted: InList, record: number, plain: Candidate | undefined): Candidate | undefined {
  const { outline, include } = wanted;
  const [node] = include;
  if (outline.tree.kind(node) !== Kind.Element || !/\d/.test(outline.text(node))) return undefined;
  const isSame = (one: number, other: number) =>
    one !== NONE &&
    other !== NONE &&
    outline.text(one) === outline.text(other) &&
    outline.length(outline.around([one, other])) <= 3 * outline.length(one);
  const own = pricesIn(outline, record);
  const isCurrent = isSame(own.current, node) || (own.current !== NONE && outline.elementOf(own.current) === node);
  if (!isCurrent && !isSame(own.former, node)) return undefined;
  const records = [...new Set([record, ...sample(wanted.records, MOST_RECORDS)])].sort((a, b) => a - b);
  const prices = records.map((id) => pricesIn(outline, id));
  const showsAmount = (id: number) => id === NONE || HAS_CURRENCY.test(outline.text(id));
  // A position may be that of a badge in some records.
  const isAstray = ({ text }: Candidate) =>
    records.some(
      (id, at) =>
        prices[at].current !== NONE &&
        showsAmount(prices[at].current) &&
        !showsAmount(compileQuery(text).first(outline.tree, id)),
    );
  if (prices.every(({ former }) => former === NONE) && !(plain && showsAmount(node) && isAstray(plain)))
    return undefined;
  const firstsOf = ({ text }: Candidate) => records.map((id) => compileQuery(text).first(outline.tree, id));
  const overlaps = (one: number, other: number) =>
    other !== NONE && (outline.contains(one, other) || outline.contains(other, one));
  const usual = plain ? firstsOf(plain) : [];
  const targets = prices.map(({ current, former }, index) => {
    if (!isCurrent) return former;
    // Of several prices that are not struck out, the example tells which is meant.
    const like = usual[index] ?? NONE;
    const isSound = like !== NONE && !overlaps(like, former) && (former === NONE || overlaps(like, current));
    return isSound && /\d/.test(outline.text(like)) && (showsAmount(like) || !showsAmount(node)) ? like : current;
  });
  const isRight = (id: number, index: number) =>
    targets[index] === NONE
      ? id === NONE || isCurrent
      : id !== NONE && outline.text(id) === outline.text(targets[index]);
  const rightCount = (candidate: Candidate) => firstsOf(candidate).filter(isRight).length;
  const plainCount = plain ? rightCount(plain) : 0;
  if (plainCount === records.length) return plain;
  const bare = targets.findIndex((id) => id !== NONE && outline.tree.kind(id) === Kind.Text);
  const regular = isCurrent ? [] : prices.flatMap(({ former, all }) => (former === NONE ? all : []));
  const candidates =
    bare === -1
      ? [
          selectorOfTargets({ ...wanted, records }, targets, regular) ?? [],
          isCurrent ? byCurrency(outline, node) : [],
        ].flat()
      : besideFormer(outline, targets[bare], prices[bare].former);
  const counts = candidates.map(rightCount);
  const most = Math.max(plainCount + 1, ...counts);
  const best = candidates[counts.indexOf(most)];
  return best && { text: best.text, cost: plain?.cost ?? PIECED_COST };
}

/** The innermost element of a price's tag that has its currency. */
function byCurrency(outline: Outline, price: number): Candidate[] {
  const sign = HAS_CURRENCY.exec(outline.text(price))?.[0];
  const text = `.//${outline.name(price)}[text()[contains(., "${sign}")]]`;
  return sign === undefined ? [] : [{ text, cost: PIECED_COST }];
}

/** The texts with a digit in the price's element, outside the former price. */
function besideFormer(outline: Outline, text: number, former: number): Candidate[] {
  const holder = outline.tree.parent(text);
  const struck = outline.ancestors(former, holder).at(-1) ?? former;
  const testsOf = (id: number) => [
    ...outline
      .classes(id)
      .filter((name) => !name.includes('"'))
      .map((name) => `*[contains(@class, "${name}")]`),
    outline.name(id),
  ];
  const hasDigit = '[translate(., "0123456789", "") != .]';
  return [
    ...testsOf(holder).map((test) => `.//${test}/text()${hasDigit}`),
    ...testsOf(holder).flatMap((test) =>
      testsOf(struck).map((other) => `.//${test}//text()${hasDigit}[not(ancestor::${other})]`),
    ),
    `./text()${hasDigit}`,
  ].map((path) => ({ text: path, cost: PIECED_COST }));
}

/** A selector whose first match in each record is that record's target, and that matches none of the `unwanted`. */
function selectorOfTargets(
  wanted: InList,
  targets: readonly number[],
  unwanted: readonly number[] = [],
): Candidate | undefined {
  const { outline, records, name } = wanted;
  const items = targets.filter((id) => id !== NONE);
  const excluded = new Set(unwanted);
  return coveringSelector({
    outline,
    items,
    deservesRule: () => true,
    elementsOf: (item) => wrappersOf(outline, item),
    basesOf: (item) =>
      wrappersOf(outline, item).flatMap((model) =>
        candidatesFor(outline, model, scopeOf(wanted, item), name).flatMap((candidate) =>
          /#\S*\d/.test(candidate.text) ? [] : { ...candidate, model },
        ),
      ),
    // An attribute may spell out one record's amount.
    allows: (filter) => !/:nth-|#\S*\d|="[^"]*\p{Sc}/u.test(filter),
    tryOut(rule) {
      const matchesIn = matcherOf(outline).inScopes(rule);
      const trial = { items: [] as number[], faults: [] as number[], worth: 0 };
      for (const [index, record] of records.entries()) {
        const [matches, target] = [matchesIn(record), targets[index]];
        if (target === NONE) {
          trial.faults.push(
            ...matches.filter((id) =>
              wrappersOf(outline, id)
                .concat(outline.children(id))
                .some((one) => excluded.has(one)),
            ),
          );
          continue;
        }
        const isTarget = (id: number) =>
          outline.length(id) === outline.length(target) && outline.text(id) === outline.text(target);
        const hit = matches.find(isTarget);
        if (hit !== undefined) trial.items.push(target);
        // Of several rules, the one that matches earliest in a record gives the value.
        trial.faults.push(...matches.filter((id) => id < (hit ?? target)));
      }
      return trial;
    },
  });
}

/** An element, and the few around it that hold no other text. */
function wrappersOf(outline: Outline, element: number): number[] {
  const around = outline.ancestors(element).slice(0, 2);
  return [element, ...around.filter((id) => outline.length(id) === outline.length(element))];
}

/** The first pictures of a page are often loaded at once, and the others have a placeholder in `src`. */
function ofImage(wanted: InList, plain: Candidate): Candidate | undefined {
  const { outline, include, records } = wanted;
  const { tree } = outline;
  const image = outline.elementOf(include[0]);
  if (outline.name(image) !== 'img' || pictureAttribute(tree, image) !== include[0]) return undefined;
  // The class or attribute that marks a picture as lazy must not be what finds it.
  const extraCost = (text: string) => (/lazy|\[data-(?:src|orig|echo)/i.test(text) ? COLUMN_COST : 0);
  const element = searchSelector({ ...wanted, include: [image], extraCost });
  if (element === undefined || isXPath(element.text)) return undefined;
  const images = records.map((id) => compileQuery(element.text).first(tree, id)).filter((id) => id !== NONE);
  const sources = images.map((id) => pictureAttribute(tree, id)).filter((id) => id !== NONE);
  const names = new Set(sources.map((id) => attributeName(tree, id)));
  if (String([...names]) === 'src') return undefined;
  const base = element.text === '.' ? ':scope' : element.text;
  // A `src` is only a placeholder beside the others, and a `srcset` is read where there is no plain address.
  const order = [...new Set([...names, 'src'])].sort((one, other) => rankOfSource(one) - rankOfSource(other));
  // A script may put "done" in a lazy attribute once it has loaded the picture.
  const isSpent = (name: string) =>
    name !== 'src' && images.some((id) => /^\w*$/.test(getAttribute(tree, id, attributeKey(name)) ?? '/'));
  const testOf = (name: string) => (isSpent(name) ? `[${name}*="/"]` : `[${name}]`);
  const parts = order.map((name, at) => {
    const better = at === 0 ? '' : `:not(${order.slice(0, at).map(testOf).join(', ')})`;
    return `${base}${isSpent(name) ? testOf(name) : ''}${better}::attr(${name})`;
  });
  return { text: parts.join(', '), cost: plain.cost };
}

function rankOfSource(name: string): number {
  return name === 'src' ? 3 : name === 'srcset' ? 2 : Number(name.endsWith('srcset'));
}
