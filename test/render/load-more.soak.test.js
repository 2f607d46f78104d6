import { expect, test } from 'vitest';
import { parse, readInputs } from '../../src/index.ts';
import { crawled } from '../crawl/helpers.js';
import { hasChromium } from '../support/chromium.js';
import { runCli } from '../support/cli.js';
import { proxyTo } from '../support/proxy.js';
import { reply, serve } from '../support/server.js';

const browserTest = (name, body) => test.skipIf(!hasChromium)(`${name} (needs chromium)`, body, 180_000);
const LOCAL = { allowPrivate: true, proxy: false };
const PROSE = `<p>${'Enough words to make this no empty shell. '.repeat(10)}</p>`;

/** A list of `batches` times five items. `more()` adds the next five from the server, and tells whether any are left. */
const list = (
  batches,
  markup,
  code,
) => `<!doctype html><style>li { height: 300px }</style>${PROSE}<ul id=items></ul>${markup}
  <script type=module>
    let batch = 0, isBusy = false;
    const more = async (init) => {
      if (isBusy || batch === ${batches}) return batch < ${batches};
      isBusy = true;
      const answer = await fetch('/items?' + batch, init);
      if (answer.ok) items.insertAdjacentHTML('beforeend', await answer.text());
      isBusy = false;
      return ++batch < ${batches};
    };
    await more();
    ${code}
  </script>`;

function items(request, response) {
  if (request.method === 'POST') return reply('', {}, 503)(request, response);
  const first = 5 * request.url.split('?')[1];
  reply([0, 1, 2, 3, 4].map((index) => `<li>item ${first + index}</li>`).join(''))(request, response);
}

/** For each page, how many items it had or why it failed, and its warnings. */
async function read(pages, options) {
  const site = await serve({ ...pages, '/items': items });
  const results = {};
  const urls = Object.keys(pages).map((path) => site.url(path));
  for await (const { name, bytes, error, warning } of readInputs(urls, { ...LOCAL, concurrency: 2, ...options })) {
    const found = error?.message ?? parse(bytes).css('li').length;
    results[new URL(name).pathname] = warning ? [found, warning] : found;
  }
  return results;
}

const BUTTON = '<button hidden>More</button><button id=next>More</button>';

browserTest('a button is clicked until the list is whole, and what goes wrong is said', async () => {
  const pages = {
    '/removed': list(4, BUTTON, 'next.onclick = async () => (await more()) || next.remove()'),
    '/stays': list(3, `${BUTTON}<div style="position:fixed;inset:0">Cookies?</div>`, 'next.onclick = () => more()'),
    '/slow': list(
      3,
      BUTTON,
      'next.onclick = () => { next.disabled = true; setTimeout(async () => { next.disabled = !(await more()) }, 1200) }',
    ),
    '/failing': list(3, BUTTON, "next.onclick = () => more({ method: 'POST' })"),
    '/leaving': list(3, BUTTON, "next.onclick = () => { location = '/page2' }"),
    '/replacing': list(2, BUTTON, "next.onclick = () => { items.innerHTML = ''; next.remove(); more() }"),
  };
  expect(await read(pages, { click: 'button:contains("More")' })).toEqual({
    '/removed': 20,
    '/stays': 15,
    '/slow': 15,
    '/failing': expect.stringContaining('HTTP 503'),
    '/leaving': expect.stringMatching(/leaves the page for .*\/page2; crawl such pages with `follow`/),
    '/replacing': expect.stringMatching(/drops its earlier items.*`maxRounds`/),
  });
  expect(await read({ '/replacing': pages['/replacing'] }, { click: '#next', maxRounds: 9 })).toEqual({
    '/replacing': [5, expect.stringContaining('drops its earlier items')],
  });
});

const watched = 'new IntersectionObserver(([end]) => end.isIntersecting && more()).observe(end)';

browserTest('a page or a box in it is scrolled until the list is whole', async () => {
  const pages = {
    '/listener': list(4, '', 'onscroll = () => scrollY + innerHeight > document.body.offsetHeight - 50 && more()'),
    '/footer': list(4, '<div id=end>.</div><footer style="height:1500px"></footer>', watched),
    '/box': list(
      3,
      '<style>ul { height: 400px; overflow: auto }</style>',
      'items.onscroll = () => items.scrollTop + 450 > items.scrollHeight && more()',
    ),
  };
  expect(await read(pages, { scroll: true })).toEqual({ '/listener': 20, '/footer': 20, '/box': 15 });
});

browserTest('an endless list fails at the default limit, and is read up to one that is given', async () => {
  const endless = `${PROSE}<ul id=items></ul><button onclick="items.innerHTML += '<li>item'">More</button>`;
  const { url } = await serve({ '/': endless });
  const query = (...flags) => runCli(['query', 'count(//li)', url(), ...flags]);
  expect(await query('--click', '//button')).toMatchObject({
    status: 3,
    stdout: '',
    stderr: expect.stringContaining('still growing after 100 rounds; say how far to go with --max-rounds'),
  });
  expect(await query('--click', 'button', '--max-rounds', '3')).toMatchObject({
    status: 0,
    stdout: '3\n',
    stderr: expect.stringContaining('still growing after 3 rounds'),
  });
  expect((await query('--click', '.more')).stderr).toContain('nothing that can be clicked matches ".more"');
});

browserTest("the wait outlasts a page's own timer, if it looks unfinished", async () => {
  const fill = "app.innerHTML = '<li>item'";
  const timed = (markup, code) => `<div id=app>${markup}</div><script>${code}</script>`;
  const pages = {
    '/word': PROSE + timed('Loading products…', `setTimeout(() => { ${fill} }, 2500)`),
    '/sign': PROSE + timed('<p aria-busy=true>', `let n = 0; setInterval(() => { if (++n === 8) ${fill} }, 250)`),
    '/bare': timed('Hetkinen', `setTimeout(() => setTimeout(() => { ${fill} }, 900), 900)`),
    '/finished': PROSE + timed('<p hidden>Loading</p>', `setTimeout(() => { ${fill} }, 14000)`),
    '/stuck': timed('Loading...', ''),
  };
  expect(await read(pages, { render: true })).toEqual({
    '/word': 1,
    '/sign': 1,
    '/bare': 1,
    '/finished': 0,
    '/stuck': [0, expect.stringContaining('still says that it is loading')],
  });
});

browserTest("a crawl clicks, and a page's requests go through its site's proxy", async () => {
  const site = await serve({
    '/': list(3, BUTTON, 'next.onclick = async () => (await more()) || next.remove()'),
    '/items': items,
  });
  const proxies = await Promise.all([1, 2, 3].map(() => proxyTo(site)));
  await proxies[0].close();
  const options = { seeds: site.url(), click: '#next', proxy: proxies.map(({ origin }) => origin) };
  expect((await crawled({ each: 'li', fields: { title: '.' } }, options)).titles).toHaveLength(15);
  expect([...new Set(site.requests.map(({ headers }) => headers.via))]).toEqual([expect.stringMatching(/^\d+$/)]);
});
