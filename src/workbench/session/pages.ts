import { randomUUID } from 'node:crypto';
import type { Page } from '../../input/index.ts';
import { withoutCredentials } from '../../net/target.ts';
import type { SharedPage } from '../engine/tasks.ts';
import { fetchExample, isExample } from '../example.ts';
import type { Network, ResourceFetch } from '../network.ts';
import type { PageInfo } from '../protocol.ts';
import type { Store } from './store.ts';

export interface NewPage extends Page, Pick<SharedPage, 'role' | 'isVisited'> {
  /** What was asked for, before any redirect. A file has none. */
  address?: string;
  /** Whether the user gave the address. Only then may its host be private, or get credentials. */
  isTyped?: boolean;
}

interface LoadedPage extends NewPage, Pick<PageInfo, 'id' | 'kind'> {
  /** Its name in the store. */
  key: string;
  fetchResource?: ResourceFetch;
}

const ORDER = 'pages';

/** Shared by all recipes, as the engine and the browser remember pages by their ids. */
let lastId = 0;

/** The loaded pages, in the order of their tabs. */
export class Pages {
  private pages: LoadedPage[] = [];
  private store: Store;
  private readonly network: Network;
  private readonly onChange: () => void;

  constructor(store: Store, network: Network, onChange: () => void) {
    this.store = store;
    this.network = network;
    this.onChange = onChange;
    for (const key of store.get<string[]>(ORDER) ?? []) {
      const [page, bytes] = [store.get<NewPage>(key), store.bytes(key)];
      if (page && bytes) this.pages.push(loaded({ ...page, bytes, isTyped: page.isTyped && store.isOwn }, key));
    }
  }

  list(): PageInfo[] {
    return this.pages.map(infoOf);
  }

  all(): readonly (NewPage & PageInfo)[] {
    return this.pages;
  }

  shared(): SharedPage[] {
    const { maxPageBytes } = this.network.options;
    return this.pages.map(({ key, fetchResource, ...page }) => ({ ...withoutPassword(page), maxPageBytes }));
  }

  /** The addresses that the user gave. */
  named(): string[] {
    return this.pages.flatMap(({ address, isTyped }) => (isTyped && address) || []);
  }

  /** It takes the place of the page with the same address. Only one of a crawl's pages is open at a time. */
  add(given: NewPage): PageInfo {
    const isSame = (other: LoadedPage) =>
      given.role === 'crawled' || other.role === 'crawled'
        ? given.role === other.role
        : given.address !== undefined &&
          other.address !== undefined &&
          (other.url === given.url || other.address === given.address);
    const place = this.pages.findIndex(isSame);
    const old = this.pages[place];
    // A typed page stays one when a row leads to it.
    const page = loaded(old?.isTyped && !given.isTyped ? { ...given, address: old.address, isTyped: true } : given);
    const stays = (other: LoadedPage) =>
      other === page || (!isSame(other) && (other.kind !== 'example' || page.kind === 'example'));
    this.write(page);
    this.arrange(this.pages.toSpliced(old ? place : this.pages.length, 0, page).filter(stays));
    return infoOf(page);
  }

  close(id: number): null {
    this.arrange(this.pages.filter((page) => page.id !== id));
    return null;
  }

  resourceFetch(id: number): ResourceFetch | undefined {
    const page = this.pages.find((one) => one.id === id);
    if (!page) return undefined;
    if (page.kind === 'example') return fetchExample;
    const named = page.address === undefined ? [] : page.isTyped ? [page.address] : this.named();
    page.fetchResource ??= this.network.resourceFetch(named);
    return page.fetchResource;
  }

  /** Writes all pages to a store, and keeps them there from now on. */
  moveTo(store: Store): void {
    for (const key of store.get<string[]>(ORDER) ?? []) store.delete(key);
    this.store = store;
    for (const page of this.pages) this.write(page);
    this.arrange(this.pages);
  }

  private write({ id, key, kind, bytes, fetchResource, ...page }: LoadedPage): void {
    if (kind !== 'example') this.store.set(key, withoutPassword(page), bytes);
  }

  private arrange(pages: LoadedPage[]): void {
    const keysOf = (list: LoadedPage[]) => list.flatMap(({ kind, key }) => (kind === 'example' ? [] : key));
    const [old, keys] = [keysOf(this.pages), keysOf(pages)];
    this.pages = pages;
    if (old.length + keys.length > 0) this.store.set(ORDER, keys);
    for (const key of old) if (!keys.includes(key)) this.store.delete(key);
    this.onChange();
  }
}

function loaded({ response, warning, ...page }: NewPage, key = `page ${randomUUID()}`): LoadedPage {
  const bytes = new Uint8Array(new SharedArrayBuffer(page.bytes.length));
  bytes.set(page.bytes);
  const kind = page.address === undefined ? 'file' : isExample(page.address) ? 'example' : 'fetched';
  return { ...page, bytes, kind, key, id: ++lastId };
}

const withoutPassword = <Given extends { address?: string }>(page: Given): Given => ({
  ...page,
  address: page.address && withoutCredentials(page.address),
});

const infoOf = ({ id, name, url, kind, role }: LoadedPage): PageInfo => ({ id, name, url, kind, role });

/** What a fetched page's tab is called. */
export function tabName(url: string): string {
  const { host, pathname, search } = new URL(url);
  return `${host}${pathname}${search}`.replace(/\/$/, '');
}
