import { parse } from 'node-html-parser';
import { absolute, gridOf, oneLine, QUERY } from './common.js';

export function query(html) {
  return parse(html)
    .querySelectorAll(QUERY)
    .map((node) => node.textContent);
}

export { query as xpath };

export function links(html) {
  return parse(html)
    .querySelectorAll('a[href]')
    .map((link) => ({ url: absolute(link.getAttribute('href')), text: oneLine(link.textContent) }));
}

export { links as recipe };

export function text(html) {
  return parse(html, { blockTextElements: { script: false, style: false } }).structuredText;
}

export function tables(html) {
  const readCell = (cell) => [oneLine(cell.textContent), cell.getAttribute('colspan'), cell.getAttribute('rowspan')];
  const rowsOf = (table) =>
    table.querySelectorAll('tr').filter((row) => row.parentNode === table || row.parentNode.parentNode === table);
  return parse(html)
    .querySelectorAll('table')
    .map((table) => ({ rows: gridOf(rowsOf(table).map((row) => row.children.map(readCell))) }));
}

export function outerHTML(html) {
  return parse(html, { comment: true }).toString();
}
