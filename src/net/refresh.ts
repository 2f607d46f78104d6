// https://html.spec.whatwg.org/multipage/semantics.html#shared-declarative-refresh-steps
import { LimitError } from '../base/errors.ts';
import { resolveUrl } from '../base/url.ts';
import { type Document, parse } from '../dom/document.ts';
import { refreshUrls } from '../tree/urls/values.ts';
import { headerValue, type ResponseHeaders } from './messages.ts';
import { withoutCredentials } from './target.ts';

export interface RefreshSource {
  url: string;
  headers: ResponseHeaders;
  contentType: string | undefined;
  body: Uint8Array;
}

/** A delay's fraction is ignored, so 0.5 is 0. */
const NO_DELAY = /^\s*(?:0+(?![0-9])|\.)/;
const MAY_BE_HTML = /^\s*(?:$|text\/html|application\/xhtml)/i;
/** The end of `http-equiv`. It starts with a rare letter, which makes the search quick. */
const ATTRIBUTE_ENDS = ['quiv', 'QUIV'].map((text) => Buffer.from(text));
const REFRESH_VALUE = /^quiv\s*=\s*["']?\s*refresh/i;
const LONGEST_REFRESH_VALUE = 64;

/**
 * Where a `Refresh` header or a `<meta>` refresh leads, if it does so at once and to another HTTP(S) URL.
 * Like a redirect's `location`, the result is absolute and has no credentials.
 */
export function refreshTarget({ url, headers, contentType, body }: RefreshSource): string | undefined {
  const target = immediateUrl(headerValue(headers, 'refresh'), url) ?? metaTarget(url, contentType, body);
  return target !== undefined && target.split('#', 1)[0] !== url.split('#', 1)[0] ? target : undefined;
}

function immediateUrl(value: string | null | undefined, base: string | null, encoding?: string): string | undefined {
  const href = value && NO_DELAY.test(value) ? refreshUrls(value)[0]?.href : undefined;
  const url = href === undefined ? null : resolveUrl(href, base, encoding);
  return url !== null && /^https?:/.test(url) ? withoutCredentials(url) : undefined;
}

function metaTarget(url: string, contentType: string | undefined, body: Uint8Array): string | undefined {
  if (!MAY_BE_HTML.test(contentType ?? '') || !mentionsRefresh(body)) return undefined;
  try {
    return firstTarget(parse(body, { url, contentType, type: 'html' }));
  } catch (error) {
    // Whoever reads the page reports this, by the limits that the user set.
    if (error instanceof LimitError) return undefined;
    throw error;
  }
}

function mentionsRefresh(body: Uint8Array): boolean {
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.length);
  return ATTRIBUTE_ENDS.some((end) => {
    for (let at = bytes.indexOf(end); at >= 0; at = bytes.indexOf(end, at + 1)) {
      if (REFRESH_VALUE.test(bytes.toString('latin1', at, at + LONGEST_REFRESH_VALUE))) return true;
    }
    return false;
  });
}

function firstTarget(page: Document): string | undefined {
  const { tree } = page;
  const closing = /<\/noscript[\s/>]|$/gi;
  let noscriptStop = 0;
  for (const node of page.css('noscript, meta[http-equiv]')) {
    if (tree.start(node.index) < noscriptStop) continue;
    if (node.name === 'noscript') {
      // By its markup, since an <img> in the head closes the element early.
      closing.lastIndex = tree.stop(node.index);
      noscriptStop = closing.exec(tree.source.view)?.index ?? 0;
    } else if (node.attr('http-equiv')?.trim().toLowerCase() === 'refresh') {
      const target = immediateUrl(node.attr('content'), page.baseUrl, page.encoding);
      if (target !== undefined) return target;
    }
  }
  return undefined;
}
