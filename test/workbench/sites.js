// Loopback sites with what real ones have.
import { redirect, reply, serve } from '../support/server.js';

export const PRODUCTS = Array.from({ length: 12 }, (_, index) => ({
  title: `Lamp ${'ABCDEFGHIJKL'[index]}`,
  price: 20 + index,
  sale: index % 3 === 1 ? 10 + index : undefined,
  sku: `SKU-${700 + index}`,
  slug: `lamp-${index}`,
}));

const STYLE = `<style>
  body { margin: 0; overflow: hidden; font: 15px/1.5 sans-serif } main { padding: 16px }
  .grid { display: grid; grid-template-columns: repeat(3, 1fr); gap: 12px }
  .card { position: relative; padding: 10px; border: 1px solid #ccc } .card h3 { margin: 0 }
  .card img { width: 90px; height: 50px; background: #dde }
  .card a::after, .cover { content: ''; position: absolute; inset: 0 }
  .veil { position: fixed; inset: 0; background: #0008 }
  .veil div { margin: 20% auto; padding: 40px; width: 50%; background: white }</style>`;

/**
 * Three pages of four products and an advert, which is in another place on each. Links are stretched over the cards,
 * pictures after the second are lazy, and a veil lies over all. Products and listings share the site's root.
 */
export function lampShop() {
  const card = ({ title, price, sale, slug }, place) => `<article class="card">
    <img ${place < 2 ? 'src' : 'src="/blank.gif" data-src'}="/pictures/${slug}.jpg" alt="">
    <h3><a href="/${slug}">${title}${place % 2 ? '<span class="cover"></span>' : ''}</a></h3>
    <p class="prices">${sale ? `<del class="price">$${price}.00</del> <ins class="price">$${sale}.00</ins>` : `<span class="price">$${price}.00</span>`}</p></article>`;
  const advert = (page) =>
    `<article class="card"><img src="/pictures/ad.jpg" alt=""><h3><a href="/ad-${page}">Cheap flights ${page}</a></h3><p class="prices"><span class="price">$99.00</span></p><small class="label">Sponsored</small></article>`;
  const address = (page) => (page === 1 ? '/lamps' : `/lamps?page=${page}`);
  const listing = (
    page,
  ) => `<!doctype html><html lang=en><title>Lamps</title>${STYLE}<main><h1>Lamps</h1><div class="grid">
    ${PRODUCTS.slice(page * 4 - 4, page * 4)
      .map(card)
      .toSpliced([1, 3, 0][page - 1], 0, advert(page))
      .join('')}</div>
    <nav class="pager">${[1, 2, 3].map((one) => (one === page ? `<b>${one}</b>` : `<a href="${address(one)}">${one}</a>`)).join(' ')}
    ${page < 3 ? `<a rel="next" href="${address(page + 1)}">Next</a>` : ''}</nav></main>
    <div class="veil"><div>We value your privacy. <button>Agree</button></div></div>`;
  const product = ({ title, sku }) => `<!doctype html><html lang=en><title>${title}</title><h1>${title}</h1>
    <table><tr><th>SKU<td>${sku}<tr><th>Colour<td>Green<tr><th>Bulb<td>E27</table>`;
  return {
    '/lamps': (request, response) => reply(listing(Number(/page=(\d)/.exec(request.url)?.[1] ?? 1)))(request, response),
    ...Object.fromEntries(PRODUCTS.map((one) => [`/${one.slug}`, product(one)])),
  };
}

/** The routes, for Ann alone. */
export async function serveBehindLogin(routes) {
  const form = (note = '') => `<!doctype html><title>Sign in</title><h1>Sign in</h1><p class=error>${note}</p>
    <form method=post action=/login><input type=hidden name=csrf value=t0ken><label>Email <input name=email></label>
    <label>Password <input type=password name=pw></label><button>Sign in</button></form>`;
  const guarded = (page) => (request, response) =>
    (request.headers.cookie === 'session=ann' ? reply(page) : redirect('/login'))(request, response);
  const site = await serve({
    ...Object.fromEntries(Object.entries(routes).map(([path, page]) => [path, guarded(page)])),
    '/login'(request, response) {
      if (request.method === 'GET') return reply(form())(request, response);
      if (site.requests.at(-1).body !== 'csrf=t0ken&email=ann&pw=hunter2secret')
        return reply(form('Wrong password'))(request, response);
      response.writeHead(302, { location: '/1', 'set-cookie': 'session=ann' }).end();
    },
  });
  return site;
}

/** Its script shows three items, and three more with each of two clicks. */
export const SCRIPTED = `<!doctype html><title>App</title><ul></ul><button id=more>Load more</button><script>
  let shown = 0;
  const add = () => {
    for (let left = 3; left--; ) document.querySelector('ul').insertAdjacentHTML('beforeend', '<li><h3>Item ' + ++shown + '</h3><p>In stock</p>');
    if (shown === 9) more.remove();
  };
  more.onclick = add;
  add();
</script>`;

/** It has three items, and gets three more each time that its end is in view, up to nine. */
export const FEED = `<!doctype html><title>Feed</title><style>li { height: 400px }</style>
<ul>${[1, 2, 3].map((number) => `<li><h3>Item ${number}</h3><p>In stock</p>`).join('')}</ul><script>
  let shown = 3;
  onscroll = () => {
    if (shown === 9 || innerHeight + scrollY < document.body.scrollHeight - 100) return;
    for (let left = 3; left--; ) document.querySelector('ul').insertAdjacentHTML('beforeend', '<li><h3>Item ' + ++shown + '</h3><p>In stock</p>');
  };
</script>`;
