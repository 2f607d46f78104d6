import { detach } from '../base/strings.ts';

const BUCKETS = 2 ** 16;

/** A set of origins, joined into long strings: a million take a third of the memory that a `Set` would. */
export class Origins {
  /** Each is its origins with a space before and after each. All of one host name share a bucket. */
  private readonly buckets = new Map<number, string>();

  add(origin: string): void {
    const key = bucketOf(hostnameOf(origin));
    const bucket = this.buckets.get(key) ?? ' ';
    if (!bucket.includes(` ${origin} `)) this.buckets.set(key, detach(`${bucket}${origin} `));
  }

  readonly has = (origin: string): boolean => this.beside(hostnameOf(origin)).includes(origin);

  /** With any scheme and port. The name is without brackets or a final dot. */
  readonly hasHost = (name: string): boolean => this.beside(name).some((origin) => hostnameOf(origin) === name);

  list(): string[] {
    return [...this.buckets.values()].flatMap(originsIn);
  }

  private beside(hostname: string): string[] {
    return originsIn(this.buckets.get(bucketOf(hostname)));
  }
}

const originsIn = (bucket: string | undefined) => bucket?.trim().split(' ') ?? [];
const hostnameOf = (origin: string) => origin.replace(/^https?:\/\/\[?|[\].]?(?::\d+)?$/g, '');

function bucketOf(hostname: string): number {
  let hash = 0;
  for (let at = 0; at < hostname.length; at++) hash = (Math.imul(hash, 33) + hostname.charCodeAt(at)) | 0;
  return hash & (BUCKETS - 1);
}
