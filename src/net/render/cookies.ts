// The browser decides which cookies a page's requests carry and may set, since only it knows their credentials mode.
import type { BrowserContext, Cookie as BrowserCookie } from 'playwright-core';
import type { Cookie } from 'tough-cookie';
import type { Cookies } from '../cookies.ts';

const SAME_SITE: Record<string, BrowserCookie['sameSite']> = { strict: 'Strict', none: 'None' };

/** Gives the browser the cookies that `page` can use. The result copies what the page has changed back to the jar. */
export async function shareCookies(jar: Cookies, context: BrowserContext, page: string): Promise<() => Promise<void>> {
  // One at a time, or a cookie that the browser refuses would take the others with it.
  await Promise.allSettled(jar.usableFrom(page).map((cookie) => context.addCookies([forBrowser(cookie)])));
  const current = async () =>
    new Map((await context.cookies()).filter((one) => !one.partitionKey).map((one) => [JSON.stringify(one), one]));
  const before = await current();
  return async () => {
    const after = await current();
    for (const [key, cookie] of before) if (!after.has(key)) jar.put({ ...cookie, expires: 1 });
    for (const [key, cookie] of after) if (!before.has(key)) jar.put(cookie);
  };
}

function forBrowser(cookie: Cookie): BrowserCookie {
  const { key, value, domain, hostOnly, path, secure, httpOnly, sameSite } = cookie;
  const text = (bytes: string) => Buffer.from(bytes, 'latin1').toString();
  const expires = Math.ceil((cookie.expiryTime() ?? Number.POSITIVE_INFINITY) / 1000);
  return {
    ...{ name: text(key), value: text(value), domain: `${hostOnly ? '' : '.'}${domain}`, path: path ?? '/' },
    ...{ secure, httpOnly, sameSite: SAME_SITE[sameSite ?? ''] ?? 'Lax' },
    expires: Number.isFinite(expires) ? expires : -1,
  };
}
