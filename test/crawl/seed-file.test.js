import path from 'node:path';
import { expect, test } from 'vitest';
import { SeedList } from '../../src/crawl/seed-list/seed-list.ts';
import { seeds } from '../../src/index.ts';
import { temporaryFolder } from '../support/folder.js';

const [A, B] = ['https://a.test/x?ids=1,2', 'https://b.test/caf%C3%A9'];
const saved = (name, content) => path.join(temporaryFolder({ [name]: content }), name);

async function forCrawl(seedsFile) {
  const urls = [];
  for await (const entries of (await SeedList.read({ seedsFile })).batches())
    urls.push(...entries.map(({ url }) => url));
  return urls;
}

test.each([
  ['a plain list keeps its commas', 'urls.txt', `${A}\r"${B}"\t# second`],
  ['one column with a header', 'urls.txt', `URL\r\n${A}\r\n\r\nhttps://b.test/café\r\n`],
  ['one quoted column', 'urls.csv', `"${A}"\n${B}\n`],
  [
    'what seeds writes',
    'urls.csv',
    `url,lastModified,source\n"${A}",,https://a.test/map.xml\n${B},,https://a.test/map.xml\n`,
  ],
  [
    'semicolons under a title',
    'urls.csv',
    `sep=;\nShops;;\n;;\nid;Homepage;note\n1;${A};"a;\nb"\n2;;\n3; ${B} ;5" nail\n`,
  ],
  ['tabs without a header', 'urls.txt', `one\t${A}\ntwo\t${B}\n`],
  ['UTF-16 from a spreadsheet', 'urls.txt', Buffer.from(`\ufeffname\tLink\r\né\t${A}\r\nè\t${B}\r\n`, 'utf16le')],
  ['a legacy encoding outside the URLs', 'urls.csv', Buffer.from(`é,"${A}"\nè,${B}`, 'latin1')],
  ['first cells that start with #', 'urls.csv', `order;url\r\n#1001;${A}\r\n# 3;${B}/old\r\n#${B};\r\n#N/A;${B}\r\n`],
  ['such cells and no header', 'urls.csv', `# orders\n#1;${A}\n#2;${B}`],
  ['two files joined', 'urls.csv', `url;n\n${A};1\nurl;n\n${B};2\n`],
])('%s', async (_, name, content) => {
  const file = saved(name, content);
  expect(await forCrawl(file)).toEqual([A, B]);
  const listed = [];
  for await (const { url } of seeds(file, { allowPrivate: true })) listed.push(url);
  expect(listed).toEqual([A, B]);
});

test.each([
  ['urls.txt', `${A}\n${A} ${B}`, /:2: .*more than a URL/],
  ['urls.txt', `${A}\n${B}\tname`, /:2: .*more than a URL/],
  ['urls.txt', Buffer.from('https://b.test/café\n', 'latin1'), /:1: .*save the file as UTF-8/],
  ['urls.csv', `from,to\n${B},${B}`, /:2: several columns/],
  ['urls.csv', `url,name\r\n${B},"one\r\n"\r\n${A},two`, /:4: .*in quotes/],
  ['urls.csv', `${A}\n${B}`, /:2: .*in quotes/],
  ['urls.csv', `a.test/x,one\n${B},two`, /:1: "a.test\/x" lacks/],
  ['urls.csv', `url,name\n${B},one\nTotal,1`, /:3: the seed "Total"/],
  ['urls.csv', `url,name\n# a,"b\n${B},one"\n${B},two`, /:2: this comment opens a quote/],
  ['urls.xlsx', 'PK\x03\x04', /is a zip archive; save/],
  ['urls.csv', 'name,city\none,Ely', /no column has URLs/],
  ['urls.csv', `url,name\n${B},"one\n${B},two`, /not a whole table/],
])('%s with %j is refused', async (name, content, message) => {
  await expect(forCrawl(saved(name, content))).rejects.toThrow(message);
});
