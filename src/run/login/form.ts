import { setTimeout as sleep } from 'node:timers/promises';
import { InputError, UsageError } from '../../base/errors.ts';
import { type Document, parse } from '../../dom/document.ts';
import type { HttpClient } from '../../net/client.ts';
import { FetchError } from '../../net/fetch-error.ts';
import type { Fetch, Step } from '../../net/fetcher.ts';
import type { HttpResponse } from '../../net/messages.ts';
import type { Request } from '../../net/request.ts';
import { hasCheck } from '../../net/steps/logged-in.ts';
import { refreshAsRedirect } from '../../net/steps/redirects.ts';
import { filled, unnamedOrigin, type Variables } from '../../net/steps/variables.ts';
import { originOf } from '../../net/urls.ts';
import type { LoginSection } from '../../recipe/native/login.ts';
import { formRequest } from '../forms/index.ts';

const ERROR_TEXT =
  '[role=alert], [class*=error i], [id*=error i], [class*=alert i], [class*=danger i], [class*=invalid i]';
const MOST_CHARACTERS = 300;

/** Fills in and sends a recipe's login form. Nothing of it passes through the cache or the journal. */
export class LoginForm {
  private readonly login: LoginSection;
  private readonly variables: Variables;
  private readonly client: HttpClient;
  private readonly fetch: Fetch;
  /** A page that showed the check after the last login. */
  private probe: string | undefined;
  private siteSaid = '';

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

  /** Gives whether the answer shows that it worked. Only a `FetchError` is worth another try. */
  async logIn(): Promise<boolean> {
    const { check, submit, values } = this.login;
    const page = await this.read({ url: this.url }, 'the login page');
    if (this.isProof(page)) return true;
    const fill = (value: unknown) => (typeof value === 'string' ? filled(value, this.variables) : value);
    const given = Object.fromEntries(
      Object.entries(values).map(([name, value]) => [name, fill(value)]),
    ) as typeof values;
    let request: Request;
    try {
      request = formRequest(documentOf(page), { submit, values: given });
    } catch (error) {
      throw error instanceof InputError ? new InputError(this.refusal(error.message)) : error;
    }
    this.checkOrigin(request.url);
    const answer = await this.read(request, 'the form');
    if (request.method === 'POST' && answer.url === request.url ? hasCheck(answer, check) : this.isProof(answer))
      return true;
    const document = documentOf(answer);
    this.siteSaid = errorTextOn(document);
    if (document.css('input[type=password]').length > 0) throw new InputError(this.refusal('the form came back'));
    return false;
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
    const isProof = hasCheck(page, this.login.check) === true;
    if (isProof) this.probe = page.url;
    return isProof;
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
    if (!this.client.getsCredentials(originOf(url))) throw new UsageError(unnamedOrigin(originOf(url)));
  }

  /** A site may repeat what it was sent, and a form that is sent with GET has it in its URL. */
  private scrubbed(text: string): string {
    const forms = (value: string) => [
      value,
      encodeURIComponent(value),
      String(new URLSearchParams({ '': value })).slice(1),
    ];
    const secrets = Object.values(this.variables).filter(Boolean).flatMap(forms);
    return secrets
      .sort((a, b) => b.length - a.length)
      .reduce((result, secret) => result.replaceAll(secret, '***'), text);
  }
}

const documentOf = ({ url, body, contentType }: HttpResponse) =>
  parse(body, { url, contentType, maxPageBytes: body.length });

function errorTextOn(page: Document): string {
  const marked = page.css(ERROR_TEXT).filter((node) => !node.matches('html, body, form, input'));
  return (
    marked.map(({ text }) => text).find(Boolean) ??
    (page.text.length <= MOST_CHARACTERS ? page.text : (page.title ?? ''))
  );
}
