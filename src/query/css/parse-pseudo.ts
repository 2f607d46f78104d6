import { asciiLowerCase } from '../../base/strings.ts';
import { splitOnWhitespace } from '../../base/whitespace.ts';
import { didYouMean } from '../scanner.ts';
import type { CssScanner } from './scanner.ts';
import { STATES } from './states.ts';
import type { Condition, NthSelector, Selector } from './syntax.ts';

type ParseList = (place: 'has' | 'nested') => Selector[];

const FUNCTIONS = splitOnWhitespace(`is where not has nth-child nth-last-child nth-of-type nth-last-of-type lang dir
  contains -webkit-any host host-context state`);

/** These are valid, but they are parts of a rendering and not nodes. */
const RENDERED_PARTS = splitOnWhitespace(`before after first-line first-letter marker placeholder selection backdrop
  file-selector-button details-content cue target-text spelling-error grammar-error slotted part highlight
  checkmark picker picker-icon view-transition`);
const PSEUDO_ELEMENT_START = /::|:(?=(?:before|after|first-line|first-letter)(?![\w-]))/iy;

const BY_INDEX = 'use :nth-child() to count siblings, or XPath such as (//li)[2] to count matches';
const JQUERY_HINTS = new Map([
  ...splitOnWhitespace('eq nth gt lt').map((name) => [name, BY_INDEX] as const),
  ...splitOnWhitespace('button checkbox file image password radio reset submit').map(
    (name) => [name, `write [type=${name}]`] as const,
  ),
  ['first', 'use :first-child, or XPath such as (//li)[1] for the first match'],
  ['last', 'use :last-child, or XPath such as (//li)[last()] for the last match'],
  ['even', 'use :nth-child(odd), as jQuery counts from 0'],
  ['odd', 'use :nth-child(even), as jQuery counts from 0'],
  ['header', 'write :is(h1, h2, h3, h4, h5, h6)'],
  ['input', 'write :is(input, select, textarea, button)'],
  ['parent', 'write :not(:empty)'],
  ['selected', 'write :checked'],
  ['hidden', 'a saved page has no layout; try [hidden] or [type=hidden]'],
  ['visible', 'a saved page has no layout; try :not([hidden])'],
]);

export function parsePseudoElement(scanner: CssScanner): { attribute: string | null } | 'never' | undefined {
  const start = scanner.offset;
  if (!scanner.take(PSEUDO_ELEMENT_START)) return undefined;
  const name = asciiLowerCase(scanner.identifier() ?? scanner.expected('the name of a pseudo-element'));
  if (name === 'text') return { attribute: null };
  if (name === 'attr') {
    if (!scanner.take('(')) scanner.expected('"("', 'name the attribute, as in ::attr(href)');
    scanner.skipSpace();
    const attribute = scanner.string() ?? scanner.take(/[^\s()"',]+/y)?.replaceAll('\\', '');
    if (!attribute) scanner.expected('an attribute name');
    scanner.close(')');
    return { attribute };
  }
  if (!RENDERED_PARTS.includes(name) && !name.startsWith('-webkit-')) {
    const hint = isPseudoClass(name) ? `write :${name}, with one colon` : didYouMean(name, ['text', 'attr'], '::');
    scanner.fail(`unknown pseudo-element ::${name}`, hint ?? 'use ::text or ::attr(name)', start);
  }
  scanner.take(/\([^()]*\)/y);
  return 'never';
}

export function parsePseudoClass(scanner: CssScanner, parseList: ParseList): Condition | undefined {
  const start = scanner.offset;
  if (scanner.peek(PSEUDO_ELEMENT_START) || !scanner.take(':')) return undefined;
  const name = asciiLowerCase(scanner.identifier() ?? scanner.expected('the name of a pseudo-class'));
  if (!isPseudoClass(name)) refuseUnknown(scanner, name, start);
  if (!scanner.take('(')) {
    if (name === 'scope') return { type: 'scope' };
    return STATES.has(name) ? { type: 'state', value: name } : scanner.expected(`"(" after :${name}`);
  }
  if (!FUNCTIONS.includes(name)) scanner.fail(`:${name} takes no argument`, undefined, scanner.offset - 1);
  scanner.skipSpace();
  const condition = parseArgument(scanner, name, parseList);
  scanner.close(')');
  return condition;
}

function isPseudoClass(name: string): boolean {
  return name === 'scope' || STATES.has(name) || FUNCTIONS.includes(name);
}

function refuseUnknown(scanner: CssScanner, name: string, start: number): never {
  if (JQUERY_HINTS.has(name)) scanner.fail(`:${name} is jQuery's, not CSS`, JQUERY_HINTS.get(name), start);
  const hint =
    name === 'text' || name === 'attr'
      ? `write ::${name}, with two colons`
      : didYouMean(name, [...FUNCTIONS, ...STATES.keys(), 'scope'], ':');
  return scanner.fail(`unknown pseudo-class :${name}`, hint ?? 'write a colon that is part of a name as \\:', start);
}

function parseArgument(scanner: CssScanner, name: string, parseList: ParseList): Condition {
  switch (name) {
    case 'is':
    case 'where':
    case '-webkit-any':
      return scanner.peek(')') ? { type: 'never' } : { type: 'is', selectors: parseList('nested') };
    case 'not':
      return { type: 'not', selectors: parseList('nested') };
    case 'has':
      return { type: 'has', selectors: parseList('has') };
    case 'contains':
      return {
        type: 'contains',
        value: scanner.string() ?? scanner.take(/[^()]+/y)?.trim() ?? scanner.expected('text'),
      };
    case 'dir':
      return { type: 'dir', value: asciiLowerCase(scanner.identifier() ?? scanner.expected('ltr or rtl')) };
    case 'lang':
      return { type: 'lang', ranges: parseLanguages(scanner) };
    case 'host':
    case 'host-context':
    case 'state':
      parseList('nested');
      return { type: 'never' };
    default:
      return parseNth(scanner, name, parseList);
  }
}

function parseLanguages(scanner: CssScanner): string[] {
  const ranges: string[] = [];
  do {
    scanner.skipSpace();
    ranges.push(scanner.string() ?? scanner.identifier() ?? scanner.expected('a language, such as en'));
    scanner.skipSpace();
  } while (scanner.take(','));
  return ranges;
}

function parseNth(scanner: CssScanner, name: string, parseList: ParseList): NthSelector {
  const written =
    scanner.take(/(?:even|odd|[+-]?\d*n(?:\s*[+-]\s*\d+)?|[+-]?\d+)(?![\w.-])/iy) ??
    scanner.expected('a position', 'write a number, odd, even or a formula such as 2n+1');
  const formula = written.toLowerCase().replace(/\s/g, '').replace('even', '2n').replace('odd', '2n+1');
  const [factor, offset] = formula.includes('n') ? formula.split('n') : ['0', formula];
  const step = Number(/\d/.test(factor) ? factor : `${factor}1`);
  const nth = { type: 'nth', step, offset: Number(offset), fromEnd: name.includes('last') } as const;
  if (name.endsWith('type')) return { ...nth, among: 'type' };
  scanner.skipSpace();
  return { ...nth, among: scanner.take(/of(?![\w-])/iy) ? parseList('nested') : 'elements' };
}
