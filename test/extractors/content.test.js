import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { content, parse } from '../../src/core.ts';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';

const url = 'https://example.com/blog/ferns';
const ENGLISH = [
  'Ferns are among the oldest plants on land, and they still thrive wherever there is shade, moisture and a little patience.',
  'Most of them want soil that drains well, yet never dries out, so a thick layer of leaves in autumn does them more good than feeding.',
  'In spring the new fronds unroll within days, and that is the best time to divide a large plant with a sharp spade.',
];
const JAPANESE = [
  'シダは陸上で最も古い植物のひとつであり、日陰と湿気さえあれば、今でもさまざまな場所でよく育ちます。',
  '多くの種類は水はけがよく乾きすぎない土を好むので、秋に落ち葉を厚く敷くことが肥料よりも効果的です。',
  '春には新しい葉が数日で開き、この時期が大きくなった株を分けるのに最も適していると言われています。',
];
const links = (names) => names.map((name) => `<li><a href="/${name}">${name}</a></li>`).join('');

const pageOf = ({ head = '', byline = '', extra = '', paragraphs = ENGLISH } = {}) => `<html lang=en>
<title>Growing ferns | The Garden</title>${head}
<header><nav><ul>${links(['Home', 'Plants', 'Tools', 'About'])}</ul></nav></header>
<div class=cookie-banner><p>We use cookies to improve your experience, and by going on you agree to our policy.</p></div>
<main><article><h1>Growing ferns<a href=#top>¶</a></h1>${byline}<div class=entry-content>
<p>${paragraphs[0]}</p><h2>Soil<a class=headerlink href=#soil>¶</a></h2><p>${paragraphs[1]}</p>${extra}<p>${paragraphs[2]}</p></div></article>
<aside class=related><h3>Related posts</h3><ul>${links(['Growing moss', 'Growing ivy'])}</ul></aside></main>
<footer><p>© The Garden. All rights reserved.</p></footer>`;
const read = (parts) => content(parse(pageOf(parts), { url }));

test.each([[ENGLISH], [JAPANESE]])('keeps the article and nothing around it', (paragraphs) => {
  const found = read({ paragraphs });
  const [first, second, third] = paragraphs;
  expect(found).toMatchObject({ title: 'Growing ferns', author: null, date: null, language: 'en' });
  expect(found.text).toBe(`${first}\nSoil\n${second}\n${third}`);
  expect(found.markdown).toBe(`# Growing ferns\n\n${first}\n\n## Soil\n\n${second}\n\n${third}`);
  expect(parse(found.html).text).toBe(`Growing ferns\n${found.text}`);
  expect(content(parse(new TextEncoder().encode(pageOf({ paragraphs })), { url, encoding: 'utf-8' }))).toEqual(found);
});

test('its HTML is inert, with absolute URLs and real image sources', () => {
  const extra = `<img src="data:," data-src=f.jpg onerror=x() alt=Fern><script>x()</script><p onclick=x()>${ENGLISH[0].toUpperCase()}
    <a href="javascript:x()">One</a> <a href=../two>two</a>.<iframe src=/ad></iframe></p>`;
  const { html, markdown } = read({ extra });
  expect(html).toContain('<img src="https://example.com/blog/f.jpg" alt="Fern">');
  expect(html).toContain('<a>One</a> <a href="https://example.com/two">two</a>');
  expect(html).not.toMatch(/x\(\)|iframe/);
  expect(markdown).toContain('![Fern](https://example.com/blog/f.jpg)');
});

test('keeps short code and a whole list within the text', () => {
  const extra = `<pre>ls</pre><ol><li>${ENGLISH[0].toLowerCase()}<li><a href=/spade>Spade</a></ol>`;
  expect(read({ extra }).markdown).toContain(`\`\`\`\nls\n\`\`\`\n\n1. ${ENGLISH[0].toLowerCase()}\n2. [Spade](`);
});

test('gives a passage once that the page has for two sizes of screen, and keeps what only looks alike', () => {
  const passage = ENGLISH.map(
    (text) => `<p>${text.replace('Ferns', 'Mosses').replace('want', 'need').replace('new', 'big')}`,
  );
  const notes = ['a', 'b'].map((name) => `${ENGLISH[1]} That is true of bed ${name}.`);
  const { text } = read({
    extra: `<div>${passage.join('')}</div>`.repeat(2) + notes.map((note) => `<p>${note}`).join(''),
  });
  expect(text.match(/Mosses/g)).toHaveLength(1);
  expect(text).toContain(notes.join('\n'));
});

test('keeps a rule only between parts of the content, and a term with its definition', () => {
  const extra = `<hr><hr><dl><dt><a href=/frond>frond</a><dd>${ENGLISH[2].replace('In spring', 'In May')}</dl>`;
  const { markdown } = content(parse(pageOf({ extra }).replace('</div></article>', '<hr></div></article>'), { url }));
  expect(markdown.match(/^---$/gm)).toHaveLength(1);
  expect(markdown).toContain('---\n\n[frond](');
});

test("takes the page's own title if the one for sharing is the site's", () => {
  const page = pageOf({ head: '<meta property=og:title content="Plants for everybody">' });
  expect(content(parse(page.replace('¶</a></h1>', '¶</a><button>Copy</button></h1>'))).title).toBe('Growing ferns');
});

const GRAPH = [
  { '@type': 'Article', author: [{ '@id': '#a' }, 'Second Writer'], datePublished: '2024-03-05T10:00:00+0100' },
  { '@type': 'Person', '@id': '#a', name: 'First Writer' },
];

test.each([
  [
    { head: `<script type=application/ld+json>${JSON.stringify({ '@graph': GRAPH })}</script>` },
    'First Writer, Second Writer',
    '2024-03-05T10:00:00+01:00',
  ],
  [
    { head: '<meta name=author content="A Writer"><meta property=article:published_time content=2024-03-05>' },
    'A Writer',
    '2024-03-05',
  ],
  [{ byline: '<p>By A Writer | March 5th, 2024</p>' }, 'A Writer', '2024-03-05'],
  [
    { byline: '<p><a rel=author href=/w>A Writer</a> <time datetime=2024-03-05>yesterday</time></p>' },
    'A Writer',
    '2024-03-05',
  ],
  [{ byline: '<div class=author><b>Ann Writer</b><i>Head of Ferns</i></div>' }, 'Ann Writer', null],
  [{ byline: '<p>作者：编辑部</p>' }, '编辑部', null],
  [{ byline: '<div><div>By</div><div>Ann Writer, Garden Editor</div></div>' }, 'Ann Writer', null],
  [{ byline: '<a href=/users/sign_in>Sign in</a> <time>March 5, 2024</time>' }, null, '2024-03-05'],
  [{ head: '<meta itemprop=datePublished content=2024-03-05>' }, null, '2024-03-05'],
  [{ byline: '<p>2024年3月5日</p>' }, null, '2024-03-05'],
  [{ byline: '<p>31.02.2024</p>' }, null, null],
])('author and date from %j', (parts, author, date) => {
  expect(read(parts)).toMatchObject({ author, date });
});

test('reads month names in the language of the page', () => {
  const page = pageOf({ byline: '<p>5. März 2024</p>' }).replace('lang=en', 'lang=de');
  expect(content(parse(page)).date).toBe('2024-03-05');
});

test('an empty page has no content, and a bare line is its own', () => {
  expect(content(parse(''))).toEqual({
    title: null,
    author: null,
    date: null,
    language: null,
    text: '',
    markdown: '',
    html: '',
  });
  expect(content(parse('Hello')).markdown).toBe('Hello');
  expect(content(parse('<h1>Hello</h1>')).markdown).toBe('# Hello');
});

test('reads a page that nests 50,000 deep', () => {
  expect(content(parse(`<h1>T</h1>${`<div><p>${ENGLISH[0]}</p>`.repeat(50_000)}`)).text).toContain(ENGLISH[0]);
});

test('the commands print Markdown, or records with a format', async () => {
  const input = pageOf();
  expect((await runCli(['content', '--url', url], { input })).stdout).toBe(`${read().markdown}\n`);
  expect(JSON.parse((await runCli(['content', '-f', 'jsonl'], { input })).stdout)).toEqual({
    source: 'stdin',
    ...read(),
  });
  expect((await runCli(['markdown', '-s', 'aside h3'], { input })).stdout).toBe('### Related posts\n');
  expect(await runCli(['content'], { input: '<p>' })).toMatchObject({
    status: 1,
    stderr: 'warning: stdin: no text was found\n',
  });
});

test.each([['markdown', '-s', 'main'], ['content'], ['content', '-f', 'csv'], ['product']])(
  'threads give the same as one: %s %s %s',
  async (...command) => {
    const folder = temporaryFolder();
    const offer = (price) => ({ byline: `<p class=price>$${price}.00</p><button>Add to cart</button>` });
    for (let page = 1; page <= 6; page++) fs.writeFileSync(path.join(folder, `${page}.html`), pageOf(offer(page)));
    fs.writeFileSync(path.join(folder, 'empty.html'), '<p>');
    const run = (jobs) => runCli([...command, folder, '--url', url, '--jobs', jobs]);
    const [{ stdout, stderr, status }, threaded] = [await run('1'), await run('2')];
    expect(stdout).toMatch(/\$6\.00|"price":6/);
    expect(threaded).toMatchObject({ stdout, stderr, status });
  },
);

test.each([
  ['<div role=tabpanel hidden>', true],
  ['<div hidden=until-found>', true],
  ['<div class="faq__answer" style="display: none">', true],
  ['<div hidden id=S:1>', true],
  ['<div hidden>', false],
  ['<div class=collapse role=dialog style="display: none">', false],
])('hidden text is content if a click or a script opens it: %s', (start, isContent) => {
  const words = 'Spores ripen under the fronds in late summer, and they can be sown on damp compost in a covered tray.';
  const { text, markdown, html } = read({ extra: `${start}<p>${words}</p></div>` });
  expect([text, markdown, html].map((form) => form.includes(words))).toEqual([isContent, isContent, isContent]);
  expect(html).not.toMatch(/hidden|display/);
});

test('reads a page that hides its article until a script has run', () => {
  expect(content(parse(pageOf().replace('<main>', '<main style="display:none">'), { url }))).toEqual(read());
});

test.each([ENGLISH.join('\n\n'), ENGLISH.map((text) => `<p onclick=x()>${text}</p>`).join('')])(
  'reads an article that only its JSON-LD has: %#',
  (articleBody) => {
    const head = `<script type=application/ld+json>${JSON.stringify({ '@type': 'NewsArticle', articleBody })}</script>`;
    const { text, markdown, html } = content(parse(`${head}<h1>Growing ferns</h1><p>Loading</p>`));
    expect(text).toBe(ENGLISH.join('\n'));
    expect(markdown).toBe(['# Growing ferns', ...ENGLISH].join('\n\n'));
    expect(html).not.toContain('x()');
    expect(read({ head })).toEqual(read());
  },
);

const declaring = (...bodies) => {
  const things = bodies.map((articleBody) => ({ '@type': 'NewsArticle', articleBody }));
  const json = JSON.stringify(things).replaceAll('<', '\\u003c');
  return content(parse(`<script type=application/ld+json>${json}</script><h1>Growing ferns</h1>`, { url }));
};

test.each([
  ['See <a href="/moss">moss</a>.\nOr <b>ivy</b>.', 'See moss.\nOr ivy.'],
  ['One<br>\nTwo', 'One\nTwo'],
  ['Use the <br> tag, not <textarea>.\nOr <script>.', 'Use the <br> tag, not <textarea>.\nOr <script>.'],
  ['<em>Never</em> use <style> here.\nThe end.', 'Never use <style> here.\nThe end.'],
])('a declared article keeps its lines and words: %j', (end, text) => {
  expect(declaring([...ENGLISH, end].join('\n')).text).toBe([...ENGLISH, text].join('\n'));
});

test('an article that is declared twice, or with its headline, is given once', () => {
  const body = `<h1>Growing ferns</h1><p>${ENGLISH.join('<p>')}`;
  expect(declaring(body, body).markdown).toBe(['# Growing ferns', ...ENGLISH].join('\n\n'));
  expect(declaring(body, `${body}<p>Another`).text).toBe('');
});

test('a declared article is inert', () => {
  const active =
    '<script>x()</script><img src=a.png onerror=x()><a href="javascript:x()">a</a><iframe src=/b></iframe>';
  for (const start of ['<p>', ''])
    expect(declaring(start + ENGLISH.join(' ') + active).html).not.toMatch(/<script|<iframe|onerror|javascript:/);
});

test('keeps the code that ends a manual', () => {
  const page = `<nav><a href=/>Docs</a></nav><main><h1>Install</h1><p>Run this:<pre>npm i x</pre><h2>Options</h2>
    <table><tr><th>Name<th>Use<tr><td>a<td>x</table><p>Then:</p><pre>x --go</pre></main><footer>© me</footer>`;
  expect(content(parse(page)).text).toMatch(/Then:\s+x --go$/);
});

test("a consent banner's heading is no headline", () => {
  const page = pageOf()
    .replace(/<h1>.*<\/h1>/, '')
    .replace('cookie-banner>', '$&<h1>Your choice regarding cookies</h1>');
  expect(content(parse(page)).markdown).not.toContain('cookies');
});
