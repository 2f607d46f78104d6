import type { Document } from '../../dom/document.ts';
import { crawlUrl } from '../../net/urls.ts';

const WORDS =
  '(?:log|sign)[ _-]?(?:out|off)|abmelden|ausloggen|(?:se )?d[ée]connect?(?:xion|er)|cerrar sesión|uitloggen|выйти|ログアウト';
const IN_URL = new RegExp(`[/=:.](?:user[_-]?)?(?:${WORDS})(?:\\.\\w+)?(?:[/?&=;]|$)`, 'i');
const AS_TEXT = new RegExp(`^\\W*(?:${WORDS})(?: \\S+)?\\W*$`, 'i');
const AS_NAME = /(?:log|sign)[_-]?(?:out|off)/i;

/** Tells which of a page's links would end the session, by their address, their text or their class. */
export function logOutTest(page: Document): (url: string) => boolean {
  const marked = page
    .css('a[href]')
    .filter(
      (link) =>
        AS_NAME.test(`${link.attr('class')} ${link.attr('id')}`) ||
        AS_TEXT.test(link.text || (link.attr('title') ?? '')),
    );
  const urls = new Set(marked.map((link) => crawlUrl(link.attr('href') ?? '', page.baseUrl, page.encoding)));
  return (url) => urls.has(url) || IN_URL.test(url);
}
