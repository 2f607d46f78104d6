// The site that the stored states were crawled from. It is served as a proxy, so that its URLs have no port.
import { reply } from '../../support/server.js';

export const START = 'http://shop.test/list?page=1&by=name';
export const RECIPE = `each: li
fields: { name: a, link: { css: a, as: url } }
crawl:
  follow: [a.next, a.home]
  visit: link
  pages: [{ match: /item/*, fields: { price: b } }]
`;
const PAGES = 4;
export const ITEMS = Array.from({ length: PAGES * 3 }, (_, index) => index + 1);
export const ROWS = ['sticky 0', ...ITEMS.map((item) => `item${item} ${item}`)].sort();

/** `interfere(path, response)` may answer in the site's place, and then returns true. */
export const shop =
  (interfere = () => false) =>
  (request, response) => {
    const { pathname, search, searchParams } = new URL(request.url);
    if (interfere(pathname + search, response)) return;
    if (request.headers['if-none-match']) return void response.writeHead(304).end();
    const answer = (html) => reply(html, { etag: '"1"' })(request, response);
    if (pathname.startsWith('/item/')) return answer(`<b>${pathname.slice('/item/'.length)}</b>`);
    if (pathname !== '/list') return reply('', {}, 404)(request, response);
    const page = Number(searchParams.get('page'));
    const items = ITEMS.slice(page * 3 - 3, page * 3).map(
      (item) => `<li><a href="/item/${item}?z=1&a=2">item${item}</a>`,
    );
    const next = page < PAGES ? `<a class=next href="/list?page=${page + 1}&by=name">more</a>` : '';
    answer(`<ul><li><a href=/item/0>sticky</a>${items.join('')}</ul>${next}<a class=home href="${START}">first</a>`);
  };
