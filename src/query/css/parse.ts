// https://drafts.csswg.org/selectors/#grammar
// Where a browser passes over a mistake (an unclosed bracket, a wrong selector inside :is), this reports it.
import { asciiLowerCase } from '../../base/strings.ts';
import type { Operator } from '../attribute-tests.ts';
import { parsePseudoClass, parsePseudoElement } from './parse-pseudo.ts';
import { CssScanner } from './scanner.ts';
import type { AttributeSelector, Combinator, Compound, Condition, Selector } from './syntax.ts';

/** Where a selector stands, which decides whether it may have a leading combinator and a pseudo-element. */
export type Place = 'top' | 'has' | 'nested';

export function parseSelectors(text: string, scanner = new CssScanner(text)): Selector[] {
  const selectors = parseList(scanner, 'top');
  if (!scanner.atEnd) scanner.expected('a combinator, a comma or the end');
  return selectors;
}

/** For a selector that is used on HTML, which declares no prefixes. */
export function refusePrefixes(text: string): void {
  const scanner = new CssScanner(text);
  parseSelectors(text, scanner);
  if (scanner.firstPrefix === undefined) return;
  const { name, offset } = scanner.firstPrefix;
  const hint = `write *|name for any namespace, or ${name}\\:name for a name with a colon in it`;
  scanner.fail(`the namespace prefix "${name}" is not declared`, hint, offset);
}

function parseList(scanner: CssScanner, place: Place): Selector[] {
  const selectors: Selector[] = [];
  do selectors.push(parseSelector(scanner, place));
  while (scanner.take(','));
  return selectors;
}

function parseSelector(scanner: CssScanner, place: Place): Selector {
  const { depth } = scanner;
  const selector: Selector = { compounds: [], part: null };
  scanner.skipSpace();
  let combinator = place === 'nested' ? null : takeCombinator(scanner);
  for (;;) {
    scanner.descend();
    const start = scanner.offset;
    const compound = parseCompound(scanner, combinator);
    const isBare = scanner.offset === start;
    const pseudoStart = scanner.offset;
    const pseudoElement = parsePseudoElement(scanner);
    if (isBare && !pseudoElement) scanner.expected('a selector');
    if (pseudoElement && place !== 'top') {
      scanner.fail('a pseudo-element cannot stand inside a pseudo-class', 'move it to the end', pseudoStart);
    }
    if (pseudoElement === 'never') compound.conditions.push({ type: 'never' });
    else if (pseudoElement) selector.part = { ...pseudoElement, deep: isBare && (combinator ?? ' ') === ' ' };
    if (!selector.part?.deep) selector.compounds.push(compound);

    const isSpaced = scanner.skipSpace();
    if (scanner.atEnd || scanner.peek(/[,)]/y)) break;
    if (pseudoElement) scanner.fail('nothing can follow a pseudo-element', 'move it to the end of the selector');
    combinator = takeCombinator(scanner) ?? (isSpaced ? ' ' : null);
    if (combinator === null) break;
  }
  scanner.depth = depth;
  return selector;
}

function takeCombinator(scanner: CssScanner): Combinator | null {
  const combinator = scanner.take(/[>+~]/y) as Combinator | undefined;
  scanner.skipSpace();
  return combinator ?? null;
}

function parseCompound(scanner: CssScanner, combinator: Combinator | null): Compound {
  const prefix = scanner.take(/\*?\|/y);
  let name = scanner.take('*') ? null : takeName(scanner, true);
  if (prefix && name === undefined) scanner.expected('an element name');
  const conditions: Condition[] = prefix === '|' ? [{ type: 'no-namespace' }] : [];
  if (name && (prefix === '*|' || name.endsWith(':*'))) {
    conditions.push({ type: prefix === '*|' ? 'local-name' : 'prefix', value: name });
    name = null;
  }
  for (;;) {
    scanner.skipComments();
    const condition = parseCondition(scanner);
    if (!condition) return { combinator, name: name ?? null, conditions };
    conditions.push(condition);
  }
}

/** `dc|creator` is the name `dc:creator`. */
function takeName(scanner: CssScanner, mayBeAny = false): string | undefined {
  const start = scanner.offset;
  const name = scanner.identifier();
  if (!name || !scanner.take(/\|(?!=)/y)) return name;
  scanner.firstPrefix ??= { name, offset: start };
  return `${name}:${(mayBeAny && scanner.take('*')) || (scanner.identifier() ?? scanner.expected('a name'))}`;
}

function parseCondition(scanner: CssScanner): Condition | undefined {
  if (scanner.take('#')) return { type: 'id', value: scanner.identifier() ?? refuseName(scanner, 'an id', 'id=') };
  if (scanner.take('.')) {
    return { type: 'class', value: scanner.identifier() ?? refuseName(scanner, 'a class name', 'class~=') };
  }
  if (scanner.take('[')) return parseAttribute(scanner);
  return parsePseudoClass(scanner, (place) => parseList(scanner, place));
}

function refuseName(scanner: CssScanner, what: string, comparison: string): never {
  const word = scanner.peek(/-?\d[\w-]*/y);
  if (!word) scanner.expected(what);
  return scanner.fail(`${what} cannot start with a digit in CSS`, `write [${comparison}"${word}"]`);
}

function parseAttribute(scanner: CssScanner): AttributeSelector {
  scanner.skipSpace();
  const anyNamespace = scanner.take(/\*?\|/y) === '*|';
  const name = takeName(scanner) ?? scanner.expected('an attribute name', scanner.peek(/[@\d]/y) && nameHint(scanner));
  scanner.skipSpace();
  const operator = scanner.take(/[~|^$*]?=/y) as Operator | undefined;
  if (!operator) {
    if (scanner.peek('!=')) scanner.fail('CSS has no "!="', `write :not([${name}="value"])`);
    scanner.close(']', scanner.peek(':') ? 'write a colon in a name as \\:' : 'the operators are = ~= |= ^= $= *=');
    return { type: 'attribute', name, anyNamespace, comparison: null };
  }
  scanner.skipSpace();
  const start = scanner.offset;
  const written = scanner.peek(/[^\]"'=‘’“”][^\]]*/y)?.trim();
  // Curly quotes would pass as part of a name, and then match nothing.
  const value = scanner.string() ?? (scanner.peek(/[‘’“”]/y) ? undefined : scanner.identifier());
  scanner.skipSpace();
  const flag = value === undefined ? undefined : scanner.take(/[is](?![\w-])/iy);
  scanner.skipSpace();
  if (written && (value === undefined || !(scanner.atEnd || scanner.peek(']')))) {
    scanner.fail('this attribute value needs quotes', `write [${name}${operator}"${written}"]`, start);
  }
  if (value === undefined) scanner.expected('an attribute value');
  scanner.close(']');
  return { type: 'attribute', name, anyNamespace, comparison: { operator, value, flag: flag && asciiLowerCase(flag) } };
}

function nameHint(scanner: CssScanner): string {
  return scanner.peek('@') ? 'CSS has no "@": write [name]' : 'to pick by position, use :nth-child() or :nth-of-type()';
}
