// cheerio in its quicker mode, on htmlparser2.
import { load } from 'cheerio/slim';
import { absolute, gridOf, oneLine, PAGE_URL, readJson } from './common.js';

const baseOf = ($) => absolute($('base[href]').attr('href') ?? '') ?? PAGE_URL;
const lineOf = (selection) => oneLine(selection.text());
const each = (selection, read) => selection.toArray().map(read);

export function links(html) {
  const $ = load(html);
  const base = baseOf($);
  return each($('a[href], area[href]'), (link) => {
    const { href, rel = '' } = link.attribs;
    return { url: absolute(href, base), href, text: lineOf($(link)), rel };
  });
}

export function resources(html) {
  const $ = load(html);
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

export function text(html) {
  const $ = load(html);
  $('head, script, style, template, [hidden]').remove();
  return lineOf($.root());
}

export function tables(html) {
  const $ = load(html);
  return each($('table'), (table) => {
    const rows = $(table).children('tr').add($(table).children('thead, tbody, tfoot').children('tr')).toArray();
    const readCell = (cell) => [lineOf($(cell)), cell.attribs.colspan, cell.attribs.rowspan];
    return { rows: gridOf(rows.map((row) => each($(row).children('td, th'), readCell))) };
  });
}

export function metadata(html) {
  const $ = load(html);
  return {
    title: lineOf($('title').first()),
    tags: each($('meta, link[rel=canonical], link[rel=alternate], html'), ({ attribs }) => attribs),
    jsonLd: each($('script[type="application/ld+json"]'), (script) => readJson($(script).text())),
    microdata: each($('[itemprop]:not([itemscope])'), (element) => {
      const { itemprop, content, href, src } = element.attribs;
      return [itemprop, content ?? href ?? src ?? lineOf($(element))];
    }),
  };
}
