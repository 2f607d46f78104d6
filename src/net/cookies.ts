import fs from 'node:fs';
import type * as ToughCookie from 'tough-cookie';
import { counted } from '../base/counted.ts';
import { decode } from '../base/encoding.ts';
import { UsageError } from '../base/errors.ts';
import { requireInstalled } from '../base/installed.ts';
import { lazy } from '../base/lazy.ts';
import { describeError } from '../base/system-error.ts';
import { bareHost } from './target.ts';

const toughCookie = lazy(() => requireInstalled<typeof ToughCookie>('tough-cookie'));

/** Domain, subdomains too, path, secure, expiry, name, value. Editors may have turned the tabs into spaces. */
const COOKIE_LINE =
  /^(?:#HttpOnly_)?\.?([^\s#]+)\s+(TRUE|FALSE)\s+(\S+)\s+(TRUE|FALSE)\s+(?:(-?[\d.]+)\s+)?(\S+)\s*(.*)$/i;
const UNSENDABLE = /[^\t\P{Cc}]|\ufffd/u;

interface PlainCookie {
  name: string;
  value: string;
  /** With a dot in front if subdomains get the cookie too. */
  domain: string;
  path: string;
  secure: boolean;
  httpOnly: boolean;
  sameSite?: string;
  /** In seconds since 1970. */
  expires?: number;
}

/** What has changed a jar, for another to follow. */
export type CookieChange = [setCookie: string | string[], url: string] | PlainCookie;

/** All that a jar has for some hosts. */
export type HostCookies = { hosts: string[]; cookies: ToughCookie.SerializedCookie[] };

/** A cookie jar that costs nothing until there is a cookie. */
export class Cookies {
  private jar: ToughCookie.CookieJar | undefined;

  /** If set, it gets each change. */
  changes: CookieChange[] | undefined;

  get isEmpty(): boolean {
    return !this.jar || this.find().length === 0;
  }

  /** The Cookie header for a URL, or an empty string. */
  headerFor(url: string): string {
    return this.jar?.getCookieStringSync(url) ?? '';
  }

  store(setCookie: string | string[], url: string): void {
    this.changes?.push([setCookie, url]);
    for (const cookie of [setCookie].flat()) this.open().setCookieSync(cookie, url, { ignoreError: true });
  }

  /** Keeps a cookie as a browser describes it. Unlike a server's, it is not checked against a URL. */
  put(given: PlainCookie): void {
    this.changes?.push(given);
    const { name, value, domain, sameSite, expires = 0, ...attributes } = given;
    const bytes = (text: string) => Buffer.from(text).toString('latin1');
    const host = domain.replace(/^\./, '');
    const cookie = new (toughCookie().Cookie)({
      ...attributes,
      key: bytes(name),
      value: bytes(value),
      // Some exporters write the port, which cookies ignore.
      domain: bareHost(URL.parse(`http://${host}`)?.hostname ?? host),
      hostOnly: host === domain,
      sameSite: sameSite?.toLowerCase(),
      expires: expires > 0 ? new Date(expires * 1000) : 'Infinity',
    });
    this.open().store.putCookie(cookie, () => {});
  }

  apply(changes: CookieChange[]): void {
    for (const change of changes) Array.isArray(change) ? this.store(...change) : this.put(change);
  }

  /** With `wholeSites`, also those of the other hosts of their sites, which a rendered page may ask. */
  ofHosts(hosts: string[], wholeSites: boolean): HostCookies | undefined {
    if (!this.jar) return undefined;
    const sites = new Set(wholeSites ? hosts.map(registrableDomain) : []);
    const cookies = wholeSites
      ? this.find().filter(({ domain }) => sites.has(registrableDomain(domain ?? '')))
      : hosts.flatMap((host) => this.find(host));
    return { hosts, cookies: cookies.map((cookie) => cookie.toJSON()) };
  }

  /** Makes this jar agree with the one that they are from. */
  replace({ hosts, cookies }: HostCookies): void {
    const { store } = this.open();
    for (const { domain, path, key } of hosts.flatMap((host) => this.find(host)))
      store.removeCookie(domain, path, key, () => {});
    for (const json of cookies) store.putCookie(toughCookie().Cookie.fromJSON(json) as ToughCookie.Cookie, () => {});
  }

  /** The cookies that a page's own requests can carry: those of its site, and those with `SameSite=None`. */
  async usableFrom(page: string): Promise<ToughCookie.Cookie[]> {
    const all = (await this.jar?.store.getAllCookies()) ?? [];
    const site = all.length > 0 && registrableDomain(bareHost(new URL(page).hostname));
    return all.filter(
      (one) => one.TTL() > 0 && (one.sameSite === 'none' || registrableDomain(one.domain ?? '') === site),
    );
  }

  /** Reads the cookies.txt format of curl, wget and browser extensions. */
  load(file: string, warn: (message: string) => void, content = readCookies(file)): void {
    const expired: string[] = [];
    for (const [index, text] of content.split(/\r\n?|\n/).entries()) {
      const line = text.trim();
      if (!line || /^#(?!HttpOnly_)/i.test(line)) continue;
      const fields = COOKIE_LINE.exec(line);
      if (!fields) {
        throw new UsageError(
          `${file}:${index + 1}: not a cookies.txt line (domain, TRUE or FALSE, path, TRUE or FALSE, expiry, name, value)`,
        );
      }
      if (UNSENDABLE.test(line)) {
        throw new UsageError(`${file}:${index + 1}: the cookie has a control character, or bytes that are not UTF-8`);
      }
      const [, host, subdomains, path, secure, expiry, name, value] = fields;
      const domain = /true/i.test(subdomains) ? `.${host}` : host;
      if (Number(expiry) > 0 && Number(expiry) * 1000 < Date.now()) expired.push(`${name} for ${host}`);
      else this.put({ name, value, domain, path, secure: /true/i.test(secure), httpOnly: line.startsWith('#') });
    }
    if (expired.length === 0) return;
    const names = expired.slice(0, 3).join(', ') + (expired.length > 3 ? ', ...' : '');
    warn(`${file}: ${counted(expired.length, 'expired cookie')} will not be sent (${names})`);
  }

  /** Those that a host can get, or all. The store is in memory, and calls back at once. */
  private find(host?: string): ToughCookie.Cookie[] {
    const { store } = this.open();
    let found: ToughCookie.Cookie[] = [];
    const take = (_: unknown, cookies: ToughCookie.Cookie[] = []) => {
      found = cookies.filter(({ hostOnly, domain }) => host === undefined || !hostOnly || domain === host);
    };
    if (host === undefined) store.getAllCookies(take);
    else store.findCookies(host, null, true, take);
    return found;
  }

  private open(): ToughCookie.CookieJar {
    this.jar ??= new (toughCookie().CookieJar)(undefined, { looseMode: true });
    return this.jar;
  }
}

export const registrableDomain = (host: string) =>
  toughCookie().getPublicSuffix(host, { allowSpecialUseDomain: true, ignoreError: true }) ?? host;

export function readCookies(file: string): string {
  try {
    const text = decode(fs.readFileSync(file));
    // A failed login or export leaves such a file. To go on would give the pages of a visitor who is not logged in.
    if (!/^\s*(?:[^\s#]|#HttpOnly_)/im.test(text)) throw new Error('it has no cookies');
    return text;
  } catch (cause) {
    throw new UsageError(`cannot read the cookies file ${file}: ${describeError(cause)}`, { cause });
  }
}
