import { DEEPEST_JSON, isTooDeep } from '../../base/json.ts';
import { ROOT } from '../../tree/layout.ts';
import { type FieldParser, type ParserContext, textArgument } from '../extension.ts';
import type { PageReader } from '../page.ts';
import { overData } from '../parsers/json-path.ts';
import { type Fields, type Found, type Hit, type Rule, setField } from '../plan.ts';
import { RunawayError } from '../problems.ts';
import { TAKES } from '../take.ts';
import { compileFormula, NEEDS_SANDBOX } from './formula.ts';
import { functionBody } from './function-body.ts';

export type ScriptOutcome = { output: string } | { thrown: string } | { exceeded: keyof typeof EXCEEDED };

export interface Sandbox {
  /** Forgets all that scripts have done. */
  reset(): void;
  run(input: string): ScriptOutcome;
}

/** What the scripts of one page may give back, in characters of JSON. */
const MOST_OUTPUT = 64 * 2 ** 20;
const EXCEEDED = {
  memory: 'the script ran out of memory',
  stack: 'the script recursed too deeply',
  input: 'a script can be given at most 16 million characters; select the part that it needs',
};

let sandbox: Sandbox | undefined;

export function useSandbox(loaded: Sandbox): void {
  sandbox = loaded;
}

export const script: FieldParser = {
  name: 'script',
  takesList: true,
  compile: (argument, context) => scriptRule(textArgument(argument, 'JavaScript', context), context, false),
};

/** With `canAdd`, the script may call `add(name, value)` to give the record more fields. */
export function scriptRule(code: string, context: ParserContext, canAdd: boolean): Rule {
  const statements = functionBody(code, context);
  // After another rule, `value` is what that found, even if a field has the name too.
  const names = context.follows ? '{ ...fields, value }' : 'fields';
  const body = `with (${names}) { ${statements}\n}`;
  const seesAll = /\b(?:fields|chunks)\b/.test(code);
  const seesValue = context.follows || /\bvalue\b/.test(code);
  const seesHtml = /\bpage\b/.test(code) && /\bhtml\b/.test(code);
  const formula = compileFormula(code);

  function evaluate(scope: Hit, page: PageReader, earlier: Fields): Found[] {
    const given = !seesValue ? null : typeof scope === 'number' ? TAKES.text(page.tree, scope) : scope.value;
    const addsValue = seesValue && (context.follows || !Object.hasOwn(earlier, 'value'));
    const quick = formula ? formula(addsValue ? { ...earlier, value: given } : earlier, page) : NEEDS_SANDBOX;
    const value = quick === NEEDS_SANDBOX ? inSandbox(given, page, earlier) : quick;
    return value === null ? [] : [{ value, node: typeof scope === 'number' ? undefined : scope.node }];
  }

  function inSandbox(given: unknown, page: PageReader, earlier: Fields): unknown {
    page.mayTake(Number.POSITIVE_INFINITY);
    const session = page.once(startSession);
    let number = session.scripts.get(body);
    let news: object | undefined;
    if (number === undefined) {
      number = session.scripts.size;
      session.scripts.set(body, number);
      const html = seesHtml && !session.hasHtml ? page.text(ROOT) : undefined;
      session.hasHtml ||= seesHtml;
      news = { body, canAdd, page: { url: page.url, html }, seed: Math.ceil(Math.random() * 2 ** 30) };
    }
    const fields = seesAll ? earlier : mentionedIn(code, earlier);
    const outcome = session.sandbox.run(JSON.stringify([number, fields, given, news]));
    if ('exceeded' in outcome) throw new RunawayError(page.field, EXCEEDED[outcome.exceeded]);
    if ('thrown' in outcome) {
      page.warn('script', `the script threw ${outcome.thrown?.slice(0, 200)}`);
      return null;
    }
    session.output += outcome.output.length;
    if (session.output > MOST_OUTPUT) throw new RunawayError(page.field, 'the script gave too much data');
    const [value, added] = resultOf(outcome.output, page);
    if (isTooDeep(value) || added.some(([, item]) => isTooDeep(item))) {
      page.warn('unreadable', `the script's result is nested more than ${DEEPEST_JSON} levels deep`);
      return null;
    }
    if (canAdd) for (const [name, item] of added) addField(earlier, String(name), item ?? null);
    return value;
  }

  return {
    ...overData(evaluate, !context.isFollowed),
    readsFields: true,
    needsSandbox: true,
    needsTree: seesValue && !context.follows,
  };
}

function mentionedIn(code: string, earlier: Fields): Fields {
  const fields: Fields = {};
  for (const name in earlier) if (code.includes(name)) setField(fields, name, earlier[name]);
  return fields;
}

function startSession() {
  const ready = sandbox as Sandbox;
  ready.reset();
  return { sandbox: ready, scripts: new Map<string, number>(), hasHtml: false, output: 0 };
}

/** A script can change how its result is written, through `Object.prototype.toJSON`. */
function resultOf(output: string, page: PageReader): [value: unknown, added: unknown[][]] {
  const result = output.startsWith('[') ? JSON.parse(output) : [];
  const added = result[1] ?? [];
  if (result.length > 0 && Array.isArray(added) && added.every(Array.isArray)) return [result[0], added];
  throw new RunawayError(page.field, 'the script gave no usable result');
}

/** A name that is added again collects its values in an array. */
function addField(record: Fields, name: string, value: unknown): void {
  const known = Object.hasOwn(record, name) ? record[name] : null;
  if (Array.isArray(known)) known.push(value);
  else setField(record, name, known === null ? value : [known, value]);
}
