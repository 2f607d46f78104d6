// https://www.w3.org/TR/1999/REC-xpath-19991116/#corelib, and a few later functions.
import { detach } from '../../base/strings.ts';
import { collapseWhitespace, splitOnWhitespace } from '../../base/whitespace.ts';
import { getAttribute } from '../../tree/attributes.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import { localName, namespaceUri, qualifiedName } from '../../tree/names.ts';
import { cellAt } from '../../tree/table-layout.ts';
import type { Tree } from '../../tree/tree.ts';
import { CLASS, COMPARISONS, hasWord, type Operator } from '../attribute-tests.ts';
import { hasXmlLanguage } from '../language.ts';
import { elementById } from '../markup.ts';
import { inDocumentOrder, type Run, type Value } from '../run.ts';
import { stringValue } from '../string-value.ts';
import { type Expression, USES_NODE, USES_ROOT } from './expression.ts';
import { regexFor, replace, tokenize } from './patterns.ts';
import { parseNumber } from './values.ts';

/** What an argument is converted to. `node` is the first of some nodes, or NONE. */
export type Parameter = 'string' | 'number' | 'boolean' | 'node' | 'nodes' | 'strings';

export interface Definition {
  parameters: Parameter[];
  /** How many arguments it needs, if not all. With none given, the context node is the first. */
  required?: number;
  /** Whether the last parameter may be given again and again. */
  repeats?: boolean;
  gives: Expression['type'] | 'strings';
  uses?: number;
  /** Which arguments make a regular expression. */
  pattern?: { source: number; flags: number };
  /** The operator of the CSS attribute selector that makes the same test. */
  operator?: Operator;
  apply(run: Run, node: number, ...values: never[]): Value | string[];
}

type Options = Partial<Definition>;

/** A function of its arguments alone. */
function pure(
  parameters: Parameter[],
  gives: Definition['gives'],
  apply: (a: never, b: never, c: never, d: never) => Value | string[],
  options?: Options,
): Definition {
  return { parameters, gives, apply: (_run, _node, a, b, c, d) => apply(a, b, c, d), ...options };
}

const OR_CONTEXT = { required: 0 };
const same = (value: Value) => value;
const ofTwoStrings = (gives: Definition['gives'], apply: (a: string, b: string) => Value) =>
  pure(['string', 'string'], gives, apply);
const comparing = (operator: Operator) => ({ ...ofTwoStrings('boolean', COMPARISONS[operator]), operator });

function ofNode(read: (tree: Tree, id: number) => string | null): Definition {
  const apply = ({ tree }: Run, _node: number, id: number) => (id === NONE ? '' : (read(tree, id) ?? ''));
  return { parameters: ['node'], gives: 'string', apply, ...OR_CONTEXT };
}

function ownName(tree: Tree, id: number): string {
  const kind = tree.kind(id);
  return kind === Kind.Element || kind === Kind.Attribute || kind === Kind.Instruction ? localName(tree, id) : '';
}

function elementsWithIds(run: Run, _node: number, ids: string[]): number[] {
  const elements = ids.flatMap(splitOnWhitespace).map((id) => elementById(run, id));
  return inDocumentOrder(elements.filter((id) => id !== NONE));
}

function substring(text: string, start: number, length?: number): string {
  const first = Math.round(start);
  const stop = length === undefined ? Number.POSITIVE_INFINITY : first + Math.round(length);
  return stop > first && stop > 1 ? detach(text.slice(Math.max(first, 1) - 1, stop - 1)) : '';
}

function before(text: string, mark: string): string {
  return detach(text.slice(0, Math.max(0, text.indexOf(mark))));
}

function after(text: string, mark: string): string {
  const at = text.indexOf(mark);
  return at < 0 ? '' : detach(text.slice(at + mark.length));
}

function translate(text: string, from: string, to: string): string {
  const originals = [...from];
  const replacements = [...to];
  let translated = '';
  for (const character of text) {
    const index = originals.indexOf(character);
    translated += index < 0 ? character : (replacements[index] ?? '');
  }
  return translated;
}

function hasClasses({ tree }: Run, node: number, ...names: string[]): boolean {
  const classes = getAttribute(tree, node, CLASS) ?? '';
  return names.every((name) => hasWord(classes, name));
}

function cellInColumn({ tree }: Run, row: number, column: number): number[] {
  const cell = cellAt(tree, row, column - 1);
  return cell === NONE ? [] : [cell];
}

const matches = pure(
  ['string', 'string', 'string'],
  'boolean',
  (text: string, source: string, flags?: string) => text.search(regexFor(source, flags ?? '')) >= 0,
  { required: 2, pattern: { source: 1, flags: 2 } },
);

export const FUNCTIONS = new Map(
  Object.entries<Definition>({
    id: { parameters: ['strings'], gives: 'nodes', uses: USES_ROOT, apply: elementsWithIds },
    'local-name': ofNode(ownName),
    name: ofNode(qualifiedName),
    'namespace-uri': ofNode(namespaceUri),

    string: pure(['string'], 'string', same, OR_CONTEXT),
    concat: {
      parameters: ['string', 'string'],
      repeats: true,
      gives: 'string',
      apply: (_run, _node, ...parts: string[]) => parts.join(''),
    },
    'starts-with': comparing('^='),
    contains: comparing('*='),
    'substring-before': ofTwoStrings('string', before),
    'substring-after': ofTwoStrings('string', after),
    substring: pure(['string', 'number', 'number'], 'string', substring, { required: 2 }),
    'string-length': pure(['string'], 'number', (text: string) => text.length, OR_CONTEXT),
    'normalize-space': pure(['string'], 'string', collapseWhitespace, OR_CONTEXT),
    translate: pure(['string', 'string', 'string'], 'string', translate),

    boolean: pure(['boolean'], 'boolean', same),
    not: pure(['boolean'], 'boolean', (value: boolean) => !value),
    true: pure([], 'boolean', () => true),
    false: pure([], 'boolean', () => false),
    lang: { parameters: ['string'], gives: 'boolean', uses: USES_NODE, apply: hasXmlLanguage },

    number: pure(['number'], 'number', same, OR_CONTEXT),
    sum: {
      parameters: ['nodes'],
      gives: 'number',
      apply: ({ tree }, _node, ids: number[]) => ids.reduce((sum, id) => sum + parseNumber(stringValue(tree, id)), 0),
    },
    floor: pure(['number'], 'number', Math.floor),
    ceiling: pure(['number'], 'number', Math.ceil),
    round: pure(['number'], 'number', Math.round),

    'ends-with': comparing('$='),
    'lower-case': pure(['string'], 'string', (text: string) => text.toLowerCase()),
    'upper-case': pure(['string'], 'string', (text: string) => text.toUpperCase()),
    'string-join': pure(['strings', 'string'], 'string', (parts: string[], glue?: string) => parts.join(glue ?? ''), {
      required: 1,
    }),
    tokenize: pure(
      ['string', 'string', 'string'],
      'strings',
      (text: string, source?: string, flags?: string) =>
        (source === undefined ? splitOnWhitespace(text) : tokenize(text, source, flags ?? '')).map(detach),
      { required: 1, pattern: { source: 1, flags: 2 } },
    ),
    matches,
    're:test': matches,
    replace: pure(
      ['string', 'string', 'string', 'string'],
      'string',
      (text: string, source: string, by: string, flags?: string) => replace(text, source, by, flags ?? ''),
      { required: 3, pattern: { source: 1, flags: 3 } },
    ),
    column: { parameters: ['number'], gives: 'nodes', uses: USES_NODE, apply: cellInColumn },
    'has-class': { parameters: ['string'], repeats: true, gives: 'boolean', uses: USES_NODE, apply: hasClasses },
  }),
);
