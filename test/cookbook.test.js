import { exec } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import Database from 'libsql';
import { expect, test } from 'vitest';
import { CLI } from './support/cli.js';
import { temporaryFolder } from './support/folder.js';
import { redirect, reply, serve } from './support/server.js';

const XML = { 'content-type': 'application/xml' };
const json = (value) => reply(JSON.stringify(value), { 'content-type': 'application/json' });
const LOG_OUT = '<a class=log-out href=/logout>Log out</a>';

async function shop(plants) {
  const routes = {
    '/': ({ page = 0 }) => {
      const { name, sku, price } = plants[page];
      const next = plants[+page + 1] ? `<a class=next href="/?page=${+page + 1}">Next</a>` : '';
      const facts = `<p class=price>£${price}</p><p class=stock>In stock</p>`;
      return reply(
        `<li class=product data-sku=${sku}><a href=/products/${sku}><h3>${name}</h3></a>${facts}</li>${next}`,
      );
    },
    '/products': (_, { name, sku, price }) => {
      const data = JSON.stringify({ '@type': 'Product', name, offers: { price, priceCurrency: 'GBP' } });
      const shown = `<h1>${name}</h1><p class=price>£${price}</p><img src=/photos/${sku}.jpg>`;
      return reply(`<script type=application/ld+json>${data}</script>${shown}`);
    },
    '/photos': (_, { name }) => reply(name, { 'content-type': 'image/jpeg' }),
    '/sitemap.xml': () => {
      const urls = plants.map(({ sku }) => `<url><loc>${site.url(`/products/${sku}`)}</loc></url>`);
      return reply(`<urlset>${urls.join('')}</urlset>`, XML);
    },
    '/feed/': ({ paged }) => {
      if (paged > plants.length) return reply('', {}, 404);
      const rest =
        '<pubDate>Mon, 02 Mar 2026 09:00:00 +0000</pubDate><description>Water it &lt;b>weekly&lt;/b>.</description>';
      return reply(
        `<rss><channel><item><title>${plants[paged - 1].name} care</title>${rest}</item></channel></rss>`,
        XML,
      );
    },
    '/api/ratings': ({ sku }) => json({ stars: 5 - plants.findIndex((plant) => plant.sku === sku) }),
    '/api/stock': ({ cursor = 0, authorization }) =>
      authorization === 'Bearer s3cret'
        ? json({
            items: [{ sku: plants[cursor].sku, stock: { count: 7 } }],
            next_cursor: (+cursor + 1) % plants.length,
          })
        : reply('', {}, 401),
    '/login': ({ password }) =>
      password === 's3cret'
        ? redirect('/orders', 302, { 'set-cookie': 'session=1' })
        : reply('<form method=post><input name=email><input type=password name=password></form>'),
    '/orders': ({ cookie, year = '', older = 1 }) => {
      if (!cookie) return redirect('/login');
      const orders = `<table><tr class=order><td>${year}-${older}</table>${older < 2 ? '<button name=older value=2>Older</button>' : ''}`;
      return reply(`${LOG_OUT}<form method=post><input name=year value="${year}">${year && orders}</form>`);
    },
  };
  const site = await serve((request, response) => {
    const { pathname, searchParams } = new URL(request.url, site.origin);
    const form = new URLSearchParams(site.requests.at(-1).body);
    const given = { ...request.headers, ...Object.fromEntries([...searchParams, ...form]) };
    const { dir, name } = path.posix.parse(pathname);
    const plant = plants.find(({ sku }) => sku === name);
    (routes[plant ? dir : pathname]?.(given, plant) ?? reply('', {}, 404))(request, response);
  });
  return site;
}

test('each job of the cookbook prints what the cookbook shows', async () => {
  const plants = Object.entries({ Fern: 9.5, Ivy: 4, Sage: 3.25 }).map(([name, price]) => ({
    name,
    price,
    sku: name.toLowerCase(),
  }));
  const { origin } = await shop(plants);
  const page = fs.readFileSync('docs/cookbook.md', 'utf8').replaceAll('https://shop.example', origin);
  const files = [...page.matchAll(/^```(?:yaml|js)\n(?:#|\/\/) (\S+)\n(.*?)^```$/gms)];
  const cwd = temporaryFolder(Object.fromEntries(files.map(([, name, text]) => [name, text])));
  const steps = [...page.matchAll(/^\$ (.*)\n((?:(?!\$ |```).*\n)*)/gm)];
  expect(steps.length).toBeGreaterThan(10);

  // The shop is on this machine, and needs no pauses.
  const tagsift = `tagsift() { "${process.execPath}" "${CLI}" "$@" --allow-private --delay 0; }`;
  for (const [, command, shown] of steps) {
    if (command === '# the next night') plants[1].price = 4.5;
    const options = { cwd, shell: 'bash', env: { ...process.env, LC_ALL: 'C' } };
    const { stdout, stderr } = await promisify(exec)(`set -o pipefail; ${tagsift}; ${command}`, options);
    expect.soft([stdout.replaceAll('\r\n', '\n'), stderr], command).toEqual([shown, '']);
  }
  const database = new Database(path.join(cwd, 'shop.db'));
  expect(database.prepare('SELECT sku, "left" FROM records').all()).toEqual(
    plants.map(({ sku }) => ({ sku, left: 7 })),
  );
  database.close();
}, 180_000);
