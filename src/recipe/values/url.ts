import { resolveUrl } from '../../base/url.ts';
import { trimWhitespace } from '../../base/whitespace.ts';
import { Unreadable, type ValueType } from '../extension.ts';
import type { PageReader } from '../page.ts';

const ANY_BASE = 'https://example.invalid/';

export const url: ValueType = {
  name: 'url',
  read(raw, { page }) {
    if (typeof raw !== 'string') throw new Unreadable('is not a URL');
    const base = page.document.baseUrl;
    const absolute = resolveUrl(raw, base, page.document.encoding);
    if (absolute !== null) return absolute;
    if (base !== null || resolveUrl(raw, ANY_BASE) === null) throw new Unreadable('is not a URL');
    page.once(warnOfNoAddress);
    return trimWhitespace(raw);
  },
  // The first <base> counts even if it comes in the body.
  isSettled: (raw, { page }) => /^https?:\/\//.test(String(raw)) || page.document.css('head > base[href]').length > 0,
};

function warnOfNoAddress(page: PageReader): void {
  page.warnOfPage(
    'no-address',
    'relative URLs are kept as written, since the page has no address; give one with `url`',
  );
}
