import { DEEPEST_JSON, isTooDeep } from '../../base/json.ts';
import { type FieldParser, type ParserContext, textArgument } from '../extension.ts';
import type { PageReader } from '../page.ts';
import { overData } from '../parsers/json-path.ts';
import { type Fields, type Found, type Hit, type Lookup, type Rule, setField } from '../plan.ts';
import { TAKES } from '../take.ts';
import { acorn, MODERN } from './acorn.ts';
import { type Answer, type Call, runScript, type Script } from './session.ts';

const LARGE_VALUE = 512;
const DECLARATION = /\b(?:const|let|var)\s+(?:[\w$]+|\[[^\]=]*\]|\{[^}=]*\})\s*=/g;
/** An assignment, or a way to an object that outlives the call. It errs towards yes. */
const SHARES_STATE =
  /(?<![=!<>])=(?![=>])|<<=|>>=|\+\+|--|\b(?:globalThis|this|prototype|__proto__|constructor|Reflect|assign|define\w+|eval|Function)\b/;

export const script: FieldParser = {
  name: 'script',
  takesList: true,
  compile: (argument, context) => scriptRule(textArgument(argument, 'JavaScript', context), context, false),
};

/** With `canAdd`, the script may call `add(name, value)` to give the record more fields. */
export function scriptRule(code: string, context: ParserContext, canAdd: boolean): Rule {
  const statements = functionBody(code, context);
  const seesAll = /\b(?:fields|chunks)\b/.test(code);
  const seesValue = context.follows || /\bvalue\b/.test(code);
  const seesHtml = /\bpage\b/.test(code) && /\bhtml\b/.test(code);
  // After another rule, `value` is what that found, even if a field has the name too.
  const words = variableNamesIn(code).filter((word) => !(context.follows && word === 'value'));
  /** One for each set of fields that the script has been given. Parameters are faster than an object's properties. */
  const variants = new Map<string, Script>();
  /** For each record, the answers that are at hand, with the one that it needs first at the end. */
  const newAnswers = () => new Map<Fields, Answer[]>();

  const dependsOnOrder = SHARES_STATE.test(code.replace(DECLARATION, ''));
  const isRepeatable = !dependsOnOrder && !seesAll && !canAdd && !/\b(?:random|Date)\b/.test(code);
  const newAnswersByValue = () => new Map<unknown, Answer>();

  /** Many records may bring the same large value, such as the page's state. */
  function answerFor(scope: Hit, page: PageReader, earlier: Fields): Answer {
    const value = typeof scope === 'number' ? null : scope.value;
    const isLarge =
      typeof value === 'string' ? value.length > LARGE_VALUE : typeof value === 'object' && value !== null;
    if (!isLarge || !isRepeatable || words.some((word) => Object.hasOwn(earlier, word)))
      return run([{ scope, earlier }], page)[0];
    const answers = page.once(newAnswersByValue);
    if (!answers.has(value)) answers.set(value, run([{ scope, earlier }], page)[0]);
    return answers.get(value) as Answer;
  }

  /** The records must have the same fields so far. */
  function run(lookups: Lookup[], page: PageReader): Answer[] {
    const names = words.filter((word) => Object.hasOwn(lookups[0].earlier, word));
    const key = names.join();
    if (!variants.has(key)) {
      const own = ['value', 'fields', 'chunks'].map((name) => (names.includes(name) ? `${name}$hidden` : name));
      const source = `(${[...names, own[0], own[1]]}, ${own[2]} = ${own[1]}) => {{ ${statements}\n}}`;
      variants.set(key, { source, canAdd, seesHtml });
    }
    const calls = lookups.map(({ scope, earlier }) => {
      const call: Call = names.map((name) => earlier[name]);
      if (seesValue || seesAll) call.push(seesValue ? givenValue(scope, page) : null);
      if (seesAll) call.push(earlier);
      return call;
    });
    return runScript(variants.get(key) as Script, calls, page);
  }

  function prefetch(lookups: Lookup[], page: PageReader): void {
    const answers = run(lookups, page);
    const byRecord = page.once(newAnswers);
    byRecord.clear();
    for (let index = lookups.length - 1; index >= 0; index--) {
      const { earlier } = lookups[index];
      if (!byRecord.get(earlier)?.push(answers[index])) byRecord.set(earlier, [answers[index]]);
    }
  }

  function evaluate(scope: Hit, page: PageReader, earlier: Fields): Found[] {
    const answer = page.once(newAnswers).get(earlier)?.pop() ?? answerFor(scope, page, earlier);
    if ('thrown' in answer) {
      page.warn('script', `the script threw ${answer.thrown.slice(0, 200)}`);
      return [];
    }
    const { value, added, wasGiven: isShared } = answer;
    answer.wasGiven = true;
    if (isTooDeep(value) || added.some(([, item]) => isTooDeep(item))) {
      page.warn('unreadable', `the script's result is nested more than ${DEEPEST_JSON} levels deep`);
      return [];
    }
    if (canAdd) for (const [name, item] of added) addField(earlier, String(name), item ?? null);
    return value === null ? [] : [{ value, node: typeof scope === 'number' ? undefined : scope.node, isShared }];
  }

  return {
    ...overData(evaluate, !context.isFollowed),
    // Many results that each hold the page would not fit in the sandbox's memory.
    prefetch: canAdd || seesHtml ? undefined : prefetch,
    dependsOnOrder,
    readsFields: true,
    needsSandbox: true,
    needsTree: seesValue && !context.follows,
  };
}

function givenValue(scope: Hit, page: PageReader): unknown {
  return typeof scope === 'number' ? TAKES.text(page.tree, scope) : scope.value;
}

/** The words in a script that could name a field. */
function variableNamesIn(code: string): string[] {
  const words = new Set(code.match(/[\p{ID_Start}$_][\p{ID_Continue}$]*/gu));
  return [...words].filter((word) => word !== 'enum' && !Object.hasOwn(acorn().tokTypes, `_${word}`));
}

/** A name that is added again collects its values in an array. */
function addField(record: Fields, name: string, value: unknown): void {
  const known = Object.hasOwn(record, name) ? record[name] : null;
  if (Array.isArray(known)) known.push(value);
  else setField(record, name, known === null ? value : [known, value]);
}

/** A script as statements that return its value: that of an expression, of the last statement, or of `return`. */
function functionBody(code: string, context: ParserContext): string {
  const problemIn = (text: string, allowReturnOutsideFunction = false) => {
    try {
      acorn().parse(text, { ...MODERN, allowReturnOutsideFunction });
      return undefined;
    } catch (error) {
      return error as SyntaxError & { pos: number };
    }
  };
  if (!problemIn(`[${code}\n]`) && !problemIn(`(${code}\n)`)) return `return (${code}\n)`;
  if (!problemIn(code)) return `return eval(${JSON.stringify(code)})`;
  const problem = problemIn(code, true);
  if (!problem) return code;
  return context.fail(`in the script: ${problem.message.replace(/ \(\d+:\d+\)$/, '')}`, { offset: problem.pos });
}
