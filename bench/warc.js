// Reading a gzipped WARC archive of the pages, beside warcio.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { WARCParser } from 'warcio';
import { createArchive, readInputs } from '../dist/index.js';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);

/** Each gives the number of pages read, and throws at a fault that it notices. */
const READERS = {
  async tagsift(file) {
    let count = 0;
    for await (const page of readInputs([file])) {
      if ('error' in page) throw page.error;
      count++;
    }
    return count;
  },
  async warcio(file) {
    let count = 0;
    for await (const record of new WARCParser(fs.createReadStream(file))) {
      await record.readFully(true);
      if (record.warcType === 'response') count++;
    }
    return count;
  },
};

export async function run(pages) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tagsift-bench-'));
  const file = path.join(folder, 'pages.warc.gz');
  try {
    const archive = await createArchive(file);
    const headers = { 'content-type': 'text/html' };
    for (const [index, body] of pages.entries())
      archive.write({ url: `https://site.test/${index}`, status: 200, headers, body });
    archive.close();
    const megabytes = pages.reduce((sum, { length }) => sum + length, 0) / 1e6;
    const results = { tagsift: {}, warcio: {} };
    for (let round = 0; round < ROUNDS; round++) {
      for (const [name, read] of Object.entries(READERS)) {
        const start = process.cpuUsage();
        results[name].pages = await read(file);
        const { user, system } = process.cpuUsage(start);
        results[name]['MB per CPU second'] = Math.max(
          results[name]['MB per CPU second'] ?? 0,
          Math.round(megabytes / ((user + system) / 1e6)),
        );
      }
    }
    fs.truncateSync(file, Math.floor(archive.size / 2));
    for (const [name, read] of Object.entries(READERS)) {
      results[name]['cut in half'] = await read(file).then(
        (count) => `${count} pages, no error`,
        () => 'an error',
      );
    }
    console.table(results);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
