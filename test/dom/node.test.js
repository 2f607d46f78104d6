import { inspect } from 'node:util';
import vm from 'node:vm';
import { describe, expect, test } from 'vitest';
import { parse, parseFragment, streamEvents, UsageError } from '../../dist/index.js';

const first = (html, selector) => parse(html).css(selector)[0];

describe('a node', () => {
  test('has its local name', () => {
    const doc = parse('<DIV><!--c-->t<svg><foreignobject/><a XLINK:HREF=x viewbox=1>');
    expect([doc, ...doc.xpath('//body//node() | //@*')].map((node) => node.name)).toEqual(
      '#document div #comment #text svg foreignObject a href viewBox'.split(' '),
    );
  });

  test('gives decoded attributes, the first of each name, in any case', () => {
    const a = first('<a HREF="?a=1&amp;b=2&copy=3" href=no é=ü hidden __proto__=p title="a\r\nb">', 'a');
    expect(Object.entries(a.attrs)).toEqual([
      ['href', '?a=1&b=2&copy=3'],
      ['é', 'ü'],
      ['hidden', ''],
      ['__proto__', 'p'],
      ['title', 'a\nb'],
    ]);
    expect(['href', 'Href', 'é', 'hidden', 'hre', 'hrefs', '', 'a>'].map((name) => a.attr(name))).toEqual([
      ...['?a=1&b=2&copy=3', '?a=1&b=2&copy=3', 'ü', ''],
      ...[null, null, null, null],
    ]);
  });

  test('has one handle, however it is reached', () => {
    const doc = parse('<ul>x<li id=a><li></ul>');
    const [list] = doc.css('ul');
    expect(list.children.map((item) => item.parent === list)).toEqual([true, true]);
    expect(list.childNodes).toHaveLength(3);
    expect(doc.xpath('//@id')[0].parent).toBe(doc.css('#a')[0]);
    expect(doc.css('#a')[0].closest('body').parent.parent).toBe(doc);
    expect(doc.parent).toBeNull();
  });

  test('serialises as a browser does', () => {
    const html =
      '<p title="<&quot;&nbsp;>">a&amp;b&nbsp;<br><script>1<2&&3</script><!--c--><template><td>x</td></template></p>';
    const p = first(html, 'p');
    expect(p.outerHTML).toBe(html.replace('"<', '"&lt;').replace('>"', '&gt;"'));
    expect(p.innerHTML).toBe(html.slice(html.indexOf('a&amp;'), -'</p>'.length));
    expect(inspect(first('<b>x', 'b'))).toBe('Node "<b>x</b>"');
  });

  test("keeps a template's content apart", () => {
    const template = first('<template><b>x</b></template>', 'template');
    expect([template.textContent, template.children, template.css('b')]).toEqual(['', [], []]);
    expect(template.content.css('b')[0].textContent).toBe('x');
  });

  test('takes nodes as XPath variables, but only those of its document', () => {
    const doc = parse('<p>1<p>2');
    expect(doc.evaluate('sum($nodes) + $n', { nodes: doc.css('p'), n: 4 })).toBe(7);
    expect(() => doc.evaluate('$x', { x: parse('') })).toThrow(UsageError);
    expect(() => doc.attr()).toThrow(UsageError);
  });
});

describe('source positions', () => {
  const html =
    '<!doctype html>\r\n<p class="é" id=庭>🌵 &amp;<b>b<p>next</p >\r<!--c--><br/><table><tr><td>x</table></body>\n';
  const markup = (doc, path) =>
    doc.xpath(path).map(({ source }) => source && doc.sourceText.slice(source.start, source.end));

  test.each([
    ['a string', html],
    ['UTF-8', Buffer.from(`\ufeff${html}`)],
    ['UTF-16', Buffer.from(`\ufeff${html}`, 'utf16le')],
  ])('give the markup of %s', (_, input) => {
    const doc = parse(input);
    expect(doc.sourceText).toBe(html);
    expect(markup(doc, '//p')).toEqual(['<p class="é" id=庭>🌵 &amp;<b>b', '<p>next</p >']);
    expect(markup(doc, '//p/@* | //p[1]/text() | //comment() | //br')).toEqual([
      'class="é"',
      'id=庭',
      '🌵 &amp;',
      '<!--c-->',
      '<br/>',
    ]);
    expect(markup(doc, '/html | //tbody | //td | //p/b')).toEqual([null, '<b>b', null, null, '<td>x']);
    expect(
      doc.xpath('//b | //comment()').flatMap(({ source }) => (source ? `${source.line}:${source.column}` : [])),
    ).toEqual(['2:27', '3:1']);
  });

  test('stay right far into a page with broken UTF-8', () => {
    const bytes = Buffer.from(
      `${'\xe5\xba\xad\x80\x80\x80\x80\xf0\x9f\x8c<i>x</i>\xf0\x9f\x8c\xb5'.repeat(300)}`,
      'latin1',
    );
    expect(new Set(markup(parse(bytes, { encoding: 'utf-8' }), '//i'))).toEqual(new Set(['<i>x</i>']));
  });
});

describe('a document', () => {
  test('stays right when the caller reuses the bytes', () => {
    const bytes = Buffer.from('<title>Café</title><a href=/x>');
    const doc = parse(bytes);
    bytes.fill(0);
    parse('<p>another page');
    expect([doc.title, doc.css('a')[0].attr('href')]).toEqual(['Café', '/x']);
  });

  test.each([
    ['<base target=x><base href=../b/><base href=/c/>', 'https://example.com/a/z/', 'https://example.com/a/b/'],
    ['<base href="javascript:0">', 'https://example.com/', 'https://example.com/'],
    ['<base href=https://example.com/>', undefined, 'https://example.com/'],
    ['<base href=/relative/>', undefined, null],
  ])('has the base URL of %s', (html, url, baseUrl) => {
    expect(parse(html, { url }).baseUrl).toBe(baseUrl);
  });

  test('lists its errors with their places', () => {
    const { errors } = parse(Buffer.from('<!doctype html>é\n<p a a>&#0;</i><b><i></b></i><div/>'));
    expect(errors.map(({ code, line, column }) => `${line}:${column} ${code}`)).toEqual([
      '2:7 duplicate-attribute',
      '2:12 null-character-reference',
      '2:12 unexpected-end-tag',
      '2:22 misnested-tags',
      '2:26 misnested-tags',
      '2:30 non-void-html-element-start-tag-with-trailing-solidus',
      '2:36 eof-in-element',
    ]);
  });

  test('has no errors if it is valid', () => {
    const html = `<!DOCTYPE html><title>t</title><ul><li>a<li><p>b</ul><table><col><tr><td>c<td>d</table>
      <svg><g/><![CDATA[x]]></svg><select><option>e<option>f</select><template> <tr></tr> </template><br/>`;
    expect(parse(html).errors).toEqual([]);
  });

  test.each([
    [() => parse(undefined), /string or bytes, not undefined/],
    [() => parse(Promise.resolve('')), /not Promise/],
    [() => parse('', { url: 'example.com' }), /absolute URL/],
    [() => parse('', 'https://example.com/'), /options must be an object/],
    [() => parse('', new URL('https://example.com/')), /options must be an object/],
    [() => parse('', null), /options must be an object/],
    [() => parseFragment('<td>', 'tr'), /options must be an object/],
    [() => parse('', { maxNodes: -1 }), /maxNodes/],
    [() => parseFragment('', { context: '<td>' }), /context/],
  ])('refuses a wrong call', (call, message) => {
    expect(call).toThrow(message);
  });
});

test.each([
  ['<td>a<td>b', undefined, '<td>a</td><td>b</td>'],
  ['<td>a<td>b', 'div', 'ab'],
  ['<td>a', 'table', '<tbody><tr><td>a</td></tr></tbody>'],
  ['<clippath/>x', 'svg', '<clipPath></clipPath>x'],
  ['<b>&amp;</title>', 'title', '&lt;b&gt;&amp;&lt;/title&gt;'],
])('the fragment %s in %s', (html, context, expected) => {
  expect(parseFragment(html, { context }).innerHTML).toBe(expected);
});

test.each(['new Uint8Array([65])', 'new Uint8Array([65]).buffer'])('%s from another realm is a page', async (code) => {
  const bytes = vm.runInNewContext(code);
  expect(parse(bytes).text).toBe('A');
  expect((await streamEvents(bytes).next()).value).toEqual({ type: 'text', text: 'A' });
});

test.each([
  ['from<input>to<input type=date>days', 'from to days'],
  ['1<input type=HIDDEN>2', '12'],
  ['done<progress>70</progress>%', 'done 70 %'],
  ['<span style="display:table-cell">1</span><span style="display:table-cell">2</span>', '1\n2'],
  ['<svg><defs><text>a</text></defs><symbol><text>b</text></symbol><text>c</text></svg>', 'c'],
  ['<math><semantics><mi>π</mi><annotation>pi</annotation><annotation-xml>p</annotation-xml></semantics></math>', 'π'],
])('a reader sees %s as %j', (html, text) => {
  expect(parse(html).text).toBe(text);
});
