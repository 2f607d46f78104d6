import { expect, test } from 'vitest';
import { compile } from '../../dist/index.js';
import { mistakeIn, run } from './helpers.js';

const rowsOf = (script, page, options) => run(script, page, options).records.map(Object.values);

const TIMETABLE = `loop                        -- each table
   search <tbody>
   loop                     -- each sailing
      search <!-- sailing -->   -- a comment in the page is no comment here
      get <td class="from">  ** </td>
      get <td class="to">    ** <
      get <h4> ** </h4>
      get <p>( ** )
      next
   until </tbody>
until </html>`;
const sailing = (from, to) =>
  `<!-- sailing --><tr><td class="from">${from}</td><td class="to">${to}<br></td><h4>9:00</h4><p>(daily)</p></tr>\n`;
const PAGE = `<html><tbody>${sailing('Åbo', 'Visby')}${sailing('Old\n\t  Quay', 'A&amp;B')}</tbody>
<tbody></tbody><tbody>${sailing('Kiel', 'Oslo')}</tbody></html>${sailing('not', 'this')}`;

test.each([
  ['a string', PAGE],
  ['UTF-8 with CRLF', Buffer.from(PAGE.replaceAll('\n', '\r\n'))],
  ['windows-1252', Buffer.from(PAGE, 'latin1')],
])('nested loops read the rows of several tables from %s', (_, page) => {
  const { records, warnings } = run(TIMETABLE, page);
  expect(warnings).toEqual([]);
  expect(records[0]).toEqual({ field1: 'Åbo', field2: 'Visby', field3: '9:00', field4: 'daily' });
  expect(records.map(({ field1, field2 }) => `${field1}/${field2}`)).toEqual([
    'Åbo/Visby',
    'Old Quay/A&amp;B',
    'Kiel/Oslo',
  ]);
});

test('it builds no tree, and its columns depend on the page', () => {
  expect(compile(TIMETABLE)).toMatchObject({ syntax: 'cursor', columns: undefined, defaultFormat: 'semicolon' });
  const explosive = `${Array.from({ length: 99 }, (_, id) => `<p><b id=${id}>`).join('')}${PAGE}`;
  expect(() => run({ fields: { a: 'a' } }, explosive, { maxNodes: 0 })).toThrow('nodes');
  expect(rowsOf(TIMETABLE, explosive, { maxNodes: 0 })).toHaveLength(3);
});

test('insert, a last row without next, strings beyond ASCII, and entities on request', () => {
  const script = 'insert a--b -- note\nsearch é\nget « ** »';
  expect(rowsOf(script, Buffer.from('«no» é «x &lt; y»'), { decodeEntities: true })).toEqual([['a--b', 'x < y']]);
});

test('a loop ends past its until string, or at the end of the page', () => {
  const script = 'loop\nget <i> ** </i>\nuntil <hr>\nget <i> ** </i>';
  expect(rowsOf(script, '<hr><i>1</i>')).toEqual([['1']]);
  expect(run(script, '<i>1</i><i>2</i>').warnings[0].message).toContain('line 4 of the script');
});

test('a failed get keeps the finished rows, and names both places', () => {
  const { records, warnings } = run(
    'loop\n search <li>\n get <b> ** </b>\n next\nuntil </ul>',
    '<li><b>1</b>\n é<li>2',
  );
  expect(records).toEqual([{ field1: '1' }]);
  const message = 'line 3 of the script: get finds no "<b>" after line 2, column 7 of the page';
  expect(warnings).toMatchObject([{ kind: 'stopped', isFailure: true, message }]);
});

test.each([
  ['<li>1<li><b>2</b></ul>', ['"<li>"']],
  ['<li>1</ul><b>2</b>', ['"</ul>"']],
  ['<li><b>1</b><li><b>2</b></ul>', []],
])('a get that leaves its row warns: %s', (page, passed) => {
  const { warnings } = run('loop\nsearch <li>\nget <b> ** </b>\nnext\nuntil </ul>', page);
  expect(warnings).toMatchObject(passed.map((text) => ({ kind: 'swallowed', message: expect.stringContaining(text) })));
});

test('explain names the line of each get', () => {
  expect(compile(TIMETABLE).explain(Buffer.from(PAGE))[1].values[0]).toMatchObject({
    field: 'field1',
    rule: 'line 5: get <td class="from"> ** </td>',
    source: { line: 2, column: 38 },
  });
});

test.each([
  ['serach <b>\nnext', 1, 'did you mean "search"'],
  ['search a\nget <b> * </b>', 2, '**'],
  ['loop\nsearch a', 1, 'no until'],
  ['search a\nuntil b', 2, 'no loop'],
  ['loop\ninsert a\nuntil b', 1, 'never move'],
])('%j is refused', (script, line, message) => {
  expect(mistakeIn(script)).toMatchObject({ line, message: expect.stringContaining(message) });
});

test('a script may look for the mark of a chunk', () => {
  expect(rowsOf('search a:\nget <|> ** .', 'a: <|>x.')).toEqual([['x']]);
});
