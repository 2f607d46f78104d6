// Choosing the cells of a table of features by inputs, and printing it.
import { rounded } from '../support/timing.js';

const TARGET = 2;
const GAPS_SHOWN = 12;

/** The names that an environment variable lists, with commas between, or else the defaults. */
export function chosen(variable, all, defaults = all) {
  const names = process.env[variable]?.split(',') ?? defaults;
  const unknown = names.find((name) => !all.includes(name));
  if (unknown !== undefined) throw new Error(`${variable} takes ${all.join(', ')}, but not "${unknown}"`);
  return names;
}

/** Prints a value of each cell that has one, with a row for each feature and size, and a column for each kind. */
export function printTable(title, cells, figureOf) {
  const rows = {};
  for (const cell of cells.toSorted((a, b) => a.feature.localeCompare(b.feature))) {
    const value = figureOf(cell);
    if (value === undefined) continue;
    rows[`${cell.feature}, ${cell.size}`] ??= {};
    rows[`${cell.feature}, ${cell.size}`][cell.kind] = rounded(value, value < 100 ? 1 : 0);
  }
  if (Object.keys(rows).length === 0) return;
  console.log(title);
  console.table(rows);
}

export function printGaps(cells) {
  const compared = cells.filter(({ ratio }) => ratio !== undefined).sort((a, b) => a.ratio - b.ratio);
  const missed = compared.filter(({ ratio }) => ratio < TARGET);
  console.log(`${missed.length} of ${compared.length} cells are below ${TARGET} times their best peer. The lowest:`);
  for (const { feature, kind, size, ratio, peer } of compared.slice(0, GAPS_SHOWN)) {
    console.log(`  ${ratio.toFixed(2)} times ${peer}: ${feature}, ${kind}, ${size}`);
  }
}
