import { isChallenge } from '../net/challenge.ts';
import type { FetchError, FetchErrorKind } from '../net/fetch-error.ts';
import { BARRIERS } from '../run/barriers.ts';

const SAVED_PAGE = 'save the page in your browser and drop it here';
const COOKIES = "start the workbench with your browser's cookies in `cookiesFile`";

/** The reasons of the other kinds name the option that helps. */
const BY_KIND: Partial<Record<FetchErrorKind, string>> = {
  url: 'check the address, or use Open files for a saved page',
  dns: 'check the spelling of the address, and your connection',
  connection: 'check the address and its port, and that the site is up',
  protocol: 'try http:// in place of https://, or the reverse',
  timeout: 'try again, or start the workbench with a longer `timeout`',
  redirect: `the site may want cookies: ${COOKIES}`,
  'cut-off': 'try again',
  compression: `try again, or ${SAVED_PAGE}`,
  'not-a-page': 'load the page that links to it',
  'logged-out': 'check the login in the recipe',
  'not-cached': 'start the workbench without `offline`',
};

/** Why a page could not be loaded, and what to do about it. */
export function withNextStep(error: FetchError): string {
  const step = error.kind === 'status' ? stepAfterStatus(error) : BY_KIND[error.kind];
  return step ? `${error.reason}; ${step}` : error.reason;
}

/** The same for a page of a crawl, whose other reasons are met by trying again. */
export function withStepPastBarrier(reason: string | undefined): string | undefined {
  if (reason === BARRIERS.login) return `${reason}; load this page, and press Log in`;
  return reason === BARRIERS.challenge ? `${reason}; try again later, or ${COOKIES}` : reason;
}

function stepAfterStatus({ status = 0, headers }: FetchError): string {
  if (isChallenge({ status, headers })) return `the site turns robots away, so ${SAVED_PAGE}, or ${COOKIES}`;
  if (status === 401) return 'put your login into the address, as in https://user:password@host/';
  if (status === 403) return `if the site needs a login, load its login page first; or else ${SAVED_PAGE}`;
  if (status === 429 || status >= 500) return 'wait a little, and try again';
  return 'open the address in your browser, and copy it from there';
}
