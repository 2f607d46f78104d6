// Which part of a list's records is their title. A post in a thread mostly has none, only an author and a body.
import { shareOf } from '../../base/sample.ts';
import { cssQuery } from '../../query/index.ts';
import { attributeKey, attributeValue, getAttribute } from '../../tree/attributes.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import { isHeading } from '../lists/sibling-records.ts';
import { labelOf } from '../selectors/labels.ts';
import { wordsOf } from '../selectors/names.ts';
import type { Outline } from '../selectors/outline.ts';
import { peersOf } from '../selectors/peers.ts';
import { isAuthor, looksLikeDate, PRICE } from './names.ts';
import { closeAround, isHolder, isProse, linkOf, type Model, namesOf, partsOf, placeOfPart } from './parts.ts';
import { ABOUT_AUTHOR, authorIn, isAboutAuthor, isPost } from './posts.ts';

const [ALT, HREF] = ['alt', 'href'].map((name) => attributeKey(name));
const VARIETY_WEIGHT = 2.5;
const VOTERS = 4;
const MOST_CANDIDATES = 3;
/** In letters. */
const [SHORTEST_LINKED_TITLE, LONG_TITLE, LONGEST_TITLE] = [15, 80, 250];
const CONTROL = /share|button|btn|repl(?:y|ies)|action/i;

/** The parts of the first model that may be its title, the likeliest first. */
export function titleCandidates(outline: Outline, models: readonly Model[]): number[] {
  const voters = models
    .slice(0, VOTERS)
    .map((model) =>
      model.parts
        .filter((part) => !isHolder(outline, part, model.parts))
        .map((part) => ({ part, place: placeOfPart(outline, part), score: titleScore(outline, part, model) })),
    );
  // A category or a brand comes up again and again.
  const varietyAt = (place: string) => {
    const found = models.flatMap(({ parts }) => parts.find((id) => placeOfPart(outline, id) === place) ?? []);
    return new Set(found.map((id) => outline.text(id))).size / Math.max(found.length, 0.8 * models.length);
  };
  const arePosts = shareOf(models, (model) => isPost(outline, model)) > 0.5;
  const fits = (title: number) =>
    // The people of a directory are its subject.
    (!isAuthor(outline, title) || (!arePosts && isInHeading(outline, title, models[0].record))) &&
    !looksLikeDate(outline.text(title)) &&
    (!arePosts || isSubject(outline, title, models));
  return (
    voters[0]
      .filter(({ score }) => score > 0)
      // In one record, a brand or a category may be as long as the title.
      .map(({ part, place, score }) => {
        const scores = voters.map((all) => all.find((one) => one.place === place)?.score ?? score / 2);
        const title = withoutPrice(outline, wholeTitle(outline, part, models[0].record), models[0]);
        return {
          title,
          score: scores.reduce((sum, one) => sum + one) / scores.length + VARIETY_WEIGHT * varietyAt(place),
        };
      })
      .sort((one, other) => other.score - one.score)
      .slice(0, MOST_CANDIDATES)
      .map(({ title }) => title)
      .filter(fits)
  );
}

/** The title of a record that lacks the markup of the `usual` one: a heading of its level, a linked one, or the link it starts with. Or NONE. */
export function ownTitle(outline: Outline, record: number, usual: number): number {
  const headingOf = (id: number) => [id, ...outline.ancestors(id)].find((one) => isHeading(outline, one));
  const usualHeading = headingOf(usual);
  const isLinked = (id: number) => linkOf(outline, id, record) !== NONE;
  const fits = (id: number) =>
    isInHeading(outline, id, record)
      ? isLinked(id) ||
        (usualHeading !== undefined && outline.name(usualHeading) === outline.name(headingOf(id) as number))
      : usualHeading === undefined &&
        outline.name(usual) === 'a' &&
        outline.name(id) === 'a' &&
        outline.offsets[id] === outline.offsets[record];
  return titleCandidates(outline, [{ record, parts: partsOf(outline, [record]), body: NONE }]).find(fits) ?? NONE;
}

/**
 * Where only some headings are links: the heading around this title, and the links that the other records have
 * elsewhere, which are not theirs.
 */
export function partlyLinkedHeading(
  outline: Outline,
  title: number,
  models: readonly Model[],
): { heading: number; otherLinks: number[] } | undefined {
  const { tree } = outline;
  const heading = outline.ancestors(title, models[0].record).find((id) => isHeading(outline, id));
  if (heading === undefined || outline.length(heading) > outline.length(title)) return undefined;
  const unlinked = peersOf(outline, heading).filter((id) => !cssQuery('a *, :has(a)').matches(tree, id));
  const otherLinks = models
    .filter(({ record }) => unlinked.some((id) => outline.contains(record, id)))
    .filter(({ record }) => !cssQuery(`:has(${outline.name(heading)} a)`).matches(tree, record))
    .flatMap(({ record }) => cssQuery('a::attr(href)').select(tree, record));
  return otherLinks.length > 0 && !unlinked.includes(heading) ? { heading, otherLinks } : undefined;
}

/** The tile of a gallery has its title only in an attribute. Or NONE. */
export function pictureTitle(outline: Outline, record: number): number {
  const found = cssQuery('a img::attr(alt), a::attr(title), a img::attr(title)').select(outline.tree, record);
  return (
    found.find((id) => /\p{L}{3}/u.test(outline.text(id)) && !/\.(?:jpe?g|png|gif|webp)$/i.test(outline.text(id))) ??
    NONE
  );
}

/** Beside its body, a post has its author's rank, its number and buttons, none of which is a subject. */
function isSubject(outline: Outline, title: number, models: readonly Model[]): boolean {
  const [model] = models;
  const text = outline.text(title);
  const names = namesOf(outline, closeAround(outline, title, model.record));
  const isHeadline = isInHeading(outline, title, model.record);
  const isLinked =
    linkOf(outline, title, model.record) !== NONE &&
    outline.length(title) >= SHORTEST_LINKED_TITLE &&
    !/^https?:/.test(text);
  if (model.parts.some((id) => outline.text(id) === text && isAuthor(outline, outline.elementOf(id)))) return false;
  if (isHeadline && isLinked) return !ABOUT_AUTHOR.test(names);
  if (isAboutAuthor(outline, title, model) || CONTROL.test(names)) return false;
  if (model.body !== NONE && title > model.body) return isLinked && authorIn(outline, models) === undefined;
  return isHeadline || isLinked || /title|subject|headline|summary/i.test(names);
}

export function isInHeading(outline: Outline, element: number, record: number): boolean {
  const around = [element, ...outline.ancestors(element, outline.tree.parent(record))];
  const heading = around.find((id) => isHeading(outline, id));
  if (heading === undefined) return false;
  // A heading may go on with badges, or with words for screen readers.
  const isLead =
    outline.name(element) === 'a' &&
    outline.offsets[element] === outline.offsets[heading] &&
    outline.length(element) >= SHORTEST_LINKED_TITLE;
  return isLead || outline.length(heading) <= 2 * outline.length(element);
}

/** How much an element looks like the name of its record. Above 0 if it may be. */
function titleScore(outline: Outline, element: number, { record, body }: Model): number {
  const { tree } = outline;
  const length = outline.length(element);
  if (tree.kind(element) !== Kind.Element || length > LONGEST_TITLE) return 0;
  const text = outline.text(element);
  if (!/\p{L}{2}/u.test(text) || PRICE.test(text) || isTag(outline, element, record)) return 0;
  const close = closeAround(outline, element, record);
  const names = `${namesOf(outline, close)} ${labelOf(outline, element)?.text}`;
  const isOther =
    /author|user|brand|vendor|categor|date|price|badge|rating|sub-?title|promo-?(?:words|text)|slogan/i.test(names) ||
    /^\(?\d[\d.,]* \p{Ll}/u.test(text);
  const isCodeOrCount = /^\S*\d{4}\S*$|^\(\d.*\)$/.test(text);
  const found = linkOf(outline, element, record);
  // "Read more" at the end of a summary does not make that a link.
  const link = found !== NONE && outline.length(tree.parent(found)) >= length / 3 ? found : NONE;
  const words = wordsOf(text);
  const inAddress = new Set(link === NONE ? [] : wordsOf(attributeValue(tree, link).replace(/[?#].*/s, '')));
  const picture = cssQuery('img[alt]:not([alt=""])').first(tree, record);
  const alt = picture === NONE ? '' : (getAttribute(tree, picture, ALT) as string);
  const firstLink = cssQuery('a[href]:not([href^="#"])').first(tree, record);
  const isFirstLink =
    link !== NONE && firstLink !== NONE && getAttribute(tree, firstLink, HREF) === attributeValue(tree, link);
  const isInLink = [element, ...outline.ancestors(element, tree.parent(record))].some((id) => outline.name(id) === 'a');
  const isHeadline = isInHeading(outline, element, record);
  // A heading after a record is that of the next.
  if (isHeadline && !outline.contains(record, element)) return 0;
  const isPassage = element === body || (length > LONG_TITLE && !isInLink && isProse(outline, element));
  return (
    (isHeadline ? 3 : 0) +
    (/title|name|headline|subject|bookmark/i.test(names) ? 2 : 0) +
    (isInLink ? 1.5 : 0) +
    (close.some((id) => /^(?:b|strong|dt)$/.test(outline.name(id))) ? 1 : 0) +
    (alt.includes(text) && text.length > alt.length / 3 ? 2 : 0) +
    (isFirstLink ? 1.5 : 0) +
    (words.length > 1 && shareOf(words, (word) => inAddress.has(word)) > 0.6 ? 1.5 : 0) +
    (outline.offsets[element] === outline.offsets[record] ? 0.7 : 0) +
    Math.min(length, 40) / 20 -
    (isOther ? 2.5 : 0) -
    (isCodeOrCount ? 2.5 : 0) -
    (isPassage ? 2 : 0) -
    (outline.contains(record, element) ? 0 : 1) -
    1.2
  );
}

/** One of several links of one class, side by side in a record. */
function isTag(outline: Outline, link: number, record: number): boolean {
  const classes = outline.classes(link);
  if (outline.name(link) !== 'a' || classes.length === 0 || link === record || !outline.contains(record, link))
    return false;
  const twins = outline
    .children(outline.tree.parent(link))
    .filter((id) => outline.classes(id) === classes && outline.length(id) > 0);
  return twins.length > 2;
}

/** A link for screen readers may have the title and the price in one. Gives the part with the title alone. */
function withoutPrice(outline: Outline, title: number, { parts }: Model): number {
  const text = outline.text(title);
  const isAlone = (id: number) =>
    2 * outline.length(id) > outline.length(title) &&
    text.startsWith(outline.text(id)) &&
    /^\W*\p{Sc} ?\d/u.test(text.slice(outline.text(id).length));
  return parts.find(isAlone) ?? title;
}

/** A search page marks the words that were asked for, and a link may set the start of its text apart. */
function wholeTitle(outline: Outline, part: number, record: number): number {
  const around = [part, ...outline.ancestors(part, record)];
  // A heading may have a short name, and a longer description after it.
  const heading = around.find((id) => isHeading(outline, id));
  if (heading !== undefined && /description/i.test(namesOf(outline, [part]))) return heading;
  const title = around.find((id) => !/^(?:b|strong|em|mark)$/.test(outline.name(id))) ?? part;
  const link = outline.tree.parent(title);
  const isHeadingLink = outline.name(link) === 'a' && /^h[1-6]$/.test(outline.name(outline.tree.parent(link)));
  const inChildren = outline.children(link).reduce((sum, id) => sum + outline.length(id), 0);
  return isHeadingLink && around.includes(link) && inChildren < outline.length(link) ? link : title;
}
