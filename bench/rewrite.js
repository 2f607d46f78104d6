// truncate against truncate-html, and URL rewriting against lol-html, side by side in CPU time.
import { absoluteUrls, mapUrls, parse, truncate } from '../dist/index.js';
import { markupOf } from './inputs/pages.js';
import { chosen } from './inputs/report.js';
import { PAGE_URL, TEASER_CHARS } from './peers/common.js';
import * as lolHtml from './peers/lol-html.js';
import * as truncateHtml from './peers/truncate-html.js';
import { bestOf, rounded, settled } from './support/timing.js';

const SHORT_POST = 2000;
const LONG_POST = 200_000;
const SAMPLES = 60;
const ROUNDS = 6;
const TURN_SECONDS = 0.2;
const PREFIX = 'https://proxy.example/?u=';
const POST_BLOCKS = 'p, h2, blockquote, p ~ ul, p ~ table';

/** Posts of `size` characters, made of what a selector finds in real pages. */
function posts(pages, selector, size, count) {
  const found = [];
  let post = '';
  for (const page of pages) {
    for (const block of parse(page).css(selector)) post += `${block.outerHTML}\n`;
    if (post.length < size) continue;
    // A copy, as text that was read from somewhere is one flat string.
    found.push(Buffer.from(post.slice(0, size)).toString());
    post = '';
    if (found.length === count) break;
  }
  return found;
}

function generatedPosts(kind) {
  const start = (seed) => Buffer.from(markupOf(kind, SHORT_POST, seed)).toString('utf8', 0, SHORT_POST);
  return Array.from({ length: SAMPLES }, (_, seed) => start(seed).replace(/\ufffd$/, ''));
}

async function compare(inputs, jobs, peer, target) {
  const [ours, theirs] = await bestOf(jobs, ROUNDS, TURN_SECONDS);
  const microseconds = (seconds) => rounded((seconds * 1e6) / inputs.length);
  const ratio = theirs / ours;
  return {
    'tagsift, µs': microseconds(ours),
    peer,
    'peer, µs': microseconds(theirs),
    ratio: rounded(ratio),
    target,
    met: ratio >= target,
  };
}

function compareTeasers(inputs) {
  const sides = [(html) => truncate(html, { chars: TEASER_CHARS }), truncateHtml.truncate];
  const jobs = sides.map((side) => () => inputs.map((html) => settled(side(html))));
  return compare(inputs, jobs, 'truncate-html', 10);
}

async function compareUrls(pages, ours, theirs) {
  const accepted = [];
  for (const page of pages) if (await lolHtml.mapUrls(page, theirs).catch(() => false)) accepted.push(page);
  const jobs = [
    () => accepted.map((page) => mapUrls(page, ours, { url: PAGE_URL }).length),
    async () => {
      for (const page of accepted) await lolHtml.mapUrls(page, theirs);
    },
  ];
  return compare(accepted, jobs, 'lol-html', 2);
}

/** FEATURES=truncate or FEATURES=mapUrls runs one half. */
export async function run(pages) {
  const features = chosen('FEATURES', ['truncate', 'mapUrls']);
  const rows = {};
  if (features.includes('truncate')) {
    rows['truncate, 2 KB, saved posts'] = await compareTeasers(posts(pages, POST_BLOCKS, SHORT_POST, SAMPLES));
    rows['truncate, 2 KB, saved <article>'] = await compareTeasers(posts(pages, 'article', SHORT_POST, SAMPLES));
    for (const kind of ['prose', 'article', 'dense', 'tables', 'chinese'])
      rows[`truncate, 2 KB, ${kind}`] = await compareTeasers(generatedPosts(kind));
    rows['truncate, 200 KB'] = await compareTeasers(posts(pages, POST_BLOCKS, LONG_POST, 4));
  }
  if (features.includes('mapUrls')) {
    const prefixed = (href) => PREFIX + href;
    rows['make URLs absolute'] = await compareUrls(pages, absoluteUrls);
    rows['change every URL'] = await compareUrls(pages, prefixed, prefixed);
  }
  console.log(`CPU time for each input; teasers of ${TEASER_CHARS} characters, URLs of ${pages.length} pages`);
  console.table(rows);
}
