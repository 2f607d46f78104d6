// Open Graph (https://ogp.me) and Twitter cards.

export interface OpenGraphMedia {
  url: string;
  /** `width`, `height`, `alt`, `type`, `secure_url`. */
  [detail: string]: string | undefined;
}

/** Keys have no `og:`; other prefixes stay, as in `article:author`. */
export interface OpenGraph {
  title?: string;
  description?: string;
  type?: string;
  url?: string;
  site_name?: string;
  locale?: string;
  /** The first of `images`. */
  image?: string;
  video?: string;
  audio?: string;
  images?: OpenGraphMedia[];
  videos?: OpenGraphMedia[];
  audios?: OpenGraphMedia[];
  /** Any other property is a list if the page gives it several values. */
  [property: string]: string | string[] | OpenGraphMedia[] | undefined;
}

/** The lower-case name and the content of a `<meta>`. */
export type MetaTag = [name: string, content: string];
type Resolve = (href: string) => string;

const OPEN_GRAPH =
  /^(?:og:(?!(?:image|video|audio)s$)|(?=(?:article|book|books|music|product|profile|video|place|business|fb):))(.+)/;
const NAMESPACE = /^https?:\/\/ogp\.me\/ns#/;
const MEDIA = /^og:(image|video|audio)(?::(.+))?$/;
const SINGLE = new Set(['title', 'description', 'type', 'url', 'site_name', 'locale']);
const TWITTER_URL = /^(?:url|image|player|player:stream)$/;

export function openGraph(tags: MetaTag[], resolve: Resolve): OpenGraph {
  const values = new Map<string, Set<string>>();
  const media = new Map<string, Map<string, string>[]>();
  for (const [written, content] of tags) {
    const name = written.replace(NAMESPACE, 'og:');
    const key = OPEN_GRAPH.exec(name)?.[1];
    if (key === undefined) continue;
    const [, kind, detail] = MEDIA.exec(name) ?? [];
    if (kind === undefined) {
      values.set(key, (values.get(key) ?? new Set<string>()).add(key === 'url' ? resolve(content) : content));
    } else {
      const items = media.get(kind) ?? [];
      media.set(kind, items);
      addDetail(items, detail ?? 'url', detail === undefined || detail.endsWith('url') ? resolve(content) : content);
    }
  }
  const entries: [string, OpenGraph[string]][] = [];
  for (const [key, [first, ...more]] of values) {
    entries.push([key, more.length === 0 || SINGLE.has(key) ? first : [first, ...more]]);
  }
  for (const [kind, items] of media) {
    const list = items.flatMap((item) => {
      const url = item.get('url') ?? item.get('secure_url');
      return url === undefined ? [] : { url, ...Object.fromEntries(item) };
    });
    if (list.length > 0) entries.push([kind, list[0].url], [`${kind}s`, list]);
  }
  return Object.fromEntries(entries);
}

/** A new URL starts an item, and other details belong to the latest. */
function addDetail(items: Map<string, string>[], detail: string, value: string): void {
  const latest = items.at(-1);
  if (latest === undefined || (detail === 'url' && (latest.get('url') ?? value) !== value)) {
    items.push(new Map([[detail, value]]));
  } else if (!latest.has(detail)) {
    latest.set(detail, value);
  }
}

/** Keys have no `twitter:`. The first value of each counts. */
export function twitterCard(tags: MetaTag[], resolve: Resolve): Record<string, string> {
  const card = new Map<string, string>();
  for (const [name, content] of tags) {
    if (!name.startsWith('twitter:')) continue;
    const key = name === 'twitter:image:src' ? 'image' : name.slice('twitter:'.length);
    if (!card.has(key)) card.set(key, TWITTER_URL.test(key) ? resolve(content) : content);
  }
  return Object.fromEntries(card);
}
