// Names for a field: from what the page calls it, or else from what its values look like.
import { shareOf } from '../../base/sample.ts';
import type { Node } from '../../dom/node.ts';
import { AttributeKey, getAttribute } from '../../tree/attributes.ts';
import { Kind } from '../../tree/layout.ts';
import { plainHeaderOf } from '../lists/table-rows.ts';
import { CURRENCY } from '../numbers/currency.ts';
import { columnHeader, labelOf, leadingLabel } from '../selectors/labels.ts';
import { kindOfName, NameKind, withoutHash, wordsOf } from '../selectors/names.ts';
import { type Outline, outlineOf } from '../selectors/outline.ts';
import { peersOf } from '../selectors/peers.ts';
import { pricesIn } from './prices-in-records.ts';

export const PRICE = new RegExp(
  String.raw`^(?:(?:from|ab|dès|desde|only|now|(?:\p{L}+ )?price):? )?(?:${CURRENCY} ?\d[\d.,' ]{0,30}-?|\d[\d.,' ]{0,30}-? ?${CURRENCY})\*?$`,
  'iu',
);
export const URL_ATTRIBUTE =
  /^(?:href|src|srcset|poster|data-(?:[a-z-]*src(?:set)?|href|url|original|img-url|lazy(?:load|-img)?|echo))$/;
/** Words of classes that say nothing about a value. */
const FILLER = new RegExp(
  `^(?:.|\\d+|${`js el ui item product card post entry list field value color wrapper wrap container inner link og text txt span div box
    block cell col row size base small medium large normal bold primary secondary tertiary default icon label data info meta
    typography style styles styled module root mui component element tile grid font heading xs sm md lg xl left right top bottom
    center truncate clamp line offscreen sr only visually hidden mobile desktop flex body btn button main result click track
    image img thumb figcaption column columns tcell trow alt smalltext smallfont largetext visible inline screen reader
    visuallyhidden fw semibold sans serif`
    .split(/\s+/)
    .join('|')})$`,
);
/** Classes for looks that `kindOfName` takes for meaningful. */
const LOOKS =
  /(?:^|[-_])(?:white|black|gr[ae]y|red|green|blue|yellow|dark|light|hover|hide|ease|underline|weight|align|stretched|fluid|object|mini|null|nowrap|ellipsis|break|reset|muted|narrow|condensed|padding|rounded|mathjax|bg|uppercase)(?:$|[-_])/i;
/** Words for looks, which here are about a product. */
const MEASURE = /^(?:.*(?:product|item|variant)[-_]*)?(color|size|weight)$/i;
/** Of a long text's classes, only these tell more than that it is long. */
const PROSE_NAME =
  /description|summary|excerpt|snippet|teaser|intro|abstract|message|content|comment|review|quote|signature|subtitle|feature|caption|address/;
/** What a link's text is, by where it leads. */
const SECTIONS: [RegExp, string][] = [
  [
    /(?:^|\/)(?:authors?|users?|u|members?|profiles?|people)\/.|\b(?:member|memberlist|profile)\.php|showuser=|action=profile|space-uid-/i,
    'author',
  ],
  [/\/(?:tags?|t|tagged|label)\/[^/]+\/?$/i, 'tag'],
  [/\/(?:category|categories|kategorie|categoria|categorie)\/./i, 'category'],
  [/\/(?:brands?|marken?|vendors?|manufacturers?)\/./i, 'brand'],
  [/#(?:comments?|respond|disqus_thread)$/, 'comments'],
];
const NAMING_ATTRIBUTES = [
  'data-label',
  'data-testid',
  'data-test',
  'data-hook',
  'data-cy',
  'data-ui',
  'data-automation-id',
  'data-test-info-type',
];
/** Words that name a value even from the class of an element around it. */
const SUBJECT =
  /^(?:author|brand|vendor|seller|category|date|time|rating|reviews?|comments?|reply|replies|subtitle|colou?rs?|savings?|views|votes|score|description|summary|excerpt|location|address|phone|company|salary|stock|availability|shipping|delivery|discount|badge|sku|tags?|user|username|duration|avatar|logo|swatch(?:es)?)$/;
/** Whose link or picture is worth a field of its own. */
const OWNER = /^(?:author|brand|vendor|seller|category|tag|reviews|comments|location|company)$/;
export const PRESENCE = /\bo(?:n|ff)line$/i;
const DATES = [
  /\bago$|^(?:vor|hace|il y a) \d|^(?:today|yesterday)\b|\b\d\d?[./-]\d\d?[./-]\d{2,4}\b|\b(?:19|20)\d\d[-/.年]\d/i,
  /^(?:\p{L}+,? )?(?:\d\d?\.? \p{L}{3,10}\.?|\p{L}{3,10}\.? \d\d?(?:st|nd|rd|th)?),? (?:19|20)\d\d\b/u,
  /^(?=.{0,40}$).*\b(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sept?|Oct|Nov|Dec)\.? \d\d?\b|^\d\d?[dhw]$/,
];
/** In letters: two or three words, such as "Posted", a month and "PM". */
const MOST_LETTERS_IN_DATE = 18;
/** What most values look like. */
const SHAPES: [RegExp, string][] = [
  [/^\d(?:[.,]\d\d?)? ?(?:out of|of|von|sur|de|\/) ?(?:5|10)\b|^rated |^[★☆]+$/i, 'rating'],
  [/^[-−]\d+ ?%$|^(?:save )?\d+ ?% off$|^save /i, 'discount'],
  [/^\d+(?:[.,]\d+)? ?%$/, 'percentage'],
  [/^\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?$/i, 'time'],
  ...DATES.map((shape): [RegExp, string] => [shape, 'date']),
  [/^\S+@\S+\.\w+$/, 'email'],
  [/^(?:https?:\/\/|www\.)\S+$|^[\w.-]+\.(?:com|org|net|io|de)(?:\/\S*)?$/, 'website'],
  [/^(?:\+\d|\(\d{2,4}\) ?\d)[\d ()./-]{6,}$|^\d{3}[-.]\d{3}[-.]\d{4}$/, 'phone'],
  [/^(?:by|von|par|por) \p{Lu}/iu, 'author'],
  [/\b(?:in|out of) stock\b|^sold out$/i, 'availability'],
  [/\b(?:shipping|delivery)\b/i, 'delivery'],
  [/^(?:19|20)\d\d$/, 'year'],
  [/^\(\d[\d.,]*k?\)$/i, 'count'],
  [/^\d{1,3}\.$/, 'rank'],
  [PRESENCE, 'status'],
];
/** It has nothing to do with a count of views. */
const DRUPAL_PREFIX = /^views-(?:field|row)(?:-field)?-?/;
const [HREF, ITEMPROP] = ['href', 'itemprop'].map((name) => new AttributeKey(name));
const MOST_WORDS = 3;
const LEVELS = 3;
const MOST_OF_VALUES = 0.6;
const SHORTEST_DESCRIPTION = 60;
const LONGEST_NAME = 30;
const SHORTEST_TITLE = 12;
const FEWEST_WITH_PREFIX = 12;

/** The best first. `values` are those of the field in all records. Empty if nothing tells. */
export function namesFor(node: Node, values: readonly string[], isDate: boolean): string[] {
  const outline = outlineOf(node.tree);
  const element = node.document.nodeAt(outline.elementOf(node.index));
  const names =
    node.type === 'attribute' && URL_ATTRIBUTE.test(node.name)
      ? namesOfAddress(outline, element)
      : [
          node.type === 'attribute' && /^(?:data-.|title$|alt$)/.test(node.name) ? node.name.replace('data-', '') : '',
          ...namesOfText(outline, element, values, isDate),
        ].map(asName);
  return [...new Set(names.filter(Boolean))];
}

/** Whether an element holds the name of a user, by its link or its classes. */
export function isAuthor(outline: Outline, element: number): boolean {
  const around = [element, ...outline.ancestors(element).slice(0, LEVELS)].filter(
    (id) => outline.length(id) === outline.length(element),
  );
  const inner = outline.children(element).filter((id) => outline.length(id) === outline.length(element));
  const addresses = [...around, ...inner].map((id) => getAttribute(outline.tree, id, HREF) ?? '');
  const isNamed = around.some((id) =>
    /author|user[-_]?name|nickname/i.test(`${outline.classes(id)} ${getAttribute(outline.tree, id, ITEMPROP)}`),
  );
  return (
    outline.length(element) < LONGEST_NAME && (isNamed || addresses.some((address) => SECTIONS[0][0].test(address)))
  );
}

/** Whether a text is a date and little else. */
export function looksLikeDate(text: string): boolean {
  return DATES.some((shape) => shape.test(text)) && text.replace(/\P{L}/gu, '').length <= MOST_LETTERS_IN_DATE;
}

function namesOfAddress(outline: Outline, element: Node): string[] {
  if (element.name === 'img' || element.name === 'source') {
    const own = [...classNames(outline, element).flatMap(wordsOf), ...subjectsAround(outline, element.index)];
    if (own.includes('avatar') || leadsToAuthor(element)) return ['avatar'];
    return ['image', ...own.flatMap((word) => (word === 'logo' ? word : OWNER.test(word) ? `${word}_image` : []))];
  }
  const own = namesOfText(outline, element, [element.text], false).flatMap((name) => wordsOf(name ?? ''));
  if (leadsToAuthor(element) || own.some((word) => /^(?:avatar|username)$/.test(word))) return ['author_url'];
  return ['url', ...own.filter((word) => OWNER.test(word)).map((word) => `${word}_url`)];
}

function leadsToAuthor(element: Node): boolean {
  return SECTIONS[0][0].test(element.closest('a[href]')?.attr('href') ?? '');
}

function namesOfText(
  outline: Outline,
  element: Node,
  values: readonly string[],
  isDate: boolean,
): (string | undefined | null)[] {
  const id = element.index;
  const mostly = (pattern: RegExp) => shareOf(values, (value) => pattern.test(value)) >= MOST_OF_VALUES;
  const isHeading = [id, ...outline.ancestors(id).slice(0, 2)].some(
    (one) => /^(?:h[1-5]|title)$/.test(outline.name(one)) && outline.length(one) <= 2 * outline.length(id),
  );
  const meanLength = values.reduce((sum, value) => sum + value.length, 0) / values.length;
  const isPrice = mostly(PRICE);
  const isLink = element.closest('a[href]') !== null;
  const isLong = meanLength >= SHORTEST_DESCRIPTION && !isHeading;
  const classes = classNames(outline, element);
  const address = element.closest('a[href]')?.attr('href') ?? '';
  const found = [
    isPrice && isStruckInRecord(outline, id) ? 'old price' : undefined,
    element.attr('itemprop')?.replace(/^text$/, 'content') ?? element.attr('property') ?? element.attr('name'),
    columnHeader(outline, id) ?? plainHeaderOf(outline, id),
    namingLabel(outline, id, values.length),
    isPrice ? 'price' : isHeading ? 'title' : sharedLabel(outline, id, values),
    element.attr('rel')?.match(/author|tag|category/)?.[0],
    mostly(/^(?:\p{L}+ )?#\d+(?: of \d+)?$/u) ? 'number' : undefined,
    ...classes.flatMap(subjectOf).filter((name) => !(isDate && /^time\b/.test(name))),
    ...(isLong ? classes.map((name) => PROSE_NAME.exec(name)?.[0]) : []),
    listName(outline, id),
    element.name === 'time' || isDate ? 'date' : undefined,
    ...SHAPES.map(([shape, name]) => (mostly(shape) && !(isLong && name === 'date') ? name : undefined)),
    unitOf(values),
    /(?:^|\s)(?:by|von|par|por|door):?$/i.test(textBefore(outline, id)) ? 'author' : undefined,
    textBefore(outline, id).match(/\p{L}[\p{L} ]{2,24}(?=[:：]$)/u)?.[0],
    element.closest('address') && 'address',
    isLink && meanLength < LONGEST_NAME ? SECTIONS.find(([pattern]) => pattern.test(address))?.[1] : undefined,
    isLink && meanLength >= 2 * SHORTEST_TITLE ? 'title' : undefined,
    isLong ? 'description' : undefined,
    ...classes,
    ...subjectsAround(outline, id),
    element.name === 'cite' ? 'source' : undefined,
    meanLength < LONGEST_NAME ? sharedWords(values) : undefined,
    mostly(/^\d[\d.,]*k?$/i) ? /\/([a-z]{4,}s)\/?$/.exec(address)?.[1] : undefined,
    mostly(/^[1-4][.,]\d$|^5[.,]0$/) ? 'rating' : undefined,
  ];
  if (isHeading || isPrice) return [...found, isHeading && !isLink ? 'subtitle' : undefined];
  return [
    ...found,
    ...(isLink && mostly(/\p{L}{3}/u) ? ['title', 'link text'] : []),
    ...(meanLength >= LONGEST_NAME || element.name === 'dd' ? ['description', 'details'] : []),
  ];
}

function isStruckInRecord(outline: Outline, element: number): boolean {
  const holder = outline.ancestors(element).find((id) => outline.length(id) > 1.5 * outline.length(element));
  const former = holder === undefined ? undefined : pricesIn(outline, outline.tree.parent(holder)).former;
  return former !== undefined && former > 0 && (outline.contains(element, former) || outline.contains(former, element));
}

/** From the classes, ids and test ids of an element, and of those around it that hold nothing else. */
function classNames(outline: Outline, element: Node): string[] {
  const wrappers = outline
    .ancestors(element.index)
    .slice(0, 2)
    .filter((id) => outline.length(id) === outline.length(element.index));
  return [element, ...element.document.nodesAt(wrappers)]
    .flatMap((one) => [
      ...NAMING_ATTRIBUTES.map((key) => one.attr(key) ?? ''),
      ...outline.classes(one.index),
      one.attr('id') ?? '',
    ])
    .map(withoutHash)
    .map((name) => name.replace(DRUPAL_PREFIX, ''))
    .filter((name) => kindOfName(name) === NameKind.Meaningful && (MEASURE.test(name) || !LOOKS.test(name)))
    .map((name) => MEASURE.exec(name)?.[1] ?? withoutFiller(withoutPrefix(outline, name)))
    .filter((name) => name.length > 2);
}

/** A name from its first word that is known to name values: "reply count" of "bbp topic reply count". */
function subjectOf(name: string): string[] {
  const words = name.split(' ');
  const at = words.findIndex((word) => SUBJECT.test(word) || /^(?:title|name)$/.test(word));
  return at === -1 ? [] : words.length <= 2 ? [name] : [words.slice(at).join(' '), name];
}

function subjectsAround(outline: Outline, element: number): string[] {
  const around = outline
    .ancestors(element)
    .slice(0, LEVELS)
    .filter((id) => outline.length(id) <= 4 * outline.length(element) + SHORTEST_TITLE);
  return around
    .flatMap((id) =>
      outline
        .classes(id)
        .filter((name) => kindOfName(name) !== NameKind.Passing)
        .map((name) => name.replace(DRUPAL_PREFIX, ''))
        .flatMap(wordsOf),
    )
    .filter((word) => SUBJECT.test(word));
}

/** "Dune: Part Two" starts with no label, since the other values start otherwise. */
function sharedLabel(outline: Outline, element: number, values: readonly string[]): string | undefined {
  const label = leadingLabel(outline, element);
  return label && shareOf(values, (value) => value.startsWith(label)) >= MOST_OF_VALUES ? label : undefined;
}

/** "comments" of "12 comments". */
function unitOf(values: readonly string[]): string | undefined {
  const units = values.flatMap((value) => /^\(?\d[\d.,]{0,20}[k+]{0,2} ?(\p{L}{3,})\)?$/iu.exec(value)?.[1] ?? []);
  // "1 reply" and "2 replies" have one unit, and "10115 Berlin" and "50667 Köln" none.
  const isUsual = (unit: string) =>
    units.filter((other) => other.startsWith(unit.slice(0, 3))).length >= MOST_OF_VALUES * values.length;
  return units.sort((a, b) => b.length - a.length).find(isUsual);
}

/** The words that most values have: "Grown at" of "Grown at Bogside", or "bought" of "2K+ bought". */
function sharedWords(values: readonly string[]): string | undefined {
  if (new Set(values).size < 2) return undefined;
  const all = values.map((value) => wordsOf(value.slice(0, SHORTEST_DESCRIPTION)));
  const shared = all[0].filter(
    (word) => /^\p{L}{2}/u.test(word) && shareOf(all, (words) => words.includes(word)) > 0.8,
  );
  // A name that many values share is data.
  const isPlain = (word: string) => values[0].includes(word) || (all[0][0] === word && all[0].length > 2);
  return shared.some((word) => word.length > 3) && shared.every(isPlain) && shared.length >= all[0].length / 3
    ? shared.join(' ')
    : undefined;
}

function textBefore(outline: Outline, element: number): string {
  const text = outline.textNodeAt(outline.offsets[element] - 1);
  const isNear =
    text > 0 &&
    outline.tree.kind(text) === Kind.Text &&
    outline.ancestors(element).slice(0, 2).includes(outline.tree.parent(text));
  return isNear ? outline.text(text) : '';
}

/** Bare items are named after their list: `<ul class="tags">`. */
function listName(outline: Outline, element: number): string | undefined {
  const list = outline.ancestors(element).find((id) => outline.length(id) > outline.length(element));
  if (list === undefined || new Set(outline.children(list).map((id) => outline.name(id))).size > 1) return undefined;
  const name = outline.classes(list).find((one) => kindOfName(one) === NameKind.Meaningful);
  return name && /s$/.test(name) ? withoutFiller(name) : undefined;
}

/** Bold text that differs from record to record, such as an author before a comment, is data and names nothing. */
function namingLabel(outline: Outline, element: number, count: number): string | undefined {
  const label = labelOf(outline, element);
  if (!label || label.isHeading || (isAuthor(outline, label.element) && !/[:：]$/.test(label.text))) return undefined;
  // A prefix such as "Poll:" stands before only a few of the titles.
  const classes = outline.classes(element);
  const twins = classes.length === 0 ? [] : outline.samePath(element).filter((id) => outline.classes(id) === classes);
  if (shareOf(twins, (id) => labelOf(outline, id) === undefined) > MOST_OF_VALUES) return undefined;
  const others = peersOf(outline, element).filter((peer) => peer !== element);
  return (others.length < 2 && count <= others.length + 2) ||
    others.some((peer) => labelOf(outline, peer)?.text === label.text)
    ? label.text
    : undefined;
}

const knownPrefixes = new WeakMap<Outline, Map<string, Set<string>>>();

/** Many classes of a page start with the name of the site or of its software, as `bbp-topic-count` does. */
function withoutPrefix(outline: Outline, name: string): string {
  const prefixOf = (one: string) => /^[a-z]+(?=[-_A-Z])/.exec(one)?.[0] ?? '';
  let byPrefix = knownPrefixes.get(outline);
  if (byPrefix === undefined) {
    const all = new Set(outline.groups.flatMap((group) => group.flatMap((id) => outline.classes(id))));
    byPrefix = new Map();
    for (const one of all) byPrefix.set(prefixOf(one), (byPrefix.get(prefixOf(one)) ?? new Set<string>()).add(one));
    knownPrefixes.set(outline, byPrefix);
  }
  const prefix = prefixOf(name);
  const isShared = (byPrefix.get(prefix)?.size ?? 0) >= FEWEST_WITH_PREFIX && !SUBJECT.test(prefix);
  return isShared ? name.slice(prefix.length) : name;
}

function withoutFiller(name: string): string {
  const words = wordsOf(name.replace(/^.+__(?=.)/, '').replace(/--.*/, ''));
  return words.filter((word) => !FILLER.test(word)).join(' ');
}

function asName(text: string | null | undefined): string {
  return wordsOf(text ?? '')
    .slice(0, MOST_WORDS)
    .join('_');
}
