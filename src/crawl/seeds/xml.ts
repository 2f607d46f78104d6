// Sitemaps, their indexes, RSS and Atom. Namespaces are so often wrong that only prefixes are compared.
import { Parser } from 'htmlparser2';
import { counted } from '../../base/counted.ts';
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
const DEEPEST = 500;
const PROLOG_PIECE = /<!--.*?(?:-->|$)|<[?!][^>]*|<(?:[\w.-]+:)?([\w.-]+)/gs;

/** Whether the first element is that of a list. A server's warnings may come before it as text. */
export function isXmlList(text: string): boolean {
  for (const [, name] of text.matchAll(PROLOG_PIECE)) if (name) return ITEMS_BY_ROOT.has(name.toLowerCase());
  return false;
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
          const { href, rel = 'alternate' } = attributes;
          if (href && unprefixed(tag) === 'link' && rel === 'alternate')
            keep('link', resolveUrl(href, bases.at(-1)) ?? href);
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
            href: usesEntity ? '' : href,
            date: DATES.map((name) => item?.fields.get(name)).find(Boolean),
          });
          item = undefined;
        }
      },
    },
    { xmlMode: true, lowerCaseTags: true },
  );
  parser.write(text);
  // What is still open now was cut off, and half a URL is a wrong one.
  ended = true;
  parser.end();
  if (fault) list.failure = `the XML ${fault} after ${counted(list.items.length, 'entry', 'entries')}`;
  return list;
}

/** Some feeds have a post's URL only as its id, and some indexes leave out `<loc>`. */
function hrefOf(fields: Map<string, string>, ownText: string): string {
  const others = [fields.get('guid'), fields.get('id'), ownText];
  return fields.get('loc') ?? fields.get('link') ?? others.find((text) => /^https?:\/\//i.test(text ?? '')) ?? '';
}
