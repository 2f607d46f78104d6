// A page's place in its list, as its address and its links tell.
import type { Document } from '../../dom/document.ts';
import type { Node } from '../../dom/node.ts';
import { namesNext } from '../../infer/lists/paging-words.ts';
import { nextLinkSelector } from '../../infer/selectors/index.ts';
import { urlResolver } from '../../run/crawl-facts.ts';

/** Beyond this, a number that counts up from page to page is more likely an id. */
const MOST_PAGES_BACK = 200;
/** What stands between a list's own address and a page's number. */
const PAGE_MARKER = /^\W*(?:page|pagina|seite|p|pg|index|[\w%-]+=)?[\W_]*$/i;

/** All links that lead where the page's "next" link does, such as the number of that page. */
export function nextLinksOf(document: Document): Node[] {
  const href = nextLinkSelector(document)?.matches[0].attr('href');
  if (!href) return [];
  const links = document.xpath('//a[@href = $href]', { href });
  // A <link rel=next> may spell the address otherwise than the link that is shown.
  return links.length > 0
    ? links
    : document.css('a[href][class]').filter((link) => namesNext(link.attr('class') ?? ''));
}

/** The addresses that the first page may have where `follow` sets a parameter, the likeliest first. */
export function firstPagesByParameter(url: string, param: string, step: unknown): string[] {
  const [bare, lowest] = [new URL(url), new URL(url)];
  const own = bare.searchParams.get(param);
  if (own === null) return [];
  bare.searchParams.delete(param);
  if (typeof step !== 'number') return [bare.href];
  lowest.searchParams.set(param, String(step === 1 ? Math.min(Number(own), 1) : Number(own) % step));
  return [lowest.href, bare.href];
}

/** The addresses of a list's pages, which differ in one number. */
export class Paging {
  private readonly before: string;
  private readonly after: string;
  private readonly nextNumber: number;

  /** Nothing if the next page's address has no number of its own. */
  static between(url: string, next: string): Paging | undefined {
    let shared = 0;
    while (shared < url.length && url[shared] === next[shared]) shared++;
    const number = [...next.matchAll(/\d+/g)].find(({ index, 0: digits }) => index + digits.length > shared);
    return (
      number && new Paging(next.slice(0, number.index), Number(number[0]), next.slice(number.index + number[0].length))
    );
  }

  private constructor(before: string, nextNumber: number, after: string) {
    this.before = before;
    this.nextNumber = nextNumber;
    this.after = after;
  }

  numberOf(url: string): number | undefined {
    const digits = url.slice(this.before.length, url.length - this.after.length);
    return url === this.before + digits + this.after && /^\d+$/.test(digits) ? Number(digits) : undefined;
  }

  /** The first page often has no number. */
  has(url: string): boolean {
    const stem = url.replace(/(?:index)?\.\w{3,4}$/, '');
    const isBare = this.before.startsWith(stem) && PAGE_MARKER.test(this.before.slice(stem.length));
    return isBare || this.numberOf(url) !== undefined;
  }

  leads(from: string, to: string): boolean {
    return this.has(from) && this.has(to) && (this.numberOf(from) ?? 0) <= (this.numberOf(to) ?? 0);
  }

  firstPageFrom(document: Document, url: string): string {
    const own = this.numberOf(url);
    if (own === undefined) return url;
    const resolve = urlResolver(document);
    const links = document
      .css('a[href]')
      .flatMap((link) => resolve([link.attr('href')]).map((target) => ({ link, target })));
    const step = Math.max(1, this.nextNumber - own);
    const lowest = step === 1 ? 1 : own % step;
    const linked =
      links.find(({ link, target }) => this.has(target) && link.text === '1') ??
      links.find(({ target }) => (this.numberOf(target) ?? own) < Math.min(own, lowest + 1));
    if (linked) return linked.target;
    return own > lowest && own / step <= MOST_PAGES_BACK ? this.before + lowest + this.after : url;
  }
}
