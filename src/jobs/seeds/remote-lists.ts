import { interruptibly } from '../../base/interruptible.ts';
import { urlIdentity } from '../../base/url-identity.ts';
import { CrawlJob, simplePlan } from '../../crawl/job.ts';
import type { JobOptions } from '../../crawl/options.ts';
import type { PageResult } from '../../crawl/request.ts';
import { CRAWL_DEFAULTS } from '../../crawl/settings.ts';
import type { SimpleVisitor } from '../../crawl/visitor.ts';
import { type Listing, type ListingOptions, readListing } from './listing.ts';

/** The protocol allows no index within an index, but sites have them. An endless chain stops here. */
export const DEEPEST_INDEX = 10;
const NOT_READ = `not read, as sitemaps are nested over ${DEEPEST_INDEX} deep or number over ${CRAWL_DEFAULTS.maxPages}`;

/** Where a URL's redirects end, with its listing or the reason that there is none. */
export type Answer = { url: string; listing?: Listing; reason?: string; status?: number };

/** Fetches lists, and those that they name, on the crawl loop. They are handed out in the order asked for. */
export class RemoteLists {
  private readonly job: CrawlJob;
  private readonly results: AsyncGenerator<PageResult>;
  private readonly early = new Map<string, PageResult[]>();
  private readonly given = new Set<string>();

  private constructor(job: CrawlJob) {
    this.job = job;
    this.results = job.stream();
  }

  /** `further` tells which of the lists that one names are wanted too. */
  static async open(options: JobOptions & ListingOptions, further: (listing: Listing) => string[]) {
    const { maxPageBytes, select } = options;
    const visitor: SimpleVisitor = {
      request: () => ({ read: 'anything' }),
      async read({ body, contentType }, { url }) {
        const listing = await interruptibly(() => readListing(body, { url, contentType, maxPageBytes, select }));
        return { records: [listing], links: further(listing).map((url) => ({ url, anywhere: true })) };
      },
    };
    return new RemoteLists(await CrawlJob.open(simplePlan(visitor), options));
  }

  /** Nothing for a list that was handed out before, which ends an index that names itself. */
  async take(first: string): Promise<Answer | undefined> {
    const chain = [first];
    try {
      for (let url = first; !this.given.has(urlIdentity(url)); chain.push(url)) {
        const result = await this.resultOf(urlIdentity(url));
        if (!result) return { url, reason: NOT_READ };
        const { outcome, location, records, reason, status } = result;
        if (outcome !== 'redirected') return { url, listing: records[0] as Listing | undefined, reason, status };
        url = location as string;
      }
      return undefined;
    } finally {
      for (const url of chain) this.given.add(urlIdentity(url));
    }
  }

  async close(): Promise<void> {
    await this.results.return(undefined);
    await this.job.close();
  }

  /** A URL has several results where its redirects lead back to it. */
  private async resultOf(url: string): Promise<PageResult | undefined> {
    while (!this.early.get(url)?.length) {
      const { done, value } = await this.results.next();
      if (done) return undefined;
      const identity = urlIdentity(value.url);
      this.early.set(identity, [...(this.early.get(identity) ?? []), value]);
    }
    return this.early.get(url)?.shift();
  }
}
