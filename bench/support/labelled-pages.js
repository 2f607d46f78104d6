// The labelled pages in ../shared, and the third of their sites that no tuning or fitting may see.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';

const SHARED = path.resolve(import.meta.dirname, '../../../shared');

/** `site` is a number that all pages of one host share. */
export function labelledPages(folder) {
  const unzip = (name) => gunzipSync(fs.readFileSync(path.join(SHARED, folder, name)));
  const lines = unzip('labels.jsonl.gz').toString().trim().split('\n');
  return lines.map((line) => {
    const label = JSON.parse(line);
    const host = new URL(label.url).hostname.replace(/^www\./, '');
    const site = createHash('sha256').update(host).digest().readUInt32BE();
    return { label, site, isSetAside: site % 3 === 0, bytes: () => unzip(`pages/${label.id}.html.gz`) };
  });
}

export const wordsOf = (text) => (text ?? '').toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Over the words of two texts, in any order. */
export function wordF1(got, wanted) {
  const [ours, theirs] = [wordsOf(got), wordsOf(wanted)];
  const left = new Map();
  for (const word of theirs) left.set(word, (left.get(word) ?? 0) + 1);
  const common = ours.filter((word) => left.get(word) > 0 && left.set(word, left.get(word) - 1)).length;
  return ours.length + theirs.length > 0 ? (2 * common) / (ours.length + theirs.length) : 1;
}

/** The mean of `f1` for each type of page, and for all. */
export function meansByType(rows) {
  const types = [...new Set(rows.map(({ type }) => type))].sort();
  const meanOf = (some) => Number(mean(some.map(({ f1 }) => f1)).toFixed(3));
  const byType = types.map((type) => [type, meanOf(rows.filter((row) => row.type === type))]);
  return Object.fromEntries([...byType, ['all', meanOf(rows)]]);
}
