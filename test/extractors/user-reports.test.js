// Small inputs modelled on faults that users of other tools report. The right values are model-labelled.
import { expect, test } from 'vitest';
import { links, metadata, parse, resources, tables } from '../../dist/index.js';
import cases from './user-reports.json';

const ANSWERS = {
  title: (doc) => doc.title,
  text: (doc) => doc.css('body')[0].text.replace(/\s+/g, ' '),
  query: (doc, query) => (query.startsWith('/') ? doc.xpath(query) : doc.css(query)).map((node) => node.text),
  links: (doc) => links(doc).flatMap(({ url }) => url ?? []),
  images: (doc) => resources(doc).flatMap(({ url, kind }) => (kind === 'image' ? url : [])),
  tables: (doc) => tables(doc).map(({ rows }) => rows),
  jsonld: (doc) => metadata(doc).jsonLd,
};

test.each(cases)('$id', ({ kind, html, base64, url, query, expected, why }) => {
  const doc = parse(html ?? Buffer.from(base64, 'base64'), { url });
  expect(ANSWERS[kind](doc, query), why).toEqual(expected);
});
