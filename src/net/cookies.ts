import fs from 'node:fs';
import type * as ToughCookie from 'tough-cookie';
import { decode } from '../base/encoding.ts';
import { UsageError } from '../base/errors.ts';
import { lazy } from '../base/lazy.ts';
import { describeError } from '../base/system-error.ts';

const toughCookie = lazy<typeof ToughCookie>(() => require('tough-cookie'));

/** Domain, subdomains too, path, secure, expiry, name, value. Editors may have turned the tabs into spaces. */
const COOKIE_LINE =
  /^(?:#HttpOnly_)?\.?([^\s#]+)\s+(TRUE|FALSE)\s+(\S+)\s+(TRUE|FALSE)\s+(?:(-?[\d.]+)\s+)?(\S+)\s*(.*)$/i;
const UNSENDABLE = /[^\t\P{Cc}]|\ufffd/u;

/** A cookie jar that costs nothing until there is a cookie. */
export class Cookies {
  private jar: ToughCookie.CookieJar | undefined;

  /** The Cookie header for a URL, or an empty string. */
  headerFor(url: string): string {
    return this.jar?.getCookieStringSync(url) ?? '';
  }

  store(setCookie: string | string[], url: string): void {
    for (const cookie of [setCookie].flat()) this.open().setCookieSync(cookie, url, { ignoreError: true });
  }

  /** Reads the cookies.txt format of curl, wget and browser extensions. */
  load(file: string, content = readCookies(file)): void {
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
      const [, domain, subdomains, path, secure, expiry, key, value] = fields;
      if (Number(expiry) > 0 && Number(expiry) * 1000 < Date.now()) continue;
      const cookie = new (toughCookie().Cookie)({
        key,
        value: Buffer.from(value).toString('latin1'),
        // Some exporters write the port, which cookies ignore.
        domain: URL.parse(`http://${domain}`)?.hostname ?? domain,
        hostOnly: /false/i.test(subdomains),
        path,
        secure: /true/i.test(secure),
      });
      this.open().store.putCookie(cookie, () => {});
    }
  }

  private open(): ToughCookie.CookieJar {
    this.jar ??= new (toughCookie().CookieJar)(undefined, { looseMode: true });
    return this.jar;
  }
}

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
