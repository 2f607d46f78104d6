// Nuxt 2 writes its state as a call, `(function (a, b) { return { … } })(1, 'x')`, to spell each repeated value once.
import type { AnyNode } from 'acorn';
import type { PageReader } from '../page.ts';
import { hasSandbox, runScript } from '../script/session.ts';
import { CODE } from './literal.ts';

/** Only for these does a recipe load the sandbox, and run code of the page. */
export function mayBeWrapped(variable: string): boolean {
  return /^__NUXT/i.test(variable);
}

/** What the call of a function that is written in place returns, or CODE. `source` is what `node` was parsed from. */
export function wrappedValue(node: AnyNode, source: string, page: PageReader): unknown {
  const call = node.type === 'SequenceExpression' ? node.expressions[0] : node;
  if (call.type !== 'CallExpression' || !call.callee.type.endsWith('FunctionExpression')) return CODE;
  if (!hasSandbox()) {
    page.warn('unreadable', 'its value is a function call; make the recipe with prepare(), which can run that');
    return CODE;
  }
  const script = { source: `() => (${source.slice(call.start, call.end)})`, canAdd: false, seesHtml: false };
  const [answer] = runScript(script, [[]], page);
  if (!('thrown' in answer)) return answer.value;
  page.warn('unreadable', `the function that makes its value threw ${answer.thrown.slice(0, 200)}`);
  return CODE;
}
