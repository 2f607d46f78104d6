import { pageTypeOf } from '../../base/page-type.ts';
import { type Document, parse } from '../../dom/document.ts';
import { isLoginUrl } from '../../extractors/barrier.ts';
import { compileQuery } from '../../query/index.ts';
import type { HttpClient } from '../client.ts';
import { withUrl } from '../failures.ts';
import { FetchError } from '../fetch-error.ts';
import type { Step } from '../fetcher.ts';
import type { HttpResponse } from '../messages.ts';
import type { Session } from '../options.ts';
import { originOf } from '../urls.ts';

/** How to tell that a session has ended. It holds no credentials. */
export interface LoginCheck {
  /** The page with the form. */
  url: string;
  /** CSS or XPath that matches on every HTML page of a user who is logged in. */
  check?: string;
  /** The names of the fields that the recipe fills in. */
  fields: string[];
}

type Page = Pick<HttpResponse, 'url' | 'body' | 'contentType'>;

const DENIED = new Set<number | undefined>([401, 403]);

/** @internal */
export const inSession =
  (session: Session): Step =>
  (next) =>
  (request) =>
    session.run(request.url, () => next(request));

/** Fails a page that a guest would get with the kind `logged-out`, so that it is neither cached nor read. */
export function requireLogin(login: LoginCheck, client: HttpClient): Step {
  const isLoginPage = (url: string) =>
    url === login.url || isLoginUrl(url) || (!login.url.includes('?') && url.startsWith(`${login.url}?`));
  return (next) => async (request) => {
    const { url, stopWhen } = request;
    const isPage = request.read === 'page';
    if (!(isPage || request.destination) || isLoginPage(url) || !client.getsCredentials(originOf(url)))
      return next(request);
    const loggedOut = (reason: string, status?: number) => new FetchError(url, { kind: 'logged-out', reason, status });
    // The check may stand anywhere in the page.
    const response = await next({ ...request, stopWhen: undefined }).catch((error) => {
      throw error instanceof FetchError && DENIED.has(error.status) ? loggedOut(error.reason, error.status) : error;
    });
    const { location, status } = response;
    if (location !== undefined && isLoginPage(location)) throw loggedOut('the site redirects to its login', status);
    if (!isPage || location !== undefined || status === 304) return response;
    if (hasCheck(response, login.check) === false)
      throw loggedOut(`the login's check "${login.check}" matches nothing on the page`, status);
    if (login.check === undefined && showsLoginForm(response, login))
      throw loggedOut('the site answered with its login form in place of the page', status);
    stopWhen?.(response)(response.body);
    return response;
  };
}

/** Gives nothing where that cannot be told: without a check, or for JSON and XML. */
export function hasCheck(response: Page, check: string | undefined): boolean | undefined {
  if (check === undefined) return undefined;
  const page = htmlOf(response);
  return page && compileQuery(check).select(page.tree, page.index).length > 0;
}

/** Unlike a form that changes a password, it has one box for a password, and the fields that the recipe fills in. */
export function showsLoginForm(response: Page, { fields }: Pick<LoginCheck, 'fields'>): boolean {
  const page = /password/i.test(response.body.toString('latin1')) ? htmlOf(response) : undefined;
  return (page?.css('input[type=password]') ?? []).some((box) => {
    const form = box.closest('form') ?? box.document;
    const names = new Set(form.css('[name]').map((control) => control.attr('name')));
    return form.css('input[type=password]').length === 1 && fields.every((name) => names.has(name));
  });
}

function htmlOf({ url, body, contentType }: Page): Document | undefined {
  // Scripts that send JSON often leave their type at text/html.
  if (!/^$|html/i.test(contentType ?? '') || pageTypeOf(body, {}) !== 'html') return undefined;
  try {
    return parse(body, { contentType, maxPageBytes: body.length });
  } catch (error) {
    throw withUrl(url, error);
  }
}
