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
/** Where each field has its one tab, a name or value may be empty or hold spaces. */
const TABBED_LINE = /^(?:#HttpOnly_)?\.?([^\s#]+)\t(TRUE|FALSE)\t(\S+)\t(TRUE|FALSE)\t([^\t]*)\t([^\t]*)\t([^\t]*)$/i;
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

/** A cookie jar that costs nothing until there is a cookie. */
export class Cookies {
  private jar: ToughCookie.CookieJar | undefined;
  private onChange: ((cookie: ToughCookie.Cookie) => void) | undefined;

  get isEmpty(): boolean {
    return this.all().length === 0;
  }

  /** The Cookie header for a URL, or an empty string. The script of a page on another site gets no `SameSite=Strict` ones sent. */
  headerFor(url: string, scriptOf?: string): string {
    if (!this.jar) return '';
    const isCrossSite = scriptOf !== undefined && siteOf(scriptOf) !== siteOf(url);
    return this.jar.getCookieStringSync(url, isCrossSite ? { sameSiteContext: 'lax' } : undefined);
  }

  store(setCookie: string | string[], url: string): void {
    for (const text of [setCookie].flat()) {
      const cookie = this.open().setCookieSync(text, url, { ignoreError: true });
      if (cookie) this.onChange?.(cookie);
    }
  }

  /** Keeps a cookie as a browser describes it. Unlike a server's, it is not checked against a URL. */
  put(given: PlainCookie): void {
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
    this.onChange?.(cookie);
  }

  /** Tells the listener of each cookie that there is, and of each that is set from now on. */
  watch(listener: (cookie: ToughCookie.Cookie) => void): void {
    this.onChange = listener;
    for (const cookie of this.all()) listener(cookie);
  }

  /** Keeps a cookie of another jar, and tells no listener. */
  restore(json: ToughCookie.SerializedCookie): void {
    this.open().store.putCookie(toughCookie().Cookie.fromJSON(json) as ToughCookie.Cookie, () => {});
  }

  /** The cookies that a page's own requests can carry: those of its site, and those with `SameSite=None`. */
  usableFrom(page: string): ToughCookie.Cookie[] {
    const all = this.all();
    const site = all.length > 0 && siteOf(page);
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
      const fields =
        TABBED_LINE.exec(text.replace(/^ +| +$/g, ''))?.map((field) => field.trim()) ?? COOKIE_LINE.exec(line);
      const mistake = (message: string) => new UsageError(`${file}:${index + 1}: ${message}`);
      if (!fields)
        throw mistake('not a cookies.txt line (domain, TRUE or FALSE, path, TRUE or FALSE, expiry, name, value)');
      if (UNSENDABLE.test(line)) throw mistake('the cookie has a control character, or bytes that are not UTF-8');
      const [, host, subdomains, path, secure, expiry, name, value] = fields;
      if (Number.isNaN(Number(expiry ?? 0)))
        throw mistake("the cookie's expiry must be a number of seconds since 1970");
      const domain = /true/i.test(subdomains) ? `.${host}` : host;
      if (Number(expiry) > 0 && Number(expiry) * 1000 < Date.now()) expired.push(`${name} for ${host}`);
      else this.put({ name, value, domain, path, secure: /true/i.test(secure), httpOnly: line.startsWith('#') });
    }
    if (expired.length === 0) return;
    const names = expired.slice(0, 3).join(', ') + (expired.length > 3 ? ', ...' : '');
    warn(`${file}: ${counted(expired.length, 'expired cookie')} will not be sent (${names})`);
  }

  /** The store is in memory, and calls back at once. */
  private all(): ToughCookie.Cookie[] {
    let found: ToughCookie.Cookie[] = [];
    this.jar?.store.getAllCookies((_, cookies = []) => {
      found = cookies;
    });
    return found;
  }

  private open(): ToughCookie.CookieJar {
    this.jar ??= new (toughCookie().CookieJar)(undefined, { looseMode: true });
    return this.jar;
  }
}

export const registrableDomain = (host: string) =>
  toughCookie().getPublicSuffix(host, { allowSpecialUseDomain: true, ignoreError: true }) ?? host;

const siteOf = (url: string) => registrableDomain(bareHost(new URL(url).hostname));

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
