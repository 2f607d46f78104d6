// A small shop to follow docs/tutorial.md on. Asking for /redesign switches between its two layouts.
import { createServer } from 'node:http';

const PER_PAGE = 5;
const PLANTS = ['fern', 'ivy', 'sage'].flatMap((kind, row) =>
  ['Boston', 'Silver', 'Dwarf', 'Creeping', 'Golden'].map((sort, column) => ({
    name: `${sort} ${kind}`,
    price: `£${4 + row * 3 + column}.50`,
  })),
);
const LAYOUTS = [
  ({ name, price }) => `<li class="plant"><h3>${name}</h3><p class="price">${price}</p><button>Buy</button></li>`,
  ({ name, price }) =>
    `<li class="card"><div><h3>${name}</h3></div><p class="cost">${price}</p><button>Buy</button></li>`,
];

function listing(page) {
  const plants = PLANTS.slice((page - 1) * PER_PAGE, page * PER_PAGE);
  const next = page * PER_PAGE < PLANTS.length ? `<a class="next" href="/?page=${page + 1}">Next</a>` : '';
  return `<title>Plants, page ${page}</title><h1>Plants</h1><ul>${plants.map(LAYOUTS[0]).join('\n')}</ul>${next}`;
}

const server = createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
  const send = (status, html) =>
    response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' }).end(`<!DOCTYPE html>${html}`);
  if (pathname === '/') send(200, listing(Number(searchParams.get('page')) || 1));
  else if (pathname === '/redesign' && LAYOUTS.reverse()) send(200, '<title>The shop has a new layout</title>');
  else send(404, '<title>Not found</title>');
});
server.listen(process.argv[2] ?? 8000, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/`));
