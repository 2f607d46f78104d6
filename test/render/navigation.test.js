import { expect, test } from 'vitest';
import { crawled, TITLES } from '../crawl/helpers.js';
import { hasChromium } from '../support/chromium.js';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { fakeLookup, reply, serve } from '../support/server.js';

const browserTest = (name, body) => test.skipIf(!hasChromium)(`${name} (needs chromium)`, body, 180_000);

browserTest("a script's navigation carries SameSite=Strict cookies only within its site", async () => {
  const goTo = (path, host) => (_, response) =>
    reply(`<script>location = '${site.url(path, host)}'</script>`)(_, response);
  const site = await serve({
    '/': (request, response) => {
      response.setHeader('set-cookie', ['strict=1; SameSite=Strict', 'lax=1; SameSite=Lax']);
      goTo('/own', 'shop.test')(request, response);
    },
    '/own': goTo('/away', 'other.test'),
    '/away': goTo('/back', 'shop.test'),
    '/back': '<h1>back</h1>',
  });
  const lookup = fakeLookup({ 'shop.test': '127.0.0.1', 'other.test': '127.0.0.1' });
  await crawled(TITLES, {
    seeds: site.url('/', 'shop.test'),
    waitFor: 'h1',
    lookup,
    allowPrivate: true,
    robots: false,
  });
  const cookies = Object.fromEntries(site.requests.map(({ url, headers }) => [url, headers.cookie]));
  expect(cookies).toMatchObject({ '/own': 'strict=1; lax=1', '/back': 'lax=1' });
});

browserTest('a link in a shadow root that a script has made is followed', async () => {
  const script = "pager.attachShadow({ mode: 'open' }).innerHTML = '<a href=/2>next</a>'";
  const site = await serve({ '/': `<h1>1</h1><div id=pager></div><script>${script}</script>`, '/2': '<h1>2</h1>' });
  expect((await crawled(TITLES, { seeds: site.url(), follow: 'a', waitFor: 'h1' })).titles).toEqual(['1', '2']);
});

browserTest('the browser starts in a temporary folder with a long path', async () => {
  const site = await serve({ '/': '<h1>here</h1>' });
  const { stdout } = await runCli(['query', 'h1', site.url(), '--wait-for', 'h1'], {
    env: { TMPDIR: temporaryFolder() },
  });
  expect(stdout).toBe('here\n');
});

browserTest('pages share a script, unless it may not be kept', async () => {
  const script = (control) => reply('', { 'content-type': 'text/javascript', 'cache-control': control });
  const site = await serve({
    '/page': '<script src=/kept.js></script><script src=/fresh.js></script><h1>page</h1>',
    '/kept.js': script('max-age=60'),
    '/fresh.js': script('max-age=0'),
  });
  await crawled(TITLES, { seeds: [site.url('/page?1'), site.url('/page?2')], waitFor: 'h1', concurrency: 1 });
  const scripts = site.requests.map(({ url }) => url).filter((url) => url.endsWith('.js'));
  expect(scripts.sort()).toEqual(['/fresh.js', '/fresh.js', '/kept.js']);
});

browserTest('a page that is cut short fails, although the browser would close its elements', async () => {
  const site = await serve({ '/': '<!doctype html><h1>Ferns</h1><ul><li>Royal fern' });
  const { status, stderr } = await runCli(['crawl', 'recipe.json', site.url(), '--render', '--delay', '0'], {
    cwd: temporaryFolder({ 'recipe.json': JSON.stringify(TITLES) }),
  });
  expect({ status, stderr }).toEqual({ status: 3, stderr: expect.stringContaining('ends inside <ul>') });
});
