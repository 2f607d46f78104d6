import fs from 'node:fs';
import { DomUtils } from 'htmlparser2';
import { expect } from 'vitest';
import { BUILDS } from '../support/builds.js';
import { sharedPath, sharedTest } from '../support/shared.js';
import { readXml, xmlDocument } from './xml-tree.js';

const read = (...parts) => fs.readFileSync(sharedPath('conformance', ...parts), 'utf8');

function checkWpt(core) {
  const cases = DomUtils.getElementsByTagName('test', readXml(read('xpath-wpt', 'xml_xpath_tests.xml')));
  expect(cases).toHaveLength(1024);
  for (const { children } of cases) {
    const part = (name) => DomUtils.getElementsByTagName(name, children, true, 1)[0];
    const [expression, name, nth] = ['xpath', 'localname', 'nth'].map((field) => DomUtils.textContent(part(field)));
    const document = xmlDocument(core, part('tree').children);
    const expected = elementsIn(document).filter((node) => node.name === name)[Number(nth)];
    expect(
      document.xpath(expression).map((node) => node.index),
      expression,
    ).toEqual([expected.index]);
    // A recipe asks for the first match alone, which is found in another way.
    const [{ values }] = core.compile({ fields: { first: { xpath: expression } } }).explain(document);
    expect(values[0].node.index, expression).toBe(expected.index);
  }
}

const elementsIn = (node) => node.children.flatMap((child) => [child, ...elementsIn(child)]);

const EXCLUSIONS = [
  { reason: 'XPath 1.0 has no exponents; libxml2 adds them', count: 10, applies: /[\d.]e[+-]?\d/i },
  { reason: 'libxml2 writes large numbers with an exponent', count: 2, applies: /^string\(-?\d{20}\)$/ },
  { reason: 'an HTML page has no namespace nodes', count: 5, applies: /namespace::/ },
];

function libxml2Cases(core) {
  const documents = fs.readdirSync(sharedPath('conformance/xpath-libxml2/test/docs'));
  return ['expr', 'tests'].flatMap((folder) =>
    fs.readdirSync(sharedPath('conformance/xpath-libxml2/result', folder)).flatMap((file) => {
      const name = folder === 'tests' && documents.find((one) => file.startsWith(one));
      const document = xmlDocument(core, readXml(name ? read('xpath-libxml2/test/docs', name) : '<empty/>').children);
      const dumps = read('xpath-libxml2/result', folder, file).split('========================\nExpression: ').slice(1);
      return dumps.map((dump) => ({
        document,
        expression: dump.split('\n')[0],
        dump: dump.slice(dump.indexOf('\n') + 1),
      }));
    }),
  );
}

const DUMPED_KINDS = { text: 'TEXT', comment: 'COMMENT', document: '/' };
const DUMPED_NAMED_KINDS = { element: 'ELEMENT', attribute: 'ATTRIBUTE', instruction: 'PI' };

/** libxml2 prints numbers to 6 digits, and names with their case and with "#" before the bytes outside ASCII. */
function expectedFrom(dump) {
  const [, type, value] = /Object is an? (Boolean|number|string|Node Set) : ?(.*)/.exec(dump) ?? [];
  if (type !== 'Node Set') return { Boolean: value === 'true', number: Number(value), string: value }[type] ?? 'error';
  return [...dump.matchAll(/^\d+ +(\S+)(?: (\S+))?/gm)].map(([, kind, name = '']) => {
    const decoded = decodeURIComponent(name.replaceAll('#', '%')).toLowerCase();
    return `${kind.replace('CDATA_SECTION', 'TEXT')} ${decoded}`.trim();
  });
}

function actualFrom(document, expression) {
  let value;
  try {
    value = document.childNodes[0].evaluate(expression);
  } catch (error) {
    if (error.name === 'QueryError') return 'error';
    throw error;
  }
  if (typeof value === 'number') return Number(value.toPrecision(6));
  if (!Array.isArray(value)) return value;
  return value.map(({ type, name }) => DUMPED_KINDS[type] ?? `${DUMPED_NAMED_KINDS[type]} ${name}`);
}

function checkLibxml2(core) {
  const cases = libxml2Cases(core);
  expect(cases).toHaveLength(327);
  for (const { reason, count, applies } of EXCLUSIONS) {
    expect.soft(cases.filter(({ expression }) => applies.test(expression)).length, reason).toBe(count);
  }
  for (const { document, expression, dump } of cases) {
    if (EXCLUSIONS.some(({ applies }) => applies.test(expression))) continue;
    expect.soft(actualFrom(document, expression), expression).toEqual(expectedFrom(dump));
  }
}

for (const [build, core] of BUILDS) {
  sharedTest(`xpath-wpt, as built ${build}`, () => checkWpt(core));
  sharedTest(`xpath-libxml2, as built ${build}`, () => checkLibxml2(core));
}
