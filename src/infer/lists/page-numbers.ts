// What the numbers of a pager, and those in addresses, tell about where a link leads.
import { resolveUrl } from '../../base/url.ts';
import type { Node } from '../../dom/node.ts';
import { Kind } from '../../tree/layout.ts';
import { textValue } from '../../tree/text-content.ts';
import { plainText } from '../numbers/plain-text.ts';
import { outlineOf } from '../selectors/outline.ts';

/** A page's number, or the range of its records. */
const NUMBER =
  /^[\s[(|,·-]*(?:(?:page|seite|p[áa]gina|strona|страница|第)\s*)?(\d{1,5})(?: ?[-–] ?\d{1,5})? ?(?:페이지|ページ|页|頁)?[\s\])|,.·-]*$/i;
const NO_ADDRESS = /^(?:#|javascript:|mailto:|$)/i;
const CURRENT = /active|current|selected|\b(?:cur|on|now|here|this)\b/i;
/** The ends of a pager have their own corners and margins, and some numbers are hidden on narrow screens. */
const BY_PLACE =
  /round|radius|first|last|hidden|^-?m[lrsex]?-|^border-[lrse]\b|^d-|:|^(?:inline-)?(?:flex|block)$|(?:page|item)-?\d/;
const PAGE_IN_URL =
  /(?:[?&;](?:p|pg|pn|[\w.%-]*(?<!(?:per|pro|par|on|items|results)[_-]?)(?:page|seite|pagina|strona|sayfa)(?:d|n_\d|[_-]?(?:no|nr|num|number|index))?)=|[/_-](?:page|seite|pagina|strona|sayfa)[/_-]?)(\d{1,5})(?!\d)/i;
const OFFSET_IN_URL = /[?&;](?:offset|(?:limit)?start|skip)=(\d+)/i;
/** How far back, in nodes and attributes, the number before a link's is looked for. */
const FURTHEST_NUMBER = 60;
const LONGEST_NUMBER = 12;
const LONGEST_LEAD = 40;
const WRAPPERS = 3;
/** In letters. */
export const LARGEST_PAGER = 200;

/** A link that a script follows often has its address in a `data-` attribute. */
export function addressAttribute(link: Node): string {
  const isDead = NO_ADDRESS.test(link.attr('href')?.trim() ?? '');
  return (isDead && ['data-href', 'data-url'].find((name) => link.attr(name))) || 'href';
}

/** Where a link leads; `null` if to no other page. */
export function targetOf(link: Node): string | null {
  const href = link.attr(addressAttribute(link))?.trim() ?? '';
  if (NO_ADDRESS.test(href)) return null;
  const target = (resolveUrl(href, link.document.baseUrl) ?? href).replace(/#.*/s, '');
  return target === link.document.url?.replace(/#.*/s, '') ? null : target;
}

/** By how many pages an address lies beyond the page's own, if both tell. */
export function pagesAhead(target: string, own: string | null): number | undefined {
  const [theirs, ours] = [PAGE_IN_URL.exec(target), PAGE_IN_URL.exec(own ?? '')];
  if (own === null || theirs === null) return undefined;
  const path = (url: string) => url.replace(PAGE_IN_URL, '').replace(/^https?:|\/?(?:[?&].*)?$/gs, '');
  return path(target) === path(own) ? Number(theirs[1]) - Number(ours?.[1] ?? 1) : undefined;
}

/** Whether an address is the page's own in all but a page number that is one higher. */
export function isNextAddress(target: string, own: string | null): boolean {
  const rest = (url: string) => url.replace(PAGE_IN_URL, '').replace(/^https?:|[/?&]/g, '');
  // A lone `p` is as often the number of a post.
  return own !== null && pagesAhead(target, own) === 1 && rest(target) === rest(own) && !/[?&]p=/.test(target);
}

/** Whether an address is the page's own with one small number raised by one, or with a 2 added: `/news/2/` after `/news/`. */
export function countsOn(target: string, own: string | null): boolean {
  if (own === null) return false;
  const [theirs, ours] = [target, own].map((url) => url.replace(/\/$/, '').split(/(\d+)/));
  if (theirs.join('').replace(/[/_-]2(?=(?:\.\w+)?$)/, '') === ours.join('')) return theirs.length > ours.length;
  const changed = [...theirs.keys()].filter((at) => theirs[at] !== ours[at]);
  const [at] = changed;
  // A month in an archive's address follows its year.
  const isPage =
    changed.length === 1 && /^[1-9]\d{0,2}$/.test(theirs[at]) && !/^(?:19|20)\d\d$/.test(theirs[at - 2] ?? '');
  return isPage && theirs.length === ours.length && Number(theirs[at]) === Number(ours[at]) + 1;
}

/** By how many records an address lies beyond the page's own, if that is all they differ in. */
export function recordsAhead(target: string, own: string | null): number | undefined {
  const [theirs, ours] = [OFFSET_IN_URL.exec(target), OFFSET_IN_URL.exec(own ?? '')];
  const rest = (url: string) => url.replace(OFFSET_IN_URL, '').replace(/^https?:|[/?&]/g, '');
  return own !== null && theirs && rest(target) === rest(own) ? Number(theirs[1]) - Number(ours?.[1] ?? 0) : undefined;
}

export function hasPageNumber(target: string): boolean {
  return PAGE_IN_URL.test(target);
}

/** Whether an address has a number that the page's own lacks. */
export function addsNumber(target: string, own: string | null, number: number): boolean {
  const count = (url: string) => url.match(/\d+/g)?.filter((digits) => Number(digits) === number).length ?? 0;
  return count(target) > count(own ?? '');
}

/** Whether an address says from which record on a list is shown. */
export function hasOffset(target: string): boolean {
  return /[?&;](?:offset|(?:limit)?start(?:at|index)?|skip|from|first|cursor|after|next|updated-max)=(?!0?(?:&|$))/i.test(
    target,
  );
}

export function numberOf(link: Node): number | undefined {
  const digits =
    outlineOf(link.tree).length(link.index) <= LONGEST_NUMBER ? NUMBER.exec(plainText(link.text))?.[1] : undefined;
  return digits === undefined ? undefined : Number(digits);
}

/** The text of the current page's number, if that stands right before this link's and is one less. */
export function currentNumberBefore(link: Node): Node | undefined {
  const { tree, document } = link;
  const number = numberOf(link);
  if (number === undefined || number < 2) return undefined;
  for (let id = link.index - 1; id > Math.max(0, link.index - FURTHEST_NUMBER); id--) {
    if (tree.kind(id) !== Kind.Text) continue;
    const text = plainText(textValue(tree, id).trimEnd().slice(-LONGEST_LEAD));
    if (!/\d/.test(text)) continue;
    const node = document.nodeAt(id);
    return Number(/(\d+)\D*$/.exec(text)?.[1]) === number - 1 && isCurrent(node, link) ? node : undefined;
  }
  return undefined;
}

/** The current page's number is no link to another page, or is marked. */
function isCurrent(number: Node, next: Node): boolean {
  const link = number.parent?.closest('a[href]');
  if (!link || targetOf(link) === null) return true;
  const outline = outlineOf(number.tree);
  const wrappers = outline.ancestors(number.index).filter((id) => !outline.contains(id, next.index));
  return number.document
    .nodesAt(wrappers.slice(0, WRAPPERS))
    .some((element) => isMarkedCurrent(element) || distinctLooks(element).length > 0);
}

/** The classes that only this number of a pager has, if all the others look alike. */
export function distinctLooks(element: Node): string[] {
  const outline = outlineOf(element.tree);
  const pager = outline.ancestors(element.index).find((id) => outline.length(id) > outline.length(element.index));
  if (pager === undefined || outline.length(pager) > LARGEST_PAGER) return [];
  const looksOf = (id: number) => outline.classes(id).filter((name) => !BY_PLACE.test(name));
  const others = outline
    .samePath(element.index)
    .filter((id) => id !== element.index && outline.contains(pager, id))
    .filter((id) => numberOf(element.document.nodeAt(id)) !== undefined)
    .map(looksOf);
  const areAlike = others.length > 1 && new Set(others.map(String)).size === 1;
  return areAlike ? looksOf(element.index).filter((name) => !others[0].includes(name)) : [];
}

function isMarkedCurrent(element: Node): boolean {
  const names = (element.attr('class') ?? '').replace(/(?:in|non?t?)[-_]?active/gi, '');
  return (element.attr('aria-current') ?? 'false') !== 'false' || CURRENT.test(names);
}
