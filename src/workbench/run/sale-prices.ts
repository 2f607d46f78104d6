// Whether a crawl has the price to pay for the items on sale. No recipe fails on an old price, so nothing else would tell.
import type { Fields } from '../../export/exporter.ts';
import { FORMER_NAME, LONGEST_BARE_PRICE } from '../../infer/price-words.ts';
import type { SharedPage } from '../engine/tasks.ts';
import type { WrongPrices } from '../protocol.ts';
import type { RunParts } from './crawl.ts';
import type { RunRecord } from './record.ts';
import type { RunTable } from './table.ts';

const MOST_SAMPLES = 10;
const REGULAR_NAME = /regular|normal|full/i;

export interface PriceFinding extends WrongPrices {
  /** The first page that has one. */
  page: SharedPage;
  /** Some on which the column is right, and must stay so. */
  samples: SharedPage[];
}

const mayBePrice = (value: unknown) =>
  typeof value === 'number' || (typeof value === 'string' && value.length <= LONGEST_BARE_PRICE && /\d/.test(value));

/** A column that is named for the old price, or never has another, is meant so. */
export async function findWrongPrices(
  table: RunTable,
  record: RunRecord,
  { engine, network }: RunParts,
  isWanted: () => boolean,
): Promise<PriceFinding[]> {
  const rowsByPage = new Map<string, Fields[]>();
  const names = new Set<string>();
  for (const { url, from = url, records } of table.results) {
    for (const source of new Set([from, url])) rowsByPage.set(source, (rowsByPage.get(source) ?? []).concat(records));
    for (const row of records) for (const name in row) if (mayBePrice(row[name])) names.add(name);
  }
  const columns = [...names].filter((name) => !FORMER_NAME.test(name) && !REGULAR_NAME.test(name));
  const findings = new Map<string, Omit<PriceFinding, 'samples'>>();
  const samples = new Map(columns.map((column): [string, SharedPage[]] => [column, []]));
  let lastId = 0;
  for (const [url, rows] of columns.length > 0 ? rowsByPage : []) {
    if (!isWanted()) return [];
    for (const kept of rows.length > 0 ? record.pagesAt(url) : []) {
      const page = { ...kept, id: --lastId, kind: 'fetched' as const, maxPageBytes: network.options.maxPageBytes };
      const tallies = await engine.call('tallyPrices', { text: table.text, columns, rows }, [page]);
      for (const { column, right, wrong, isVisited } of tallies) {
        const sound = samples.get(column) ?? [];
        if (right > 0 && sound.length < MOST_SAMPLES) sound.push({ ...page, isVisited });
        if (wrong === 0) continue;
        const first = findings.get(column) ?? { column, rows: 0, url, page: { ...page, isVisited } };
        findings.set(column, { ...first, rows: first.rows + wrong });
      }
    }
  }
  return [...findings.values()].flatMap((finding) => {
    const sound = samples.get(finding.column) ?? [];
    return sound.length > 0 ? { ...finding, samples: sound.filter(({ id }) => id !== finding.page.id) } : [];
  });
}
