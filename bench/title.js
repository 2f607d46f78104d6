// How much sooner fetchTitle answers than a whole download, for a 1 MB page on a 10 Mbit/s line.
import { once } from 'node:events';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { fetchDocument, fetchTitle } from '../dist/index.js';

const PAGE_BYTES = 1_000_000;
const BYTES_PER_MS = 10_000_000 / 8 / 1000;
const PACKET_BYTES = 1460;
const ROUNDS = 5;
const TARGET = 20;
const TITLE = 'Cafés of the world';

const script = (bytes) => `<script>${'track("</title>");\n'.repeat(bytes / 19)}</script>`;

/** The target is for the first. The others show what a late title and an unknown encoding cost. */
const HEADS = {
  'title after 2 KB': `<meta charset="utf-8">${script(2000)}<title>${TITLE}</title>${script(30_000)}`,
  'title after 30 KB': `<meta charset="utf-8">${script(30_000)}<title>${TITLE}</title>`,
  'no charset declared': `${script(2000)}<title>${TITLE}</title>`,
};

function page(head) {
  const start = Buffer.from(`<!doctype html><html><head>${head}</head><body>`);
  return Buffer.concat([start, Buffer.alloc(PAGE_BYTES - start.length, '<p>Some <a href="/more">text</a>.</p>\n')]);
}

/** Sends each packet once the line would have carried it. */
async function throttle(bytes, response) {
  response.writeHead(200, { 'content-type': 'text/html', 'content-length': bytes.length });
  const start = performance.now();
  for (let sent = 0; sent < bytes.length && !response.destroyed; ) {
    await sleep(1);
    const due = Math.floor(((performance.now() - start) * BYTES_PER_MS) / PACKET_BYTES) * PACKET_BYTES;
    if (due > sent) response.write(bytes.subarray(sent, due));
    sent = due;
  }
  response.end();
}

async function medianTime(getTitle) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    const title = await getTitle();
    times.push(performance.now() - start);
    if (title !== TITLE) throw new Error(`wrong title: ${title}`);
  }
  return times.sort((a, b) => a - b)[ROUNDS >> 1];
}

export async function run() {
  const pages = Object.values(HEADS).map(page);
  const server = http.createServer((request, response) => throttle(pages[request.url.slice(1)], response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const options = { allowPrivate: true, proxy: false };
  const rows = {};
  try {
    for (const [index, name] of Object.keys(HEADS).entries()) {
      const url = `http://127.0.0.1:${server.address().port}/${index}`;
      const whole = await medianTime(async () => (await fetchDocument(url, options)).title);
      const early = await medianTime(() => fetchTitle(url, options));
      const round = (value) => Number(value.toFixed(1));
      rows[name] = { 'whole page, ms': round(whole), 'fetchTitle, ms': round(early), ratio: round(whole / early) };
    }
  } finally {
    server.close();
    server.closeAllConnections();
  }
  console.log(`The title of a 1 MB page at 10 Mbit/s, median of ${ROUNDS}. Target for the first row: ${TARGET} times.`);
  console.table(rows);
}
