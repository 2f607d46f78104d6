import { expect, test } from 'vitest';
import { parse } from '../../dist/index.js';

test.each([
  ['implied tags', '<p>a<p>b<ul><li>c<li>d</ul>', '<p>a</p><p>b</p><ul><li>c</li><li>d</li></ul>'],
  ['misnested formatting', '<b>1<p>2</b>3</p>', '<b>1</b><p><b>2</b>3</p>'],
  ['reopened formatting', '<p><i x=1>a<p>b', '<p><i x="1">a</i></p><p><i x="1">b</i></p>'],
  ['at most three alike', '<p><b><b><b><b><p>x', '<p><b><b><b><b></b></b></b></b></p><p><b><b><b>x</b></b></b></p>'],
  ['foster parenting', 'a<table>b<tr>c<i>d</i><td>e', 'abc<i>d</i><table><tbody><tr><td>e</td></tr></tbody></table>'],
  ['text around a stray end tag', '&am</x>p;', '&amp;amp;'],
  ['a form that ends early', '<form><div></form>a</div>b', '<form><div>a</div></form>b'],
  [
    'content in a select',
    '<select><div><option><b>x</select>',
    '<select><div><option><b>x</b></option></div></select>',
  ],
  [
    'the selected option',
    '<select><selectedcontent></selectedcontent><option>a<option selected><b>b</select>',
    '<select><selectedcontent><b>b</b></selectedcontent><option>a</option><option selected=""><b>b</b></option></select>',
  ],
  [
    'no option of a disabled group',
    '<select><selectedcontent></selectedcontent><optgroup disabled><i><option>a</i></optgroup><option>b</select>',
    '<select><selectedcontent>b</selectedcontent><optgroup disabled=""><i><option>a</option></i></optgroup><option>b</option></select>',
  ],
  ['a <search> that is left open', '<q><search></q>y', '<q><search></search></q>y'],
  ['HTML in SVG', '<svg><title><b>x</b></title><p>y', '<svg><title><b>x</b></title></svg><p>y</p>'],
  [
    'an escaped script',
    '<p><script><!--<script></script>--></script>x',
    '<p><script><!--<script></script>--></script>x</p>',
  ],
  ['CR and NUL', '<pre>\r\na\rb\0c</pre><textarea>\0</textarea>', '<pre>a\nbc</pre><textarea>\ufffd</textarea>'],
  ['instructions', '<p><?a b?><?xml c?>', '<p><?a b?><!--?xml c?--></p>'],
  ['content after the end', '<p>a</body></html>b', '<p>ab</p>'],
  ['a tag that is cut off', 'a<b c="d>', 'a'],
  [
    'names that resemble known ones',
    '<blockxuote><h\x11><figcaptjon>',
    '<blockxuote><h\x11><figcaptjon></figcaptjon></h\x11></blockxuote>',
  ],
])('%s', (_, html, expected) => {
  for (const markup of [html, Buffer.from(html)]) expect(parse(markup).css('body')[0].innerHTML).toBe(expected);
});

test('a second <html> or <body> adds attributes', () => {
  expect(parse('<body a=1>x<html c=3><body a=2 b=2>').outerHTML).toBe(
    '<html c="3"><head></head><body a="1" b="2">x</body></html>',
  );
});

test('the DOCTYPE decides whether a table closes a paragraph', () => {
  const nests = (doctype) => parse(`${doctype}<p><table>`).css('p table').length === 1;
  const transitional = '<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN"';
  expect(['', '<!DOCTYPE html>', `${transitional}>`, `${transitional} "">`, `${transitional} "x">`].map(nests)).toEqual(
    [true, false, true, true, false],
  );
});
