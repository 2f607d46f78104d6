// Pages and queries that are quadratic, or overflow the stack, if the standards are followed to the letter.
import { parse } from '../dist/index.js';
import { HARD_PAGES } from '../test/support/hard-pages.js';
import { cpuSeconds, rounded } from './support/timing.js';

const SIZE = 100_000;
const ROWS = `<h1>Rows</h1><table>${'<tr><td>1'.repeat(200_000)}`;
const DEEP = `${'<div>'.repeat(500)}<a>x</a>${'</div>'.repeat(500)}`.repeat(20);
const QUERIES = [
  [ROWS, 'css', 'tr:nth-child(2n)'],
  [ROWS, 'css', 'h1 ~ tr'],
  [ROWS, 'xpath', '//tr/following-sibling::tr[1]'],
  [DEEP, 'css', 'p div div div a'],
  [DEEP, 'css', 'div:has(div:has(div:has(p)))'],
];

export async function run() {
  const rows = {};
  const time = (name, work) => {
    rows[name] = { 'CPU seconds': rounded(cpuSeconds(work), 2) };
  };
  for (const [name, make] of Object.entries(HARD_PAGES)) {
    const [html, selector] = make(SIZE);
    time(name, () => {
      const doc = parse(html);
      return [doc.css(selector), doc.text, doc.outerHTML];
    });
  }
  for (const [html, language, query] of QUERIES) time(query, () => parse(html)[language](query));
  console.log(
    `Hard pages of ${SIZE} repeats (parsing, a query, text and serialising), then hard queries on 200,000 rows`,
  );
  console.log('or at depth 500, parsing included. Target: about a second or less each.');
  console.table(rows);
}
