import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { InputError, UsageError } from '../../base/errors.ts';
import { detach } from '../../base/strings.ts';
import { describeError } from '../../base/system-error.ts';
import type { ClientOptions, SharingOptions } from '../../net/options.ts';
import { type RenderOptions, wantsRendering } from '../../net/render/options.ts';
import { hasCredentials } from '../../net/request-headers.ts';
import { withoutCredentials } from '../../net/target.ts';
import { crawlUrl, originOf } from '../../net/urls.ts';
import type { StartRequest } from '../../recipe/native/start.ts';
import { requestOf } from '../../run/requests.ts';
import type { SeedOptions } from '../options.ts';
import type { CrawlRequest } from '../request.ts';
import type { Link } from '../visitor.ts';
import { flawOf, writtenSeeds } from './file.ts';
import { HostSet } from './host-set.ts';
import { BARE_HOST, type WrittenSeed } from './table.ts';

export type Seed = string | URL | StartRequest | Omit<Link, 'sameDepth'>;

type Options = SeedOptions & ClientOptions & SharingOptions & RenderOptions;

/** A crawl's seeds, checked. A file is read once for that and once to queue them, and is never held in memory. */
export class SeedList {
  count = 0;
  /** Changes when the seeds do. */
  digest = '';
  /** Those of the user's own seeds. */
  readonly hosts = new HostSet();
  /** Their first two origins. */
  private readonly origins = new Set<string>();
  /** For each origin that has one, a seed with a login. */
  private readonly logins = new Map<string, string>();
  private readonly options: Options;
  private readonly given: Seed[];
  private readonly file: string | undefined;
  /** The seeds of a pipe, which can be read only once. */
  private piped: WrittenSeed[][] | undefined;

  private constructor(options: Options) {
    const { seeds = [], seedsFile } = options;
    this.options = options;
    this.given = typeof seeds === 'object' && seeds !== null && Symbol.iterator in seeds ? [...seeds] : [seeds];
    this.file = seedsFile;
  }

  static async read(options: Options): Promise<SeedList> {
    const list = new SeedList(options);
    const hash = createHash('sha256');
    const onSeed = (url: string, written: string) => {
      if (written.includes('@') && new URL(written).username) list.logins.set(detach(originOf(url)), detach(written));
    };
    for await (const entries of list.batches(onSeed)) {
      list.count += entries.length;
      const origins = new Set(options.seedsAreFound ? [] : entries.map(({ url }) => originOf(url)));
      list.hosts.add(origins);
      for (const origin of origins) if (list.origins.size < 2) list.origins.add(detach(origin));
      for (const { url, body = '', submission } of entries)
        hash.update(`${url}${body}${submission ? JSON.stringify(submission) : ''}\n`);
    }
    list.digest = hash.digest('hex');
    return list;
  }

  /** Which hosts may be private, and which origins get the credentials. */
  clientOptions(): ClientOptions {
    const { options, origins } = this;
    const { credentialUrls = [], namedUrls = [] } = options;
    const [first, second] = origins;
    // Whoever wrote a list, or the sitemap that it came from, would otherwise choose who gets them.
    if (second && hasCredentials(options) && credentialUrls.length + namedUrls.length === 0) {
      throw new UsageError(
        `the seeds have several origins, such as ${first} and ${second}; name each that is to get the credentials with \`credentialUrls\``,
      );
    }
    // A client that was told where its credentials go keeps to that.
    const isFixed = options.client?.options.credentialUrls ?? options.client?.options.namedUrls;
    return {
      credentialUrls: second || !first || isFixed ? credentialUrls : [...credentialUrls, first],
      loginUrls: [...this.logins.values()],
      isNamedHost: options.seedsAreNamed ? this.hosts.has : undefined,
    };
  }

  async *batches(onSeed?: (url: string, written: string) => void): AsyncGenerator<CrawlRequest[]> {
    const checked = (written: string, line?: number) => {
      const url = crawlUrl(written);
      const flaw = line === undefined ? undefined : flawOf(written);
      if (url === null || flaw) throw badSeed(written, flaw, line === undefined ? '' : `${this.file}:${line}: `);
      onSeed?.(url, written);
      // A page's scripts may choose its content by the fragment.
      return written.includes('#') && wantsRendering(this.options) ? url + new URL(written).hash : url;
    };
    yield this.given.map((seed) => {
      const link = typeof seed === 'string' || seed instanceof URL ? { url: String(seed) } : seed;
      if (link?.url === undefined)
        throw new UsageError('each of the seeds must be a string, a URL or an object with a url');
      const request = seedRequest({ ...link, url: String(link.url) });
      return { ...request, url: checked(request.url), depth: 0 };
    });
    for await (const seeds of this.fromFile()) {
      yield seeds.map(({ written, line }) => ({ url: checked(written, line), depth: 0 }));
    }
  }

  private async *fromFile(): AsyncGenerator<WrittenSeed[]> {
    const { file } = this;
    if (file === undefined) return;
    if (this.piped) return yield* this.piped;
    try {
      if (file === '-' || !fs.statSync(file).isFile()) this.piped = [];
      for await (const seeds of writtenSeeds(file, file === '-' ? process.stdin : fs.createReadStream(file))) {
        this.piped?.push(seeds);
        yield seeds;
      }
    } catch (cause) {
      if (cause instanceof UsageError) throw cause;
      throw new InputError(`cannot read the seeds in ${file}: ${describeError(cause)}`, { cause });
    }
  }
}

function seedRequest(seed: Exclude<Seed, string | URL>): Link {
  const { json, form, submit, values, ...link } = seed as StartRequest & Link;
  const request = { ...link, ...(link.body === undefined && requestOf(seed as StartRequest)) };
  if (submit === undefined && values === undefined) return request;
  // One page may be asked for with several values, and then be read as a page too.
  const submission = { submit, values };
  return { ...request, submission, variant: JSON.stringify(submission), isExtra: true };
}

function badSeed(written: string, flaw: string | undefined, place: string): UsageError {
  const shown = (flaw ? written.replace(/\/\/[^/\s]*@/g, '//') : withoutCredentials(written)).slice(0, 200);
  const hint = BARE_HOST.test(shown) ? `; did you mean https://${shown}?` : '';
  return new UsageError(`${place}the seed "${shown}" ${flaw ?? `is not an http: or https: URL${hint}`}`);
}
