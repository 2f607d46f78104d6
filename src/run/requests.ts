// Requests from what a recipe or a function writes.
import type { Request } from '../net/request.ts';
import { originOf } from '../net/urls.ts';
import type { RequestDefinition } from '../recipe/native/start.ts';
import { URL_ENCODED, urlEncoded } from './forms/encode.ts';
import type { FormEntry } from './forms/entries.ts';

/** They describe one request, and not the site. */
const OF_ONE_REQUEST = /^(?:content-type|origin)$/i;

export function requestOf({ url, method, headers = {}, json, form }: RequestDefinition): Request {
  const own = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), String(value)]));
  const post = (type: string, body: string): Request => ({
    url,
    method: 'POST',
    headers: { 'content-type': type, ...own },
    body,
  });
  if (json !== undefined) return post('application/json', JSON.stringify(json));
  const entries = Object.entries(form ?? {}).flatMap(([name, value]) =>
    [value ?? []].flat().map((one): FormEntry => [name, String(one)]),
  );
  const query = urlEncoded(entries);
  if (method === 'POST' || (form && !method)) return post(URL_ENCODED, query);
  return {
    url: query ? url.replace(/#.*|$/s, (fragment) => `${url.includes('?') ? '&' : '?'}${query}${fragment}`) : url,
    headers: Object.keys(own).length > 0 ? own : undefined,
  };
}

/** An API's key, say, is needed for its next page as well. */
export function withHeadersOf<Link extends Request>({ url, headers }: Request, link: Link): Link {
  if (!headers || originOf(link.url) !== originOf(url)) return link;
  const inherited = Object.entries(headers).filter(([name]) => !OF_ONE_REQUEST.test(name));
  return inherited.length > 0 ? { ...link, headers: { ...Object.fromEntries(inherited), ...link.headers } } : link;
}
