import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from '../../src/index.ts';
import { COMPARISONS } from '../../src/query/attribute-tests.ts';

const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 3 });

test('a value that is compared in place fares as its decoded text does', () => {
  const property = fc.property(
    textOf('a', 'A', '-', ' ', 'é', '&#97;', '&amp;', '&', '\r\n'),
    textOf('a', 'A', '-', ' ', '&', '&amp;'),
    fc.constantFrom(...Object.keys(COMPARISONS).filter((operator) => operator !== '~=')),
    fc.boolean(),
    (written, wanted, operator, ignoresCase) => {
      const doc = parse(Buffer.from(`<p title="${written}">`), { encoding: 'utf-8' });
      const folded = (text) => (ignoresCase ? text.toLowerCase() : text);
      const expected = COMPARISONS[operator](folded(doc.css('p')[0].attr('title')), folded(wanted));
      expect(doc.css(`[title${operator}"${wanted}"${ignoresCase ? ' i' : ''}]`).length).toBe(Number(expected));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 5000 });
});
