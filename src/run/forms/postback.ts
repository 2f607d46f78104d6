// ASP.NET WebForms submits a page's form from a script, after it has put the sender's name into a hidden field.
import { unescape as percentDecoded } from 'node:querystring';
import type { Node } from '../../dom/node.ts';

export interface Postback {
  target: string;
  argument: string;
  /** In place of the form's own. */
  action?: string;
}

const CALL = /\b(__doPostBack|WebForm_PostBackOptions|WebForm_DoPostback)\s*\((.*)/s;
const ARGUMENT = /\s*(?:'((?:\\.|[^'\\])*)'|"((?:\\.|[^"\\])*)"|\w+)\s*[,)]/gy;
const IN_TIMER = /setTimeout\(\s*'((?:\\.|[^'\\])*)'/;
/** Which argument names another page to post to. The third function is Mono's. */
const ACTION_ARGUMENT: Record<string, number> = { WebForm_PostBackOptions: 4, WebForm_DoPostback: 2 };

const unescaped = (literal: string) =>
  literal.replace(/\\(?:u([\da-f]{4})|x([\da-f]{2})|(.))/gi, (_, unit, byte, character) =>
    character === undefined ? String.fromCharCode(Number.parseInt(unit ?? byte, 16)) : character,
  );

/** What a click on the element, or a change of it, would post. No script is run. */
export function postbackOf(element: Node): Postback | undefined {
  const link = /^\s*javascript:(.*)/is.exec(element.attr('href') ?? '')?.[1];
  for (const code of [link && percentDecoded(link), element.attr('onclick'), element.attr('onchange')]) {
    const [, name, rest] = CALL.exec(code?.replace(IN_TIMER, (_, inner) => unescaped(inner)) ?? '') ?? [];
    const texts = [...(rest?.matchAll(ARGUMENT) ?? [])].map(([, single, double]) => unescaped(single ?? double ?? ''));
    if (texts[0]) return { target: texts[0], argument: texts[1] ?? '', action: texts[ACTION_ARGUMENT[name]] };
  }
  return undefined;
}
