// A page's title, author and date, from what it declares and from what stands near its headline.
import type { Node } from '../../dom/node.ts';
import { type Box, Within } from '../../infer/content/outline.ts';
import { dateIn } from '../../infer/dates.ts';
import { AttributeKey, getAttribute } from '../../tree/attributes.ts';
import { NONE } from '../../tree/layout.ts';
import { oneLineText } from '../../tree/readable-text.ts';
import { Tag } from '../../tree/tags.ts';
import { rootLanguage } from '../metadata.ts';
import { resolverOf, textOf } from '../schema-org.ts';
import { elementsIn } from '../scope.ts';
import { authorOf } from './authors.ts';
import { firstOf } from './first-of.ts';
import { isOfThePage, type Survey } from './survey.ts';

export interface Facts {
  title: string | null;
  /** Several have commas between them. */
  author: string | null;
  /** When it was published, or else last changed, in ISO 8601: a day, or a time if the page gives one. */
  date: string | null;
  language: string | null;
}

const [CONTENT, DATETIME, ITEMPROP] = ['content', 'datetime', 'itemprop'].map((name) => new AttributeKey(name));
const WORK = /Article|Posting|Report|Recipe|Question|Review$|HowTo$|Blog$/;
const DATE_TAGS =
  `article:published_time og:article:published_time og:published_time citation_publication_date citation_date
  dc.date.issued dcterms.issued dcterms.created dc.date dcterms.date parsely-pub-date sailthru.date pubdate publishdate
  publish-date publish_date publication_date published_time published-date published datepublished date`.split(/\s+/);
const CHANGE_TAGS = 'article:modified_time og:updated_time dcterms.modified last-modified ms.date'.split(' ');
const MOST_NEAR = 200;
const YEAR_DIGITS = 4;
const LONGEST_BYLINE = 120;
/** How many blocks before and after the start of the content may hold its byline. */
const [BEFORE, AFTER] = [6, 14];

export function factsOf(node: Node, survey: Survey, kept: boolean[]): Facts {
  const { meta, things, headline } = survey;
  const own = things.filter(isOfThePage);
  const works = [...own.filter(({ type }) => WORK.test(type)), ...own.filter(({ type }) => type.endsWith('Page'))];
  const language =
    rootLanguage(node.tree) ?? meta.get('content-language') ?? meta.get('og:locale')?.replace('_', '-') ?? null;
  const start = headline === NONE ? Math.max(kept.indexOf(true), 0) : headline;
  const near = boxesNear(survey, start, Math.max(kept.indexOf(true, start), start), kept.lastIndexOf(true));
  return {
    title: survey.title,
    author: authorOf(survey, works, resolverOf(things), near),
    date:
      firstOf(works, ({ value }) => dateIn(textOf(value.datePublished ?? value.dateCreated) ?? '', language)) ??
      firstOf(DATE_TAGS, (name) => dateIn(meta.get(name) ?? '', language)) ??
      firstOf(near, (box) => shownDate(node, box, survey, language)) ??
      firstOf([Tag.meta, Tag.time], (tag) => itemDate(node, tag, language)) ??
      dateIn(/\/(?:19|20)\d\d\/\d\d\/\d\d\//.exec(node.document.url ?? '')?.[0] ?? '', language) ??
      firstOf(things, ({ type, value }) =>
        WORK.test(type) && !type.includes('Review') ? dateIn(textOf(value.datePublished) ?? '', language) : null,
      ) ??
      firstOf(works, ({ value }) => dateIn(textOf(value.dateModified) ?? '', language)) ??
      firstOf(CHANGE_TAGS, (name) => dateIn(meta.get(name) ?? '', language)),
    language,
  };
}

/** The small boxes around the headline and at both ends of the text: those after the headline, then those before it. */
function boxesNear({ outline }: Survey, headline: number, firstText: number, lastText: number): Box[] {
  const before: Box[] = [];
  const after: Box[] = [];
  for (const box of outline.boxes) {
    const { size, firstBlock } = box;
    const isNear =
      Math.abs(firstBlock - lastText) <= BEFORE / 2 ||
      (firstBlock >= headline - BEFORE && firstBlock <= headline + AFTER) ||
      Math.abs(firstBlock - firstText) <= BEFORE;
    if (!isNear || size === 0 || size > LONGEST_BYLINE || box.within & Within.Navigation) continue;
    if (firstBlock < headline) before.push(box);
    else if (firstBlock > headline || outline.tree.tag(box.id) === Tag.time) after.push(box);
  }
  return after.concat(before).slice(0, MOST_NEAR);
}

function itemDate(node: Node, tag: Tag, language: string | null): string | null {
  const { tree } = node;
  const item = elementsIn(node, tag).find((id) => getAttribute(tree, id, ITEMPROP)?.includes('datePublished'));
  return item === undefined
    ? null
    : dateIn(getAttribute(tree, item, tag === Tag.time ? DATETIME : CONTENT) ?? '', language);
}

function shownDate({ tree }: Node, box: Box, { outline }: Survey, language: string | null): string | null {
  const written =
    tree.tag(box.id) === Tag.time ? getAttribute(tree, box.id, DATETIME) : getAttribute(tree, box.id, CONTENT);
  if (written !== null) return dateIn(written.trim(), language);
  const isOneBlock = ({ firstBlock, stopBlock }: Box) => stopBlock - firstBlock === 1;
  // A part of a line is read with the rest of it, unless no element holds just that line.
  const isLine = box.block === box || (!isOneBlock(box.block) && outline.blocks[box.firstBlock].size <= LONGEST_BYLINE);
  if (!isLine || !isOneBlock(box) || (box.heading !== NONE && tree.tag(box.heading) <= Tag.h3)) return null;
  if (outline.blocks[box.firstBlock].digits < YEAR_DIGITS) return null;
  for (let id = box.id; id < tree.end(box.id); id++)
    if (tree.tag(id) === Tag.time && getAttribute(tree, id, DATETIME)) return null;
  const text = oneLineText(tree, box.id);
  // A forum shows beside each post when its writer joined.
  return /\b(?:joined|since|registered)\b/i.test(text) ? null : dateIn(text, language);
}
