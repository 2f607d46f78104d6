import { InputError } from '../base/errors.ts';
import { checkPageSize } from '../base/limits.ts';
import { gunzip, isGzip } from '../input/bytes.ts';
import { nonPageSignature } from '../net/not-a-page.ts';
import type { SharedPage } from './engine/tasks.ts';
import { fetchExample, isExample } from './example.ts';
import type { Network, ResourceFetch } from './network.ts';
import type { PageInfo } from './protocol.ts';

interface LoadedPage extends SharedPage {
  kind: PageInfo['kind'];
  /** The address as the user gave it. Only its host may be private. */
  typed?: string;
  fetchResource?: ResourceFetch;
}

/** The loaded pages, in the order of their tabs. */
export class Pages {
  private readonly pages = new Map<number, LoadedPage>();
  private readonly network: Network;
  private lastId = 0;

  constructor(network: Network) {
    this.network = network;
  }

  list(): PageInfo[] {
    return Array.from(this.pages.values(), infoOf);
  }

  shared(): SharedPage[] {
    return Array.from(this.pages.values(), ({ kind, typed, fetchResource, ...page }) => page);
  }

  /** The addresses that the user gave for the pages that have one. */
  addresses(): string[] {
    return [...this.pages.values()].flatMap(({ typed }) => typed ?? []);
  }

  /** `named` are the URLs whose hosts may be private. A page that is loaded already is replaced. */
  async fetch(address: string, named = [address]): Promise<PageInfo> {
    const { url, body, contentType } = await this.network.fetchPage(address, named);
    const { host, pathname, search } = new URL(url);
    const name = `${host}${pathname}${search}`.replace(/\/$/, '');
    for (const page of this.pages.values()) if (page.url === url) this.pages.delete(page.id);
    const kind = isExample(url) ? 'example' : 'fetched';
    const fetchResource = kind === 'example' ? fetchExample : this.network.resourceFetch(named);
    const typed = named.includes(address) ? address : undefined;
    return this.add({ name, url, contentType, bytes: body, kind, typed, fetchResource });
  }

  upload(name: string, given: Uint8Array, contentType: string | undefined): PageInfo {
    const { maxPageBytes } = this.network.options;
    const bytes = isGzip(given) ? gunzip(given, maxPageBytes) : given;
    checkPageSize(bytes.length, maxPageBytes);
    if (bytes.length === 0) throw new InputError('it is empty');
    const other = nonPageSignature(bytes);
    if (other) throw new InputError(`it is ${other}, not a page`);
    return this.add({ name, bytes, contentType, kind: 'file', fetchResource: this.network.resourceFetch([]) });
  }

  close(id: number): null {
    this.pages.delete(id);
    return null;
  }

  resourceFetch(id: number): ResourceFetch | undefined {
    return this.pages.get(id)?.fetchResource;
  }

  private add(page: Omit<LoadedPage, 'id' | 'maxPageBytes'>): PageInfo {
    if (page.kind !== 'example') {
      for (const { id, kind } of this.pages.values()) if (kind === 'example') this.pages.delete(id);
    }
    const bytes = new Uint8Array(new SharedArrayBuffer(page.bytes.length));
    bytes.set(page.bytes);
    const loaded = { ...page, id: ++this.lastId, bytes, maxPageBytes: this.network.options.maxPageBytes };
    this.pages.set(loaded.id, loaded);
    return infoOf(loaded);
  }
}

const infoOf = ({ id, name, url, kind }: LoadedPage): PageInfo => ({ id, name, url, kind });
