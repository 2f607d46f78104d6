import { InputError } from '../base/errors.ts';
import { Gate } from '../base/gate.ts';
import { checkedCount } from '../base/limits.ts';
import { HttpClient } from '../net/client.ts';
import { FetchError } from '../net/fetch-error.ts';
import { NET_DEFAULTS } from '../net/options.ts';
import { readPage } from '../net/page.ts';
import { wantsRendering } from '../net/render/options.ts';
import type { Renderer } from '../net/render/renderer.ts';
import type { InputOptions, Page, UrlSource } from './page.ts';

/** Pages wait in memory for a slow one before them, so only this many times `concurrency` are asked for ahead. */
const LOOKAHEAD = 4;

/** Fetches a list of URLs several at a time, for a reader who takes them in order. */
export class Downloads {
  private readonly sources: readonly UrlSource[];
  private readonly options: InputOptions;
  private readonly client: HttpClient;
  private readonly ending = new AbortController();
  private readonly gate: Gate;
  private readonly hostGates = new Map<string | undefined, Gate>();
  private readonly perHost: number;
  private readonly lookahead: number;
  private readonly started: Promise<Page>[] = [];
  private startedCount = 0;
  private renderer: Promise<Renderer> | undefined;

  constructor(sources: readonly UrlSource[], options: InputOptions) {
    const concurrency = checkedCount('concurrency', options.concurrency ?? NET_DEFAULTS.concurrency);
    const signal = options.signal ? AbortSignal.any([options.signal, this.ending.signal]) : this.ending.signal;
    this.sources = sources;
    this.options = { ...options, signal };
    this.client = new HttpClient(options);
    this.gate = new Gate(concurrency);
    this.perHost = checkedCount('perHost', options.perHost ?? NET_DEFAULTS.perHost);
    this.lookahead = concurrency * LOOKAHEAD;
  }

  /** The page of the next URL in the list. */
  next(): Promise<Page> {
    while (this.started.length < this.lookahead && this.startedCount < this.sources.length) {
      const page = this.download(this.sources[this.startedCount++]);
      // A failure is heard when its turn comes, or never if the reader leaves.
      page.catch(() => {});
      this.started.push(page);
    }
    return this.started.shift() as Promise<Page>;
  }

  async close(): Promise<void> {
    this.ending.abort();
    await (await this.renderer?.catch(() => undefined))?.close();
  }

  private async render(name: string, address: string): Promise<Page> {
    this.renderer ??= import('../net/render/renderer.ts').then(({ Renderer }) =>
      Renderer.open(this.client, this.options),
    );
    const warnings: string[] = [];
    const page = await (await this.renderer).readPage(address, (message) => warnings.push(message), this.perHost);
    const { bytes, url, contentType, encoding } = page;
    return {
      name,
      bytes,
      url,
      contentType: contentType ?? undefined,
      encoding,
      warning: warnings.join('; ') || undefined,
    };
  }

  private async download({ name, address }: UrlSource): Promise<Page> {
    const host = URL.parse(address)?.hostname;
    const hostGate = this.hostGates.get(host) ?? new Gate(this.perHost);
    this.hostGates.set(host, hostGate);
    try {
      if (wantsRendering(this.options)) return await this.gate.run(() => this.render(name, address));
      const fetch = () => readPage(this.client, address, this.options);
      const { bytes, url, contentType, encoding } = await hostGate.run(() => this.gate.run(fetch));
      return { name, bytes, url, contentType: contentType ?? undefined, encoding };
    } catch (cause) {
      throw cause instanceof FetchError ? new InputError(cause.reason.replace(/\s+/g, ' '), { cause }) : cause;
    }
  }
}
