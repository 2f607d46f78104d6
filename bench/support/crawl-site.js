// A process that serves /page/N: 79 KB of varied text and markup, with 50 links to pages below the given count.
// A second argument gives another size. With a third, it answers as most real sites do: in gzip, with cookies and an ETag.
import http from 'node:http';
import { gzipSync } from 'node:zlib';

const PAGES = Number(process.argv[2]);
const PAGE_BYTES = Number(process.argv[3] ?? 79_000);
const IS_GZIPPED = process.argv[4] !== undefined;
const LINKS = 50;
const FILLERS = 64;

let state = 1;
function random(below) {
  state = (state * 48271) % 2147483647;
  return state % below;
}

const WORDS = Array.from({ length: 3000 }, () =>
  Array.from({ length: 2 + random(8) }, () => 'eeetttaaooiinnsshrdlcumwfgypb'[random(29)]).join(''),
);
const words = (count) => Array.from({ length: count }, () => WORDS[random(1 + random(WORDS.length))]).join(' ');

function filler() {
  let html = '';
  while (html.length < PAGE_BYTES - 3000) {
    html += `<div class="card c${random(20)}"><h3>${words(4)}</h3><p>${words(20)} <em>${words(2)}</em> ${words(14)}</p>`;
    html += `<ul class="tags"><li>${words(1)}</li><li>${words(2)}</li></ul><img src="/i/${random(9999)}.png" alt=""></div>\n`;
  }
  return Buffer.from(`${html}</main></body></html>`);
}

const fillers = Array.from({ length: FILLERS }, filler);

function opening(number) {
  let html = `<!doctype html><html><head><meta charset="utf-8"><title>Page ${number}</title></head><body><nav>`;
  for (let link = 1; link <= LINKS; link++) {
    const target = (number * LINKS + link) % PAGES;
    html += `<a class="entry" href="/page/${target}">Go to page ${target}</a>\n`;
  }
  return `${html}</nav><main><h1>Item ${number}</h1><span class="price">${number % 100}.50</span>`;
}

/** All at the start, so that the server takes no more of the cores than for plain pages. */
const packed = Array.from({ length: IS_GZIPPED ? PAGES : 0 }, (_, number) =>
  gzipSync(opening(number) + fillers[number % FILLERS], { level: 1 }),
);

function answerPacked(response, number) {
  response.writeHead(200, {
    'content-type': 'text/html; charset=utf-8',
    'content-encoding': 'gzip',
    'set-cookie': ['session=0123456789abcdef; Path=/; HttpOnly', `seen=${number}; Path=/; Max-Age=3600`],
    vary: 'Accept-Encoding',
    etag: `"${number}"`,
  });
  response.end(packed[number]);
}

const server = http.createServer((request, response) => {
  if (!request.url.startsWith('/page/')) return response.writeHead(404).end();
  const number = Number(request.url.slice('/page/'.length));
  if (IS_GZIPPED) return answerPacked(response, number);
  const [start, rest] = [opening(number), fillers[number % FILLERS]];
  response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', 'content-length': start.length + rest.length });
  response.cork();
  response.write(start);
  response.end(rest);
});
server.listen(0, '127.0.0.1', () => process.send(server.address().port));
process.on('disconnect', () => process.exit());
