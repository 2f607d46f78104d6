import { setTimeout as sleep } from 'node:timers/promises';
import { InputError, UsageError } from '../../base/errors.ts';
import { formEscaped } from '../../base/form-escape.ts';
import { type Document, parse } from '../../dom/document.ts';
import type { HttpClient } from '../../net/client.ts';
import { FetchError } from '../../net/fetch-error.ts';
import type { Fetch, Step } from '../../net/fetcher.ts';
import type { HttpResponse } from '../../net/messages.ts';
import type { Request } from '../../net/request.ts';
import { hasCheck, showsLoginForm } from '../../net/steps/logged-in.ts';
import { refreshAsRedirect } from '../../net/steps/redirects.ts';
import { filled, unnamedOrigin, type Variables } from '../../net/steps/variables.ts';
import { originOf } from '../../net/urls.ts';
import type { LoginSection } from '../../recipe/native/login.ts';
import { formRequest } from '../forms/index.ts';
import { hasLogOutLink } from './log-out.ts';

const SURE_ERROR = '[class*=error i], [id*=error i], [class*=invalid i], .alert-danger';
const ERROR_TEXT = `${SURE_ERROR}, [role=alert], [class*=alert i], [class*=danger i]`;
const MOST_CHARACTERS = 300;

/**
 * What a login's answer shows, short of a plain refusal. `likely` and `error-shown` are for a recipe without a check:
 * the site has led on to another page, or has answered with what looks like an error.
 */
export type LoginResult = 'proven' | 'lacks-check' | 'likely' | 'unknown' | 'error-shown' | 'still-logged-in';

/** Fills in and sends a recipe's login form. Nothing of it passes through the cache or the journal. */
export class LoginForm {
  private readonly login: LoginSection;
  private readonly variables: Variables;
  private readonly client: HttpClient;
  private readonly fetch: Fetch;
  /** A page that showed the check after the last login. */
  private probe: string | undefined;
  /** Without a check, a log-out link serves as one for the probe, unless guests have it too. */
  private isLogOutForMembers = false;
  private siteSaid = '';
  private encoding = 'UTF-8';

  constructor(login: LoginSection, variables: Variables, client: HttpClient, pause: number) {
    const spaced: Step = (next) => (request) => sleep(pause).then(() => next({ ...request, deadline: undefined }));
    this.login = login;
    this.variables = variables;
    this.client = client;
    this.fetch = client.fetcher([spaced, refreshAsRedirect]);
    this.checkOrigin(this.url);
  }

  get canProbe(): boolean {
    return this.probe !== undefined;
  }

  /** Whether a URL's origin is one that the login is for. */
  covers(url: string): boolean {
    return this.client.getsCredentials(originOf(url));
  }

  /** Only a `FetchError` is worth another try. */
  async logIn(wasLoggedIn: boolean): Promise<LoginResult> {
    const { check, submit, values } = this.login;
    const fields = Object.keys(values);
    const page = await this.read({ url: this.url }, 'the login page');
    if (check !== undefined && this.isProof(page)) return 'proven';
    const form = documentOf(page);
    // Many sites lead a member away from the form.
    if (wasLoggedIn && check === undefined && form.css('input[type=password]').length === 0 && page.status < 400)
      return 'still-logged-in';
    this.encoding = form.encoding;
    this.isLogOutForMembers = check === undefined && !hasLogOutLink(form);
    const fill = (value: unknown) => (typeof value === 'string' ? filled(value, this.variables) : value);
    const given = Object.fromEntries(
      Object.entries(values).map(([name, value]) => [name, fill(value)]),
    ) as typeof values;
    let request: Request;
    try {
      request = formRequest(form, { submit, values: given });
    } catch (error) {
      throw error instanceof InputError ? new InputError(this.refusal(error.message)) : error;
    }
    this.checkOrigin(request.url);
    const answer = await this.read(request, 'the form');
    const isRedirected = answer.url !== request.url;
    const hasForm = showsLoginForm(answer, { fields });
    // The answer to a POST cannot be asked for again.
    const isProof = isRedirected || request.method !== 'POST' ? this.isProof(answer) : this.isMembers(answer);
    if (isProof) return 'proven';
    const document = documentOf(answer);
    this.siteSaid = errorTextOn(document);
    if (hasForm || (check !== undefined && document.css('input[type=password]').length > 0))
      throw new InputError(this.refusal('the form came back'));
    if (!isRedirected && answer.status >= 400)
      throw new InputError(this.refusal(`the form gave HTTP ${answer.status}`));
    if (check !== undefined) return 'lacks-check';
    if (!markedText(document, SURE_ERROR)) return isRedirected ? 'likely' : 'unknown';
    return isRedirected ? 'unknown' : 'error-shown';
  }

  async isStillLoggedIn(): Promise<boolean> {
    if (this.probe === undefined) return false;
    return this.fetch({ url: this.probe, read: 'page' }).then(
      (page) => this.isProof(page),
      () => false,
    );
  }

  /** The message for a login that has failed, with no value in it. */
  refusal(cause: string): string {
    const said =
      this.siteSaid && `; the site says: ${JSON.stringify(this.scrubbed(this.siteSaid).slice(0, MOST_CHARACTERS))}`;
    return `the login at ${this.login.url} failed: ${this.scrubbed(cause)}${said}`;
  }

  private get url(): string {
    return new URL(filled(this.login.url, this.variables, encodeURIComponent)).href;
  }

  private isProof(page: HttpResponse): boolean {
    const isProof = this.isMembers(page);
    if (isProof) this.probe = page.url;
    return isProof;
  }

  private isMembers(page: HttpResponse): boolean {
    if (!this.isLogOutForMembers) return hasCheck(page, this.login.check) === true;
    return hasLogOutLink(documentOf(page)) && !showsLoginForm(page, { fields: Object.keys(this.login.values) });
  }

  private async read(request: Request, what: string): Promise<HttpResponse> {
    try {
      return await this.fetch({ ...request, read: 'anything', allowStatus: [400, 401, 403, 422] });
    } catch (error) {
      if (!(error instanceof FetchError)) throw error;
      const reason = this.refusal(`${what} gave ${error.reason}`);
      throw error.retryable ? new FetchError(this.login.url, { ...error, reason }) : new InputError(reason);
    }
  }

  private checkOrigin(url: string): void {
    if (!this.covers(url)) throw new UsageError(unnamedOrigin(originOf(url)));
  }

  /** A site may repeat what it was sent, and a form that is sent with GET has it in its URL. */
  private scrubbed(text: string): string {
    const forms = (value: string) => [
      value,
      encodeURIComponent(value),
      formEscaped(value),
      formEscaped(value, this.encoding),
    ];
    const secrets = Object.values(this.variables).filter(Boolean).flatMap(forms);
    return secrets
      .sort((a, b) => b.length - a.length)
      .reduce((result, secret) => result.replaceAll(secret, '***'), text);
  }
}

const documentOf = ({ url, body, contentType }: HttpResponse) =>
  parse(body, { url, contentType, maxPageBytes: body.length });

function markedText(page: Document, marks: string): string | undefined {
  const marked = page.css(marks).filter((node) => !node.matches('html, body, form, input'));
  return marked.map(({ text }) => text).find(Boolean);
}

function errorTextOn(page: Document): string {
  return markedText(page, ERROR_TEXT) ?? (page.text.length <= MOST_CHARACTERS ? page.text : (page.title ?? ''));
}
