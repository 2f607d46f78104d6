// Which links would end a session. To follow one costs a login, but to pass over another link loses its page.
import type { Document } from '../../dom/document.ts';
import type { Node } from '../../dom/node.ts';
import { crawlUrl } from '../../net/urls.ts';
import { compileQuery } from '../../query/index.ts';
import type { PageReader } from '../../recipe/page.ts';

const WORDS =
  '(?:log|sign)[ _-]?(?:out|off)|abmelden|ausloggen|(?:se )?d[ée]connect?(?:xion|er)|cerrar sesión|uitloggen|выйти|ログアウト';
const IN_URL = new RegExp(`[/=:.](?:user[_-]?)?(?:${WORDS})(?:\\.\\w+)?(?:[/?&=;]|$)`, 'i');
/** A user's name may follow. */
const AS_TEXT = new RegExp(`^\\P{L}*(?:${WORDS})(?: [([].*|\\P{L}*)$`, 'iu');
const AS_MENU_TEXT = new RegExp(`^\\P{L}*(?:${WORDS})(?: \\S+)?\\P{L}*$`, 'iu');
const AS_NAME = /(?:log|sign)[_-]?(?:out|off)/i;
/** More often an approval than a log-out. */
const SIGN_OFF = /sign[ _-]?off/i;
/** A parameter that may be a secret, and may differ from page to page. */
const TOKEN = /[?&;][^=&]*=[\w%+/-]{10,}/g;
const MENU = 'nav, header, footer, [role=navigation], [role=menu]';
const CONTENT = 'main, article, [role=main], h1, h2, h3, h4, h5, h6';

/** A `likely` link is not followed either, but the user hears of it. */
type LogOut = 'certain' | 'likely' | undefined;

/** Tells which of a page's links do not log out, by their address, text and class, and by where they stand. */
export function logOutFilter(page: PageReader, check: string | undefined): (url: string) => boolean {
  const links = logOutLinks(page.document, check);
  return (url) => {
    const logsOut = links.has(url) ? links.get(url) : IN_URL.test(url) ? 'likely' : undefined;
    if (logsOut === 'likely')
      page.warnOfPage(
        'log-out',
        `${url.replace(TOKEN, '')} is not followed, as it seems to log out; if it does not, give it as a seed`,
      );
    return logsOut === undefined;
  };
}

export const hasLogOutLink = (page: Document) => [...logOutLinks(page).values()].some(Boolean);

/** The URLs of the links that have any sign of it. */
function logOutLinks(page: Document, check?: string): Map<string, LogOut> {
  const checked = new Set(check === undefined ? [] : compileQuery(check).select(page.tree, page.index));
  const links = new Map<string, LogOut>();
  for (const link of page.css('a[href]')) {
    const href = link.attr('href') ?? '';
    const text = link.text || (link.attr('title') ?? '');
    const isNamed = AS_NAME.test(`${link.attr('class')} ${link.attr('id')}`);
    if (!isNamed && !IN_URL.test(`/${href}`) && !AS_MENU_TEXT.test(text) && !AS_TEXT.test(text)) continue;
    const url = crawlUrl(href, page.baseUrl, page.encoding);
    // A script's link, such as href="#", says nothing of the page that it stands on.
    if (url === null || url === crawlUrl(page.url ?? '') || links.get(url) === 'certain') continue;
    const isMarked = isNamed || checked.has(link.index);
    links.set(url, isMarked ? 'certain' : (judged(link, text, url) ?? links.get(url)));
  }
  return links;
}

function judged(link: Node, text: string, url: string): LogOut {
  const isInContent = link.closest(CONTENT) !== null;
  if (!isInContent && link.closest(MENU)) return 'certain';
  const isAddressed = IN_URL.test(url);
  const isWorded = AS_TEXT.test(text);
  if (isInContent || SIGN_OFF.test(text)) return isAddressed ? 'likely' : undefined;
  return isAddressed && isWorded ? 'certain' : isAddressed || isWorded ? 'likely' : undefined;
}
