// A page's title, author and date, from what it declares and from what stands near its headline.
import type { Node } from '../../dom/node.ts';
import { type Box, Within } from '../../infer/content/outline.ts';
import { dateIn } from '../../infer/dates.ts';
import { AttributeKey, getAttribute } from '../../tree/attributes.ts';
import { NONE } from '../../tree/layout.ts';
import { oneLineText } from '../../tree/readable-text.ts';
import { Tag } from '../../tree/tags.ts';
import { rootLanguage } from '../metadata.ts';
import { jsonLdThings, listOf, objectsOf, type Resolve, resolverOf, type Thing, textOf } from '../schema-org.ts';
import type { Survey } from './survey.ts';

export interface Facts {
  title: string | null;
  /** Several have commas between them. */
  author: string | null;
  /** When it was published, or else last changed, in ISO 8601: a day, or a time if the page gives one. */
  date: string | null;
  language: string | null;
}

const [CLASS, CONTENT, DATETIME, HREF, ITEMPROP, REL] = 'class content datetime href itemprop rel'
  .split(' ')
  .map((name) => new AttributeKey(name));
const WORK = /Article|Posting|Report|Recipe|Question|Review$|HowTo$|Blog$/;
const OF_THE_PAGE = /^(?:\.mainEntity(?:OfPage)?)?$/;
const AUTHOR_TAGS =
  'author article:author citation_author dc.creator dcterms.creator parsely-author sailthru.author'.split(' ');
const DATE_TAGS =
  `article:published_time og:article:published_time og:published_time citation_publication_date citation_date
  dc.date.issued dcterms.issued dcterms.created dc.date dcterms.date parsely-pub-date sailthru.date pubdate publishdate
  publish-date publish_date publication_date published_time datepublished date`.split(/\s+/);
const AUTHOR_NAME = /author|byline|user-?name|creator|writer/i;
const BY =
  /^(?:.{0,40}?\b(?:written|posted|published|words|story|text|articles?) by|by|authors?\s?:|von|par|por|door|av|автор:?)[:\s]+/i;
const AFTER_NAME = /\s+(?:[|•·–—/-]|on\s|in\s|(?:last )?updated|published|posted).*|,?\s*(?:\p{L}+\.? )?\d.*/iu;
const NOT_A_NAME =
  /^(?:https?:|@|(?:about|view|see|more|the|all|written|posted)\b|(?:(?:topic )?authors?|by|via|admin|null|undefined)$)/i;
const YEAR_DIGITS = 4;
const LONGEST_BYLINE = 120;
/** How many blocks before and after the start of the content may hold its byline. */
const [BEFORE, AFTER] = [6, 14];

export function factsOf(node: Node, survey: Survey, kept: boolean[]): Facts {
  const { meta, headline } = survey;
  const things = jsonLdThings(node);
  const resolve = resolverOf(things);
  const own = things.filter(({ path }) => OF_THE_PAGE.test(path));
  const works = [...own.filter(({ type }) => WORK.test(type)), ...own.filter(({ type }) => type.endsWith('Page'))];
  const language =
    rootLanguage(node.tree) ?? meta.get('content-language') ?? meta.get('og:locale')?.replace('_', '-') ?? null;
  const start = headline === NONE ? Math.max(kept.indexOf(true), 0) : headline;
  const near = boxesNear(survey, start, Math.max(kept.indexOf(true, start), start), kept.lastIndexOf(true));
  return {
    title: survey.title,
    author:
      firstOf(works, (work) => (isByOrganization(work) ? null : declaredAuthors(work, resolve))) ??
      firstOf(near, (box) => markedAuthor(node, box)) ??
      firstOf(AUTHOR_TAGS, (name) => (meta.get(name) === meta.get('og:site_name') ? null : nameIn(meta.get(name)))) ??
      firstOf(near, (box) => bylineAuthor(node, box)) ??
      (/^written by$/i.test(meta.get('twitter:label1') ?? '') ? nameIn(meta.get('twitter:data1')) : null) ??
      firstOf(works, (work) => declaredAuthors(work, resolve)),
    date:
      firstOf(works, ({ value }) => dateIn(textOf(value.datePublished ?? value.dateCreated) ?? '', language)) ??
      firstOf(DATE_TAGS, (name) => dateIn(meta.get(name) ?? '', language)) ??
      firstOf(near, (box) => shownDate(node, box, survey, language)) ??
      dateIn(/\/(?:19|20)\d\d\/\d\d\/\d\d\//.exec(node.document.url ?? '')?.[0] ?? '', language) ??
      firstOf(things, ({ type, value }) =>
        WORK.test(type) && !type.includes('Review') ? dateIn(textOf(value.datePublished) ?? '', language) : null,
      ) ??
      firstOf(works, ({ value }) => dateIn(textOf(value.dateModified) ?? '', language)) ??
      dateIn(meta.get('article:modified_time') ?? meta.get('og:updated_time') ?? '', language),
    language,
  };
}

function firstOf<Item>(items: Item[], read: (item: Item) => string | null): string | null {
  for (const item of items) {
    const value = read(item);
    if (value !== null) return value;
  }
  return null;
}

/** The small boxes around the headline and at both ends of the text: those after the headline, then those before it. */
function boxesNear({ outline }: Survey, headline: number, firstText: number, lastText: number): Box[] {
  const isNear = ({ firstBlock }: Box) =>
    Math.abs(firstBlock - lastText) <= BEFORE / 2 ||
    (firstBlock >= headline - BEFORE && firstBlock <= headline + AFTER) ||
    Math.abs(firstBlock - firstText) <= BEFORE;
  const near = outline.boxes.filter(
    (box) => box.size > 0 && box.size <= LONGEST_BYLINE && isNear(box) && !(box.within & Within.Navigation),
  );
  const after = near.filter(({ firstBlock }) => firstBlock > headline);
  return [...after, ...near.filter(({ firstBlock }) => firstBlock < headline)].slice(0, 200);
}

function isByOrganization({ value }: Thing): boolean {
  return objectsOf(value.author)[0]?.['@type'] === 'Organization';
}

function declaredAuthors({ value }: Thing, resolve: Resolve): string | null {
  const names = listOf(value.author).map((author) => {
    const name = textOf(author) ?? textOf(objectsOf(author).map(resolve));
    return name === null || /^https?:/.test(name) ? null : name.replace(BY, '').replace(/ (?:[-|–]|\().*/, '');
  });
  return [...new Set(names.filter(Boolean))].join(', ') || null;
}

function nameIn(text: string | undefined): string | null {
  const name = (text ?? '')
    .replace(BY, '')
    .replace(AFTER_NAME, (rest) => (/^[\s,]/.test(rest) || rest.includes(' ') ? '' : rest))
    .trim();
  return name.length < 2 || name.split(' ').length > 8 || NOT_A_NAME.test(name) || !/\p{L}/u.test(name) ? null : name;
}

function markedAuthor({ tree }: Node, { id, firstBlock, stopBlock }: Box): string | null {
  if (stopBlock - firstBlock > 1) return null;
  const names = `${getAttribute(tree, id, CLASS)} ${getAttribute(tree, id, REL)} ${getAttribute(tree, id, ITEMPROP)}`;
  const isProfileLink =
    tree.tag(id) === Tag.a &&
    /\/(?:authors?|u|users?|members?|people|profile)\/|user\?id=/.test(getAttribute(tree, id, HREF) ?? '');
  const isMarked = isProfileLink || (AUTHOR_NAME.test(names) && !/avatar|date|time|label|bio|role/i.test(names));
  return isMarked ? nameIn(oneLineText(tree, id)) : null;
}

function bylineAuthor({ tree }: Node, box: Box): string | null {
  if (box.parent?.size === box.size || box.within & Within.Link) return null;
  // A byline may follow a date on the same line.
  const text = oneLineText(tree, box.id).replace(/^.*\d\W+(?=by )/i, '');
  return BY.test(text) && /^\p{Lu}|^\p{Lo}/u.test(text.replace(BY, '')) ? nameIn(text) : null;
}

function shownDate({ tree }: Node, box: Box, { outline }: Survey, language: string | null): string | null {
  const written =
    tree.tag(box.id) === Tag.time ? getAttribute(tree, box.id, DATETIME) : getAttribute(tree, box.id, CONTENT);
  if (written !== null) return dateIn(written.trim(), language);
  if (box.block !== box || box.stopBlock - box.firstBlock > 1 || box.within & Within.Heading) return null;
  if (outline.blocks[box.firstBlock].digits < YEAR_DIGITS) return null;
  for (let id = box.id; id < tree.end(box.id); id++)
    if (tree.tag(id) === Tag.time && getAttribute(tree, id, DATETIME)) return null;
  const text = oneLineText(tree, box.id);
  // A forum shows beside each post when its writer joined.
  return /\b(?:joined|since|registered)\b/i.test(text) ? null : dateIn(text, language);
}
