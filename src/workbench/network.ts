import { InputError } from '../base/errors.ts';
import { HttpClient } from '../net/client.ts';
import { FetchError } from '../net/fetch-error.ts';
import type { Step } from '../net/fetcher.ts';
import { type HttpRequest, type HttpResponse, headerValue } from '../net/messages.ts';
import type { ClientOptions, RecipeLogin } from '../net/options.ts';
import { PageFetcher } from '../net/page.ts';
import { PageCache } from '../net/page-cache.ts';
import { inSession, requireLogin } from '../net/steps/logged-in.ts';
import { fetchExample, isExample } from './example.ts';
import type { WorkbenchOptions } from './index.ts';
import { withNextStep } from './next-step.ts';
import type { Fetching } from './protocol.ts';

const DENIED = new Set([401, 403]);
const PASSWORD_INPUT = /\btype=["']?password/i;

export type ResourceFetch = (url: string, request: HttpRequest) => Promise<HttpResponse>;

/** Who may be asked, and as whom. */
export interface Access {
  /** The URLs whose hosts may be private, and get credentials. */
  named: string[];
  login?: RecipeLogin;
  /** Further origins that get the login. */
  loginOrigins?: string[];
}

/** The workbench's way to the web: the product's client, behind the cache that `tagsift crawl` uses for the recipe. */
export class Network {
  readonly options: WorkbenchOptions;
  private readonly stateFolder: () => string;
  private readonly caches = new Map<string, PageCache>();
  /** The last login, so that the next page needs no new one. */
  private member: { key: string; client: HttpClient; steps: (Step | undefined)[] } | undefined;

  constructor(options: WorkbenchOptions, stateFolder: () => string) {
    this.options = options;
    this.stateFolder = stateFolder;
    // Wrong options are refused at the start, and not at the first URL.
    this.client({ named: [] });
  }

  clientOptions({ named, login, loginOrigins = [] }: Access): ClientOptions {
    const { namedUrls = [], credentialUrls = [] } = this.options;
    const origins = [...credentialUrls, ...(login ? loginOrigins : [])];
    return { ...this.options, namedUrls: [...namedUrls, ...named], credentialUrls: origins, recipeLogin: login };
  }

  /** The example and the cache, to put in front of a client's requests. */
  steps(access: Access, client = this.client(access)): Step[] {
    const example: Step = (next) => (request) => (isExample(request.url) ? fetchExample(request.url) : next(request));
    // Opened at the first request, so that the example leaves no folder behind.
    const cache: Step = (next) => (request) => this.cache(client).step(next)(request);
    return [example, cache];
  }

  async fetchPage(address: string, access: Access, fetching: Fetching, signal?: AbortSignal) {
    const { client, steps } = this.visitor(address, access);
    const fetcher = await PageFetcher.open(
      client,
      { ...this.options, ...(!this.options.offline && fetching), signal },
      steps,
    );
    try {
      const { bytes, url, contentType, encoding } = await fetcher.read(address, () => {});
      return { bytes, url, contentType: contentType ?? undefined, encoding };
    } catch (cause) {
      // A login that was refused or cut short would fail all later pages.
      this.member = undefined;
      if (signal?.aborted) throw new InputError('it was cancelled');
      if (!(cause instanceof FetchError)) throw cause;
      const { url, status = 0, body, headers = {} } = cause;
      // A refusal that brings the login form is shown, so that the form can be filled in.
      if (DENIED.has(status) && body && PASSWORD_INPUT.test(body.toString('latin1')))
        return { bytes: body, url, contentType: headerValue(headers, 'content-type') };
      throw new InputError(withNextStep(cause), { cause });
    } finally {
      await fetcher.close();
    }
  }

  /** For a page's styles and images. One that fails is not worth a retry. */
  resourceFetch(named: string[]): ResourceFetch | undefined {
    if (this.options.offline) return undefined;
    const client = new HttpClient({ ...this.clientOptions({ named }), retries: 0 });
    return (url, request) => client.fetch(url, request);
  }

  close(): void {
    for (const cache of this.caches.values()) void cache.close();
  }

  private client(access: Access): HttpClient {
    return new HttpClient(this.clientOptions(access));
  }

  /** A page of a site that has nothing to do with the recipe's login is fetched as a guest's. */
  private visitor(address: string, access: Access): { client: HttpClient; steps: (Step | undefined)[] } {
    const { login } = access;
    const client = this.client(access);
    const guest = () => {
      const own = login ? this.client({ named: access.named }) : client;
      return { client: own, steps: this.steps(access, own) };
    };
    if (!login?.check || !client.getsCredentials(new URL(login.check.url).origin)) return guest();
    const key = JSON.stringify([login.identity, URL.parse(address)?.origin]);
    if (this.member?.key !== key) {
      const session = this.options.offline ? undefined : login.openSession?.(client, 0);
      const steps = [...this.steps(access, client), session && inSession(session), requireLogin(login.check, client)];
      this.member = { key, client, steps };
    }
    return this.member;
  }

  private cache(client: HttpClient): PageCache {
    const state = this.stateFolder();
    const key = `${client.loginDigest} ${state}`;
    const cache =
      this.caches.get(key) ?? (PageCache.open(client, { state, offline: this.options.offline }) as PageCache);
    this.caches.set(key, cache);
    return cache;
  }
}
