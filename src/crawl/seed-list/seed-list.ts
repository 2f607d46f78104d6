import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { InputError, UsageError } from '../../base/errors.ts';
import { detach } from '../../base/strings.ts';
import { describeError } from '../../base/system-error.ts';
import type { ClientOptions } from '../../net/options.ts';
import { hasCredentials } from '../../net/request-headers.ts';
import { withoutCredentials } from '../../net/target.ts';
import type { Entry } from '../store.ts';
import { crawlUrl, originOf } from '../urls.ts';
import type { Link } from '../visitor.ts';
import { flawOf, writtenSeeds } from './file.ts';
import { Origins } from './origins.ts';
import { BARE_HOST, type WrittenSeed } from './table.ts';

export type Seed = string | URL | Omit<Link, 'sameDepth'>;

export interface SeedOptions {
  seeds?: Seed | Iterable<Seed>;
  /** A file with a URL on each line or in a column, or `-` for stdin. Blank lines and `#` comments are passed over. */
  seedsFile?: string;
  /** Lets the seeds' hosts be private, as the command does for those that its user typed or listed. */
  seedsAreNamed?: boolean;
  /** @internal The seeds come from a recipe, a page or a sitemap: none may be private or get the credentials for being one. */
  seedsAreFound?: boolean;
}

type Options = SeedOptions & ClientOptions;

/** A crawl's seeds, checked. A file is read once for that and once to queue them, and is never held in memory. */
export class SeedList {
  count = 0;
  /** Changes when the seeds do. */
  digest = '';
  private readonly origins = new Origins();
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
      if (!options.seedsAreFound) list.origins.add(new Set(entries.map(({ url }) => originOf(url))));
      for (const { url } of entries) hash.update(`${url}\n`);
    }
    list.digest = hash.digest('hex');
    return list;
  }

  /** The client's options for which hosts may be private, and which origins get the credentials. */
  standing(): ClientOptions {
    const { options, origins } = this;
    // An origin that is listed for the sake of its own login would get the user's credentials too.
    const logins = options.seedsAreFound && hasCredentials(options) ? [] : this.logins.values();
    return {
      credentialUrls: [...(options.credentialUrls ?? []), ...logins],
      getsCredentials: origins.has,
      isNamedHost: options.seedsAreNamed ? origins.hasHost : undefined,
    };
  }

  /** The same as plain data, which takes more memory. */
  plainStanding(): ClientOptions {
    const { namedUrls = [], seedsAreNamed } = this.options;
    const { credentialUrls = [] } = this.standing();
    const origins = this.origins.list();
    if (seedsAreNamed) return { namedUrls: namedUrls.concat(origins), credentialUrls };
    return { namedUrls, credentialUrls: credentialUrls.concat(origins) };
  }

  async *batches(onSeed?: (url: string, written: string) => void): AsyncGenerator<Entry[]> {
    const checked = (written: string, line?: number) => {
      const url = crawlUrl(written);
      const flaw = line === undefined ? undefined : flawOf(written);
      if (url === null || flaw) throw badSeed(written, flaw, line === undefined ? '' : `${this.file}:${line}: `);
      onSeed?.(url, written);
      return url;
    };
    yield this.given.map((seed) => {
      const link = typeof seed === 'string' || seed instanceof URL ? { url: String(seed) } : seed;
      if (link?.url === undefined)
        throw new UsageError('each of the seeds must be a string, a URL or an object with a url');
      return { ...link, url: checked(String(link.url)), depth: 0 };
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

function badSeed(written: string, flaw: string | undefined, place: string): UsageError {
  const shown = (flaw ? written.replace(/\/\/[^/\s]*@/g, '//') : withoutCredentials(written)).slice(0, 200);
  const hint = BARE_HOST.test(shown) ? `; did you mean https://${shown}?` : '';
  return new UsageError(`${place}the seed "${shown}" ${flaw ?? `is not an http: or https: URL${hint}`}`);
}
