// One million records into each format, each in a process of its own so that its peak memory can be read.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const RECORDS = 1_000_000;
const TARGET_MEGABYTES = 200;
const COLUMNS = ['id', 'name', 'price', 'inStock', 'url', 'tags'];
const CASES = [
  ...['jsonl', 'json', 'csv', 'tsv', 'semicolon', 'vertical', 'xml', 'sqlite', 'xlsx', 'parquet'].map((format) => ({
    format,
    columns: COLUMNS,
  })),
  { format: 'csv', label: 'csv, columns unknown' },
];

function* records() {
  for (let id = 0; id < RECORDS; id++) {
    yield {
      id,
      name: `Lamp no. ${id}, "édition ${id % 97}"`,
      price: (id % 10_000) / 100,
      inStock: id % 3 > 0,
      url: `https://shop.example/catalogue/item-${id}.html`,
      tags: ['light', `room-${id % 7}`],
    };
  }
}

async function measure(options) {
  const { exportRecords } = await import('../dist/index.js');
  await exportRecords(records(), options);
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  return { seconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: (maxRSS * 1024) / 1e6 };
}

export async function run() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tagsift-bench-'));
  const file = path.join(folder, 'out');
  const rows = {};
  try {
    for (const { format, columns, label = format } of CASES) {
      const options = JSON.stringify({ file, format, columns });
      const { seconds, megabytes } = JSON.parse(execFileSync(process.execPath, [import.meta.filename, options]));
      rows[label] = {
        'records per CPU second': Math.round(RECORDS / seconds),
        'file, MB': Math.round(fs.statSync(file).size / 1e6),
        'peak memory, MB': Math.round(megabytes),
        [`under ${TARGET_MEGABYTES} MB`]: megabytes < TARGET_MEGABYTES,
      };
      fs.rmSync(file);
    }
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
  console.log(`Exporting ${RECORDS} records of ${COLUMNS.length} fields`);
  console.table(rows);
}

if (process.argv[1] === import.meta.filename) {
  if (process.argv[2]) console.log(JSON.stringify(await measure(JSON.parse(process.argv[2]))));
  else await run();
}
