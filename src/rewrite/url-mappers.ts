import { UsageError } from '../base/errors.ts';
import { isAscii } from '../base/strings.ts';
import { checkedString } from './check-arguments.ts';
import type { UrlMapper } from './found-url.ts';

/** On an https page, `https:path` is relative. */
const ABSOLUTE = /^(?!https?:(?!\/\/))[a-z][a-z\d+.-]*:/i;

/** Makes relative URLs absolute, and leaves the others as they are written. */
export const absoluteUrls: UrlMapper = (href, found) => {
  if (ABSOLUTE.test(href)) return href;
  if (found.base === null) {
    throw new UsageError(`"${href}" cannot be made absolute without the page's address; give it with \`url\``);
  }
  const { url } = found;
  // A browser sends a query in the page's encoding, so what is not ASCII in one stays for it to encode.
  const query = isAscii(href) ? undefined : /^[^?#]*(\?[^#]*)/.exec(href)?.[1];
  return query === undefined ? url : url?.replace(/\?[^#]*/, () => query);
};

/** Replaces the start of each URL that starts with `from`, as it is written or once it is absolute. */
export function swapPrefix(from: string, to: string): UrlMapper {
  checkedString('the old prefix', from);
  checkedString('the new prefix', to);
  const isAbsolute = ABSOLUTE.test(from);
  // "https://a.example" is no prefix of "https://a.example.org".
  const isHost = /^(?:[a-z]+:)?\/\/[^/?#]+$/i.test(from);
  const swapped = (url: string | null) =>
    url?.startsWith(from) && (!isHost || /^(?:[/?#]|$)/.test(url.slice(from.length)))
      ? to + url.slice(from.length)
      : null;
  return (href, found) => swapped(href) ?? (isAbsolute && href !== '' && href[0] !== '#' ? swapped(found.url) : null);
}
