import { latin1Text } from './bytes.ts';
import { decode } from './encoding.ts';
import { UsageError } from './errors.ts';

export const PAGE_TYPES = ['html', 'xml', 'json'] as const;
export type PageType = (typeof PAGE_TYPES)[number];

export interface PageTypeOptions {
  /** Default: by `contentType`, else by the extension in `url`, else by the first bytes. */
  type?: PageType;
  contentType?: string | null;
  url?: string | URL | null;
}

const SNIFFED_LENGTH = 1024;
/** Most pages are known by so few bytes. */
const USUAL_HTML = /^<(?:!doctype )?html[\s>]/i;
const USUAL_HTML_LENGTH = 15;
const MEDIA_TYPE = /^\s*(?:text|application|image)\/(?:(?<html>x?html)|(?:[\w.-]+\+|x-)?(?:(?<xml>xml)|json))\b/i;
const EXTENSION =
  /\.(?:(?<html>[xs]?html?|xht)|(?<xml>xml|rss|atom|rdf|svg|opml|kml|gpx)|(?:geo)?json(?:ld)?)(?:\.gz)?$/i;

/** What may stand before the root element, whose name comes last. */
const ROOT = /^(?:\s|<\?[^>]*>|<!--(?:(?!-->).)*-->)*<(?:!doctype\s+)?([^\s/>[]+)/is;
const HTML_ROOT = /^(?:html|head|body)$/i;
const DECLARATION = /^\s*<\?xml\s+version\b[^>]*\?>/;
const FEED_ROOT = /^(?:rss|feed|rdf:RDF|urlset|sitemapindex)$/;
/** Not "[1] A note", "[...]" or "{{ name }}". Google's APIs put a guard before their JSON. */
const JSON_START =
  /^\s*(?:\)\]\}'|\{\s*["}]|(?:\[\s*)+(?:\{\s*["}]|"|\]\s*$|(?:-?\d+(?:\.\d+)?|true|false|null)\s*(?:,|\]\s*$)))/;

function typeIn(match: RegExpExecArray | null): PageType | undefined {
  if (match === null) return undefined;
  return match.groups?.html ? 'html' : match.groups?.xml ? 'xml' : 'json';
}

/** What the extension of a file's name says, if anything. */
export function typeByName(name: string): PageType | undefined {
  return typeIn(EXTENSION.exec(name));
}

/** How a page is to be read. XHTML is HTML, whatever it is served as. */
export function pageTypeOf(page: string | Uint8Array, { type, contentType, url }: PageTypeOptions): PageType {
  if (type !== undefined) {
    if (PAGE_TYPES.includes(type)) return type;
    throw new UsageError(`\`type\` must be html, xml or json, not ${JSON.stringify(type)}`);
  }
  const stated =
    (contentType ? typeIn(MEDIA_TYPE.exec(contentType)) : undefined) ??
    (url ? typeByName(/^[^/]*\/\/[^/?#]*([^?#]*)/.exec(String(url))?.[1] ?? '') : undefined);
  if (stated === 'html' || stated === 'json') return stated;
  if (USUAL_HTML.test(startOf(page, USUAL_HTML_LENGTH))) return 'html';
  const start = startOf(page, SNIFFED_LENGTH);
  const root = ROOT.exec(start)?.[1] ?? '';
  if (HTML_ROOT.test(root)) return 'html';
  if (stated === 'xml' || DECLARATION.test(start) || FEED_ROOT.test(root)) return 'xml';
  return JSON_START.test(start) ? 'json' : 'html';
}

function startOf(page: string | Uint8Array, length: number): string {
  if (typeof page === 'string') return page.slice(0, length);
  const mayHaveByteOrderMark = page[0] >= 0xef;
  return mayHaveByteOrderMark ? decode(page.subarray(0, length)) : latin1Text(page, length);
}
