import { expect, test } from 'vitest';
import { jsonLd } from '../../src/extractors/json-ld.ts';
import { parse } from '../../src/index.ts';

const block = (json, type = 'application/ld+json') => `<script type="${type}">${json}</script>`;

function read(html) {
  const problems = [];
  return { values: jsonLd(parse(html), (problem) => problems.push(problem)), problems };
}

test.each([
  ['[{"a":1},{"a":2}]', [{ a: 1 }, { a: 2 }]],
  ['{"@graph":[{"a":1}]}', [{ '@graph': [{ a: 1 }] }]],
  ['{"a":"x &amp; y","b":[{"c":"&#039;&eacute;&quot;"}]}', [{ a: 'x & y', b: [{ c: `'é"` }] }]],
  ['{"a":"x \\u0026amp; y"}', [{ a: 'x & y' }]],
  ['{"a":"/?x&copy=1&amp;y; R&D;","b":"<p>1 &lt; 2</p>"}', [{ a: '/?x&copy=1&y; R&D;', b: '<p>1 &lt; 2</p>' }]],
  [' \n', []],
  ['<!-- {"a":1} -->', [{ a: 1 }]],
  ['<!-- by a plugin -->{"a":1}', [{ a: 1 }]],
  ['<!--\n{"a":1}\n//-->', [{ a: 1 }]],
  ['//<![CDATA[\n{"a":1}\n//]]>', [{ a: 1 }]],
  ['// <![CDATA[ {"a":1} // ]]>', [{ a: 1 }]],
  ['<![CDATA[[{"a":[[1]]}]]]>', [{ a: [[1]] }]],
  ['\ufeff{\u00a0"a":1};', [{ a: 1 }]],
  ['{"a":"http://x/*y*/", // note\n /* more */ "b":2}', [{ a: 'http://x/*y*/', b: 2 }]],
  ['{"a":[1,2,],"b":",]",}', [{ a: [1, 2], b: ',]' }]],
  ['{"a":"x"\n"b":{} "c":1}', [{ a: 'x', b: {}, c: 1 }]],
  ['{"a":"one\r\n\ttwo"}', [{ a: 'one\n\ttwo' }]],
  ['{&quot;a&quot;:&quot;x &amp; y&quot;}', [{ a: 'x & y' }]],
  ['{"a":1}{"a":2},\n{"a":3}', [{ a: 1 }, { a: 2 }, { a: 3 }]],
  ['{"a":1}}', [{ a: 1 }]],
  [`{a:'it\\'s "so"', @type:'T', b:True}`, [{ a: `it's "so"`, '@type': 'T', b: true }]],
  ['{"a":"C:\\docs \\x26 \\u00e9\\\\"}', [{ a: 'C:\\docs & é\\' }]],
  ['{"a":"a 5" pot","b":"the "Best""}', [{ a: 'a 5" pot', b: 'the "Best"' }]],
])('reads %j', (json, values) => {
  expect(read(block(json))).toEqual({ values, problems: [] });
});

test.each([
  'oops',
  '"text"',
  '{"a": oops}',
  '{"a": {{price}}}',
  '{"a":,"b":1}',
  '{"a":1,299}',
  '{"a": 12',
  '{"a":"cut of',
  '{"a":"open, "b":"x"}',
  '{"a":1},"b":2}',
  'var data = load({"a":1})',
])('reports %j and keeps the next block', (json) => {
  expect(read(`\n${block(json)}${block('{"ok":true}')}`)).toEqual({
    values: [{ ok: true }],
    problems: [{ message: expect.stringContaining('JSON-LD block cannot be read'), line: 2, column: 1 }],
  });
});

test('reports a block that nests too deep to be written out', () => {
  const { values, problems } = read(block(`{"a":${'['.repeat(50_000)}${']'.repeat(50_000)}}`));
  expect([values.length, problems.length]).toEqual([0, 1]);
});

test('knows the type in any case and with parameters, and no other', () => {
  const html = block('{"a":1}', ' Application/LD+JSON; charset=utf-8') + block('{"a":2}', 'application/json');
  expect(read(html).values).toEqual([{ a: 1 }]);
});
