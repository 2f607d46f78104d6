import { skipFiller } from './chunks/translate.ts';
import { COMMANDS } from './cursor/parse.ts';
import type { Syntax } from './plan.ts';

const CURSOR_COMMAND = new RegExp(`^[ \\t]*(?:${COMMANDS.join('|')})(?:$|[ \\t](?![ \\t]*:))`, 'im');

/** Which syntax a text is in. It looks beyond the first line, so that a mistake there gets the right message. */
export function syntaxOf(text: string): Syntax {
  const content = text.slice(skipFiller(text, 0));
  if (/^[^\n:{<]*\s*<\|>/.test(content)) return 'chunks';
  if (/^[{[]/.test(content) || /^[ \t]*["']?(?:fields|each)["']?[ \t]*:/m.test(content)) return 'native';
  if (CURSOR_COMMAND.test(content) && !content.includes('<||>')) return 'cursor';
  return /<\|\|?>/.test(content) ? 'chunks' : 'native';
}
