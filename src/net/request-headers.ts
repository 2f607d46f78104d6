import { validateHeaderName, validateHeaderValue } from 'node:http';
import { checkArgument } from '../base/arguments.ts';
import { UsageError } from '../base/errors.ts';
import { Cookies, readCookies } from './cookies.ts';
import { ACCEPT_ENCODING } from './decompress.ts';
import { type ClientOptions, NET_DEFAULTS, type SharingOptions } from './options.ts';
import type { Request } from './request.ts';
import { isHttp, parseTarget, type Target } from './target.ts';
import { originOf } from './urls.ts';

export type HeaderMap = Record<string, string>;

/** Any other custom header may hold a secret. */
const HARMLESS_HEADER = /^(accept(-.*)?|user-agent|cache-control)$/;
/** These describe the connection or the body, which the client manages. Headers copied from a browser have them. */
const MANAGED_HEADER = /^(accept-encoding|connection|content-length|expect|keep-alive|transfer-encoding|upgrade)$/;
const LONGEST_REFERER = 4096;

/** Decides which headers, passwords and cookies go to which origin. */
export class RequestHeaders {
  readonly cookies: Cookies;
  /** All credentials that the user gave, as one text. It is empty for a guest. */
  readonly login: string;
  private readonly forAll: HeaderMap;
  private readonly secret: HeaderMap = {};
  /** The origins that get `secret`. Without it, the origin first asked does. */
  private readonly trusted: Set<string> | undefined;
  /** For each origin, the login that stood in one of its URLs. */
  private readonly logins: Map<string, string | undefined>;
  readonly warn: (message: string) => void;
  private hasNotedRedirect = false;

  constructor(options: ClientOptions & SharingOptions) {
    const shared = options.client?.cookies;
    this.cookies = shared ?? new Cookies();
    const { headers, userAgent, auth, cookiesFile, cookiesText, namedUrls, credentialUrls } = options;
    this.forAll = {
      'user-agent': NET_DEFAULTS.userAgent,
      accept: NET_DEFAULTS.accept,
      'accept-encoding': ACCEPT_ENCODING,
    };
    const custom = checkedHeaders(userAgent === undefined ? headers : { ...headers, 'user-agent': userAgent });
    for (const name in custom) (HARMLESS_HEADER.test(name) ? this.forAll : this.secret)[name] = custom[name];
    if (auth !== undefined) {
      if (!auth.includes(':')) throw new UsageError('`auth` must be "user:password"');
      this.secret.authorization = basic(utf8Bytes(auth));
    }
    this.warn = options.onWarning ?? ((message) => process.emitWarning(message));
    const cookies = cookiesFile === undefined ? cookiesText : readCookies(cookiesFile);
    // To load a client's file again would undo what the sites have changed since.
    const isLoaded =
      shared &&
      cookiesFile === options.client?.options.cookiesFile &&
      cookiesText === options.client?.options.cookiesText;
    if (cookies !== undefined && !isLoaded) this.cookies.load(cookiesFile ?? 'cookiesText', this.warn, cookies);
    const named = [...(namedUrls ?? []), ...(credentialUrls ?? [])];
    if (namedUrls || credentialUrls) this.trusted = new Set(loginsByOrigin(named).keys());
    this.logins = loginsByOrigin([...named, ...(options.loginUrls ?? [])]);
    // Exporters write the time into a comment.
    const given: string[] = cookies?.match(/^\s*(?:[^\s#]|#HttpOnly_).*/gim)?.map((line) => line.trim()) ?? [];
    // Not their values, which change with each login, as a run could then never be resumed.
    // A recipe's login says who the user is, and leaves its own cookies in the client.
    if (shared?.isEmpty === false && !options.recipeLogin?.check) given.push("a client's cookies");
    const logins = [...this.logins].filter(([, login]) => login);
    this.login = [
      ...Object.entries(this.secret),
      ...logins,
      ...given,
      ...(options.recipeLogin ? [options.recipeLogin.identity] : []),
    ]
      .sort()
      .join('\n');
  }

  /** The headers for `url`, reached in a call that began at `first`, or by a link on the page `from`. */
  for(
    url: URL,
    first: Target,
    own?: HeaderMap,
    { from, redirect }: Pick<Request, 'from' | 'redirect'> = {},
  ): HeaderMap {
    const referer = from && refererFor(url, from);
    const headers = Object.assign(referer ? { referer } : {}, this.forAll, this.credentials(url, first), own);
    return withCookies(headers, this.cookies.headerFor(url.href, redirect?.scriptOf));
  }

  /**
   * For a request by a page's scripts, whose cookies the browser has chosen. A page that would not get the
   * credentials itself cannot have them sent.
   */
  forPage(url: URL, first: Target, page: URL, { cookie, ...browser }: HeaderMap): HeaderMap {
    const headers = {
      ...browser,
      ...this.forAll,
      ...(this.trusts(page.origin, first) && this.credentials(url, first)),
    };
    for (const name of ['accept', 'authorization']) if (browser[name]) headers[name] = browser[name];
    // The server may have renewed a cookie that the user gave as a header.
    const renewed = new Set(cookie?.split('; ').map(cookieName));
    const given = headers.cookie?.split(/; */).filter((pair) => !renewed.has(cookieName(pair)));
    if (given) headers.cookie = given.join('; ');
    return withCookies(headers, cookie);
  }

  /** Says once that a redirect has left the credentials behind, since the page may then be a guest's. */
  noteRedirect(from: URL, to: URL, first: Target): void {
    const getsAny = (url: URL) => Object.keys(this.credentials(url, first)).length > 0;
    if (this.hasNotedRedirect || !getsAny(from) || getsAny(to)) return;
    this.hasNotedRedirect = true;
    this.warn(`${from.origin} redirects to ${to.origin}, which gets no credentials; to send them, name that address`);
  }

  private credentials({ origin }: URL, first: Target): HeaderMap {
    const login = (origin === first.url.origin && first.login) || this.logins.get(origin);
    return { ...(this.trusts(origin, first) && this.secret), ...(login && { authorization: basic(login) }) };
  }

  isNamed(origin: string): boolean {
    return this.trusted?.has(origin) === true;
  }

  private trusts(origin: string, first: Target): boolean {
    return this.trusted?.has(origin) ?? origin === first.url.origin;
  }
}

/** Whether the options hold anything that may go only to some origins. */
export function hasCredentials({
  auth,
  headers,
  cookiesFile,
  cookiesText,
  recipeLogin,
  loadLogin,
  client,
}: ClientOptions & SharingOptions): boolean {
  return (
    client?.cookies.isEmpty === false ||
    (auth ?? cookiesFile ?? cookiesText ?? recipeLogin ?? loadLogin) !== undefined ||
    Object.keys(checkedHeaders(headers)).some((name) => !HARMLESS_HEADER.test(name))
  );
}

/** With names in lower case and values as bytes. Messages leave values out, as they may be secret. */
export function checkedHeaders(headers: HeaderMap = {}): HeaderMap {
  checkArgument('`headers`', headers, 'a plain object');
  const checked: HeaderMap = {};
  for (const [givenName, givenValue] of Object.entries(headers)) {
    const name = givenName.toLowerCase();
    const value = utf8Bytes(String(givenValue).trim());
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      const shown = JSON.stringify(givenName.split(':')[0]);
      throw new UsageError(`the header ${shown} has a character that HTTP does not allow in its name or value`);
    }
    if (!MANAGED_HEADER.test(name)) checked[name] = value;
  }
  return checked;
}

function loginsByOrigin(urls: string[]): Map<string, string | undefined> {
  const logins = new Map<string, string | undefined>();
  for (const address of urls) {
    // A bad URL is reported when it is fetched, so that it does not stop the others.
    const parsed = URL.parse(address);
    if (!parsed || !isHttp(parsed)) continue;
    logins.set(parsed.origin, parseTarget(parsed).login ?? logins.get(parsed.origin));
  }
  return logins;
}

/** By browsers' default policy, strict-origin-when-cross-origin. */
function refererFor({ origin }: URL, from: string): string | undefined {
  if (originOf(from) === origin && from.length <= LONGEST_REFERER) return from.split('#', 1)[0];
  return from.startsWith('https:') && !origin.startsWith('https:') ? undefined : `${originOf(from)}/`;
}

function withCookies(headers: HeaderMap, cookies: string | undefined): HeaderMap {
  if (cookies) headers.cookie = headers.cookie ? `${headers.cookie}; ${cookies}` : cookies;
  return headers;
}

const cookieName = (pair: string) => pair.split('=')[0];
const utf8Bytes = (text: string) => Buffer.from(text).toString('latin1');
const basic = (login: string) => `Basic ${Buffer.from(login, 'latin1').toString('base64')}`;
