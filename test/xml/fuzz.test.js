import fc from 'fast-check';
import { query } from 'jsonpath-rfc9535';
import { expect } from 'vitest';
import { compile, InputError, parse, RecipeError } from '../../dist/index.js';
import { closedJson, closedXml } from '../../src/net/close-truncated.ts';
import { damaged, fuzz } from '../support/fuzz.js';

const FEEDS = [
  '<?xml version="1.0" encoding="utf-8"?><rss xmlns:dc="urn:dc"><item a="1>" b=\'é\'><dc:by>庭 &amp; &#x41;</dc:by><c/></item></rss>',
  '<!DOCTYPE a [<!ENTITY e "<b>x</b>"><!ENTITY f "&e;&e;"><!ATTLIST a k ID #IMPLIED>]><a k="1">&f;<!-- c --><?p d?></a>',
  '<feed xmlns="urn:atom"><entry xml:base="/x/"><title><![CDATA[<b> ]] ]]></title><p>one<br>two</entry></feed>',
];
const XML_PIECES = [
  ...'<>/&;"\'=[]!?-: \n\r\0é😀',
  '<a',
  '</a>',
  '<![CDATA[',
  ']]>',
  '<!--',
  '-->',
  '&f;',
  '&#0;',
  '&#xD800;',
];
const MORE_XML_PIECES = [
  '<!DOCTYPE',
  '<!ENTITY e "&f;">',
  ' xmlns="u"',
  ' xmlns:="',
  ' xmlns:dc=""',
  '<dc:',
  '<template>',
  '<p>',
];
const JSON_PIECES = [...'{}[],:"\\-+.e0 \n\t\0é', '\\u12', 'null', '12345678901234567890', '"__proto__":'];

/** The result, or nothing if the page is refused with a reason. */
function unlessRefused(read, reason) {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    expect(error.message).toMatch(reason);
    return undefined;
  }
}

fuzz(
  'damaged XML is refused with its position, or is read alike from text and from bytes',
  fc.property(damaged(fc.constantFrom(...FEEDS), fc.constantFrom(...XML_PIECES, ...MORE_XML_PIECES)), (given) => {
    const text = given.toWellFormed();
    const read = (page) => () => {
      const document = parse(page, { type: 'xml', encoding: 'utf-8' });
      const nodes = document.xpath('//node() | //@*').map((node) => [node.name, node.textContent, node.outerHTML]);
      return [document.text, document.title, document.css('*|by, a').length, nodes];
    };
    const reason = /^broken XML at line \d+, column \d+|entit/;
    expect(unlessRefused(read(Buffer.from(text)), reason)).toEqual(unlessRefused(read(text), reason));
  }),
  500,
);

const jsonPath = damaged(
  fc.constantFrom('$', '$.a', '$[0].a[*]', '$[*]', '$[1][0]', '$..a', '$[?@.a > 1]', "$['a'][-1:]"),
  fc.constantFrom(...'$.[]*0a ', '', '', '', '.length', '[01]', '.__proto__'),
);
const { data } = fc.letrec((tie) => ({
  data: fc.oneof(
    { maxDepth: 3 },
    fc.jsonValue({ maxDepth: 1 }),
    fc.array(tie('data'), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom('a', 'b', '0', 'length'), tie('data')),
  ),
}));
const EMBEDDED = compile({
  fields: { mended: { css: 'script[type]', take: 'raw', as: 'json' }, state: { variable: 'state', path: '$' } },
});
// Long integers are strings on one side.
const rounded = (value) =>
  JSON.stringify(value, (_, one) => (typeof one === 'string' && /^-?\d{16,}$/.test(one) ? Number(one) : one));

function expectPathToAgreeWithLibrary(path, text) {
  let recipe;
  try {
    recipe = compile({ fields: { value: { path } } });
  } catch (error) {
    if (error instanceof RecipeError) return;
    throw error;
  }
  const expected = query(JSON.parse(text), path.trim()).find((value) => value !== null) ?? null;
  expect(rounded(recipe.extract(text, { type: 'json', onWarning() {} })[0].value)).toBe(rounded(expected));
}

fuzz(
  'damaged JSON is refused, or is read as JSON.parse reads it: as a page, by a path and inside HTML',
  fc.property(
    damaged(
      data.map((value) => JSON.stringify([value])),
      fc.constantFrom(...JSON_PIECES),
    ),
    jsonPath,
    (text, path) => {
      const page = `<script type=application/json>${text}</script><script>var state = ${text};</script>`;
      const [{ mended, state }] = EMBEDDED.extract(page, { onWarning() {} });
      const got = unlessRefused(() => parse(text, { type: 'json' }).json, /^broken JSON at line \d+, column \d+/);
      if (got === undefined) return void expect(() => JSON.parse(text)).toThrow();
      const expected = rounded(JSON.parse(text));
      expect(rounded(got)).toBe(expected);
      expectPathToAgreeWithLibrary(path, text);
      if (/<[!/]/.test(text) || !Array.isArray(got)) return;
      expect([rounded(mended), rounded(state)]).toEqual([expected, expected]);
    },
  ),
  300,
);

fuzz(
  'JSON and XML that are cut anywhere inside their root can be closed',
  fc.property(fc.json({ maxDepth: 3 }), fc.constantFrom(FEEDS[0], FEEDS[2]), fc.nat(), (json, feed, cut) => {
    const list = `[${json}]`;
    expect(JSON.parse(closedJson(list.slice(0, 1 + (cut % list.length))))).toBeInstanceOf(Array);
    const start = feed.indexOf('>', feed.indexOf('xmlns')) + 1;
    const closed = closedXml(feed.slice(0, start + (cut % (feed.length - start + 1))));
    expect(parse(closed, { type: 'xml' }).xpath('/*')).toHaveLength(1);
  }),
  500,
);
