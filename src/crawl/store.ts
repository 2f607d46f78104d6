// What the crawl loop needs of its storage. Every value here is plain data that survives JSON.
import type { Fields } from '../export/exporter.ts';
import { CRAWL_DEFAULTS } from './settings.ts';

/** A URL to fetch. */
export interface Entry {
  /** Absolute, without fragment or credentials. */
  url: string;
  /** How many links lie between a seed and this URL. */
  depth: number;
  /** Entries are duplicates when `url` and `variant` are equal. One with a variant also stands for the bare URL. */
  variant?: string;
  /** The visitor's own, from the link. */
  data?: unknown;
  /** The page that linked to it. */
  from?: string;
  /** Exempt from the crawl's scope, as its redirects are. */
  anywhere?: boolean;
  /** Here only because of `anywhere`. */
  outside?: boolean;
  /** For a redirect's target: the URL first asked for, the hops since, and how many of them went round in a circle. */
  redirect?: { start: string; hops: number; circling: number };
}

/** An entry that a worker holds, together with one of its host's slots. */
export interface Task extends Entry {
  /** The store's name for this delivery. */
  id: number | string;
  /** How many attempts have failed. */
  failures: number;
  host: HostHealth;
}

export interface HostHealth {
  /** Failures since the last answer, and the time of the first. */
  failures: number;
  failingSince?: number;
  /** Why nothing more is asked of this host. */
  givenUp?: string;
}

/** What a task did with its host's slot. */
export interface Turn {
  /** If not, the host's next task need not wait for this one's delay. */
  requested: boolean;
  /** `good` ends the host's run of failures, and `bad` lengthens it. */
  health?: 'good' | 'bad';
  /** Milliseconds for which the host gets no request. */
  pause?: number;
  /** From now on the host's delay, where it is longer than the crawl's. */
  crawlDelay?: number;
  /** Becomes the host's `givenUp`. Its tasks are then handed out with no delay. */
  giveUp?: string;
}

export type Outcome = 'done' | 'failed' | 'skipped' | 'redirected';

export interface PageResult {
  url: string;
  outcome: Outcome;
  records: Fields[];
  /** Why it failed or was skipped. */
  reason?: string;
  status?: number;
  /** It failed for a cause that may pass, such as a timeout. */
  retryable?: boolean;
  /** Where it redirects. */
  location?: string;
  /** The page that linked to it. A seed has none. */
  from?: string;
  /** The seed or link that redirected to it. */
  redirectedFrom?: string;
  /** How many of the records lack a required field. */
  incomplete?: number;
  /** Its records count only if no listing's record is carried to this URL. */
  standsInFor?: string;
}

export interface Counts extends Record<Outcome, number> {
  /** Waiting or being worked on. */
  queued: number;
  /** URLs known only from beyond `maxDepth`. */
  tooDeep: number;
  records: number;
  incomplete: number;
}

export interface StoreLimits {
  /** Milliseconds from the start, and from the end, of a request to a host until the start of the next. */
  delay: number;
  perHost: number;
  /** No task is handed out that could bring the done and failed pages above this. */
  maxPages: number;
  /** Deeper entries are counted and not queued. */
  maxDepth: number;
}

export interface Offer {
  tasks: Task[];
  /** Milliseconds after which to ask again. Without it, nothing changes until one of the caller's tasks ends. */
  wait?: number;
  /** Nobody holds a task, and none will be handed out again. */
  finished: boolean;
}

/**
 * A frontier with duplicate detection, per-host limits and results. A task is taken, released, and then committed or
 * postponed. If its worker dies it is delivered again, and only the first commit for an entry counts.
 */
export interface CrawlStore {
  /** Queues those that are new, and makes their sites known to `hasSite`. */
  addSeeds(seeds: Entry[]): Promise<void>;
  /** Whether a seed is on this site, as `siteOf` names it. */
  hasSite(site: string): Promise<boolean>;
  /** Up to `count` tasks whose hosts may be asked now. Hosts take turns, and each one's entries come oldest first. */
  take(count: number): Promise<Offer>;
  /** Frees the task's slot at its host. */
  release(task: Task, turn: Turn): Promise<void>;
  /** Queues the task again, to be handed out in `wait` milliseconds at the earliest. */
  postpone(task: Task, again: { wait: number; failures: number }): Promise<void>;
  /** Ends the task, keeps its result and queues the links that are new: all of this, or none. */
  commit(task: Task, result: PageResult, links: Entry[]): Promise<void>;
  /**
   * For tasks that make further requests, as a rendered page does. Gives how many milliseconds the next request to the
   * host must wait. At 0 it counts as begun, and holds the others back for `delay`.
   */
  beginRequest(host: string, delay: number): Promise<number>;
  /** Lets no such request begin for `wait` milliseconds. */
  holdRequests(host: string, wait: number): Promise<void>;
  /** The next few results in the order of their commits. Start at 0 and pass the `cursor` back. */
  results(cursor: number, only?: Outcome): Promise<{ results: PageResult[]; cursor: number }>;
  counts(): Promise<Counts>;
  /** Notes are small facts that all workers share, such as a site's robots.txt rules. */
  note<Value>(key: string): Promise<Value | undefined>;
  setNote(key: string, value: unknown): Promise<void>;
  /** Takes back the results of the failed pages, and queues them again. */
  requeueFailed(): Promise<void>;
  /** Forgets everything, for a new run. */
  clear(): Promise<void>;
  /** Resolves once all that was committed would outlive the process. */
  flush(): Promise<void>;
  close(): Promise<void>;
}

/** Pages finish in any order. Under a tight limit on depth a page's links are kept, in case a shorter way to it is found. */
export const keepsLinks = (maxDepth: number) => maxDepth < CRAWL_DEFAULTS.maxDepth;

export const noCounts = (): Counts => ({
  queued: 0,
  done: 0,
  failed: 0,
  skipped: 0,
  redirected: 0,
  tooDeep: 0,
  records: 0,
  incomplete: 0,
});

/** What duplicate detection compares. */
export function entryKey({ url, variant, redirect }: Entry): string {
  const key = variant === undefined ? url : `${url} ${variant}`;
  return redirect?.circling ? `${key}\n${redirect.circling}` : key;
}

export function entryOf({ id, failures, host, ...entry }: Task): Entry {
  return entry;
}
