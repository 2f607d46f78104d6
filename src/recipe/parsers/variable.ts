import type { AnyNode, Token } from 'acorn';
import { isTooDeep } from '../../base/json.ts';
import { cssQuery } from '../../query/index.ts';
import { ROOT } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import { textContent } from '../../tree/text-content.ts';
import { type FieldParser, textArgument } from '../extension.ts';
import type { PageReader } from '../page.ts';
import type { Found } from '../plan.ts';
import { acorn, MODERN } from '../script/acorn.ts';
import { oncePerPage } from '../shared-work.ts';
import { overData } from './json-path.ts';
import { CODE, literalValue } from './literal.ts';
import { mayBeWrapped, wrappedValue } from './wrapped-state.ts';

const GLOBAL_OBJECT = /^(?:window|self|globalThis)\./;
const STEPS_PER_CHARACTER = 50;

export const variable: FieldParser = {
  name: 'variable',
  reads: 'node',
  compile(argument, context) {
    const written = textArgument(argument, 'the name of a variable', context).trim();
    const dotted = written.replace(/\[(["'])(.*?)\1\]/g, '.$2');
    if (!/^[\p{ID_Continue}$]+(?:\.[\p{ID_Continue}$-]+)*$/u.test(dotted)) {
      context.fail('expected a name, such as window.shop', { hint: 'reach into its value with path: $.sizes[0]' });
    }
    const name = dotted.replace(GLOBAL_OBJECT, '');
    const search = (scope: number, page: PageReader) => valuesOf(name, scope, page, !context.isFollowed);
    const inPage = oncePerPage((_, page) => search(ROOT, page));
    const rule = overData(
      (scope, page) => (context.follows ? search(scope as number, page) : inPage(scope, page, undefined)),
      !context.isFollowed,
    );
    return { ...rule, needsTree: true, isPageWide: !context.follows, prefersSandbox: mayBeWrapped(name) };
  },
};

/** The literals that the scripts in a scope assign to a name. Placeholders such as `{}` count only if all are. */
function valuesOf(name: string, scope: number, page: PageReader, warnsOfParts: boolean): Found[] {
  const { tree } = page;
  const lastPart = name.slice(name.lastIndexOf('.') + 1);
  const found: Found[] = [];
  let isAssigned = false;
  let hasCode = false;
  const earlierWarnings = page.warnings.length;
  for (const node of tree.tag(scope) === Tag.script ? [scope] : cssQuery('script').select(tree, scope)) {
    const script = textContent(tree, node);
    for (const start of assignmentsIn(script, name, script.lastIndexOf(lastPart))) {
      // An assignment within the value of another is read again.
      page.mayTake(script.length * STEPS_PER_CHARACTER);
      isAssigned = true;
      const source = script.slice(start);
      const value = valueAt(source, (expression) => {
        const literal = literalValue(expression, () => {
          hasCode = true;
        });
        return literal === CODE && mayBeWrapped(name) ? wrappedValue(expression, source, page) : literal;
      });
      if (value !== CODE) found.push({ value, node });
    }
  }
  const hasWarned = page.warnings.length > earlierWarnings;
  if (isAssigned && found.length === 0 && !hasWarned)
    page.warn('unreadable', `${name} is not set to a literal, and is never run`);
  else if (hasCode && warnsOfParts) page.warn('unreadable', `the parts of ${name} that are code are left as null`);
  const filled = found.filter(({ value }) => !isPlaceholder(value));
  return filled.length > 0 ? filled : found;
}

function isPlaceholder(value: unknown): boolean {
  return value === null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);
}

/** Where each value that is assigned to `name` starts. Comments and strings are passed over, as tokens. */
function* assignmentsIn(script: string, name: string, lastMention: number): Generator<number> {
  if (lastMention === -1) return;
  /** The reference that the tokens so far spell, as `a.b.c`. */
  let reference = '';
  let previous = '';
  try {
    for (const token of acorn().tokenizer(script, MODERN) as Iterable<Token & { value: unknown }>) {
      const { label, keyword } = token.type;
      if (label === '=' && reference.replace(GLOBAL_OBJECT, '') === name) yield token.end;
      const isWord = label === 'name' || keyword !== undefined;
      if ((isWord && previous === '.') || (label === 'string' && previous === '[')) reference += `.${token.value}`;
      else if (isWord) reference = String(token.value);
      else if (label !== '.' && label !== '[' && !(label === ']' && previous === 'string')) reference = '';
      if (reference === '' && token.start > lastMention) return;
      previous = label;
    }
  } catch (error) {
    // The rest is no JavaScript.
    if (!(error instanceof SyntaxError)) throw error;
  }
}

function valueAt(source: string, read: (expression: AnyNode) => unknown): unknown {
  try {
    const value = read(acorn().parseExpressionAt(source, 0, MODERN));
    // The copy keeps no slice of the script alive.
    return value === CODE || isTooDeep(value) ? CODE : JSON.parse(JSON.stringify(value));
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof RangeError) return CODE;
    throw error;
  }
}
