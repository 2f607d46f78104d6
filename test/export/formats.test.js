import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { parquetMetadata } from 'hyparquet';
import { describe, expect, test } from 'vitest';
import { exportBatches, exportRecords } from '../../src/export/index.ts';
import { temporaryFolder } from '../support/folder.js';
import { readCsv, readExcel, readParquet, readSqlite, readXml } from './read-back.js';

const RECORDS = [
  { name: 'Lamp, "large"\r\nnew', price: 12.5, count: 3, sold: true, tags: ['a', 'b'] },
  { name: '灯 😀 <b>&amp;', price: -5, count: null, sold: false, tags: [], maker: { city: 'Graz' } },
];
const COLUMNS = ['name', 'price', 'count', 'sold', 'tags', 'maker'];

async function exported(name, records, options) {
  const file = path.join(temporaryFolder(), name);
  const warnings = [];
  const result = await exportRecords(records, { file, onWarning: (message) => warnings.push(message), ...options });
  return { ...result, warnings, text: fs.readFileSync(file, 'utf8') };
}

const many = (length) => Array.from({ length }, (_, id) => ({ id, text: `é${id}`.repeat(20) }));

test('JSON Lines and JSON hold the records as they are', async () => {
  const { text, count } = await exported('a.jsonl', RECORDS);
  expect(text.trimEnd().split('\n').map(JSON.parse)).toEqual(RECORDS);
  expect(count).toBe(2);
  expect(JSON.parse((await exported('a.json', many(1000))).text)).toEqual(many(1000));
  expect(JSON.parse((await exported('a.json', [])).text)).toEqual([]);
});

describe('CSV and TSV', () => {
  test.each([
    ['a.csv', {}, ','],
    ['a.TSV', {}, '\t'],
    ['a.csv', { delimiter: ']', bom: true, columns: COLUMNS }, ']'],
  ])('%s with %j keeps a field that the first record lacks', async (name, options, delimiter) => {
    const { file, text } = await exported(name, RECORDS, options);
    expect(text.startsWith('\ufeff')).toBe(options.bom === true);
    expect(readCsv(file, { delimiter, bom: true })).toEqual([
      COLUMNS,
      [RECORDS[0].name, '12.5', '3', 'true', '["a","b"]', ''],
      [RECORDS[1].name, '-5', '', 'false', '[]', '{"city":"Graz"}'],
    ]);
  });

  test('any text comes back the same', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'a ,;"\r\n\t\0é😀=') });
    const records = fc.sample(fc.record({ a: text, b: text }), { seed: 1, numRuns: 2000 });
    const { file } = await exported('a.csv', records, { formulaGuard: false });
    expect(readCsv(file, { columns: true })).toEqual(records);
  });

  test('formulas stay text, in names too, and numbers stay numbers', async () => {
    const formulas = ['=1+1', '+A1', '-2+3', '@SUM(A1)', '\t=1', ' =1', '＝1', '-5+cmd|x', '--1'];
    const harmless = ['-5', '+5', '-1,299.50', '-.5', '-1e-7', '-20%', '-$5', '-5 €', '-', 'a=b', -5];
    const records = [...formulas, ...harmless].map((value) => ({ '=name': value }));
    const { file } = await exported('a.csv', records);
    expect(readCsv(file).flat()).toEqual(["'=name", ...formulas.map((text) => `'${text}`), ...harmless.map(String)]);
  });

  test('a row of one empty field is not a blank line', async () => {
    expect((await exported('a.csv', [{ a: null }, {}])).text).toBe('a\n""\n""\n');
  });

  test('names that objects inherit are ordinary fields', async () => {
    const records = JSON.parse('[{"constructor":1,"__proto__":2},{}]');
    expect((await exported('a.csv', records)).text).toBe('constructor,__proto__\n1,2\n,\n');
  });

  test('no records give just the header', async () => {
    expect((await exported('a.csv', [], { columns: ['a', 'b'] })).text).toBe('a,b\n');
  });

  test('a field outside the given columns, and an impossible delimiter, are refused', async () => {
    await expect(exported('a.csv', RECORDS, { columns: COLUMNS.slice(0, -1) })).rejects.toThrow('field "maker"');
    await expect(exported('a.csv', RECORDS, { delimiter: '"' })).rejects.toThrow('`delimiter` must be');
  });
});

test('semicolon rows close each field and quote only where needed', async () => {
  const records = [
    { field1: 'a, b', field2: '-5' },
    { field1: 'x;y', field2: '=1', field3: '' },
  ];
  const { file, text } = await exported('a', records, { format: 'semicolon' });
  expect(text).toBe(`a, b;-5;\n"x;y";'=1;;\n`);
  expect(readCsv(file, { delimiter: ';', relaxColumnCount: true })[1]).toEqual(['x;y', "'=1", '', '']);
});

test('the vertical layout has a line for each value', async () => {
  const file = path.join(temporaryFolder(), 'a');
  const records = [{ title: 'a\tb\nc\\n', link: ['x', '=y'], none: null }];
  await exportBatches([{ source: 'http://a.example/', records }], { file, format: 'vertical' });
  expect(readCsv(file, { delimiter: '\t' })).toEqual([
    ['http://a.example/', 'title', 'a\\tb\\nc\\\\n'],
    ['http://a.example/', 'link', 'x'],
    ['http://a.example/', 'link', "'=y"],
  ]);
});

test('XML is well-formed whatever the names and values', async () => {
  const odd = { '1 "a"\n<': ']]>', xmlns: 'x', bad: 'a\0\x1b\ud800\uffff' };
  const { file, warnings } = await exported('a.xml', [...RECORDS, odd]);
  const [first, second, third] = readXml(file).children.map(({ children }) => children);
  expect(first[0]).toMatchObject({ name: 'name', text: RECORDS[0].name });
  expect(first[4].children).toMatchObject([{ name: 'item', text: 'a' }, { text: 'b' }]);
  expect(second).toMatchObject([
    { text: RECORDS[1].name },
    { text: '-5' },
    { attributes: { null: 'true' } },
    { text: 'false' },
    { children: [] },
    { children: [{ name: 'city', text: 'Graz' }] },
  ]);
  expect(third).toMatchObject([
    { name: 'field', attributes: { name: '1 "a"\n<' }, text: ']]>' },
    { name: 'field', attributes: { name: 'xmlns' } },
    { text: 'a\ufffd\ufffd\ufffd\ufffd' },
  ]);
  expect(warnings).toEqual([expect.stringContaining('4 in all')]);
});

describe('SQLite', () => {
  test('has typed columns', async () => {
    const { file } = await exported('a.db', RECORDS);
    expect(await readSqlite(file)).toMatchObject({
      columns: COLUMNS,
      values: [
        [RECORDS[0].name, 12.5, 3, 1, '["a","b"]', null],
        [RECORDS[1].name, -5, null, 0, '[]', '{"city":"Graz"}'],
      ],
    });
    const types = await readSqlite(file, 'SELECT typeof(price), typeof(count), typeof(sold) FROM records');
    expect(types.values[0]).toEqual(['real', 'integer', 'integer']);
  });

  test('takes any name and any text', async () => {
    const record = { 'x"); DROP TABLE records; --': '007', a: 'b\0c', A: "';", a_2: '\ud800', 'n\0': 1, '': 2 };
    const { file, warnings } = await exported('a.sqlite', [record]);
    const { columns, values } = await readSqlite(file);
    expect(columns).toEqual(['x"); DROP TABLE records; --', 'a', 'A_3', 'a_2', 'n\ufffd', '']);
    expect(values[0]).toMatchObject(['007', expect.anything(), "';", '\ufffd', 1, 2]);
    expect((await readSqlite(file, 'SELECT hex(a) FROM records')).values).toEqual([['620063']]);
    expect(warnings).toHaveLength(2);
  });

  test('keeps every row in order, and has its table without any', async () => {
    expect((await readSqlite((await exported('a.db', many(1234))).file)).values).toEqual(many(1234).map(Object.values));
    const { file } = await exported('a.db', [], { columns: ['a'] });
    expect((await readSqlite(file, 'SELECT count(a) FROM records')).values).toEqual([[0]]);
  });
});

describe('Excel', () => {
  test('has typed cells, and formulas are text', async () => {
    const { file } = await exported('a.xlsx', [...RECORDS, { name: '=1+1', price: ' 007 ' }]);
    expect(await readExcel(file)).toEqual([
      COLUMNS,
      [RECORDS[0].name, 12.5, 3, true, '["a","b"]', null],
      [RECORDS[1].name, -5, null, false, '[]', '{"city":"Graz"}'],
      ['=1+1', ' 007 ', null, null, null, null],
    ]);
  });

  test('control characters and text that looks like their escapes come back', async () => {
    const [, [cell]] = await readExcel((await exported('a.xlsx', [{ a: 'a\x1b_x0041_' }])).file);
    expect(cell).toBe('a\x1b_x0041_');
  });

  test('a value too long for a cell goes on in the next', async () => {
    const long = '😀'.repeat(40_000);
    const { file, warnings } = await exported('a.xlsx', [{ long, after: 1 }]);
    const [header, row] = await readExcel(file);
    expect(header).toEqual(['long', 'long (part 2)', 'long (part 3)', 'after']);
    expect(row.pop()).toBe(1);
    expect(row.join('')).toBe(long);
    expect(row[0].length).toBe(32_766);
    expect(warnings).toHaveLength(1);
  });

  test('columns go on past Z', async () => {
    const record = Object.fromEntries(Array.from({ length: 800 }, (_, at) => [`c${at}`, at]));
    expect((await readExcel((await exported('a.xlsx', [record])).file))[1]).toEqual(Object.values(record));
  });

  test('one record more than a sheet holds is refused', async () => {
    await expect(exported('a.xlsx', Array(1_048_576).fill({}))).rejects.toThrow('at most 1048575 records');
  });
});

describe('Parquet', () => {
  test('has typed columns, and mixed values are text', async () => {
    const { file } = await exported('a.parquet', [
      { ...RECORDS[0], mixed: 1 },
      { ...RECORDS[1], mixed: 'a\0b' },
    ]);
    expect(await readParquet(file)).toEqual([
      { ...RECORDS[0], count: 3n, maker: null, mixed: '1' },
      { ...RECORDS[1], mixed: 'a\0b' },
    ]);
  });

  test('keeps every row over several row groups, and may have none', async () => {
    const rows = await readParquet((await exported('a.parquet', many(30_000))).file);
    expect(rows.map(({ id, text }) => id + text).join()).toBe(
      many(30_000)
        .map(({ id, text }) => id + text)
        .join(),
    );
    expect(await readParquet((await exported('a.parquet', [], { columns: ['a'] })).file)).toEqual([]);
  });
});

describe('choosing a format', () => {
  test('the option wins over the extension, and that over the default', async () => {
    expect((await exported('a.csv', [], { format: 'xml' })).format).toBe('xml');
    expect((await exported('a.csv', [], { defaultFormat: 'xml' })).format).toBe('csv');
    expect(await exported('a.txt', [], { defaultFormat: 'xml' })).toMatchObject({ format: 'xml', warnings: [] });
    expect((await exported('a.dat', [])).warnings).toEqual([expect.stringContaining('.dat')]);
  });

  test('the extension of a format that is not written is refused, unless a format is chosen', async () => {
    await expect(exported('a.XLS', [])).rejects.toThrow('use .xlsx');
    await expect(exported('a.csv.zip', [])).rejects.toThrow('use .gz');
    expect((await exported('a.xls', [], { format: 'tsv' })).format).toBe('tsv');
  });

  test('.gz compresses the format before it', async () => {
    const { file } = await exported('a.csv.gz', [{ a: 1 }]);
    expect(gunzipSync(fs.readFileSync(file)).toString()).toBe('a\n1\n');
  });

  test('an unknown format, and an option that would be ignored, are refused', async () => {
    await expect(exported('a', [], { format: 'cvs' })).rejects.toThrow('use one of jsonl, json, csv');
    await expect(exported('a.json', [], { bom: true })).rejects.toThrow('`bom` does not apply');
  });

  test('an exporter of your own is handed the columns', async () => {
    const header = {
      name: 'header',
      extensions: ['.head'],
      needs: 'columns',
      async *write(_, { columns }) {
        yield columns.join(' ');
      },
    };
    expect((await exported('a.head', RECORDS, { exporters: [header] })).text).toBe(COLUMNS.join(' '));
  });
});

test.each(['csv', 'tsv', 'semicolon', 'vertical'])('guarded cells in %s get one notice', async (format) => {
  const records = [
    { a: '=1+1', b: '-5' },
    { a: '@home', b: '+43 1 234' },
  ];
  expect((await exported('a.txt', records, { format })).warnings).toEqual([expect.stringMatching(/3 cells.*"=1\+1"/)]);
  expect((await exported('a.txt', records, { format, formulaGuard: false })).warnings).toEqual([]);
  expect((await exported('a.txt', [{ a: '-5' }], { format })).warnings).toEqual([]);
});

test('one long JSON value does not give Parquet a row group for each row', async () => {
  const records = Array.from({ length: 500 }, (_, id) => ({ id, tags: [id === 9 ? 'x'.repeat(5_000_000) : 'x'] }));
  const { file } = await exported('a.parquet', records);
  expect(parquetMetadata(new Uint8Array(fs.readFileSync(file)).buffer).row_groups).toHaveLength(2);
  expect(await readParquet(file)).toHaveLength(500);
});
