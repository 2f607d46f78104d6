import fc from 'fast-check';
import { expect } from 'vitest';
import { parse, QueryError } from '../../dist/index.js';
import { damaged, fuzz } from '../support/fuzz.js';
import { expressions, pages, selectors } from './generators.js';

const PIECES = `( ) [ ] / // . .. @ * | , : :: $ $v ' " - = != < 0 1e9 1.5 div or and node() text() last() namespace:: ancestor::
  matches( replace( tokenize( substring( re:test( has-class( string-join( id( lang( '(' '\\' '$9' 'x*' # > + ~ \\ :not( :has( :nth-child( of n`;
const piece = fc.oneof(fc.constantFrom('', ' ', ...PIECES.split(/\s+/)), fc.string({ unit: 'binary', maxLength: 2 }));
const documents = fc.sample(pages, { seed: 1, numRuns: 50 }).map((html) => parse(html));

/** A query gives nodes in document order, or a plain value, or else a mistake with a place in its text. */
function answersOrRefuses(queries, ask) {
  return fc.property(queries, fc.constantFrom(...documents), fc.nat(), (query, doc, place) => {
    const nodes = doc.xpath('/ | //node() | //@*');
    let result;
    try {
      result = ask(nodes[place % nodes.length], query);
    } catch (error) {
      if (!(error instanceof QueryError)) throw error;
      expect(error.offset).toBeLessThanOrEqual(query.length);
      return;
    }
    if (Array.isArray(result))
      expect(result.every((node, at) => at === 0 || result[at - 1].index < node.index)).toBe(true);
    else expect(['string', 'number', 'boolean']).toContain(typeof result);
  });
}

const evaluate = (node, expression) => node.evaluate(expression, { v: 'a' });
const jumbled = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(''));

fuzz('damaged XPath', answersOrRefuses(damaged(expressions, piece), evaluate));
fuzz('jumbled XPath', answersOrRefuses(jumbled, evaluate));
fuzz(
  'damaged CSS',
  answersOrRefuses(fc.oneof(damaged(selectors, piece), jumbled), (node, selector) => node.css(selector)),
);
