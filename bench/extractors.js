// Each extractor from bytes, parsing included, beside the same job in cheerio's htmlparser2 mode.
import { FEATURES } from './inputs/features.js';
import { links, metadata, resources, tables, text } from './peers/cheerio.js';
import { bestOf, megabytesOf, rounded, settled } from './support/timing.js';

const ROUNDS = 3;
const TARGET = 4;

/** `pages` is an array of Buffers. */
export async function run(pages) {
  const megabytes = megabytesOf(pages);
  const onAll = (job) => () => {
    for (const page of pages) settled(job(page));
  };
  const rows = {};
  for (const [name, peerJob] of Object.entries({ links, resources, text, tables, metadata })) {
    const sides = [FEATURES[name].call, (page) => peerJob(page.toString())];
    const [ours, theirs] = await bestOf(sides.map(onAll), ROUNDS);
    rows[name] = {
      tagsift: Math.round(megabytes / ours),
      cheerio: Math.round(megabytes / theirs),
      ratio: rounded(theirs / ours),
    };
  }
  console.log(`Extractors on ${pages.length} pages, MB per CPU second, best of ${ROUNDS}. Target: ${TARGET} times.`);
  console.table(rows);
}
