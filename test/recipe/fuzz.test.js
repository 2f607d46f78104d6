import fc from 'fast-check';
import { describe, expect } from 'vitest';
import { compile, RecipeError, RunawayError } from '../../dist/index.js';
import { fuzz } from '../support/fuzz.js';
import { run } from './helpers.js';

const oneOf = (words) => fc.constantFrom(...words);
const joined = (part, maxLength, minLength = 0) =>
  fc.array(part, { minLength, maxLength, size: 'max' }).map((parts) => parts.join(''));
const anyCharacter = fc.string({ unit: 'binary', minLength: 1, maxLength: 1 });

const WORDS = ['<b>', '</b>', '<li>', '</ul>', 'a', 'B', 'é', 'à', '😀', '1', '>', '<'];
const PAGE_PARTS = [...WORDS, ...WORDS, ' ', '  ', '\n', '\t', '<a href="x>y">', '<abbr>', '&amp;', '\u00a0', 'É', 'ſ'];
const page = joined(oneOf(PAGE_PARTS), 30);
const AS_UTF8 = { contentType: 'text/html; charset=utf-8' };

/** The recipe, or `undefined` if it is refused with a place in its text. */
function compiled(text, syntax) {
  try {
    return compile(text, { syntax });
  } catch (error) {
    if (!(error instanceof RecipeError)) throw error;
    expect(error.line).toBeLessThanOrEqual(text.split(/\r\n?|\n/).length);
    expect(error.column).toBeGreaterThan(0);
    return undefined;
  }
}

/** A string, its bytes and an explanation all give the same records. */
function expectSteady(recipe, text) {
  const { records } = run(recipe, text);
  expect(run(recipe, Buffer.from(text), AS_UTF8).records).toEqual(records);
  const explained = recipe.explain(Buffer.from(text), { ...AS_UTF8, onWarning() {} });
  expect(explained.map(({ record }) => record)).toEqual(records);
  return records;
}

describe('cursor scripts', () => {
  const word = oneOf(WORDS);
  const { commands } = fc.letrec((tie) => ({
    commands: fc.array(tie('command'), { minLength: 1, maxLength: 4 }),
    command: fc.oneof(
      { maxDepth: 3 },
      fc.record({ search: word }),
      fc.record({ get: word, to: word }),
      fc.record({ insert: word }),
      fc.constant({ next: true }),
      fc.record({ loop: tie('commands'), until: word }),
    ),
  }));
  const lineOf = ({ search, get, to, insert, loop, until }) => {
    if (loop) return `loop -- again\n${loop.map(lineOf).join('\n')}\nuntil ${until}`;
    return search ? `search ${search}` : get ? `\tget ${get} ** ${to}` : insert ? `insert ${insert}` : 'next';
  };
  const firstSought = (body) => body.map((one) => one.search ?? one.get ?? firstSought(one.loop ?? [])).find(Boolean);

  /** The language as its manual has it, with no thought of speed. */
  function interpret(script, text) {
    const rows = [];
    let [row, cursor] = [[], 0];
    const find = (sought) => (text.includes(sought, cursor) ? text.indexOf(sought, cursor) : Number.POSITIVE_INFINITY);
    const pass = (sought) => {
      cursor = find(sought) + sought.length;
      return cursor <= text.length;
    };
    const step = ({ search, get, to, insert, loop, until }) => {
      if (search) return pass(search);
      if (insert) return row.push(insert);
      if (get) {
        const start = pass(get) && cursor;
        if (!start || !pass(to)) return false;
        const between = text.slice(start, cursor - to.length);
        return row.push(between.replace(/[\t\n]/g, '').replace(/ +/g, ' '));
      }
      if (!loop) return rows.push(row.splice(0));
      while (find(firstSought(loop)) < find(until)) if (!loop.every(step)) return false;
      if (!pass(until)) cursor = text.length;
      return true;
    };
    return script.every(step) && row.length > 0 ? [...rows, row] : rows;
  }

  fuzz(
    'give what a plain interpreter gives',
    fc.property(commands, page, (script, text) => {
      const recipe = compiled(script.map(lineOf).join('\n'));
      if (recipe) expect(expectSteady(recipe, text).map(Object.values)).toEqual(interpret(script, text));
    }),
  );

  const piece = oneOf([...WORDS, '**', ' ** ', ' -- ', '--', ' ', '\t', '\r', '\u00a0', '\u2028', '\0', ':', '<|>']);
  const line = fc.tuple(
    oneOf(['search ', 'get ', 'get a ** ', 'insert ', 'next', 'loop', 'loop\nsearch ', 'until ', '']),
    joined(fc.oneof(piece, anyCharacter), 3),
    fc.constant('\n'),
  );
  fuzz(
    'run or are refused, however mangled',
    fc.property(
      joined(
        line.map((parts) => parts.join('')),
        5,
      ),
      page,
      oneOf(['cursor', undefined]),
      (script, text, syntax) => {
        const recipe = compiled(script, syntax);
        if (recipe) expectSteady(recipe, text);
      },
    ),
  );
});

describe('chunk configurations', () => {
  const ATOMS = String.raw`. \s \S \w \W \d \h \n \R \p{L} \P{Lu} [^<] [a-é] [^é] [\S<] [^\W1] \Qa<\E \xe9 \x{1f600} <a*> <b*>`;
  const QUANTIFIERS = ['', '', '', '*', '+', '?', '*?', '+?', '{2}', '{0,2}?'];
  const { pattern } = fc.letrec((tie) => ({
    pattern: joined(tie('term'), 4, 1),
    term: fc.oneof(
      { maxDepth: 2 },
      {
        weight: 6,
        arbitrary: fc
          .tuple(oneOf([...WORDS, ' ', ...ATOMS.split(' ')]), oneOf(QUANTIFIERS))
          .map((parts) => parts.join('')),
      },
      oneOf(String.raw`^ $ \b \B \A \z \Z | \1 (?i) (?m) (?-s)`.split(' ')),
      fc
        .tuple(
          oneOf(['(', '(', '(?:', '(?i:', '(?=', '(?!', '(?<=', '(?<!']),
          tie('pattern'),
          oneOf(['', '', '?', '*']),
        )
        .map(([opening, inner, quantifier]) => `${opening}${inner})${quantifier}`),
    ),
  }));

  function expectSteadyOrRefused(configuration, text) {
    const recipe = compiled(configuration);
    try {
      if (recipe) expectSteady(recipe, text);
    } catch (error) {
      if (!(error instanceof RunawayError)) throw error;
    }
  }

  const chunk = fc.oneof(
    pattern.map((one) => `regexmulti:${one}`),
    fc.tuple(pattern, pattern).map(([begin, end]) => `tokenmulti:${begin}####${end}`),
  );
  fuzz(
    'match bytes as they match text',
    fc.property(chunk, page, (body, text) => expectSteadyOrRefused(`x <|>${body}<||>`, text)),
  );

  const SCRAPS = String.raw`( ) [ ] [^ { } {1, \ \Q \E \p{ \u \x \k<n> (?<n> (?x) (? * + - && # #### <|> <||> : // @ *> =" ' .`;
  const scraps = joined(
    fc.oneof({ weight: 9, arbitrary: oneOf([...WORDS, '\n', ' ', ...SCRAPS.split(' ')]) }, anyCharacter),
    6,
  );
  const mangled = fc
    .tuple(
      oneOf(['a', 'a', 'a1', '__proto__', '#', '']),
      oneOf(['regex', 'regex', 'token', 'css', 'xpath', 'jsonld', 'variable', 'page', '']),
      oneOf(['', 'multi', 'multicount']),
      scraps,
    )
    .map(([name, parser, suffix, parameters]) => `${name} <|>${parser}${suffix}:${parameters}<||>\n`);
  fuzz('run or are refused, however mangled', fc.property(joined(mangled, 2, 1), page, expectSteadyOrRefused));
});
