// Who wrote a page, by what it declares and by its byline.
import { type Box, Within } from '../../infer/content/outline.ts';
import { AttributeKey, getAttribute } from '../../tree/attributes.ts';
import { Kind } from '../../tree/layout.ts';
import { oneLineText, readableText } from '../../tree/readable-text.ts';
import { Tag } from '../../tree/tags.ts';
import type { Tree } from '../../tree/tree.ts';
import { listOf, objectsOf, type Resolve, type Thing, textOf } from '../schema-org.ts';
import { firstOf } from './first-of.ts';
import type { Survey } from './survey.ts';

const [CLASS, HREF, ITEMPROP, REL] = 'class href itemprop rel'.split(' ').map((name) => new AttributeKey(name));
const TAGS = 'author article:author citation_author dc.creator dcterms.creator parsely-author sailthru.author'.split(
  ' ',
);
const MARKING = /author|byline|user-?name|creator|writer/i;
const NOT_MARKING = /avatar|date|time|label|bio|role/i;
const PROFILE = /\/(?:authors?|u|users?|members?|people|profiles?)\/|user\?id=|\/user-\d|=profile\b/i;
const OWN_ACCOUNT =
  /log[_-]?(?:in|on|out)|sign[_-]?(?:in|up|out)|join|regist|account|auth\b|\/(?:new|me|edit)\b|\/(?:users?|profiles?|members?)\/?(?:$|[?#])/i;
const BY =
  /^(?:.{0,40}?\b(?:written|posted|published|words|story|text|articles?|guide) by|by|(?:authors?|words|contributors?)\s?:|von|par|por|door|av|автор:?)[:\s]+|^(?:作者|著者|筆者|记者|記者)\s?[:：]\s*/i;
const AFTER_NAME =
  /\s+(?:[|•·–—/-]|\(|on\s|in\s|at\b|(?:last )?updated|published|posted|reviewed by).*|,?\s*(?:\p{L}+\.? )?\d.*/iu;
const JOB_TITLE =
  /, [^,]*\b(?:editor|writer|reporter|correspondent|director|manager|head of|founder|ceo|expert|specialist|contributor)\b.*/i;
const NOT_A_NAME =
  /^(?:https?:|@|(?:about|view|see|more|all|written|posted)\b|the author|(?:(?:topic )?author(?:s|\(s\))?|by|via|admin|null|undefined)$)|(?::|\b(?:by|from))$/i;
/** Two to four words with capitals, and between them the likes of "van der". */
const FULL_NAME = /^\p{Lu}[\p{L}.'’-]*(?: (?:\p{Ll}{2,3} ){0,2}\p{Lu}[\p{L}.'’-]*){1,3}$/u;
const LONGEST_NAME = 8;
/** In nodes and attributes. */
const LARGEST_BYLINE = 200;

/** `works` are the page's own things of schema.org, and `near` the small boxes where a byline may stand. */
export function authorOf({ outline, meta }: Survey, works: Thing[], resolve: Resolve, near: Box[]): string | null {
  const { tree } = outline;
  return (
    firstOf(works, (work) => (isByOrganization(work) ? null : declaredAuthors(work, resolve))) ??
    firstOf(near, (box) => (box.stopBlock - box.firstBlock === 1 ? markedAuthor(tree, box) : null)) ??
    firstOf(TAGS, (name) => (meta.get(name) === meta.get('og:site_name') ? null : nameIn(meta.get(name) ?? ''))) ??
    firstOf(near, (box) => bylineAuthor(tree, box)) ??
    (/^written by$/i.test(meta.get('twitter:label1') ?? '') ? nameIn(meta.get('twitter:data1') ?? '') : null) ??
    firstOf(near, (box) => (box.stopBlock - box.firstBlock > 1 ? fullName(markedAuthor(tree, box)) : null)) ??
    firstOf(works, (work) => declaredAuthors(work, resolve))
  );
}

function isByOrganization({ value }: Thing): boolean {
  return objectsOf(value.author)[0]?.['@type'] === 'Organization';
}

function declaredAuthors({ value }: Thing, resolve: Resolve): string | null {
  const names = listOf(value.author).map((author) => {
    const name = textOf(author) ?? textOf(objectsOf(author).map(resolve));
    if (name === null || /^(?:https?:|(?:null|undefined)$)/.test(name)) return null;
    return name
      .replace(BY, '')
      .replace(/ (?:[-|–]|\().*/, '')
      .replace(JOB_TITLE, '');
  });
  return [...new Set(names.filter(Boolean))].join(', ') || null;
}

const fullName = (text: string | null) => (text !== null && FULL_NAME.test(text) ? text : null);

function nameIn(text: string): string | null {
  const name = text
    .replace(BY, '')
    .replace(AFTER_NAME, (rest) => (/^[\s,]/.test(rest) || rest.includes(' ') ? '' : rest))
    .replace(JOB_TITLE, '')
    .trim();
  const isName =
    name.length > 1 && name.split(' ').length <= LONGEST_NAME && !NOT_A_NAME.test(name) && /\p{L}/u.test(name);
  return isName ? name : null;
}

/** A byline often goes on with a job title or a place, in an element or a line of its own. */
function nameInBox(tree: Tree, box: Box, text: string): string | null {
  const name = firstOf(text.split('\n'), nameIn);
  if (name === null || tree.end(box.id) - box.id > LARGEST_BYLINE) return name;
  for (let id = box.id + 1; id < tree.end(box.id); id++) {
    const part = tree.kind(id) === Kind.Text ? fullName(oneLineText(tree, id).replace(BY, '')) : null;
    if (part !== null && name.startsWith(part)) return /^\s*(?:[,&]|and\b)/.test(name.slice(part.length)) ? name : part;
  }
  return name;
}

function markedAuthor(tree: Tree, box: Box): string | null {
  const { id } = box;
  const names = `${getAttribute(tree, id, CLASS)} ${getAttribute(tree, id, REL)} ${getAttribute(tree, id, ITEMPROP)}`;
  const href = (tree.tag(id) === Tag.a && getAttribute(tree, id, HREF)) || '';
  const isProfileLink = PROFILE.test(href) && !OWN_ACCOUNT.test(href);
  const isMarked = isProfileLink || (MARKING.test(names) && !NOT_MARKING.test(names));
  return isMarked ? nameInBox(tree, box, readableText(tree, id)) : null;
}

function bylineAuthor(tree: Tree, box: Box): string | null {
  if (box.parent?.size === box.size || box.within & Within.Link) return null;
  // A byline may follow a date on the same line, and may have no space before the element with the name.
  const text = readableText(tree, box.id)
    .replace(/^.*\d\W+(?=by\s)/i, '')
    .replace(/^By(?=\p{Lu}\p{Ll})/u, 'By ');
  const rest = text.replace(BY, '');
  return rest !== text && /^[\p{Lu}\p{Lo}]/u.test(rest) ? nameInBox(tree, box, rest) : null;
}
