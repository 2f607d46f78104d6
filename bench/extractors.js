// Each extractor from bytes, parsing included, beside the same job in cheerio's htmlparser2 mode.
import { load } from 'cheerio/slim';
import { links, metadata, parse, resources, tables, text } from '../dist/index.js';
import { cpuSeconds, megabytesOf } from './support/timing.js';

const PAGE_URL = 'https://example.com/section/page.html';
const ROUNDS = 3;
const TARGET = 4;

const absolute = (href, base) => URL.parse(href, base)?.href ?? null;
const baseOf = ($) => absolute($('base[href]').attr('href') ?? '', PAGE_URL) ?? PAGE_URL;
const lineOf = (selection) => selection.text().replace(/\s+/g, ' ').trim();
const each = (selection, read) => selection.toArray().map(read);

// The jobs as a cheerio user writes them. They leave out the rare cases that tagsift handles, which favours them.

function cheerioLinks($) {
  const base = baseOf($);
  return each($('a[href], area[href]'), (link) => {
    const { href, rel = '' } = link.attribs;
    return { url: absolute(href, base), href, text: lineOf($(link)), rel };
  });
}

function cheerioResources($) {
  const base = baseOf($);
  const found = new Set();
  for (const element of $('[src], [srcset], [data-src], [poster], [style], style, link[href]')) {
    const { src, srcset = '', poster, style = '', href, 'data-src': lazy } = element.attribs;
    const css = element.name === 'style' ? $(element).text() : style;
    const inCss = Array.from(css.matchAll(/url\(\s*["']?([^"')]+)/g), (match) => match[1]);
    const candidates = srcset.split(/,\s+/).map((candidate) => candidate.trim().split(' ')[0]);
    for (const url of [src, lazy, poster, element.name === 'link' && href, ...candidates, ...inCss]) {
      if (url && !url.startsWith('data:')) found.add(absolute(url, base));
    }
  }
  return [...found];
}

function cheerioText($) {
  $('head, script, style, template, [hidden]').remove();
  return lineOf($.root());
}

function cheerioTables($) {
  return each($('table'), (table) => {
    const rows = $(table).children('tr').add($(table).children('thead, tbody, tfoot').children('tr')).toArray();
    const grid = rows.map(() => []);
    rows.forEach((row, y) => {
      let x = 0;
      for (const cell of $(row).children('td, th')) {
        while (grid[y][x] !== undefined) x++;
        const width = Number(cell.attribs.colspan) || 1;
        const value = lineOf($(cell));
        for (const covered of grid.slice(y, y + (Number(cell.attribs.rowspan) || 1))) {
          for (let column = x; column < x + width; column++) covered[column] = value;
        }
      }
    });
    return grid;
  });
}

function cheerioMetadata($) {
  const readJson = (script) => {
    try {
      return JSON.parse($(script).text());
    } catch {
      return null;
    }
  };
  return {
    title: lineOf($('title').first()),
    tags: each($('meta, link[rel=canonical], link[rel=alternate], html'), ({ attribs }) => attribs),
    jsonLd: each($('script[type="application/ld+json"]'), readJson),
    microdata: each($('[itemprop]:not([itemscope])'), (element) => {
      const { itemprop, content, href, src } = element.attribs;
      return [itemprop, content ?? href ?? src ?? lineOf($(element))];
    }),
  };
}

const JOBS = {
  links: [links, cheerioLinks],
  resources: [resources, cheerioResources],
  text: [text, cheerioText],
  tables: [tables, cheerioTables],
  metadata: [metadata, cheerioMetadata],
};

/** `pages` is an array of Buffers. */
export async function run(pages) {
  const megabytes = megabytesOf(pages);
  const rows = {};
  for (const [name, [ours, theirs]] of Object.entries(JOBS)) {
    const sides = [(page) => ours(parse(page, { url: PAGE_URL })), (page) => theirs(load(page.toString()))];
    const rounds = Array.from({ length: ROUNDS }, () =>
      sides.map((job) =>
        cpuSeconds(() => {
          for (const page of pages) job(page);
        }),
      ),
    );
    const [tagsift, cheerio] = sides.map((_, side) => Math.min(...rounds.map((round) => round[side])));
    rows[name] = {
      tagsift: Math.round(megabytes / tagsift),
      cheerio: Math.round(megabytes / cheerio),
      ratio: Number((cheerio / tagsift).toFixed(1)),
    };
  }
  console.log(`Extractors on ${pages.length} pages, MB per CPU second, best of ${ROUNDS}. Target: ${TARGET} times.`);
  console.table(rows);
}
