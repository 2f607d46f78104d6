// Sitemaps, their indexes, RSS and Atom. Namespaces are so often wrong that only prefixes are compared.
import { Parser } from 'htmlparser2';
import { counted } from '../../base/counted.ts';
import { decodeWholeReferences } from '../../base/references.ts';
import { resolveUrl } from '../../base/url.ts';

/** An entry as it is written. */
export interface Item {
  href: string;
  date?: string;
}

export interface XmlList {
  isIndex: boolean;
  items: Item[];
  /** Why the list ends before its root element does. */
  failure?: string;
}

const ITEMS_BY_ROOT = new Map([
  ['urlset', 'url'],
  ['sitemapindex', 'sitemap'],
  ['rss', 'item'],
  ['rdf', 'item'],
  ['feed', 'entry'],
]);
const DATES = ['lastmod', 'updated', 'pubdate', 'published', 'dc:date', 'atom:updated'];
// Keys among an item's fields that no element's name can be.
const OTHER_FORMAT = 'other format';
const ENCLOSED_FILE = 'enclosed file';
const GUID_IS_NO_LINK = 'guid is no link';
const DEEPEST = 500;
const PROLOG_PIECE = /<!--.*?(?:-->|$)|<[?!][^>]*|<(?:[\w.-]+:)?([\w.-]+)/gs;
/** The elements in which PHP, Xdebug and frameworks print a notice. */
const NOTICE_ELEMENT = /^(?:a|b|br|code|div|em|font|h\d|hr|i|p|pre|small|span|strong|table|td|th|tr)$/i;
const PAGE_TYPE = /^\s*(?:$|text\/html|application\/xhtml)/i;

/** The XML of a list without any notices of the server before it; `undefined` if the text is something else. */
export function xmlListIn(text: string): string | undefined {
  let prologStart: number | undefined;
  for (const { 1: name, index } of text.matchAll(PROLOG_PIECE)) {
    prologStart ??= index;
    if (name === undefined) continue;
    if (ITEMS_BY_ROOT.has(name.toLowerCase())) return text.slice(prologStart);
    if (!NOTICE_ELEMENT.test(name)) break;
    prologStart = undefined;
  }
  return undefined;
}

/** Entities that the text declares are never expanded, and an entry whose URL uses one has an empty `href`. */
export function readXmlList(text: string, url: string | undefined): XmlList {
  const list: XmlList = { isIndex: false, items: [] };
  const entities = new Set<string>();
  /** The `xml:base` of each open element. */
  const bases: (string | undefined)[] = [];
  let itemName: string | undefined;
  let prefix = '';
  let item: { depth: number; ownText: string; fields: Map<string, string> } | undefined;
  let content = '';
  let ended = false;
  let fault: string | undefined = 'is cut off';
  const unprefixed = (name: string) => (name.startsWith(prefix) ? name.slice(prefix.length) : name);
  const keep = (name: string, value: string) => value && !item?.fields.has(name) && item?.fields.set(name, value);

  const parser: Parser = new Parser(
    {
      onprocessinginstruction(_name, data) {
        const name = /!ENTITY\s+([\w.:-]+)/.exec(data)?.[1];
        if (name) entities.add(`&${name};`);
      },
      onopentag(tag, attributes) {
        const base = bases.at(-1) ?? url;
        const own = attributes['xml:base'];
        if (bases.push(own ? (resolveUrl(own, base) ?? base) : base) > DEEPEST) {
          fault = `is nested more than ${DEEPEST} deep`;
          ended = true;
          return parser.pause();
        }
        if (itemName === undefined) {
          prefix = tag.slice(0, tag.indexOf(':') + 1);
          itemName = ITEMS_BY_ROOT.get(unprefixed(tag));
          list.isIndex = itemName === 'sitemap';
        } else if (!item && unprefixed(tag) === itemName) {
          item = { depth: bases.length, ownText: '', fields: new Map() };
        } else if (item?.depth === bases.length - 1) {
          content = '';
          const href = attributes.href ?? attributes.url;
          const role = href && roleOf(unprefixed(tag), attributes);
          if (role) keep(role, resolveUrl(href, bases.at(-1)) ?? href);
          if (attributes.ispermalink === 'false') keep(GUID_IS_NO_LINK, 'yes');
        }
      },
      ontext(piece) {
        if (item?.depth === bases.length) item.ownText += piece;
        else if (item?.depth === bases.length - 1) content += piece;
      },
      onclosetag(tag) {
        bases.pop();
        if (ended) return;
        if (bases.length === 0) fault = undefined;
        if (item?.depth === bases.length) keep(unprefixed(tag), content.trim());
        else if (item?.depth === bases.length + 1) {
          const href = hrefOf(item.fields, item.ownText.trim());
          const usesEntity = entities.size > 0 && href.match(/&[\w.:-]+;/g)?.some((name) => entities.has(name));
          list.items.push({
            href: usesEntity ? '' : decodeWholeReferences(href),
            date: DATES.map((name) => item?.fields.get(name)).find(Boolean),
          });
          item = undefined;
        }
      },
    },
    { xmlMode: true, lowerCaseTags: true, lowerCaseAttributeNames: true },
  );
  parser.write(text);
  // What is still open now was cut off, and half a URL is a wrong one.
  ended = true;
  parser.end();
  if (fault) list.failure = `the XML ${fault} after ${counted(list.items.length, 'entry', 'entries')}`;
  return list;
}

/** Which field the URL in an element's attributes fills, if any. */
function roleOf(name: string, { href = '', rel = 'alternate', type = '' }: Record<string, string>): string | undefined {
  if (name === 'enclosure' || name === 'media:content' || (name === 'link' && rel === 'enclosure'))
    return ENCLOSED_FILE;
  if (name !== 'link' || rel !== 'alternate') return undefined;
  return PAGE_TYPE.test(type) && !/\.pdf(?:[?#]|$)/i.test(href) ? 'link' : OTHER_FORMAT;
}

/** Some feeds have a post's URL only as its id, and some indexes leave out `<loc>`. A file is listed if there is no page. */
function hrefOf(fields: Map<string, string>, ownText: string): string {
  const named = fields.get('loc') ?? fields.get('link') ?? fields.get(OTHER_FORMAT);
  if (named !== undefined) return named;
  const id = [fields.get('guid'), fields.get('id'), ownText].find((text) => /^https?:\/\//i.test(text ?? ''));
  const file = fields.get(ENCLOSED_FILE);
  return (fields.has(GUID_IS_NO_LINK) ? (file ?? id) : (id ?? file)) ?? '';
}
