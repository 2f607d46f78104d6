// The URLs that a page or a style sheet wants fetched or followed.
import { decode, sniffEncoding } from '../base/encoding.ts';
import { LineIndex } from '../base/lines.ts';
import { resolveUrl } from '../base/url.ts';
import type { Document } from '../dom/document.ts';
import { declaredEncoding } from '../rewrite/style-sheet.ts';
import { cssUrls, type UrlKind, type UrlPlace, type UrlPurpose, visitUrls } from '../tree/urls/index.ts';

export interface Reference {
  href: string;
  /** With its fragment. `null` if it is malformed. */
  url: string | null;
  kind: UrlKind;
  purpose: UrlPurpose;
  line(): number;
}

const VAGUE_TYPE = /^(?:|text\/plain|\w+\/octet-stream|\w+\/unknown)$/;

export const mediaType = (contentType = '') => contentType.split(';', 1)[0].trim().toLowerCase();

/**
 * Whether a body is a page, a style sheet or neither. Servers send anything as text/html, or with no type, so what it
 * was linked as counts too. Without the body, this tells what it may be.
 */
export function formatOf(
  contentType: string | undefined,
  linkedAs: UrlKind,
  body?: Buffer,
): 'page' | 'sheet' | undefined {
  const type = mediaType(contentType);
  const isHtml = type === 'text/html' || type === 'application/xhtml+xml';
  if (type === 'text/css') return 'sheet';
  if (!isHtml && !VAGUE_TYPE.test(type)) return undefined;
  const start = body && decode(body.subarray(0, 1024)).trimStart();
  if (linkedAs === 'style' && start?.[0] !== '<') return 'sheet';
  if (isHtml && (linkedAs === 'link' || linkedAs === 'frame')) return 'page';
  if (type === 'text/plain') return undefined;
  return start === undefined || /^<(?:!doctype html|!--|html|head|body|title|script|div|h1|p\b)/i.test(start)
    ? 'page'
    : undefined;
}

export function pageReferences(page: Document): Reference[] {
  const found: Reference[] = [];
  const lines = new Map<number, LineIndex>();
  const lineOf = ({ holder, value, start }: UrlPlace) => {
    const first = page.positions.locate(page.positions.textOffset(page.tree.start(holder))).line;
    if (start === 0) return first;
    const within = lines.get(holder) ?? new LineIndex(value);
    lines.set(holder, within);
    return first + within.locate(start).line - 1;
  };
  visitUrls(page.tree, (place) => {
    const { href, kind, purpose } = place;
    if (purpose === 'submission' || purpose === 'prefix') return;
    found.push({ href, url: resolveUrl(href, page.baseUrl, page.encoding), kind, purpose, line: () => lineOf(place) });
  });
  return found;
}

export function sheetText(bytes: Uint8Array, contentType: string | undefined): string {
  const encoding = declaredEncoding(bytes, { contentType });
  return decode(bytes, sniffEncoding(bytes, { contentType, encoding }).encoding);
}

export function sheetReferences(bytes: Uint8Array, url: string, contentType?: string): Reference[] {
  const css = sheetText(bytes, contentType);
  let lines: LineIndex | undefined;
  return cssUrls(css).map(({ href, kind, start }) => ({
    href,
    url: resolveUrl(href, url),
    kind,
    purpose: 'resource',
    line() {
      lines ??= new LineIndex(css);
      return lines.locate(start).line;
    },
  }));
}
