import { expect, test } from 'vitest';
import { compile, prepare } from '../../dist/index.js';
import { mistakeIn, run } from './helpers.js';

/** A chunk's value, which must be the same from a string and from bytes. */
function chunk(body, page) {
  const [fromText, fromBytes] = [page, Buffer.from(page)].map((one) => run(`x <|>${body}<||>`, one).records[0].x);
  expect(fromBytes).toEqual(fromText);
  return fromText;
}

const boxed = (text) => `<div id="box"> <a href="somewhere.txt"> ${text} </a> </div>`;

test.each([
  ['token:<title>####</title>', '<title>A page</title>', 'A page'],
  ['token:<div id="box"><a*>####</a></div>', boxed('my link'), 'my link'],
  ['regex:<div id="box"><a*>\\$([0-9]+\\.[0-9]+)', boxed('$9.99 on sale!'), '9.99'],
  ['tokenmulti:<li>####</li>', '<li>a</li><li> b\r\nc </li><li></li><li>d', ['a', 'b\nc', '']],
  ['regexmulti:<b>(.*?)</b>', '<b> é\n1 </b><b>à</b>', ['é\n1', 'à']],
  ['regex:<span><div>(\\w)', '<span>\r\n\r\n<div>x', 'x'],
  ['regex:<span> <div> (\\w)', '<span><div>x', 'x'],
  ['regex:<b>Price</b>(\\d)', '<b> Price\n</b> 5', '5'],
  ['regex:<b>(.+?)', '<b>  é', 'é'],
  ['token:<a*>####</a>', '<abbr>no</abbr><a title="1 > 0" id=it\'s>yes</a>', 'yes'],
  ['token:<a id="x"*>####</a>', '<a id="x" rel=y>yes</a>', 'yes'],
  ['regexmulti:(?![^<])', '😀é', ['']],
  ['token:<img*/>####<br*>', '<img src=a />b<br/>', 'b'],
  ['token:href="#####"', '<a href="#top">', 'top'],
  ['regex:<i[^>]*>(?<word>[^<>]+)(?<!x)<', '<i id=1>ok</i>', 'ok'],
  ['regex:(?i)<(h\\d)>.*?</\\1>', '<H1>é</h1>', 'H1'],
  ['regex:(?i)(wasser)', '<p>Waſſer</p>', 'Waſſer'],
  ['regex:(?i)(\\d+ k)', '<p>273 \u212a</p>', '273 \u212a'],
  ['regexmulti:a(?i:[b-c]é)d', 'aBÉd ABéd aCéD acéd', ['aBÉd', 'acéd']],
  ['regex:\\Q$1.(\\E(\\p{Alpha}+)', '$1.(abé', 'ab'],
  ['regex:(\\p{Lu}\\p{IsLatin}+)', 'x Émile', 'Émile'],
  ['regex:(?m)^b(.*?)$', 'a\r\nb1\r\nc', '1'],
  ['regex:a\\n(b)', 'a\r\nb', 'b'],
  ['regex:a\\r\\n(b)', 'a\r\nb', 'b'],
  ['regex:€(.{2})', '€\u{1f600}àb', '\u{1f600}à'],
  ['regex:(\\S+)\\s', 'voilà x', 'voilà'],
  ['regex:a([\\s\\S]*)z', 'aé\nàz', 'é\nà'],
  ['regex:(?x) a \\d+ # digits\n b', 'a12b', 'a12b'],
  ['regexmulti:(?<=(é))a|b(?=(à))', 'éa bà', ['é', 'à']],
  ['regex:missing', 'page', null],
  ['css:b', '<b>1 &amp; 2</b>', '1 & 2'],
  ['cssmulti:a::attr(href)', '<a href=1></a><a href=2></a>', ['1', '2']],
  ['xpath:count(//b)', '<b></b>', 1],
  ['xpathmulti://b', '<b>1</b><b>2</b>', ['1', '2']],
])('%s', (body, page, expected) => {
  expect(chunk(body, page)).toEqual(expected);
});

test('count forms number their values from 0, and chunks of one name make a list', () => {
  const text = 'a <|>tokenmulticount:<b>####</b><||>\nb<|>regexmulticount:<i>(.)<||> c <|>css:b<||>c <|>cssmulti:i<||>';
  expect(run(text, '<b>1</b><b>2</b><i>3</i>').records).toEqual([{ a0: '1', a1: '2', b0: '3', c: ['1', '3'] }]);
  expect(compile(text)).toMatchObject({ syntax: 'chunks', columns: undefined, defaultFormat: 'vertical' });
  expect(compile('next <|>css:a<||>').columns).toEqual(['next']);
});

test('patterns build no tree', () => {
  const explosive = Array.from({ length: 99 }, (_, id) => `<p><b id=${id}>`).join('');
  expect(() => run('a <|>css:b<||>', explosive, { maxNodes: 0 })).toThrow('nodes');
  expect(run('a <|>regex:(?:id=)+(\\d)<||>', explosive, { maxNodes: 0 }).records).toEqual([{ a: '0' }]);
});

test('a script sees earlier chunks and the page, and adds chunks', async () => {
  const recipe = await prepare(`n <|>regexmulti:\\d<||>
sum <|>script:
  for (const one of n) add('twice', one * 2);
  add('__proto__', page.html);
  chunks.n.reduce((sum, one) => sum + Number(one), 0)
<||>`);
  const [record] = recipe.extract('1 2');
  expect(JSON.stringify(record)).toBe('{"n":["1","2"],"twice":[2,4],"__proto__":"1 2","sum":3}');
});

test('explain gives the place of a capture', () => {
  const [{ values }] = compile('a <|>regex:<b>(.*)</b><||>b <|>token:[é]<b>####<<||>').explain(
    Buffer.from('\r\né <b> x</b>'),
  );
  expect(values[0].source).toMatchObject({ line: 2, column: 7 });
  expect(values[1].source).toMatchObject({ line: 2, column: 7 });
});

test.each([
  ['a <|>tokn:x####y<||>', 6, 'did you mean "token"'],
  ['a <|>token:x###y<||>', 12, '####'],
  ['a <|>token:x####(y<||>', 17, 'never closed'],
  ['a <|>regex:x\nb <|>regex:y<||>', 1, 'does not end with <||>'],
  ['a <|>regex:x*+<||>', 13, 'possessive'],
  ['a <|>regex:(?>x)<||>', 12, 'atomic'],
  ['a <|>regex:[a-z&&[^b]]<||>', 16, 'classes within'],
  ['a <|>regex:\\G<||>', 12, '\\G is not supported'],
  ['a <|>regex:*<||>', 12, 'nothing to repeat'],
  ['a <|>css:b:nope<||>', 11, 'nope'],
  ['a <|>beanshell:1<||>', 6, 'JavaScript'],
  ['a <|>cssmulticount:b<||>a1 <|>css:i<||>', 25, 'clash'],
])('%j is refused', (text, column, message) => {
  expect(mistakeIn(text)).toMatchObject({ column, message: expect.stringContaining(message) });
});

test('a pattern that is too large for the engine fails its page', () => {
  expect(() => run(`a <|>regex:${'('.repeat(20_000)}a${')'.repeat(20_000)}<||>`, 'a')).toThrow(
    'field "a": its pattern',
  );
});
