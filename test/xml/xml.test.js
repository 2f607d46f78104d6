import fc from 'fast-check';
import { SaxesParser } from 'saxes';
import { expect, test } from 'vitest';
import { compile, InputError, LimitError, parse, QueryError } from '../../src/index.ts';

const xml = (text) => parse(Buffer.from(text), { type: 'xml' });
const texts = (nodes) => nodes.map((node) => node.text);

const FEED = `<?xml version="1.0"?>
<rss xmlns:dc="urn:dc" xmlns:alias="urn:dc" xmlns:atom="urn:atom"><channel><title>Log</title><atom:link href="/self"/>
<item Id="a" id="b" dc:id="c"><title><![CDATA[Pots & <b>]]> &amp; pans</title><note/><link>/1?a=1&copy=2</link>
<dc:creator>Ann</dc:creator><alias:creator>Bo</alias:creator><Title>Upper</Title><pubDate>4 Mar 2026</pubDate>
<by><first>Ann</first><last>Lee</last></by><style>Was<i>ser</i></style><media:x>undeclared</media:x></item></channel></rss>`;

test.each([
  ['item > title', ['Pots & <b> & pans']],
  ['Title', ['Upper']],
  ['Title, pubDate', ['Upper', '4 Mar 2026']],
  ['pubdate, TITLE', []],
  ['link', ['/1?a=1&copy=2']],
  ['note + link', ['/1?a=1&copy=2']],
  ['dc|creator', ['Ann', 'Bo']],
  ['alias\\:creator', ['Ann', 'Bo']],
  ['*|creator', ['Ann', 'Bo']],
  ['dc|*', ['Ann', 'Bo']],
  ['creator, |creator', []],
  ['media|x', ['undeclared']],
  ['item::attr(Id), atom|link::attr(href)', ['/self', 'a']],
  ['[id=b][dc|id=c][*|id=c] by', ['Ann Lee']],
  ['[ID], [id=a]', []],
  ['style', ['Wasser']],
])('%s in a feed', (selector, expected) => {
  expect(texts(parse(FEED).css(selector))).toEqual(expected);
  expect(texts(parse(Buffer.from(FEED)).css(selector))).toEqual(expected);
});

test('nodes have their names, namespaces and markup as written', () => {
  const doc = parse(FEED);
  const [creator] = doc.xpath('//dc:creator[2]');
  expect([creator.name, creator.namespace, creator.evaluate('name()')]).toEqual(['creator', 'urn:dc', 'alias:creator']);
  expect([doc.pageType, doc.title, doc.errors, doc.css('item')[0].attrs]).toEqual([
    'xml',
    'Log',
    [],
    { Id: 'a', id: 'b', 'dc:id': 'c' },
  ]);
  expect(doc.css('note, by').flatMap((node) => [node.outerHTML, node.innerHTML])).toEqual([
    ...['<note/>', ''],
    ...['<by><first>Ann</first><last>Lee</last></by>', '<first>Ann</first><last>Lee</last>'],
  ]);
  const atom = xml('<feed xmlns:a="urn:a" xmlns="urn:a"><entry x=">"><div xmlns="urn:x">b</div></entry></feed>');
  expect(atom.xpath('/feed/a:entry/div').map((node) => node.namespace)).toEqual(['urn:x']);
  expect(atom.css('entry')[0].innerHTML).toBe('<div xmlns="urn:x">b</div>');
  expect(() => parse('<p>').css('dc|creator')).toThrow(QueryError);
});

test('`html` reads the markup in a feed or a reply', () => {
  const feed = '<rss><item><description><![CDATA[<p>A &amp; <a href="/b">B</a></p>]]></description></item></rss>';
  const posts = compile({ each: 'item', fields: { body: { css: 'description', html: 'markdown' } } });
  expect(posts.extract(feed, { url: 'https://blog.test/feed' })).toEqual([{ body: 'A & [B](https://blog.test/b)' }]);
  const titles = compile({ each: '$[*]', fields: { title: { path: '$.title', html: 'text' } } });
  const reply = '[{"title": "<b>A</b> &#8211; B"}, {"title": null}, {"title": 7}]';
  expect(titles.extract(reply).map(({ title }) => title)).toEqual(['A – B', null, 7]);
  expect(() => compile({ fields: { body: { html: 'text' } } })).toThrow('take: html');
});

test('a recipe reads a feed', () => {
  const recipe = compile({
    each: 'item',
    fields: { by: './dc:creator', on: { css: 'pubDate', as: 'date' }, id: '@id' },
  });
  expect(recipe.extract(FEED)).toEqual([{ by: 'Ann', on: '2026-03-04', id: 'b' }]);
});

test.each([
  ['\n <?xml version="1.0"?><a>b</a>', 'b'],
  ['<br />\n<b>Notice</b>: a <i> b<?xml version="1.0"?><a>b</a><br />junk', 'b'],
  ['<a>R&D &eacute;&#233; 1 < 2 &unknown;</a>', 'R&D éé 1 < 2 &unknown;'],
  ['<a><p>b<br>c</br></a>', 'bc'],
  ['<a x=1 y>b<c x=1/>d</a>', 'bd'],
  ['<a><![CDATA[]]]]><![CDATA[>]]>\r\n</a>', ']]>\n'],
  [
    '<!DOCTYPE a SYSTEM "a.dtd" [<!-- > --><!ENTITY é "<b>&f;</b>"><!ENTITY f \'"x"\'>]><a t="&f;">&é;<![CDATA[&f;]]></a>',
    '"x"&f;',
  ],
])('%j has one reading', (text, expected) => {
  expect(xml(text).css('a')[0].textContent).toBe(expected);
});

test.each([
  ['<a>\n<b>é</a>', 'line 2, column 5: expected </b>, but found </a>'],
  ['<a><b>c</b>', 'line 1, column 12: it ends inside <a>'],
  ['<a><b c', 'it ends inside the tag <b>'],
  ['<a></a', 'it ends inside an end tag'],
  ['<a b="c></a>', 'column 6: this attribute value never ends'],
  ['<a b="c" <d/></a>', 'lacks its ">"'],
  ['<a><![CDATA[b</a>', 'this CDATA section never ends'],
  ['<a><!-- b</a>', 'this comment never ends'],
  ['Not found', 'it has no element'],
  ['<!DOCTYPE a [<!ENTITY e SYSTEM "secret.txt">]><a>&e;</a>', 'external entity &e;'],
])('%j is refused', (text, message) => {
  expect(() => xml(text)).toThrow(InputError);
  expect(() => xml(text)).toThrow(message);
});

test('entities expand only so far', () => {
  const levels = Array.from({ length: 12 }, (_, n) => `<!ENTITY e${n + 1} "${`&e${n};`.repeat(10)}">`);
  expect(() => xml(`<!DOCTYPE a [<!ENTITY e0 "ha">${levels.join('')}]><a>&e12;</a>`)).toThrow(LimitError);
  expect(() => xml('<!DOCTYPE a [<!ENTITY e "&e;">]><a>&e;</a>')).toThrow(LimitError);
});

test.each([
  [Buffer.from('<?xml version="1.0" encoding="windows-1251"?><a>\xc4\xe0<!--<meta charset=gbk>--></a>', 'latin1'), {}],
  [Buffer.from('<?xml version="1.0" encoding="utf-16"?><a>Да<meta charset="gbk"/></a>'), {}],
  [Buffer.from('\ufeff<?xml version="1.0" encoding="utf-16"?><a>Да</a>', 'utf16le'), {}],
  [Buffer.from('<?xml version="1.0" encoding="gbk"?><a>Да</a>'), { contentType: 'text/xml; charset=utf-8' }],
])('the encoding of case %#', (bytes, options) => {
  const doc = parse(bytes, options);
  expect([doc.pageType, doc.text]).toEqual(['xml', 'Да']);
});

const name = fc.constantFrom('a', 'A', 'ab', 'title', 'script', 'br', 'é', 'x:a', 'a-b.c');
const words = (...parts) =>
  fc
    .array(fc.constantFrom('a', ' ', '\n', '\r\n', '\t', 'é', '庭', '&amp;', '&#10;', '&lt;', ...parts))
    .map((all) => all.join(''));
const { element } = fc.letrec((tie) => ({
  element: fc
    .tuple(name, fc.dictionary(name, words('>', '/', "'"), { maxKeys: 3 }), fc.array(tie('content'), { maxLength: 4 }))
    .map(([tag, attributes, content]) => {
      const start =
        tag +
        Object.entries(attributes)
          .map(([key, value]) => `\n${key} ="${value}"`)
          .join('');
      return content.length === 0 ? `<${start}/>` : `<${start}>${content.join('')}</${tag} >`;
    }),
  content: fc.oneof(
    { maxDepth: 4 },
    words('"'),
    words('<a>', ']').map((text) => `<![CDATA[${text}]]>`),
    words('<a>').map((text) => `<!--${text}--><?pi ${text}?>`),
    tie('element'),
  ),
}));

function bySaxes(text) {
  const events = [];
  const parser = new SaxesParser();
  const addText = (piece) => piece && events.push(typeof events.at(-1) === 'string' ? events.pop() + piece : piece);
  parser.on('opentag', ({ name, attributes }) => events.push([name, { ...attributes }]));
  parser.on('closetag', () => events.push([]));
  parser.on('comment', (comment) => events.push({ comment }));
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.write(text).close();
  return events;
}

function eventsOf(node) {
  if (node.type === 'element') return [[node.evaluate('name()'), node.attrs], ...node.childNodes.flatMap(eventsOf), []];
  return { text: [node.textContent], comment: [{ comment: node.textContent }] }[node.type] ?? [];
}

test('well-formed XML is read as saxes reads it, and is refused once cut short', () => {
  const property = fc.property(element, fc.nat(), (text, cut) => {
    for (const doc of [xml(text), parse(text, { type: 'xml' })])
      expect(eventsOf(doc.children[0])).toEqual(bySaxes(text));
    expect(() => xml(text.slice(0, cut % text.length))).toThrow(InputError);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('deep and wide documents take no stack', () => {
  expect(xml(`${'<a>'.repeat(50_000)}b${'</a>'.repeat(50_000)}`).text).toBe('b');
  const attributes = Array.from({ length: 500 }, (_, n) => `a${n}="${n}"`);
  expect(xml(`<a ${attributes.join(' ')}/>`).children[0].attr('a499')).toBe('499');
});
