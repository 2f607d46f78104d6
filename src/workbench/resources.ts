// A loaded page's styles, images and fonts, which the browser gets only through the server.
import { InputError } from '../base/errors.ts';
import { mapStyleSheetUrls } from '../rewrite/style-sheet.ts';
import type { ResourceFetch } from './network.ts';

const MAX_RESOURCE_BYTES = 16 * 1024 * 1024;

/** What to write in the place of a resource's URL. `url` is its absolute form, if it has one. */
export function routedUrl(href: string, url: string | null, resourcePath: string): string {
  if (/^(?:#|data:)/i.test(href)) return href;
  if (url === null || !/^https?:/.test(url)) return 'data:,';
  const [address, fragment] = url.split('#', 2);
  return `${resourcePath}?url=${encodeURIComponent(address)}${fragment ? `#${fragment}` : ''}`;
}

/** Gives nothing for what cannot or may not be fetched. No answer has a type that a browser would run. */
export async function fetchResource(fetch: ResourceFetch, url: string, resourcePath: string, signal: AbortSignal) {
  try {
    const response = await fetch(url, { signal, maxBytes: MAX_RESOURCE_BYTES, headers: { accept: '*/*' } });
    const { contentType = '', body } = response;
    if (!/^text\/css\b/i.test(contentType)) {
      return { body, type: /^(?:image|font)\/[\w.+-]+/i.exec(contentType)?.[0] ?? 'application/octet-stream' };
    }
    const options = { url: response.url, contentType };
    const sheet = mapStyleSheetUrls(body, (href, found) => routedUrl(href, found.url, resourcePath), options);
    return { body: sheet, type: contentType };
  } catch (error) {
    if (error instanceof InputError || signal.aborted) return undefined;
    throw error;
  }
}
