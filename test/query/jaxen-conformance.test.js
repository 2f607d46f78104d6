import fs from 'node:fs';
import { DomUtils, parseDocument } from 'htmlparser2';
import { expect } from 'vitest';
import { BUILDS } from '../support/builds.js';
import { sharedPath, sharedTest } from '../support/shared.js';

const read = (file) => fs.readFileSync(sharedPath('conformance/xpath-jaxen', file));
const elementsIn = (node) => node.children.filter(({ type }) => type === 'tag');

const EXCLUSIONS = [
  { reason: "jaxen's own functions", count: 15, applies: /\b(?:document|evaluate)\(|(?:upper|lower)-case\(.*,/ },
  { reason: 'there are no namespace nodes', count: 14, applies: /namespace::/ },
  {
    reason: "a query has the document's prefixes, not bindings of its own",
    count: 5,
    applies: /voo:|dummy:|somethingElse/,
  },
  {
    reason: 'a name without a prefix matches in the default namespace',
    count: 1,
    applies: /defaultNamespace.* \/a\/b\/c$/,
  },
  { reason: 'a prefix that the document lacks matches nothing', count: 1, applies: / \/x:a/ },
];

function cases() {
  const suite = parseDocument(read('xml/test/tests.xml').toString(), { xmlMode: true });
  const below = (node, file, context, steps) =>
    elementsIn(node).flatMap((check) => {
      const own = { file, context: context.attribs, steps, ...check.attribs, check };
      return [own, ...below(check, file, context, [...steps, check.attribs.select])];
    });
  return DomUtils.getElementsByTagName('context', suite).flatMap((context) =>
    below(context, context.parent.attribs.url, context, [context.attribs.select]),
  );
}

const nameOf = ({ file, context, steps, select }) => [file, context['xmlns:foo'], ...steps, select].join(' ');

function check({ parse }) {
  const all = cases();
  expect(all).toHaveLength(296);
  for (const { reason, count, applies } of EXCLUSIONS) {
    expect.soft(all.filter((one) => applies.test(nameOf(one))).length, reason).toBe(count);
  }
  for (const one of all.filter((one) => !EXCLUSIONS.some(({ applies }) => applies.test(nameOf(one))))) {
    const { file, context, steps, select, count, exception, check } = one;
    const variables = { foo: context['var:foo'] ?? '', foobar: context['var:foobar'] ?? '' };
    const document = parse(read(file), { type: 'xml' });
    const nodes = steps.reduce((found, step) => found.flatMap((node) => node.xpath(step, variables)), [document]);
    expect.soft(nodes.length, nameOf(one)).toBeGreaterThan(0);
    for (const node of nodes) {
      if (exception) expect.soft(() => node.evaluate(select), nameOf(one)).toThrow();
      else if (check.name === 'valueOf') {
        expect.soft(node.evaluate(`string(${select})`, variables), nameOf(one)).toBe(DomUtils.textContent(check));
      } else {
        // Jaxen counts a string, a number or a boolean as one result.
        const { length } = [node.evaluate(select, variables)].flat();
        if (count === undefined) expect.soft(length, nameOf(one)).toBeGreaterThan(0);
        else expect.soft(length, nameOf(one)).toBe(Number(count));
      }
    }
  }
}

for (const [build, core] of BUILDS) sharedTest(`xpath-jaxen, as built ${build}`, () => check(core));
