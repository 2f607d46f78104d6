import type { Token } from 'acorn';
import { isTooDeep } from '../../base/json.ts';
import { cssQuery } from '../../query/index.ts';
import { ROOT } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import { textContent } from '../../tree/text-content.ts';
import { type FieldParser, textArgument } from '../extension.ts';
import type { PageReader } from '../page.ts';
import type { Found } from '../plan.ts';
import { acorn, MODERN } from '../script/acorn.ts';
import { overData } from './json-path.ts';
import { CODE, literalValue } from './literal.ts';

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
    const inPage = (page: PageReader) => search(ROOT, page);
    const rule = overData(
      (scope, page) => (context.follows ? search(scope as number, page) : page.once(inPage)),
      !context.isFollowed,
    );
    return { ...rule, needsTree: true, isPageWide: !context.follows };
  },
};

/** The literals that the scripts in a scope assign to a name. Placeholders such as `{}` count only if all are. */
function valuesOf(name: string, scope: number, page: PageReader, warnsOfParts: boolean): Found[] {
  const { tree } = page;
  const lastPart = name.slice(name.lastIndexOf('.') + 1);
  const found: Found[] = [];
  let isAssigned = false;
  let hasCode = false;
  for (const node of tree.tag(scope) === Tag.script ? [scope] : cssQuery('script').select(tree, scope)) {
    const script = textContent(tree, node);
    for (const start of assignmentsIn(script, name, script.lastIndexOf(lastPart))) {
      // An assignment within the value of another is read again.
      page.mayTake(script.length * STEPS_PER_CHARACTER);
      isAssigned = true;
      const value = valueAt(script, start, () => {
        hasCode = true;
      });
      if (value !== CODE) found.push({ value, node });
    }
  }
  if (isAssigned && found.length === 0) page.warn('unreadable', `${name} is not set to a literal, and is never run`);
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

function valueAt(script: string, start: number, onCode: () => void): unknown {
  try {
    const value = literalValue(acorn().parseExpressionAt(script.slice(start), 0, MODERN), onCode);
    // The copy keeps no slice of the script alive.
    return value === CODE || isTooDeep(value) ? CODE : JSON.parse(JSON.stringify(value));
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof RangeError) return CODE;
    throw error;
  }
}
