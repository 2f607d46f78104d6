// Each feature on kinds and sizes of input that the saved pages lack, to show where speed falls off.
import { parse as parsePeer } from 'node-html-parser';
import * as tagsift from '../dist/index.js';
import { cpuSeconds, rounded } from './support/timing.js';

const SIZES = { '2 KB': 2e3, '200 KB': 2e5, '2 MB': 2e6, '20 MB': 2e7 };
/** The peer takes many seconds and gigabytes on the largest. */
const LARGEST_FOR_PEER = 2e6;
const BYTES_PER_PASS = 2e6;
const utf8 = (html) => Buffer.from(`<meta charset=utf-8>${html}`);
const article = (words) => (id) =>
  `<div class="post"><h2><a href="/post/${id}">Post ${id}</a></h2>\n<p>${words.repeat(6)}</p></div>\n`;
const PROSE = 'The café’s garden opens at nine &amp; closes when the light goes. ';
const CHINESE = '花园每天早上九点开放，天黑以后关门，欢迎大家前来参观。';

/** A repeated piece of markup, and the form in which the page is handed over. */
const KINDS = {
  prose: [article(PROSE), utf8],
  'prose, as a string': [article(PROSE), (html) => html],
  'tag-dense': [(id) => `<p><a href=/${id}><b>${id % 10}</b></a><i>x</i><br></p>`, utf8],
  tables: [
    (id) =>
      `${id % 50 ? '' : '<table>'}<tr><td>${id}</td><td class=n>4.5</td><td><a href=/${id}>x</a></td></tr>\n${id % 50 < 49 ? '' : '</table>'}`,
    utf8,
  ],
  Chinese: [article(CHINESE), utf8],
  'windows-1252': [
    article(PROSE.replace('’', '\x92')),
    (html) => Buffer.from(`<meta charset=windows-1252>${html}`, 'latin1'),
  ],
};

const URL = 'https://example.com/';
const parse = (page) => tagsift.parse(page, { url: URL });
const recipe = tagsift.compile({ each: 'a[href]', fields: { text: '.', link: { xpath: '@href', as: 'url' } } });
const FEATURES = {
  query: (page) =>
    parse(page)
      .css('a[href], p')
      .map((node) => node.textContent),
  recipe: (page) => recipe.extract(page, { url: URL }),
  text: (page) => parse(page).text,
  links: (page) => tagsift.links(parse(page)),
  tables: (page) => tagsift.tables(parse(page)),
  outerHTML: (page) => parse(page).outerHTML,
  clean: (page) => tagsift.clean(page),
  xml: (page) => tagsift.xml(page),
  mapUrls: (page) => tagsift.mapUrls(page, tagsift.absoluteUrls, { url: URL }),
  events(page) {
    const parser = new tagsift.EventParser(() => {});
    parser.write(page);
    parser.end();
  },
};

function peerQuery(page, encoding) {
  const root = parsePeer(typeof page === 'string' ? page : page.toString(encoding));
  return root.querySelectorAll('a[href], p').map((node) => node.textContent);
}

function pageOf([piece, form], size) {
  const pieces = Array.from({ length: Math.ceil(size / Buffer.byteLength(piece(5001))) }, (_, id) => piece(id));
  return form(pieces.join(''));
}

/** MB per CPU second: the better of two passes, or one pass on a page that is long enough by itself. */
function speedOf(job, page) {
  const bytes = Buffer.byteLength(page);
  const repeats = Math.ceil(BYTES_PER_PASS / bytes);
  const pass = () =>
    cpuSeconds(() => {
      for (let i = 0; i < repeats; i++) job(page);
    });
  return (bytes * repeats) / 1e6 / (bytes > 2 * BYTES_PER_PASS ? pass() : Math.min(pass(), pass()));
}

export async function run() {
  const rows = {};
  for (const [kind, maker] of Object.entries(KINDS)) {
    for (const [sizeName, size] of Object.entries(SIZES)) {
      const page = pageOf(maker, size);
      const speeds = Object.entries(FEATURES).map(([name, job]) => [name, Math.round(speedOf(job, page))]);
      const row = Object.fromEntries(speeds);
      if (size <= LARGEST_FOR_PEER) {
        row['query, times peer'] = rounded(
          row.query / speedOf((one) => peerQuery(one, kind === 'windows-1252' ? 'latin1' : 'utf8'), page),
        );
      }
      rows[`${kind}, ${sizeName}`] = row;
    }
  }
  console.log('Generated pages, in MB per CPU second with parsing included. The peer is node-html-parser.');
  console.table(rows);
}
