import path from 'node:path';
import { expect, test } from 'vitest';
import { checkLinks } from '../../src/index.ts';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { drip, redirect, reply, serve } from '../support/server.js';
import { asked, page, QUICK } from './helpers.js';

const check = (targets, options) => checkLinks(targets, { ...QUICK, ...options });
const hrefs = ({ problems }, state = 'broken') =>
  problems.filter((problem) => problem.state === state).map(({ href }) => href);
const css = (text) => reply(text, { 'content-type': 'text/css' });
const calls = (site) =>
  site.requests
    .filter(({ url }) => url !== '/robots.txt')
    .map(({ method, url }) => `${method} ${url}`)
    .sort();

test('links and resources are reported with their page and line, and each URL is asked once', async () => {
  const site = await serve({
    '/': `<link rel=stylesheet href=s.css>\r\n<a href=a>é</a><a href=gone>x</a>\r\n<img\r\n srcset="i.png 1x,\r\n no.png 2x">
      <form action=/form></form><a href="mailto:a@a.test">m</a><a href="javascript:x()">j</a><a href="http://[">bad</a>`,
    '/a': page('A', '/', 'gone', 'moved', 'loop', 'film'),
    '/moved': redirect('/gone'),
    '/loop': redirect('/loop'),
    '/film': drip(['\0\0\0\0'], { headers: { 'content-type': 'application/octet-stream' }, ending: 'hang' }),
    '/s.css': css('@import "t.css";'),
    '/t.css': css('\n\na { background: url(no.png) }'),
    '/i.png': reply('x', { 'content-type': 'image/png' }),
  });
  const report = await check(site.origin);
  expect(report.problems.map(({ page, line, href }) => `${page.slice(site.origin.length)}:${line} ${href}`)).toEqual([
    ...['/:2 gone', '/:5 no.png', '/:6 http://['],
    ...['/a:1 gone', '/a:1 moved', '/a:1 loop', '/t.css:3 no.png'],
  ]);
  expect(report.problems[4]).toMatchObject({
    status: 404,
    reason: `HTTP 404 Not Found (after a redirect to ${site.url('/gone')})`,
  });
  expect(calls(site).filter((call) => call !== 'GET /loop')).toEqual([
    ...['/', '/a', '/film', '/gone', '/moved', '/no.png', '/s.css', '/t.css'].map((url) => `GET ${url}`),
    ...['HEAD /i.png', 'HEAD /no.png'],
  ]);
});

test('a further site that is written as a URL is not external', async () => {
  const other = await serve({ '/': page('other', '/gone') });
  const site = await serve({ '/': page('home', other.url()) });
  expect(hrefs(await check(site.origin, { sites: [other.url()], external: false }))).toEqual(['/gone']);
});

test('fragments are looked for across pages, redirects and sites', async () => {
  const other = await serve({
    '/': '<p id=there><a href=/never>x</a>',
    '/late': '<p id=there>',
    '/to': redirect('/late'),
  });
  const good = [
    '#',
    '#top',
    '#TOP',
    '#own',
    '#:~:text=x',
    '#/route',
    'b#id',
    'b#name',
    'b#é',
    'b#id:~:text=x',
    'moved#id',
    'anchored#any',
    'pdf#page=2',
  ];
  const bad = ['#none', 'b#ID', 'b#input', 'b#inert', 'moved#none', other.url('/#none')];
  const site = await serve({
    '/': `<meta charset=utf-8><p id=own>${page('', ...good, ...bad, other.url('/#there'), other.url('/to'), 'slow')}`,
    '/b': '<p id=id><a name=name></a><p id=é><input name=input><template><p id=inert></template>',
    '/moved': redirect('/b'),
    '/anchored': redirect('/b#id'),
    '/pdf': reply('%PDF-', { 'content-type': 'application/pdf' }),
    '/slow': drip(['<p>', page('', other.url('/to#there'), other.url('/to#late'))], { pause: 200 }),
  });
  expect(hrefs(await check(site.origin))).toEqual([...bad, other.url('/to#late')]);
  expect(calls(other)).toEqual(['GET /', 'GET /late', 'GET /to']);
  expect(hrefs(await check(site.origin, { fragments: false }))).toEqual([]);
});

test('a page that was first met as an embedded object is still read', async () => {
  const site = await serve({
    '/': `<object data=inner></object>${page('', 'next')}`,
    '/inner': `<!doctype html>${page('', 'gone')}`,
    '/next': page('', 'inner#none'),
  });
  expect(hrefs(await check(site.origin))).toEqual(['gone', 'inner#none']);
  expect(calls(site)).toEqual(['GET /', 'GET /gone', 'GET /inner', 'GET /next']);
});

test("another site's page is there even if its body breaks off", async () => {
  const other = await serve({ '/cut': drip(['<p>'], { ending: 'cut' }), '/gone': drip(['<p>'], { status: 404 }) });
  const site = await serve({ '/': page('', other.url('/cut#later'), other.url('/gone')) });
  expect(hrefs(await check(site.origin))).toEqual([other.url('/gone')]);
  expect(calls(other)).toEqual(['GET /cut', 'GET /gone']);
});

test('GET follows a HEAD that is refused in any way', async () => {
  const other = await serve((request, response) => {
    if (request.url === '/robots.txt' || request.method === 'GET') response.end();
    else if (request.url === '/reset') request.socket.destroy();
    else response.writeHead(Number(request.url.slice(1))).end();
  });
  const paths = ['/403', '/404', '/405', '/500', '/501', '/reset'];
  const site = await serve({ '/': paths.map((path) => `<img src=${other.url(path)}>`).join('') });
  expect(await check(site.origin)).toMatchObject({ links: 6, problems: [] });
  expect(calls(other)).toEqual(['GET', 'HEAD'].flatMap((method) => paths.map((path) => `${method} ${path}`)));
});

test('what may not be asked is unchecked, and a dead host is broken', async () => {
  const [other, dead] = await Promise.all([serve({}), serve({})]);
  await dead.close();
  const unknown = ['/secret', '/busy', other.url('/x', 'localhost')];
  const gone = Array.from({ length: 30 }, (_, n) => dead.url(`/${n}`));
  const site = await serve({
    '/robots.txt': 'User-agent: *\nDisallow: /secret',
    '/': page('', ...unknown, ...gone, '/skip'),
    '/busy': reply('', {}, 429),
  });
  const report = await check(site.origin, { exclude: ['/skip'] });
  expect([hrefs(report, 'unchecked'), hrefs(report)]).toEqual([unknown, gone]);
  expect(report.problems.at(-1).reason).toBe('the connection was refused');
  expect([other.requests, asked(site).filter((url) => /secret|skip/.test(url))]).toEqual([[], []]);
  expect(hrefs(await check(site.origin, { external: false }))).toEqual(['/skip']);
});

test('depth and include limit the pages that are read, not the links that are checked', async () => {
  const site = await serve({
    '/docs/': `<link rel=stylesheet href=/s.css>${page('', 'a#x', '/out', 'gone')}`,
    '/docs/a': page('', 'deep'),
    '/out': page('', 'outer'),
    '/s.css': css('a { background: url(no.png) }'),
  });
  const start = site.url('/docs/');
  expect(hrefs(await check(start, { maxDepth: 0 }))).toEqual(['a#x', 'gone', 'no.png']);
  expect(asked(site)).not.toContain('/docs/deep');
  expect(hrefs(await check(start, { include: ['/docs/*'] }))).toEqual(['a#x', 'gone', 'deep', 'no.png']);
  expect(await check(start, { maxPages: 1 })).toMatchObject({ broken: 0, unchecked: 4 });
});

test('a folder is read as a server would serve it', async () => {
  const good = ['/', 'sub', 'sub/', '/sub/#x', 'a%20b%23.html?q#é', 'é.txt', '../sub/index.html'];
  const bad = ['Sub/', 'empty/', 'sub/#y', 'about', 'about.html/', 'sub%2Findex.html', '..%2Foutside.html', '/none'];
  const folder = temporaryFolder({
    'outside.html': '',
    'site/index.html': page('', ...good, ...bad),
    'site/about.html': '',
    'site/a b#.html': '<p id=é>',
    'site/e\u0301.txt': '',
    'site/empty/x.txt': '',
    'site/sub/index.html': '<link rel=stylesheet href=../s.css><p id=x><a href="../about.html">a</a>',
    'site/s.css': '\na { background: url(no.png) }',
  });
  const report = await check(path.join(folder, 'site'));
  expect(hrefs(report)).toEqual([...bad, 'no.png']);
  expect(report.problems[0].reason).toMatch(/sub differs in case/);
  expect(hrefs(await check(path.join(folder, 'site'), { cleanUrls: true }))).not.toContain('about');
  expect(hrefs(await check(path.join(folder, 'site/sub/index.html')))).toEqual(['no.png']);
});

test("a folder's links to the web are under the address rules, and those to its own address stay on disk", async () => {
  const site = await serve({ '/ok': page('', '/never') });
  const links = [site.url('/ok'), site.url('/ok#none'), site.url('/docs/index.html'), site.url('/docs/none')];
  const folder = temporaryFolder({ 'index.html': page('', ...links) });
  expect(hrefs(await check(folder), 'unchecked')).toEqual(links);
  expect(site.requests).toEqual([]);
  expect(hrefs(await check(folder, { url: site.url('/docs') })).sort()).toEqual([links[3], links[1]]);
  expect(calls(site)).toEqual(['GET /ok']);
});

test('the command exits with 0, 1 or 3', async () => {
  const site = await serve({ '/': page('', '/gone') });
  const cwd = temporaryFolder({ 'ok/index.html': page('', '/') });
  expect(await runCli(['check-links', 'ok'], { cwd })).toEqual({ status: 0, stdout: '', stderr: '' });
  expect(await runCli(['check-links', site.origin, '--delay', '0'])).toMatchObject({
    status: 1,
    stdout: `${site.url('/')}:1: broken: ${site.url('/gone')}: HTTP 404 Not Found\n`,
  });
  const { status, stderr } = await runCli(['check-links', 'none', site.url('/gone'), '--delay', '0'], { cwd });
  expect([status, stderr.match(/^error/gm).length]).toEqual([3, 2]);
}, 30_000);

test('a bot wall is unchecked and is not asked again, and a stand-in for an e-mail address is not asked at all', async () => {
  const walls = {
    '/999': reply('', {}, 999),
    '/challenge': reply('', { 'cf-mitigated': 'challenge' }, 403),
    '/blocked': reply('', { server: 'cloudflare' }, 403),
    '/accepted': reply('<p>Wait', { 'x-amzn-waf-action': 'challenge' }, 202),
  };
  const site = await serve({
    '/': page('Home', ...Object.keys(walls), '/private', '/gone', '/cdn-cgi/l/email-protection#1071'),
    '/private': reply('', { server: 'cloudflare', 'cf-cache-status': 'DYNAMIC' }, 403),
    '/gone': reply('', { server: 'cloudflare', 'x-datadome': 'protected' }, 404),
    ...walls,
  });
  const report = await check(site.origin, { retries: 2 });
  expect(hrefs(report, 'unchecked')).toEqual(Object.keys(walls));
  expect(hrefs(report)).toEqual(['/private', '/gone']);
  expect(calls(site).filter((call) => /999|cdn-cgi/.test(call))).toEqual(['GET /999']);
});
