import { legacyEncodings } from '#packages';
import { isAscii } from './strings.ts';

// Most URLs in pages are already as the URL parser would write them, and need only a part of the base put in front.
// These patterns match no text that the parser would change: no dot segment, port, IP address or character to escape.
const SEGMENT = String.raw`(?!\.|%2[eE])[\w.~!$&'()*+,;=:@%-]*`;
const QUERY_AND_FRAGMENT = String.raw`(?:\?[\w.~!$&()*+,;=:@%/?[\]|-]*)?(?:#[\w.~!$&'()*+,;=:@%/?#-]*)?`;
const HOST = String.raw`(?:(?!xn--)[a-z\d-]+\.)*(?!xn--)[a-z][a-z\d-]*`;
const PLAIN_WITH_HOST = new RegExp(`^(?:https?:)?//${HOST}(?:/${SEGMENT})+${QUERY_AND_FRAGMENT}$`);
const PLAIN_WITHOUT_HOST = new RegExp(`^(?!//|[^/?#:]*:)${SEGMENT}(?:/${SEGMENT})*${QUERY_AND_FRAGMENT}$`);
const LONGEST_PLAIN_URL = 2048;

/** The starts of an HTTP(S) base that a plain URL is added to. */
interface BaseParts {
  scheme: string;
  root: string;
  folder: string;
  path: string;
  pathAndQuery: string;
}

let lastBase: string | undefined;
let lastParts: BaseParts | null = null;

/** The absolute form of `href`, or `null` where it has none: it is malformed, or relative with no base. */
export function resolveUtf8Url(href: string, base: string | null | undefined): string | null {
  const plain = href.length <= LONGEST_PLAIN_URL ? resolvePlain(href, base ?? undefined) : null;
  return plain ?? URL.parse(href, base ?? undefined)?.href ?? null;
}

/**
 * The same for a URL in a page of this `encoding`: as in a browser, its query is written in that. The parser does not
 * call this, which keeps the encoders out of its bundle.
 */
export function resolveUrl(href: string, base: string | null | undefined, encoding = 'UTF-8'): string | null {
  const url = resolveUtf8Url(href, base);
  return url === null || encoding.startsWith('UTF-') || isAscii(href) ? url : withEncodedQuery(url, href, encoding);
}

function resolvePlain(href: string, base: string | undefined): string | null {
  if (base !== lastBase) {
    lastBase = base;
    lastParts = base === undefined ? null : partsOf(base);
  }
  const parts = lastParts;
  if (parts === null) return base === undefined && isPlainAbsolute(href) ? href : null;
  if (PLAIN_WITH_HOST.test(href)) return href[0] === '/' ? parts.scheme + href : href;
  if (href === '' || !PLAIN_WITHOUT_HOST.test(href)) return null;
  switch (href[0]) {
    case '/':
      return parts.root + href;
    case '?':
      return parts.path + href;
    case '#':
      return parts.pathAndQuery + href;
    default:
      return parts.folder + href;
  }
}

function partsOf(base: string): BaseParts | null {
  const href = isPlainAbsolute(base) ? base : URL.parse(base)?.href;
  if (href === undefined || !/^https?:/.test(href)) return null;
  const pathAndQuery = before('#', href);
  // Versions of Node differ on whether an empty query is inherited.
  if (pathAndQuery.endsWith('?')) return null;
  const path = before('?', pathAndQuery);
  const scheme = href.slice(0, href.indexOf(':') + 1);
  const root = path.slice(0, path.indexOf('/', scheme.length + '//'.length));
  return { scheme, root, folder: path.slice(0, path.lastIndexOf('/') + 1), path, pathAndQuery };
}

function before(mark: string, text: string): string {
  const at = text.indexOf(mark);
  return at < 0 ? text : text.slice(0, at);
}

/** Whether a URL is an HTTP(S) one that the parser would leave as it is. Some that it would leave get `false`. */
export function isPlainAbsolute(url: string): boolean {
  return url.length <= LONGEST_PLAIN_URL && url[0] === 'h' && PLAIN_WITH_HOST.test(url);
}

/** https://url.spec.whatwg.org/#query-state */
function withEncodedQuery(resolved: string, href: string, encoding: string): string {
  const query = /^[^?#]*(\?[^#]*)/.exec(href.replace(/[\t\n\r]/g, '').replace(/(?<! ) +$/, ''))?.[1];
  if (query === undefined || !/^(?:https?|ftp|file):/.test(resolved)) return resolved;
  const url = new URL(resolved);
  url.search = legacyEncodings().percentEncodeAfterEncoding(encoding, query, ` "#'<>`);
  return url.href;
}

const SAFE_URL = /^(?:[\t\n\f\r ]*(?:https?|ftps?|mailto|tel|sms|cid):|(?![^:/?#]*:))/i;

/** Whether following a URL runs nothing. */
export function isSafeUrl(url: string): boolean {
  // Browsers skip controls and spaces in and before a scheme, so whatever precedes the colon must be a known one.
  return SAFE_URL.test(url);
}
