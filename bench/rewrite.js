// truncate against truncate-html, and URL rewriting against lol-html, side by side in CPU time.
import { HTMLRewriter } from 'html-rewriter-wasm';
import truncateHtml from 'truncate-html';
import { absoluteUrls, mapUrls, parse, truncate } from '../dist/index.js';

const CHARS = 400;
const SAMPLES = 40;
const ROUNDS = 8;
const SHORTEST_ROUND_MICROSECONDS = 300_000;
const BASE = 'https://example.com/news/today/';
const PREFIX = 'https://proxy.example/?u=';

/** Microseconds of CPU time for each input: the best of several rounds, in which the jobs take turns. */
async function time(inputs, jobs) {
  const best = jobs.map(() => Number.POSITIVE_INFINITY);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, job] of jobs.entries()) {
      const started = process.cpuUsage();
      let spent = 0;
      let calls = 0;
      for (; spent < SHORTEST_ROUND_MICROSECONDS; calls += inputs.length) {
        await job(inputs);
        const { user, system } = process.cpuUsage(started);
        spent = user + system;
      }
      best[index] = Math.min(best[index], spent / calls);
    }
  }
  return best;
}

/** Posts of `size` characters, made of the paragraphs, lists and tables of real pages. */
function posts(pages, size, count) {
  const found = [];
  let post = '';
  for (const page of pages) {
    for (const block of parse(page).css('p, h2, blockquote, p ~ ul, p ~ table')) post += `${block.outerHTML}\n`;
    if (post.length < size) continue;
    // A copy, as text that was read from somewhere is one flat string.
    found.push(Buffer.from(post.slice(0, size)).toString());
    post = '';
    if (found.length === count) break;
  }
  return found;
}

/** The peer maps only `href` and `src`. tagsift also does srcset, CSS and the rest. */
function lolHtml(page, map) {
  const chunks = [];
  const rewriter = new HTMLRewriter((chunk) => chunks.push(chunk));
  for (const name of ['href', 'src']) {
    rewriter.on(`[${name}]`, {
      element(element) {
        const href = element.getAttribute(name);
        const url = map(href);
        if (url !== href) element.setAttribute(name, url);
      },
    });
  }
  return (async () => {
    try {
      await rewriter.write(page);
      await rewriter.end();
      return Buffer.concat(chunks);
    } finally {
      rewriter.free();
    }
  })();
}

async function timeUrls(pages, ours, theirs) {
  const accepted = [];
  for (const page of pages)
    await lolHtml(page, theirs).then(
      () => accepted.push(page),
      () => {},
    );
  return time(accepted, [
    (all) => all.map((page) => mapUrls(page, ours, { url: BASE }).length),
    async (all) => {
      for (const page of all) await lolHtml(page, theirs);
    },
  ]);
}

function row(peer, [ours, theirs], target) {
  const ratio = theirs / ours;
  return {
    'tagsift, µs': +ours.toFixed(1),
    peer,
    'peer, µs': +theirs.toFixed(1),
    ratio: +ratio.toFixed(1),
    target,
    met: ratio >= target,
  };
}

export async function run(pages) {
  const rows = {};
  for (const [label, size, count] of [
    ['2 KB', 2000, SAMPLES],
    ['200 KB', 200_000, 4],
  ]) {
    // Taking the length in bytes makes V8 write out a string that is still in pieces.
    const times = await time(posts(pages, size, count), [
      (all) => all.map((html) => Buffer.byteLength(truncate(html, { chars: CHARS }))),
      (all) => all.map((html) => Buffer.byteLength(truncateHtml(html, CHARS, { reserveLastWord: -1 }))),
    ]);
    rows[`truncate, ${label}`] = row('truncate-html', times, 10);
  }
  const absolute = (href) => (/^[a-z][a-z\d+.-]*:/i.test(href) ? href : (URL.parse(href, BASE)?.href ?? href));
  const prefixed = (href) => PREFIX + href;
  rows['make URLs absolute'] = row('lol-html', await timeUrls(pages, absoluteUrls, absolute), 2);
  rows['change every URL'] = row('lol-html', await timeUrls(pages, prefixed, prefixed), 2);
  console.log(`Transforming, CPU time for each input; teasers of ${CHARS} characters, URLs of ${pages.length} pages`);
  console.table(rows);
}
