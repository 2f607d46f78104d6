import { expect, test } from 'vitest';
import { LimitError, parse, tableColumns, tableRecords, tables } from '../../dist/index.js';

const first = (rows, options) => tables(parse(`<table>${rows}</table>`), options)[0];
const drawn = ({ rows }) => rows.map((row) => row.join(',')).join('|');

test.each([
  ['<tr><td colspan=0>a<td>b', 'a,b'],
  ['<tr><td colspan=" 2px">a<td colspan=-2 rowspan=x>b<td colspan=1.9 rowspan="">c<tr><td>d', 'a,a,b,c|d,,,'],
  ['<tbody><tr><td rowspan=0>a<td>b<tr><td>c<tbody><tr><td>d<td>e', 'a,b|a,c|d,e'],
  ['<thead><tr><td rowspan=9>a<td>b<tbody><tr><td>c<td rowspan=9>d', 'a,b|c,d'],
  ['<tfoot><tr><td>f<tbody><tr><td>b<thead><tr><td>h', 'h|b|f'],
  ['<tr><td>a<td>b<td rowspan=2>c<tr><td>d', 'a,b,c|d,,c'],
  ['<tr><td>a<td rowspan=2>b<tr><td colspan=3>c<td>d', 'a,b,,|c,b,c,d'],
  ['<tr><td rowspan=2>a<tr></tr><tr></tr><tr><td>b', 'a|a|b'],
  ['<tr><td rowspan=2>a<td>b<tr hidden><td>x<tr><td style="display: none">x<td>c<tbody hidden><tr><td>x', 'a,b|a,c'],
  ['<form><tr><td>&nbsp;<td> a&nbsp;\nb </td><script>x</script></tr></form>', ',a b'],
  ['', ''],
])('lays out %s', (rows, expected) => {
  expect(drawn(first(rows))).toBe(expected);
});

test('keeps hidden rows on request', () => {
  expect(drawn(first('<tr><td>a<tr hidden><td>b', { includeHidden: true }))).toBe('a|b');
});

test('a nested table is a table of its own, and adds no rows to the outer one', () => {
  const html = '<table><tr><td>a<td><table><caption>In<br>ner</caption><tr><td>b<td>c<tr><td>d</table></table>';
  expect(tables(parse(html)).map((table) => [table.caption, drawn(table)])).toEqual([
    [null, 'a,In ner b c d'],
    ['In ner', 'b,c|d,'],
  ]);
});

test.each([
  ['<thead><tr><td>a<tr><td>b<tbody><tr><th>c', 2],
  ['<thead></thead><tr><td><th>a<tr><th>b<td>c', 1],
  ['<tr><th rowspan=2>a<th colspan=2>b<tr><th>c<th>d<tr><td>e', 2],
  ['<tr><th>a<th>b<tr><th colspan=2>section<tr><td>c<td>d', 1],
  ['<tr><th>a<th>b<tr><th>c<th>d', 1],
  ['<tr><th>key<td><tr><th>key<td>value', 0],
  ['<tr><th scope=row>a<tr><td>b', 0],
  ['<tr><td>a<tr><th>b', 0],
])('counts the header rows of %s', (rows, expected) => {
  expect(first(rows).headerRows).toBe(expected);
});

test.each([
  ['<tr><th colspan=3>Title<tr><th rowspan=2>a<th colspan=2>b<tr><th>c<th>d<tr><td>1', ['a', 'b / c', 'b / d']],
  ['<tr><th>a<th><th>a<th>a 2<th>a<tr><td>1', ['a', 'column 2', 'a 3', 'a 2', 'a 4']],
  ['<tr><td>1<td>2', ['column 1', 'column 2']],
])('names the columns of %s', (rows, expected) => {
  expect(tableColumns(first(rows))).toEqual(expected);
});

test('records keep any name, and leave out a repeated header', () => {
  const header = '<tr><th>__proto__<th>n';
  const records = tableRecords(first(`${header}<tr><td>a<td>01${header}<tr><td>b`));
  expect(JSON.stringify(records)).toBe('[{"__proto__":"a","n":"01"},{"__proto__":"b","n":""}]');
});

test('the text that nested tables repeat counts towards the limit', () => {
  const doc = parse(`${'<table><td>'.repeat(50)}${'a'.repeat(3200)}`);
  expect(() => tables(doc, { maxSpanCells: 1000 })).toThrow(LimitError);
});

test('spans are clamped as in a browser', () => {
  expect(first('<tr><td colspan=99999999999 rowspan=99999999999>a').rows).toEqual([Array(1000).fill('a')]);
});

test.each([
  ['spans', `<tr><td colspan=1000 rowspan=0>a${'<tr>'.repeat(9000)}`],
  ['padding', `<tr>${'<td>'.repeat(3000)}${'<tr><td>'.repeat(3000)}`],
  ['a long text', `<tr><td colspan=1000 rowspan=0>${'a'.repeat(100_000)}<tr>`],
])('a table that %s would blow up is refused, and the others survive', (_, rows) => {
  const doc = parse(`\n<table>${rows}</table><table><td>ok</table>`);
  expect(() => tables(doc)).toThrow(LimitError);
  const problems = [];
  expect(tables(doc, { onProblem: (problem) => problems.push(problem) }).map(drawn)).toEqual(['', 'ok']);
  expect(problems).toMatchObject([{ line: 2, message: expect.stringContaining('maxSpanCells') }]);
});

test('a repeated value counts as a cell for each 32 characters', () => {
  const read = (length) => () => tables(parse(`<table><td colspan=2>${'x'.repeat(length)}`), { maxSpanCells: 1 });
  expect(read(32)()[0].rows[0]).toHaveLength(2);
  expect(read(33)).toThrow(LimitError);
});

test('a cell without text has the alt of its images', () => {
  const cells = [
    '<a href=x><img alt=" Yes "></a>',
    '<img alt=DE> <img alt=""><img alt=FR><img alt=x hidden>',
    '<img alt=Flag> Peru',
    '<img alt=No><noscript><img alt=No></noscript>',
    '<img src=x>',
  ];
  expect(tables(parse(`<table><td>${cells.join('<td>')}`))[0].rows).toEqual([['Yes', 'DE FR', 'Peru', 'No', '']]);
});

test.each([
  ['<tr><td><b>A</b><td><p><strong>B</strong><sup>1</sup><tr><td>1<td>2', 1],
  ['<tr style="font-weight: 700"><td>A<td>B<tr><td>1<td>2', 1],
  ['<tr><td>&nbsp;<td><b>A</b><td><span style="font-weight:bold">B</span><tr><td><b>x</b><td>1<td>2', 1],
  ['<tr><td><b>A</b><td><b>B</b><tr><td><b>1</b><td><b>2</b><tr><td>3<td>4', 1],
  ['<tr><td colspan=2><b>Title</b><tr><td><b>A</b><td><b>B</b><tr><td>1<td>2', 2],
  ['<tr><th>A<th>B<tr><td><b>1</b><td><b>2</b><tr><td>3<td>4', 1],
  ['<tr><td colspan=2><b>Title</b><tr><td>1<td>2', 0],
  ['<tr><td><b>Name</b><td>Ann<tr><td><b>Age</b><td>7', 0],
  ['<tr><td><b>Name</b><td><tr><td><b>Age</b><td>7', 0],
  ['<tr><td><b>1</b><td><b>2</b><tr><td><b>3</b><td><b>4</b>', 0],
])('bold cells in %s make %i header rows', (rows, count) => {
  expect(tables(parse(`<table>${rows}</table>`))[0].headerRows).toBe(count);
});

test('a table in a shadow root is read, with the rows that React streams into another', () => {
  const doc = parse(
    '<x-y><template shadowrootmode=open><table><td>a</table></template></x-y>' +
      '<table><tbody><!--$?--><template id="B:0"></template><tr><td>wait</tr><!--/$--></table>' +
      '<table hidden><tbody id="S:0"><tr><td>b</table><script>$RC("B:0","S:0")</script>',
  );
  expect(tables(doc).flatMap(({ rows }) => rows)).toEqual([['a'], ['b']]);
});
