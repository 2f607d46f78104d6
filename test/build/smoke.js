// Uses each part of the core, with nothing but standard JavaScript, so that any runtime can run it.
const url = 'https://shop.example/plants/';
const bytesOf = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));
const textOf = (bytes) => String.fromCharCode(...bytes);

const PAGE = `<title>Caf&eacute; 庭</title><h1>Ferns &amp; mosses</h1><script><!-- a<b --></script>
<svg><![CDATA[1<2]]></svg><ul><li><a href=fern>Fern</a> <b>7.50</b><li><a href=moss>Moss</a> <b>2</b></ul>
<table><tr><th>Size<tr><td>L</table><script type=application/ld+json>{"sku":"F1"}</script><script>var stock = { left: 3 }</script>`;
const SHIFT_JIS = '<meta charset=shift_jis><a href="?q=\x92\xeb">\x92\xeb</a>';

export const EXPECTED = {
  title: 'Café 庭',
  css: ['Fern', 'Moss'],
  xpath: 9.5,
  cdata: '1<2',
  wide: '<p>庭\ud800 &lt;</p>',
  undeclared: ['café', 'café'],
  shiftJis: ['庭', `${url}?q=%92%EB`],
  streamed: '庭',
  table: [{ Size: 'L' }],
  truncate: '<p>One <b>two…</b></p>',
  clean: '<p>a</p>',
  rewrite: SHIFT_JIS.replace('>\x92\xeb<', '>\x93\xfa<'),
  linkify: '<p><a href="https://shop.example/">https://shop.example/</a>',
  records: [
    { name: 'Fern', price: 7.5, url: `${url}fern` },
    { name: 'Moss', price: 2, url: `${url}moss` },
  ],
  data: [{ sku: 'F1', left: 3, heading: 'Ferns' }],
  mistake: 'QueryError',
};

export function smoke(core) {
  const { clean, compile, EventParser, links, parse, rewrite, tableRecords, tables, truncate } = core;
  const bytes = new TextEncoder().encode(PAGE);
  const page = parse(bytes, { url });
  const japanese = parse(bytesOf(SHIFT_JIS).buffer, { url });
  const events = [];
  const parser = new EventParser((event) => events.push(event));
  for (const byte of bytesOf(SHIFT_JIS)) parser.write(Uint8Array.of(byte));
  parser.end();
  const listing =
    "each: li\nfields: { name: a, price: { css: b, as: number }, url: { css: 'a::attr(href)', as: url } }";
  const data = {
    sku: { jsonld: '$.sku' },
    left: [{ variable: 'stock', path: '$.left' }],
    heading: { regex: '<h1>(\\w+)' },
  };
  return {
    title: page.title,
    css: page.css('li > a').map((node) => node.text),
    xpath: page.evaluate('sum(//b)'),
    cdata: page.css('svg')[0].textContent,
    wide: parse('<p>庭\ud800 &lt;').css('p')[0].outerHTML,
    undeclared: ['caf\xc3\xa9', 'caf\xe9'].map((text) => parse(bytesOf(text)).text),
    shiftJis: [japanese.text, links(japanese)[0].url],
    streamed: events.map((event) => event.text ?? '').join(''),
    table: tableRecords(tables(page)[0]),
    truncate: truncate('<p>One <b>two three</b>', { words: 2 }),
    clean: clean('<p>a<script>b()</script>', { safe: true }),
    rewrite: textOf(rewrite(bytesOf(SHIFT_JIS), (editor) => editor.setText('a', '日'))),
    linkify: rewrite('<p>https://shop.example/', (editor) => editor.linkify()),
    records: compile(listing).extract(bytes, { url }),
    data: compile({ fields: data }).extract(bytes),
    mistake: thrownBy(() => page.css('a[')).name,
  };
}

function thrownBy(work) {
  try {
    return work();
  } catch (error) {
    return error;
  }
}
