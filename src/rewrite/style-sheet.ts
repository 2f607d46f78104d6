import { labelToName } from '@exodus/bytes/encoding-lite.js';
import type { EncodingOptions } from '../base/encoding.ts';
import type { Limits } from '../base/limits.ts';
import { checkedOptions } from '../base/options.ts';
import { bytesOf, decodeInput, type Markup } from '../html/parse.ts';
import { NONE } from '../tree/layout.ts';
import { cssUrls } from '../tree/urls/index.ts';
import { applySplices, type Rewritten } from './edit/apply.ts';
import type { Change } from './edit/splices.ts';
import { viewOffsets } from './edit/view-offsets.ts';
import { checkedMapper, FoundUrl, mapped, quotedUrl, type UrlMapper } from './found-url.ts';

export interface StyleSheetOptions extends EncodingOptions, Pick<Limits, 'maxPageBytes'> {
  /** The sheet's own address, against which its URLs resolve. */
  url?: string | URL | null;
}

const LONGEST_CHARSET_RULE = 64;

/** Maps the URLs of a CSS file, and leaves every other byte as it was. */
export function mapStyleSheetUrls<Sheet extends Markup>(
  css: Sheet,
  mapper: UrlMapper,
  options: StyleSheetOptions = {},
): Rewritten<Sheet> {
  checkedMapper(mapper);
  checkedOptions(options);
  const source = decodeInput(css, { ...options, encoding: options.encoding ?? declaredEncoding(css, options) });
  const base = options.url ? String(options.url) : null;
  const viewOffset = viewOffsets(source, 0, source.length, 'rawText');
  const changes: Change[] = [];
  for (const { href, start, stop, quoting, kind } of cssUrls(source.rawText(0, source.length))) {
    const url = mapped(mapper, href, new FoundUrl(href, { kind, purpose: 'resource', element: NONE }, base, null));
    if (url !== href)
      changes.push({ start: viewOffset(start), stop: viewOffset(stop), markup: quotedUrl(url, quoting) });
  }
  return applySplices(css, source, changes);
}

/** What `@charset` says, unless the header does. Without either, a sheet is read as a page would be. */
export function declaredEncoding(css: Markup, { contentType }: StyleSheetOptions): string | undefined {
  if (typeof css === 'string' || /charset/i.test(contentType ?? '')) return undefined;
  const start = String.fromCharCode(...bytesOf(css).subarray(0, LONGEST_CHARSET_RULE));
  const name = labelToName(/^@charset "([^"]*)";/.exec(start)?.[1] ?? '');
  // A rule that can be read as ASCII is not in UTF-16.
  return name?.startsWith('UTF-16') ? 'UTF-8' : (name ?? undefined);
}
