import type { CrawlEvent } from '../../crawl/events.ts';
import type { Step } from '../../net/fetcher.ts';

/** A page that takes less is not worth a word. */
const SLOW_MS = 2000;

/** Knows which page a crawl is held up by. */
export class Waiting {
  private readonly since = new Map<{ url: string }, number>();
  private readonly retries = new Map<string, string>();

  readonly step: Step = (next) => (request) => {
    this.since.set(request, Date.now());
    return next(request).finally(() => this.since.delete(request));
  };

  note(event: CrawlEvent): void {
    if (event.type === 'retry') this.retries.set(event.url, event.reason);
    if (event.type === 'page') this.retries.delete(event.result.url);
  }

  describe(): string | undefined {
    for (const [url, reason] of this.retries) return `${url} will be tried again: ${reason}`;
    const [[request, time] = []] = this.since;
    const waited = Date.now() - (time ?? Date.now());
    return waited > SLOW_MS ? `waiting for ${request?.url} (${Math.floor(waited / 1000)} s)` : undefined;
  }
}
