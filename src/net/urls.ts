// The crawler's URLs are already in the form that `URL` writes, so their parts are found without parsing them again.
import { resolveUrl } from '../base/url.ts';
import { withoutCredentials } from './target.ts';

/** A URL as it is queued: absolute, without fragment or credentials. `null` unless it is an http: or https: URL. */
export function crawlUrl(href: string, base?: string | null, encoding?: string): string | null {
  const url = resolveUrl(href, base, encoding);
  if (url === null || !(url.startsWith('https://') || url.startsWith('http://'))) return null;
  const fragment = url.indexOf('#');
  const whole = fragment < 0 ? url : url.slice(0, fragment);
  return whole.includes('@') ? withoutCredentials(whole) : whole;
}

/** As `crawlUrl`, for a page that is rendered: its scripts may choose the content by a fragment such as `#/cart`. */
export function routeUrl(href: string, base?: string | null, encoding?: string): string | null {
  const url = crawlUrl(href, base, encoding);
  const route = url && /#(?:\/|!)./.test(href) ? URL.parse(href, url)?.hash : undefined;
  return route ? url + route : url;
}

const hostStart = (url: string) => url.indexOf('/') + 2;
const pathStart = (url: string) => url.indexOf('/', hostStart(url));

export const originOf = (url: string) => url.slice(0, pathStart(url));

/** With its port, if that is not the scheme's own. Politeness goes by this. */
export const hostOf = (url: string) => url.slice(hostStart(url), pathStart(url));

/** With the query. */
export const pathOf = (url: string) => url.slice(pathStart(url)).split('#', 1)[0];

/** The host without `www.`. Scope goes by this. */
export function siteOf(url: string): string {
  const host = hostOf(url);
  return host.startsWith('www.') ? host.slice('www.'.length) : host;
}
