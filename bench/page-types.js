// Records from XML beside cheerio's XML mode, and from JSON beside a bare JSON.parse and a loop. All start from bytes.
import assert from 'node:assert/strict';
import * as cheerio from 'cheerio';
import { compile } from '../dist/index.js';
import { bestOf, rounded } from './support/timing.js';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 5);
const TURN_SECONDS = 0.2;
const SIZES = [10, 1000, 20_000];
const LEAST_XML_RATIO = 3;
const MOST_JSON_RATIO = 2;

const postsOf = (count) =>
  Array.from({ length: count }, (_, n) => ({
    id: n,
    title: `Pots & pans, part ${n}`,
    link: `https://site.test/posts/${n}?from=feed`,
    author: { name: n % 3 ? 'Editor' : 'Rédaction', id: n % 7 },
    tags: ['kitchen', `shelf ${n % 20}`],
    body: `<p>${'A few words on what is new in the shop this week. '.repeat(1 + (n % 8))}</p>`,
  }));

function feedOf(posts) {
  const items = posts.map(
    ({ id, title, link, author, tags, body }) => `
    <item>
      <title>${title.replace('&', '&amp;')}</title>
      <link>${link}</link>
      <guid isPermaLink="false">${id}</guid>
      <dc:creator><![CDATA[${author.name}]]></dc:creator>
      ${tags.map((tag) => `<category>${tag}</category>`).join('')}
      <description><![CDATA[${body}]]></description>
    </item>`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n<rss xmlns:dc="urn:dc"><channel>${items.join('')}</channel></rss>`;
}

const fromXml = compile({ each: 'item', fields: { title: 'title', link: 'link', by: 'dc|creator', tag: 'category' } });
const fromJson = compile({
  each: '$.items[*]',
  fields: { title: '$.title', link: '$.link', by: '$.author.name', tag: '$.tags[0]' },
});

function byCheerio(bytes) {
  const $ = cheerio.load(bytes.toString(), { xml: true });
  return $('item')
    .toArray()
    .map((element) => {
      const text = (selector) => $(element).children(selector).first().text();
      return { title: text('title'), link: text('link'), by: text('dc\\:creator'), tag: text('category') };
    });
}

function byLoop(bytes) {
  const { items } = JSON.parse(bytes.toString());
  return items.map(({ title, link, author, tags }) => ({ title, link, by: author.name, tag: tags[0] }));
}

async function compare(text, recipe, peer) {
  const bytes = Buffer.from(text);
  assert.deepEqual(recipe.extract(bytes), peer(bytes));
  const [ours, theirs] = await bestOf([() => recipe.extract(bytes), () => peer(bytes)], ROUNDS, TURN_SECONDS);
  return { speed: Math.round(bytes.length / 1e6 / ours), ratio: theirs / ours };
}

export async function run() {
  const rows = {};
  for (const count of SIZES) {
    const items = postsOf(count);
    const xml = await compare(feedOf(items), fromXml, byCheerio);
    const json = await compare(JSON.stringify({ items }), fromJson, byLoop);
    rows[`${count} records`] = {
      'XML MB/s': xml.speed,
      "times cheerio's speed": rounded(xml.ratio),
      'JSON MB/s': json.speed,
      "times the bare loop's time": rounded(1 / json.ratio, 2),
    };
    if (xml.ratio < LEAST_XML_RATIO || 1 / json.ratio > MOST_JSON_RATIO) process.exitCode = 1;
  }
  console.table(rows);
  console.log(
    `Targets: at least ${LEAST_XML_RATIO} times cheerio's speed, at most ${MOST_JSON_RATIO} times the loop's time.`,
  );
}
