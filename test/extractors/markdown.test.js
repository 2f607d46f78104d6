import fc from 'fast-check';
import markdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { markdown, parse } from '../../src/core.ts';

const url = 'https://example.com/docs/page';
const convert = (html) => markdown(parse(html, { url }));

test.each([
  ['<h2><b>Title</b> #</h2><p>a<br>b<br><br>c</p><hr>d', '## Title \\#\n\na  \nb\n\nc\n\n---\n\nd'],
  ['<b> bold </b><i>it <b>both</b></i> <s>old</s> x<sup>2</sup>', '**bold** *it **both*** ~~old~~ x<sup>2</sup>'],
  ['<a href=/x><code>]:</code></a>', '&#32;[`]:`](https://example.com/x)'],
  ['<b>a</b><b>b</b>, <b>Note:</b>text <b>&nbsp;</b>', '**ab**, Note:text'],
  ['snake_case AT&amp;T _x_ &amp;copy; <p>1. a<p><b>2. b</b>', 'snake_case AT&T \\_x_ &copy\\;\n\n1\\. a\n\n**2. b**'],
  ['<ul><li><p>a<ol start=3><li>b<li>c</ol><li>d<ul><li>e</ul><li></ul>', '- a\n\n  3. b\n  4. c\n- d\n  - e'],
  ['<ul><li>a</li><ul><li>b</ul></ul>', '- a\n  - b'],
  ['<h2 id=a><a href=#a>A</a></h2><h2><a href=#b>B</a></h2>', '## A\n\n## [B](https://example.com/docs/page#b)'],
  ['<table><tr><th>k<td><b>v</b><tr><th>l<td>w</table>', '|  |  |\n| --- | --- |\n| k | **v** |\n| l | w |'],
  ['<ol><li>a</ol><ol><li>b</ol>', '1. a\n\n1) b'],
  ['<li><input type=checkbox class=task-list-item-checkbox checked> done', '- [x] done'],
  ['<blockquote><p>a<pre>b\n\n c</pre></blockquote>', '> a\n>\n> ```\n> b\n>\n>  c\n> ```'],
  ['<pre><code class="hljs language-js">```\nx</code></pre>', '````js\n```\nx\n````'],
  ['<pre class="rust example">x</pre>', '```rust\nx\n```'],
  ['<div class=highlight-python><div class=highlight><pre>x</pre></div></div>', '```python\nx\n```'],
  ['<code>a`*b</code> <code><a href=/t>T</a></code>', '`` a`*b `` [`T`](https://example.com/t)'],
  ['Go!<a href="../a b(c)">x</a><a href=/icon><svg></svg></a>', 'Go\\![x](https://example.com/a%20b\\(c\\))'],
  ['<a href=" java&#9;script:x()">a</a> <a href="data:text/html,x">b</a> <img src="javascript:x()">', 'a b'],
  ['<a href=/p><h3>T</h3><p>d</a>', '### [T](https://example.com/p)\n\n[d](https://example.com/p)'],
  [
    '<img src="data:," data-src=a.png alt="[a]"><noscript><img src=a.png></noscript>',
    '![\\[a\\]](https://example.com/docs/a.png)',
  ],
  ['<img srcset="/s.png 1x, /l.png 2x"><img src=/t.gif width=1 height=1>', '![](https://example.com/l.png)'],
  [
    '<table><caption>C</caption><tr><th>a|b<th>c<tr><td rowspan=2>1<br>2<td>x<tr><td>y</table>',
    'C\n\n| a\\|b | c |\n| --- | --- |\n| 1<br>2 | x |\n|  | y |',
  ],
  ['<table><tr><th>k<td>v<tr><th>l<td>w</table>', '|  |  |\n| --- | --- |\n| k | v |\n| l | w |'],
  ['<table><tr><td><h1>T</h1><td>a<tr><td>b<td>c</table>', '# T\n\na\n\nb\n\nc'],
  [
    'a<sup><a href=#fn1>[1]</a></sup>(b)<ol><li id=fn1><p>Note <a href=#r>↩</a><p>More</ol>',
    'a[^1]\\(b)\n\n[^1]: Note\n\n    More',
  ],
  ['<math><mfrac><mi>a</mi><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>', '$\\frac{a}{x^{2}}$'],
  [
    '<span class=katex-mathml><math display=block><semantics><mi>x</mi><annotation encoding=application/x-tex>x&lt;y</annotation></semantics></math></span><span>drawn</span>',
    '$$x< y$$',
  ],
  ['a <script type=math/tex>n_1</script> <span class=math>\\(n_2\\)</span>', 'a $n_1$ $n_2$'],
  ['<div><template shadowrootmode=open><h1><slot></slot></h1></template>T</div><p hidden>x', '# T'],
])('%s', (html, wanted) => {
  expect(convert(html)).toBe(wanted);
  expect(markdown(parse(new TextEncoder().encode(html), { url, encoding: 'utf-8' }))).toBe(wanted);
});

test('a node is written with its own tag, and URLs stay relative without an address', () => {
  const page = parse('<h1 hidden>T</h1><ul><li><a href=/a>A</a></ul><pre><code>x\ny</code></pre>');
  expect(markdown(page.css('h1, li, code'))).toBe('# T\n\n[A](/a)\n\n```\nx\ny\n```');
  expect(() => markdown('<p>')).toThrow('markdown(parse(html))');
});

test.each(['<blockquote>a', '<ul><li>a', '<b><i>a', '<table><tr><td>a'])(
  'deep %s gives output of linear size',
  (open) => {
    expect(convert(open.repeat(20_000)).length).toBeLessThan(60 * 20_000);
  },
);

test('a link or an image leads where a browser would go', () => {
  const renderer = markdownIt();
  const piece = fc.constantFrom('/', '.', '..', 'a', 'bc', '?', '#', '=', '&', '&amp;', 'amp;', '&lt;', 'é', '(');
  const start = fc.constantFrom('/p', '//host.test/', 'https://host.test/', 'p');
  const markup = fc.constantFrom('<a href="@">x</a>', '<a href=@>x</a>', '<img alt="a b" src="@">');
  const target = (page) => page.css('a')[0]?.attr('href') ?? page.css('img')[0].attr('src');
  fc.assert(
    fc.property(start, fc.array(piece), markup, (first, rest, around) => {
      const html = around.replace('@', first + rest.join(''));
      expect(target(parse(renderer.render(convert(html))))).toBe(
        encodeURI(decodeURI(new URL(target(parse(html)), url))),
      );
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([10, 5000])('a link to a fragment follows an address with a path of %i characters', (length) => {
  const page = `https://example.com/${'a'.repeat(length)}?b`;
  const document = parse('<a href="#c&amp;d">one</a> <a href="/e">two</a>', { url: `${page}#old` });
  expect(markdown(document)).toBe(`[one](${page}#c&d) [two](https://example.com/e)`);
});
