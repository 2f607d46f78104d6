// A shop of any size, for the `real-jobs` benchmark. Run as a process, it serves the shop on loopback.
import http from 'node:http';

const PER_PAGE = 50;
const PICTURE = Buffer.alloc(30_000, 'picture');
const MENU = Array.from({ length: 120 }, (_, n) => `<li class="menu-item"><a href="/c/${n}">Département ${n}</a></li>`);
const PROSE = '<p>Made of seasoned oak, and <em>oiled</em> by hand. It ships flat, with all its screws.</p>';

export const productOf = (id) => ({ sku: `P${id}`, name: `Étagère no. ${id}`, price: (id % 400) + 0.5 });

const card = (id) => {
  const { sku, name, price } = productOf(id);
  return `<article class="product" data-sku="${sku}"><img src="/picture/${id}.jpg" alt=""><h3><a href="/item/${id}">${name}</a></h3><span class="price">${price}</span></article>`;
};
const page = (main) =>
  `<!doctype html><meta charset="utf-8"><title>Shop</title><nav><ul>${MENU.join('\n')}</ul></nav><main>${main}</main><footer>${PROSE.repeat(100)}</footer>`;
const idsFrom = (first, count) => Array.from({ length: Math.min(PER_PAGE, count - first) }, (_, n) => first + n);

export function listing(first, count) {
  const next = first + PER_PAGE < count ? `<a class="next" href="/list/${first + PER_PAGE}/${count}">Next</a>` : '';
  return page(idsFrom(first, count).map(card).join('\n') + next);
}

export const listings = (count) =>
  Array.from({ length: Math.ceil(count / PER_PAGE) }, (_, n) => listing(n * PER_PAGE, count));

function answer(url) {
  const [, kind, first, count] = url.pathname.split('/');
  if (kind === 'list') return ['text/html', listing(Number(first), Number(count))];
  if (kind === 'item') return ['text/html', page(`<h1>${first}</h1><span class="stock">${first % 9}</span>`)];
  if (kind === 'picture') return ['image/jpeg', PICTURE];
  if (kind !== 'api') return [];
  const cursor = Number(url.searchParams.get('cursor'));
  const next = cursor + PER_PAGE < Number(first) ? String(cursor + PER_PAGE) : null;
  return ['application/json', JSON.stringify({ items: idsFrom(cursor, Number(first)).map(productOf), next })];
}

if (process.argv[1] === import.meta.filename) {
  const server = http.createServer((request, response) => {
    const [type, body] = answer(new URL(request.url, 'http://shop.test'));
    response.writeHead(type ? 200 : 404, type && { 'content-type': type }).end(body);
  });
  server.listen(0, '127.0.0.1', () => process.send(server.address().port));
  process.on('disconnect', () => process.exit());
}
