import fs from 'node:fs';
import { DomUtils } from 'htmlparser2';
import { expect } from 'vitest';
import { xpathQuery } from '../../src/query/index.ts';
import { Kind, ROOT } from '../../src/tree/layout.ts';
import { localName } from '../../src/tree/names.ts';
import { sharedPath, sharedTest } from '../support/shared.js';
import { readXml, xmlTree } from './xml-tree.js';

const read = (...parts) => fs.readFileSync(sharedPath('conformance', ...parts), 'utf8');

sharedTest('xpath-wpt', () => {
  const cases = DomUtils.getElementsByTagName('test', readXml(read('xpath-wpt', 'xml_xpath_tests.xml')));
  expect(cases).toHaveLength(1024);
  for (const { children } of cases) {
    const part = (name) => DomUtils.getElementsByTagName(name, children, true, 1)[0];
    const [expression, name, nth] = ['xpath', 'localname', 'nth'].map((field) => DomUtils.textContent(part(field)));
    const tree = xmlTree(part('tree').children);
    const all = Array.from({ length: tree.size }, (_, id) => id);
    const expected = all.filter((id) => tree.kind(id) === Kind.Element && localName(tree, id) === name)[Number(nth)];
    expect(xpathQuery(expression).select(tree, ROOT), expression).toEqual([expected]);
    expect(xpathQuery(expression).first(tree, ROOT), expression).toBe(expected);
  }
});

const EXCLUSIONS = [
  { reason: 'XPath 1.0 has no exponents; libxml2 adds them', count: 10, applies: /[\d.]e[+-]?\d/i },
  { reason: 'libxml2 writes large numbers with an exponent', count: 2, applies: /^string\(-?\d{20}\)$/ },
  { reason: 'an HTML page has no namespace nodes', count: 5, applies: /namespace::/ },
];

function libxml2Cases() {
  const documents = fs.readdirSync(sharedPath('conformance/xpath-libxml2/test/docs'));
  return ['expr', 'tests'].flatMap((folder) =>
    fs.readdirSync(sharedPath('conformance/xpath-libxml2/result', folder)).flatMap((file) => {
      const name = folder === 'tests' && documents.find((document) => file.startsWith(document));
      const tree = xmlTree(readXml(name ? read('xpath-libxml2/test/docs', name) : '<empty/>').children);
      const dumps = read('xpath-libxml2/result', folder, file).split('========================\nExpression: ').slice(1);
      return dumps.map((dump) => ({ tree, expression: dump.split('\n')[0], dump: dump.slice(dump.indexOf('\n') + 1) }));
    }),
  );
}

const DUMPED_KINDS = { [Kind.Text]: 'TEXT', [Kind.Comment]: 'COMMENT', [Kind.Document]: '/' };
const DUMPED_NAMED_KINDS = { [Kind.Element]: 'ELEMENT', [Kind.Attribute]: 'ATTRIBUTE', [Kind.Instruction]: 'PI' };

/** libxml2 prints numbers to 6 digits, and names with their case and with "#" before the bytes outside ASCII. */
function expectedFrom(dump) {
  const [, type, value] = /Object is an? (Boolean|number|string|Node Set) : ?(.*)/.exec(dump) ?? [];
  if (type !== 'Node Set') return { Boolean: value === 'true', number: Number(value), string: value }[type] ?? 'error';
  return [...dump.matchAll(/^\d+ +(\S+)(?: (\S+))?/gm)].map(([, kind, name = '']) => {
    const decoded = decodeURIComponent(name.replaceAll('#', '%')).toLowerCase();
    return `${kind.replace('CDATA_SECTION', 'TEXT')} ${decoded}`.trim();
  });
}

function actualFrom(tree, expression) {
  let value;
  try {
    value = xpathQuery(expression).evaluate(tree, tree.firstChild(ROOT));
  } catch (error) {
    if (error.name === 'QueryError') return 'error';
    throw error;
  }
  if (typeof value === 'number') return Number(value.toPrecision(6));
  if (!Array.isArray(value)) return value;
  return value.map(
    (id) => DUMPED_KINDS[tree.kind(id)] ?? `${DUMPED_NAMED_KINDS[tree.kind(id)]} ${localName(tree, id)}`,
  );
}

sharedTest('xpath-libxml2', () => {
  const cases = libxml2Cases();
  expect(cases).toHaveLength(327);
  for (const { reason, count, applies } of EXCLUSIONS) {
    expect.soft(cases.filter(({ expression }) => applies.test(expression)).length, reason).toBe(count);
  }
  for (const { tree, expression, dump } of cases) {
    if (EXCLUSIONS.some(({ applies }) => applies.test(expression))) continue;
    expect.soft(actualFrom(tree, expression), expression).toEqual(expectedFrom(dump));
  }
});
