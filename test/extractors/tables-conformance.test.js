import fs from 'node:fs';
import path from 'node:path';
import { parse as parseCsv } from 'csv-parse/sync';
import { expect } from 'vitest';
import { parse, tableColumns, tables } from '../../dist/index.js';
import { sharedFiles, sharedPath, sharedTest } from '../support/shared.js';

const WIKIPEDIA_DIFFERENCES = {
  '202-192': 'the answer moves a spanning cell left into a gap in its row, where a browser keeps it in its column',
};

const squeezed = (rows) => rows.map((row) => row.map((value) => value.replace(/\s/g, '')));

function wikipediaAnswer(file) {
  const lines = fs.readFileSync(file.replace(/html$/, 'tsv'), 'utf8').replace(/\n$/, '').split('\n');
  const unescaped = (value) => value.replace(/\\(.)/g, (_, letter) => ({ n: ' ', p: '|' })[letter] ?? letter);
  return squeezed(lines.map((line) => line.split('\t').map(unescaped)));
}

/** Whether `whole` has the items of `part` in their order. */
function holds(whole, part, matches) {
  let next = 0;
  for (const item of whole) if (next < part.length && matches(item, part[next])) next++;
  return next === part.length;
}

// The script that made the answers drops images, footnote marks and sort keys, joins header rows, and drops empty or
// repeated columns and rows of one value. So each of its columns must be one of ours, less some rows.
sharedTest(
  'the grids of Wikipedia tables hold the answers, but for the listed tables',
  () => {
    const files = sharedFiles('conformance/tables-wikipedia', '.html');
    expect(files).toHaveLength(250);
    const differing = files.filter((file) => {
      const html = fs
        .readFileSync(file, 'utf8')
        .replace(/class="[^"]*\b(?:reference|sortkey)\b|(?<=<img )/g, 'hidden $&');
      const rows = squeezed(tables(parse(html))[0].rows);
      const [, ...body] = wikipediaAnswer(file);
      const column = (grid, x) => grid.map((row) => row[x]);
      const columns = (grid) => grid[0].map((_, x) => column(grid, x));
      const same = (a, b) => a === b;
      const hasRows = holds(rows, body, (ours, theirs) => holds(ours, theirs, same));
      return !hasRows || !holds(columns(rows), columns(body), (ours, theirs) => holds(ours, theirs, same));
    });
    expect(differing.map((file) => path.basename(file, '.html'))).toEqual(Object.keys(WIKIPEDIA_DIFFERENCES));
  },
  30_000,
);

const pandasFile = (name) => fs.readFileSync(sharedPath('conformance/tables-pandas', name));

sharedTest('the list of banks agrees with its answer, which has other date formats and cuts ten names short', () => {
  const [{ rows, headerRows }] = tables(parse(pandasFile('banklist.html')));
  const expected = squeezed(parseCsv(pandasFile('banklist.csv')));
  expect([rows.length, headerRows]).toEqual([expected.length, 1]);
  const pairs = squeezed(rows).flatMap((row, y) => row.slice(0, 5).map((value, x) => [value, expected[y][x]]));
  const differing = pairs.filter(([ours, theirs]) => ours !== theirs);
  expect(differing).toHaveLength(10);
  for (const [ours, theirs] of differing) expect(ours.slice(0, theirs.length)).toBe(theirs);
});

sharedTest('two header rows name the columns of a real table', () => {
  const [states] = tables(parse(pandasFile('wikipedia_states.html')));
  expect(tableColumns(states).slice(0, 3)).toEqual([
    'State/territory',
    'Total area[2] / Rank',
    'Total area[2] / sq mi',
  ]);
});
