// What the workbench says of a crawl whose data is not whole.
import { expect, test } from 'vitest';
import { chromiumTest } from '../support/chromium.js';
import { redirect, reply, serve } from '../support/server.js';
import { opened, openWorkbench, PATIENT, rowsIn } from './support.js';

const LONG = 120_000;
const RECIPE = 'each: li\nfields:\n  title: h3\n  price: { css: .price, as: number }\ncrawl: { follow: .pager a }\n';
const LOGIN =
  '<title>Sign in</title><h1>Sign in</h1><form method=post><input name=user><input type=password name=pw><button>Go</button></form>';
const plain = (amount) => `<span class=price>$${amount}.00</span>`;

/** Pages from /1 on. `priceOf` gets an item's number, which is also the price to pay. */
function shop({ pages, perPage = 4, priceOf = plain, pager = (page) => [page + 1] }) {
  const listing = (page) => {
    const numbers = Array.from({ length: perPage }, (_, place) => (page - 1) * perPage + place + 1);
    const items = numbers.map((one) => `<li><h3><a href=/item/${one}>Chair no. ${one}</a></h3>${priceOf(one)}`);
    const links = pager(page).flatMap((to) => (to > pages ? [] : `<a href=/${to}>Page ${to}</a>`));
    return `<!doctype html><html lang=en><title>Chairs</title><ul>${items.join('')}</ul><p class=pager>${links.join(' ')}`;
  };
  return Object.fromEntries(Array.from({ length: pages }, (_, index) => [`/${index + 1}`, listing(index + 1)]));
}

async function processed(tab, site) {
  const workbench = await opened(tab, { files: { 'recipe.yaml': RECIPE }, retries: 0, delay: 0 });
  await workbench.load(site.url('/1'));
  await workbench.frame.getByText('Chair no. 1', { exact: true }).waitFor();
  await workbench.button('Process').click();
  return { ...workbench, verdict: tab.locator('.strip.run') };
}

for (const [way, page] of Object.entries({ 'a form': LOGIN, 'a redirect to a form': redirect('/login') })) {
  chromiumTest(
    `a crawl is not finished with ${way} for a login in the place of page 3 of 5`,
    async (tab) => {
      const whole = shop({ pages: 5, pager: () => [1, 2, 3, 4, 5] });
      const routes = { ...whole, '/3': page, '/login': LOGIN };
      const site = await serve(routes);
      const { verdict, says, button, download } = await processed(tab, site);
      await says('Incomplete: 16 rows from 4 pages');
      expect(await verdict.getAttribute('class')).toContain('caution');
      expect(await tab.getByText('Finished').count()).toBe(0);
      await tab
        .locator('.failures')
        .getByText(new RegExp(`^${site.url('/3')}\\b.*login.*press Log in`))
        .waitFor();
      expect(rowsIn(await download())).toHaveLength(16);
      await says('16 rows of an incomplete crawl');

      routes['/3'] = whole['/3'];
      await button('Try again').click();
      await says('Finished: 20 rows from 5 pages');
    },
    LONG,
  );
}

chromiumTest(
  'a failed URL is in view though over a hundred warnings came before it',
  async (tab) => {
    const priceOf = (number) =>
      number % 5 === 0 ? plain(number) : `<span class=price>Ask at desk ${'AB'[number % 2]}</span>`;
    const site = await serve({ ...shop({ pages: 41, perPage: 5, priceOf }), '/41': reply('', {}, 500) });
    const { says } = await processed(tab, site);
    await says('Incomplete: 200 rows from 40 pages');
    const warnings = await tab.locator('.warnings summary').innerText();
    expect(Number.parseInt(warnings, 10)).toBeGreaterThan(100);
    await tab.locator('.warnings summary').click();
    const failure = tab.locator('.failures li', { hasText: site.url('/41') });
    const isOnTop = (element) => {
      const { left, top, height } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(left + 5, top + height / 2));
    };
    expect(await failure.evaluate(isOnTop)).toBe(true);
  },
  LONG,
);

const SALES = {
  'a second class': (old, now) => `<span class="price old">$${old}.00</span> ${plain(now)}`,
  'a class around it': (old, now) => `<span class=compare-at>${plain(old)}</span> ${plain(now)}`,
  'a class within the price': (old, now) => `<span class=price><i class=was>$${old}.00</i> $${now}.00</span>`,
  'a class without meaning': (old, now) => `<p><span class="price x9f">$${old}.00</span> ${plain(now)}</p>`,
  'other elements': (old, now) => `<i class=before>$${old}.00</i> <b class=now>$${now}.00</b>`,
};
const onSaleFromPage2 = (sale) =>
  shop({ pages: 3, priceOf: (number) => (number > 4 && number % 2 ? sale(number + 50, number) : plain(number)) });
const TO_PAY = Array.from({ length: 12 }, (_, index) => index + 1);

chromiumTest(
  'old prices on a later page are told, and mended in one click',
  async (tab) => {
    const site = await serve(onSaleFromPage2(SALES['a second class']));
    const { verdict, says, button, download } = await processed(tab, site);
    await says(`“price” misses the price to pay in 4 rows on sale (first at ${site.url('/2')})`);
    expect(await verdict.getAttribute('class')).toContain('caution');
    await button('Take the price to pay').click();
    await says('now reads the price to pay');
    expect(rowsIn(await download()).map(({ price }) => price)).toEqual(TO_PAY);
    await expect.poll(() => verdict.innerText(), PATIENT).toBe('Finished: 12 rows from 3 pages');
  },
  LONG,
);

async function crawled(routes, text) {
  const site = await serve(routes);
  const workbench = await openWorkbench({ delay: 0 });
  await workbench.call('fetchPage', { url: site.url('/1') });
  await workbench.process(text);
  return workbench;
}

test.each(Object.keys(SALES))('an old price that is marked by %s is found and mended', async (kind) => {
  const { call, download } = await crawled(onSaleFromPage2(SALES[kind]), RECIPE);
  expect(await call('wrongPrices')).toMatchObject([{ column: 'price', rows: 4 }]);
  const { text } = await call('mendPrice', { text: RECIPE, column: 'price' });
  expect((await download(text)).map(({ price }) => price)).toEqual(TO_PAY);
  expect(await call('wrongPrices')).toEqual([]);
});

test("an old price on a row's own page is found and mended", async () => {
  const item = (number) =>
    `<h1>Chair</h1><div>${number === 3 ? SALES['a second class'](53, 3) : plain(number)}</div><p>${'Oak. '.repeat(50)}`;
  const items = Object.fromEntries([1, 2, 3, 4].map((number) => [`/item/${number}`, item(number)]));
  const recipe = `each: li\nfields: { url: { css: a, as: url } }
crawl: { visit: url, pages: [{ fields: { cost: { css: .price, as: number } } }] }`;
  const { call, download } = await crawled({ ...shop({ pages: 1 }), ...items }, recipe);
  expect(await call('wrongPrices')).toMatchObject([{ column: 'cost', rows: 1 }]);
  const { text } = await call('mendPrice', { text: recipe, column: 'cost' });
  expect((await download(text)).map(({ cost }) => cost).sort()).toEqual([1, 2, 3, 4]);
});

test('columns that are meant to have the old price are left alone', async () => {
  const text = 'each: li\nfields: { title: h3, regular_price: .price, earlier: .old }\ncrawl: { follow: .pager a }';
  const { call } = await crawled(onSaleFromPage2(SALES['a second class']), text);
  expect(await call('wrongPrices')).toEqual([]);
});

chromiumTest(
  'a crawl that met a login is tried again with the login that the user has made since',
  async (tab) => {
    const pages = shop({ pages: 3 });
    const site = await serve({
      ...pages,
      '/3': (request, response) =>
        (request.headers.cookie === 'session=ann' ? reply(pages['/3']) : redirect('/login'))(request, response),
      '/login'(request, response) {
        if (request.method === 'GET') return reply(LOGIN)(request, response);
        response.writeHead(302, { location: '/1', 'set-cookie': 'session=ann' }).end();
      },
    });
    const { says, load, button } = await processed(tab, site);
    await says('Incomplete: 8 rows from 2 pages');
    await load(site.url('/3'));
    await button('Log in').click();
    await tab.getByRole('dialog').getByLabel('user').fill('ann');
    await tab.getByRole('dialog').getByLabel('pw').fill('hunter2secret');
    await tab.keyboard.press('Enter');
    await says('Logged in');
    await tab.getByText('Crawl', { exact: true }).click();
    await button('Try again').click();
    await says('Finished: 12 rows from 3 pages');
  },
  LONG,
);
