// Queries that take billions of steps on these pages if any part is quadratic, with the number of results they have.
const ROWS = 50_000;
const DEPTH = 500;

export const LONG_PAGE = `<h1>Rows</h1><table><caption>All</caption>${Array.from({ length: ROWS }, (_, row) => `<tr id=r${row}><td>${row}`).join('')}</table>`;
export const DEEP_PAGE = `${'<div>'.repeat(DEPTH)}${'<a></a>'.repeat(2000)}`;

export const ON_LONG_PAGE = [
  ['tr:nth-child(2n)', ROWS / 2],
  ['tr:nth-last-of-type(2n)', ROWS / 2],
  ['tr:nth-child(2n of [id])', ROWS / 2],
  ['h1 ~ tr', 0],
  ['#r0 ~ tr ~ tr', ROWS - 2],
  ['tr:has(~ h1)', 0],
  ['tr:has(+ tr td)', ROWS - 1],
  ['table:contains(49999) tr', ROWS],
  ['tbody:not(:has(p)) > tr', ROWS],
  ['//tr/following-sibling::tr[1]', ROWS - 1],
  ['//tr/preceding-sibling::h1[1]', 0],
  ['//tr/following-sibling::tr[last()]', 1],
  ['//tr/following-sibling::tr', ROWS - 1],
  ['//tr/following-sibling::tr[position() > 1]', ROWS - 2],
  ['//*/following::a[1]', 0],
  ['//td/preceding::tr[1]', ROWS - 1],
  ['//tr[count(preceding-sibling::tr) = 7]', 1],
  ['//tr[following-sibling::tr/td = "7"]', 7],
  ['//tr[@id = //tr/@id]', ROWS],
  ['//td[. >= //td]', ROWS],
  ['//tr[count(../tr/td) > 1]', ROWS],
  ['//td[not(. = preceding::td)]', ROWS],
  ['//tr[not(@id = following-sibling::tr/@id)]', ROWS],
];

export const ON_DEEP_PAGE = [
  ['p div div div a', 0],
  ['div:has(div:has(div:has(div:has(p))))', 0],
  [`div${':has(div'.repeat(DEPTH - 1)}${')'.repeat(DEPTH - 1)}`, 1],
  ['//div//div//a', 2000],
  ['//div[.//div[.//div[.//p]]]', 0],
  ['//a[ancestor::div/ancestor::div/ancestor::p]', 0],
];

/** Each is asked for its first match or its value from every row; the number is of the rows that have one. */
export const FROM_EACH_ROW = [
  ['td:nth-child(1)', ROWS],
  ['tr:nth-child(2n) td', ROWS / 2],
  ['h1 ~ tr td', 0],
  ['~ tr td', ROWS - 1],
  ['~ h1', 0],
  [':scope > td', ROWS],
  [':scope ~ tr td', 0],
  ['./preceding::h1[1]', ROWS],
  ['(preceding-sibling::tr)[last()]', ROWS - 1],
  ['./preceding-sibling::tr/td', ROWS - 1],
  ['./following-sibling::tr[position() > 1][1]/td', ROWS - 2],
  ['../tr[last()]', ROWS],
  ['./ancestor::table//th', 0],
  ['./td/ancestor::table/tbody/tr[1]/td', ROWS],
  ['//table//tr[2]/td', ROWS],
  ['count(preceding-sibling::tr)', ROWS - 1],
  ['count(//tr/td)', ROWS],
];
