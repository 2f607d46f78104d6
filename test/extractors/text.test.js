import { expect, test } from 'vitest';
import { parse, text } from '../../src/index.ts';

test.each([
  ['<title>T</title><h1> a  b </h1>\n<p>c\r\nd<br><br>e</p>', 'a b\nc d\n\ne'],
  ['a <b> b</b><i> </i> c<!-- x -->d&#32;&#10;e&nbsp;é', 'a b cd e\u00a0é'],
  ['&am<b></b>p; &lt;', '&amp; <'],
  ['<table><tr><td><p>a</p><td>b<tr><td>c</table>', 'a\tb\nc'],
  ['a<pre>\n b\n  <b>c</b>\n</pre>d', 'a\n b\n  c\nd'],
  ['<button>a</button><button>b</button><select><option>c<option>d</select>', 'a b\nc\nd'],
  ['a<p hidden>x</p><i style="color:red; DISPLAY : none !important; display:block">x</i>b', 'ab'],
  ['<i style="display:none;display:inline">a</i><i style="/*display:none*/--display:none">b</i>', 'ab'],
  ['<i style="display&#58;none">x</i>a<span style="display:block">b</span>c', 'a\nb\nc'],
  ['a<video>x</video><iframe>x</iframe><svg><title>x</title><text>b</text></svg>', 'a b'],
  ['<body style="display:none">a<noscript> b</noscript>', 'a b'],
  ['<table>a<tr>b</table>', 'ab'],
])('the text of %j', (html, expected) => {
  expect(text(parse(html))).toBe(expected);
  expect(text(parse(Buffer.from(html)))).toBe(expected);
});

test('a hidden element or a script that is asked directly gives its content', () => {
  const doc = parse('<p hidden>a <b hidden>x</b></p><script>b\n  c</script><template>d</template>');
  expect(doc.css('p, script, template').map((node) => node.text)).toEqual(['a', 'b\n  c', 'd']);
});

test('a selection gives each node once, on lines of its own', () => {
  expect(text(parse('<i>a<i>b</i></i>x<i></i><i>c</i>').css('i'))).toBe('ab\nc');
});
