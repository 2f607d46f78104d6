import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clean, parse, QueryError, UsageError } from '../../dist/index.js';
import { runs, tagSoup } from '../support/tag-soup.js';

const text = (html) => parse(`<!DOCTYPE html><body>${html}`).text;
const words = (html) => text(html).trim().split(/\s+/);

test.each([
  ['<P CLASS=a>1<b>2<p>3</b>&copy <br/>', {}, '<p class="a">1<b>2</b></p><p><b>3</b>© <br></p>'],
  ['<html><title>t</title><body class=a>x', {}, 'x'],
  ['a<!--b-->c', {}, 'a<!--b-->c'],
  ['a<!--b-->c', { removeComments: true }, 'ac'],
  ['<p class=ad>a<p title=t>b<i>c</i>', { remove: ['.ad', '//i', 'p::attr(title)'] }, '<p>b</p>'],
  ['<p data-a=1 data-b=2 ID=c lang=d>', { removeAttributes: ['data-*', 'Id'], trusted: true }, '<p lang="d"></p>'],
  [
    '<script>a<b</script><textarea>\n\n<</textarea>',
    { trusted: true },
    '<script>a<b</script><textarea>\n\n&lt;</textarea>',
  ],
  [
    '<meta charset=gbk><title>t</title><script>x</script><body onload=x()>é',
    { document: true },
    '<!DOCTYPE html>\n<html><head><meta charset="utf-8"><title>t</title></head><body>é</body></html>',
  ],
  [
    '<div> a <b>b</b> <ul><li> c <li><pre> d\n</pre></ul>e</div>',
    { indent: true },
    '<div>\n  a <b>b</b>\n  <ul>\n    <li>c</li>\n    <li>\n      <pre> d\n</pre>\n    </li>\n  </ul>\n  e\n</div>',
  ],
  [
    '<p style="display:inline">a</p><p hidden>b</p>c',
    { indent: 2 },
    '<p style="display:inline">a</p><p hidden="">b</p>c',
  ],
  [
    `<!--[if gte mso 9]><xml>x</xml><![endif]--><p class=MsoNormal style='margin:0;mso-x:1;color:red'><span lang=EN style='font-family:"A; B"'>a<o:p></o:p></span></p><p><o:p>&nbsp;</o:p></p>`,
    { removeDebris: true, trusted: true },
    '<p style="color:red">a</p>',
  ],
  ['<b style="font-weight:normal" id="docs-internal-guid-1"><p>a</p></b>', { removeDebris: true }, '<p>a</p>'],
])('%j with %j', (html, options, expected) => {
  expect(clean(html, options)).toBe(expected);
});

test('bad options are refused', () => {
  expect(() => clean('a', { indent: -1 })).toThrow(UsageError);
  expect(() => clean('a', { remove: 'a[' })).toThrow(QueryError);
});

test('cleaning keeps the words, and indenting keeps the text', () => {
  const property = fc.property(tagSoup, fc.boolean(), (soup, trusted) => {
    const html = `<!DOCTYPE html><body>${soup.replaceAll('<frameset', '<p')}`;
    const cleaned = clean(html, { trusted });
    expect(words(cleaned)).toEqual(words(html));
    expect(text(clean(html, { trusted, indent: true }))).toBe(text(cleaned));
  });
  fc.assert(property, runs(1500));
}, 60_000);

test('a whole page keeps its ids, which links from other pages lead to', () => {
  expect(clean('<h2 id=a><a href=#a>x</a></h2>', { document: true })).toContain('<h2 id="a"><a href="#a">x</a></h2>');
});

test('markup that is nearly as it would be written is still written anew', () => {
  const pairs = [
    ['<B>x</b><b>x</B><b >x</b ><i>x', '<b>x</b><b>x</b><b>x</b><i>x</i>'],
    ['<b onclick="a" title="b">x</b><b title="b" onclick="a">x</b>', '<b title="b">x</b><b title="b">x</b>'],
    [
      '<b title="a"  lang="b">x</b><b title="a"lang="b">x</b>',
      '<b title="a" lang="b">x</b><b title="a" lang="b">x</b>',
    ],
    ['<div>a</span>b<script>c</script></div><br/>', '<div>ab</div><br>'],
    ['<b title="a" tiTle="b" table="c">x</b>', '<b title="a">x</b>'],
  ];
  for (const [given, expected] of pairs) expect(clean(given)).toBe(expected);
});
