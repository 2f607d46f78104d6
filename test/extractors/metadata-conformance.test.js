import fs from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { expect } from 'vitest';
import { metadata, parse } from '../../dist/index.js';
import { sharedFiles, sharedPath, sharedTest } from '../support/shared.js';

const SUITE = 'conformance/metadata-extruct';
const ADDRESSES = {
  'w3c/microdata.7.1': 'http://blog.example.com/progress-report',
  'w3c/microdata.object': 'http://www.example.com/microdata/test',
};
const MICRODATA_DIFFERENCES = {
  'schema.org/LocalBusiness.002': 'a URL without a path gets its "/"',
  'schema.org/product-ref': 'as in the standard, an itemref to another item does not take its properties',
  'w3c/microdata.5.3': 'as in the standard, properties are in document order, also those of an itemref',
};

/** Each page that has an answer in a file with this extension, from which `pick` takes something. */
function answers(extension, pick) {
  return sharedFiles(SUITE, '.html').flatMap((file) => {
    const stem = file.slice(0, -'.html'.length);
    const name = stem.slice(sharedPath(SUITE).length + 1);
    const expected = fs.existsSync(stem + extension) && pick(JSON.parse(fs.readFileSync(stem + extension)), name);
    return expected ? { name, expected, actual: metadata(parse(fs.readFileSync(file), { url: ADDRESSES[name] })) } : [];
  });
}

/** Some answers wrap every value in a list, and extruct breaks lines in its own way. */
function plain(value) {
  if (typeof value === 'string') return value.replace(/\s+/g, ' ').trim();
  if (Array.isArray(value)) return value.length === 1 ? plain(value[0]) : value.map(plain);
  if (typeof value !== 'object') return value;
  const entries = Object.entries(value).filter(([key, inner]) => key !== 'properties' || Object.keys(inner).length > 0);
  return Object.fromEntries(entries.map(([key, inner]) => [key, plain(inner)]));
}

sharedTest('JSON-LD agrees with extruct', () => {
  const cases = [
    ...answers('.jsonld', (all) => all.items?.flat() ?? all),
    ...answers('.json', (all) => all['json-ld']),
  ];
  expect(cases).toHaveLength(16);
  for (const { name, actual, expected } of cases) expect(actual.jsonLd, name).toEqual(expected);
});

sharedTest('microdata agrees with extruct, but for the listed pages', () => {
  const cases = answers('.json', (all, name) => (/^(?:schema.org|w3c|websites)\//.test(name) ? all : all.microdata));
  expect(cases).toHaveLength(25);
  const differing = cases.filter(
    ({ actual, expected }) => !isDeepStrictEqual(plain(actual.microdata), plain(expected)),
  );
  expect(differing.map(({ name }) => name)).toEqual(Object.keys(MICRODATA_DIFFERENCES));
});

sharedTest('Open Graph has what extruct finds, outside prefixes that a page defines itself', () => {
  const cases = answers('.json', (all, name) => (name.includes('opengraph') ? all : all.opengraph)?.[0].properties);
  expect(cases).toHaveLength(5);
  for (const { name, actual, expected } of cases) {
    for (const [property, value] of expected.filter(([property]) => !property.startsWith('test'))) {
      const { images, [property.replace(/^og:/, '')]: own } = actual.openGraph;
      expect(property === 'og:image' ? images.map(({ url }) => url) : [own], `${name} ${property}`).toContain(value);
    }
  }
});
