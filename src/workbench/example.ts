// The site that the workbench opens on. It is answered from here, so it needs no network.
import { FetchError } from '../net/fetch-error.ts';
import type { HttpResponse } from '../net/messages.ts';
import { EXAMPLE_HEADING } from './protocol.ts';

const ORIGIN = 'https://nursery.example';
export const EXAMPLE_URL = `${ORIGIN}/perennials/1`;

export const EXAMPLE_RECIPE = `${EXAMPLE_HEADING} Click a Latin name to add a column.
# Then click "Next page", and press Process.
each: article.plant
fields:
  name: h2
  price: { css: .price, as: number }
  offer: .offer
`;

type Plant = [name: string, species: string, price: string, hue: number, offer?: string];

const PLANTS: Plant[] = [
  ['Coneflower', 'Echinacea purpurea', '8.50', 330, '3 for 2'],
  ['Meadow sage', 'Salvia pratensis', '6.95', 255],
  ['Yarrow', 'Achillea millefolium', '5.50', 45, 'New'],
  ['Cranesbill', 'Geranium pratense', '7.25', 225],
  ['Sneezeweed', 'Helenium autumnale', '7.80', 18, '3 for 2'],
  ['Masterwort', 'Astrantia major', '9.40', 350],
  ['Catmint', 'Nepeta racemosa', '5.95', 265],
  ['Globeflower', 'Trollius europaeus', '8.20', 50, 'New'],
  ['Water avens', 'Geum rivale', '6.40', 8],
  ['Sea holly', 'Eryngium planum', '9.90', 205],
  ['Columbine', 'Aquilegia vulgaris', '5.75', 280, '3 for 2'],
  ['Garden phlox', 'Phlox paniculata', '8.95', 315],
  ['Harebell', 'Campanula rotundifolia', '4.95', 235],
  ['Cowslip', 'Primula veris', '4.50', 48],
  ['Bee balm', 'Monarda didyma', '7.60', 355, 'New'],
  ['Lungwort', 'Pulmonaria officinalis', '6.80', 290],
  ['Daylily', 'Hemerocallis fulva', '10.50', 25],
  ['Pasqueflower', 'Pulsatilla vulgaris', '7.10', 272, '3 for 2'],
];
const PER_PAGE = 6;
const PAGES = PLANTS.length / PER_PAGE;

const STYLE = `
  body { margin: 0; font: 14px/1.45 Arial, sans-serif; color: #2c332b; background: #fbfaf5 }
  header, main { padding: 14px 26px }
  header { font: 700 17px Georgia, serif; color: #f4f1e4; background: #35503c }
  h1 { margin: 4px 0 16px; font: 400 26px Georgia, serif }
  .plants { display: grid; grid-template-columns: repeat(3, 1fr); gap: 18px }
  .plant { position: relative; padding: 10px 12px 12px; background: white; border: 1px solid #e6e3d5; border-radius: 8px }
  .plant img { display: block; width: 100%; height: 96px; object-fit: cover; border-radius: 5px }
  .plant h2, .plant p { width: fit-content; margin: 5px 0 0 }
  .plant h2 { margin-top: 10px; font-size: 15px }
  .plant a { color: inherit; text-decoration: none }
  .species { color: #676d62; font-style: italic }
  .offer { position: absolute; top: 16px; left: 18px; padding: 1px 8px; font-size: 12px; background: white; border-radius: 4px }
  nav { display: flex; justify-content: space-between; margin-top: 18px; color: #676d62 }
  nav a { color: #35503c; font-weight: 600 }`;

function picture(hue: number): string {
  const petals = [0, 45, 90, 135].map((angle) => `<ellipse rx='25' ry='7' transform='rotate(${angle})'/>`).join('');
  const flower = (x: number, y: number, scale: number) =>
    `<g transform='translate(${x} ${y}) scale(${scale})'><path d='M0 0q6 50 -2 110' fill='none' stroke='#6b9468' stroke-width='3'/><g fill='hsl(${hue} 62% 62%)'>${petals}</g><circle r='7' fill='#6d4f2a'/></g>`;
  const drawing = flower(62, 62, 0.6) + flower(118, 42, 1) + flower(176, 68, 0.72);
  return `<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 240 104'><path d='M0 0h240v104H0z' fill='hsl(${hue} 55% 94%)'/>${drawing}</svg>`;
}

const pathOf = (name: string) => `/plants/${name.toLowerCase().replace(' ', '-')}`;

const card = ([name, species, price, hue, offer]: Plant) => `
    <article class="plant">
      <img alt="" src="/pictures/${hue}.svg">
      <h2><a href="${pathOf(name)}">${name}</a></h2>
      <p class="species">${species}</p>
      <p class="price">£${price}</p>${offer ? `\n      <span class="offer">${offer}</span>` : ''}
    </article>`;

const listing = (number: number) => `<!doctype html>
<html lang="en-GB">
<title>Perennials, page ${number}</title>
<style>${STYLE}
</style>
<header>The Example Nursery</header>
<main>
  <h1>Hardy perennials</h1>
  <div class="plants">${PLANTS.slice((number - 1) * PER_PAGE, number * PER_PAGE)
    .map(card)
    .join('')}
  </div>
  <nav>
    <span>Page ${number} of ${PAGES}</span>${number < PAGES ? `\n    <a class="next" href="${number + 1}">Next page</a>` : ''}
  </nav>
</main>
`;

const plantPage = ([name, species, , hue]: Plant) => `<!doctype html>
<html lang="en-GB">
<title>${name}</title>
<style>${STYLE}
</style>
<header>The Example Nursery</header>
<main>
  <h1>${name}</h1>
  <img alt="" width="360" src="/pictures/${hue}.svg">
  <table>
    <tr><th align="left">Genus</th><td>${species.split(' ')[0]}</td></tr>
    <tr><th align="left">Height</th><td>${30 + 5 * species.length} cm</td></tr>
    <tr><th align="left">Position</th><td>${hue % 2 ? 'Full sun' : 'Partial shade'}</td></tr>
  </table>
</main>
`;

export const isExample = (url: string) => url.startsWith(`${ORIGIN}/`);

export async function fetchExample(url: string): Promise<HttpResponse> {
  const [, folder, digits] = /^\/(\w+)\/(\d+)/.exec(url.slice(ORIGIN.length)) ?? [];
  const number = Number(digits);
  if (folder === 'pictures') return response(url, 'image/svg+xml', picture(number));
  if (folder === 'perennials' && number >= 1 && number <= PAGES) return response(url, 'text/html', listing(number));
  const plant = PLANTS.find(([name]) => url === ORIGIN + pathOf(name));
  if (plant) return response(url, 'text/html', plantPage(plant));
  throw new FetchError(url, { kind: 'status', status: 404, reason: 'the example has no such page' });
}

function response(url: string, type: string, text: string): HttpResponse {
  const contentType = `${type}; charset=utf-8`;
  const headers = { 'content-type': contentType };
  return { url, status: 200, headers, contentType, body: Buffer.from(text), stopped: false, location: undefined };
}
