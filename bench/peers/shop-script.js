// What a Node user would write for each job of `real-jobs`: undici and node-html-parser, with no journal, cache or checks.
import fs from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { parse } from 'node-html-parser';

const [job, input, connections] = process.argv.slice(2);
const { Agent, request } = input.startsWith('http') ? await import('undici') : {};
const dispatcher = Agent && new Agent({ connections: Number(connections) });
const bodyOf = async (url) => (await request(new URL(url, input), { dispatcher })).body;
const pageAt = async (url) => parse(await (await bodyOf(url)).text());

const productsOn = (page, more) =>
  page.querySelectorAll('.product').map((card) => ({
    sku: card.getAttribute('data-sku'),
    name: card.querySelector('h3').text,
    price: Number(card.querySelector('.price').text),
    ...more?.(card),
  }));

async function walk(more, complete) {
  const records = [];
  for (let url = input; url; ) {
    const page = await pageAt(url);
    url = page.querySelector('a.next')?.getAttribute('href');
    records.push(...productsOn(page, more).map(complete));
  }
  return Promise.all(records);
}

const JOBS = {
  details: () =>
    walk(
      (card) => ({ link: card.querySelector('a').getAttribute('href') }),
      async (record) => ({ ...record, stock: Number((await pageAt(record.link)).querySelector('.stock').text) }),
    ),
  files() {
    fs.mkdirSync('media');
    return walk(
      (card) => ({ photo: card.querySelector('img').getAttribute('src') }),
      async (record) => {
        const photo = path.join('media', path.basename(record.photo));
        await pipeline(await bodyOf(record.photo), fs.createWriteStream(photo));
        return { ...record, photo };
      },
    );
  },
  async api() {
    const records = [];
    for (let cursor = '0'; cursor; ) {
      const { items, next } = await (await bodyOf(`${input}?cursor=${cursor}`)).json();
      records.push(...items);
      cursor = next;
    }
    return records;
  },
  changes() {
    const last = fs.existsSync('last.json') ? JSON.parse(fs.readFileSync('last.json')) : {};
    const found = fs
      .readdirSync(input)
      .flatMap((name) => productsOn(parse(fs.readFileSync(path.join(input, name), 'utf8'))));
    const now = Object.fromEntries(found.map((record) => [record.sku, JSON.stringify(record)]));
    fs.writeFileSync('last.json', JSON.stringify(now));
    return found.filter(({ sku }) => last[sku] !== now[sku]);
  },
  har: () =>
    JSON.parse(fs.readFileSync(input)).log.entries.flatMap(({ response }) => productsOn(parse(response.content.text))),
};

fs.writeFileSync('out.jsonl', (await JOBS[job]()).map((record) => `${JSON.stringify(record)}\n`).join(''));
await dispatcher?.close();
