import { among } from '../native/entry.ts';
import { RecipeError } from '../problems.ts';

export interface Loop {
  name: 'loop';
  line: number;
  body: Command[];
  /** The first string that the body looks for. */
  first: string;
  until: string;
}

export type Command =
  | Loop
  | { name: 'search' | 'insert'; line: number; text: string }
  | { name: 'get'; line: number; before: string; after: string }
  | { name: 'next'; line: number };

export const COMMANDS = ['search', 'get', 'next', 'insert', 'loop', 'until'];
const COMMENT = /(?:^|\s)--(?:\s.*)?$/s;
const DEEPEST = 100;

export function parseCursorScript(text: string, file: string | undefined): Command[] {
  const fail = (reason: string, offset: number, hint?: string): never => {
    throw new RecipeError(reason, { text, offset, file, hint });
  };
  const script: Command[] = [];
  const open: { offset: number; line: number; body: Command[] }[] = [];
  const add = (command: Command) => (open.at(-1)?.body ?? script).push(command);
  let lineStart = 0;
  for (const [index, written] of text.split('\n').entries()) {
    const code = written.replace(COMMENT, '').trim();
    const [line, offset] = [index + 1, lineStart + written.indexOf(code)];
    lineStart += written.length + 1;
    if (code === '') continue;
    const name = code.split(/\s/, 1)[0];
    const argument = code.slice(name.length).trim();
    const argumentOffset = offset + code.length - argument.length;
    if (!COMMANDS.includes(name)) fail(`unknown command "${name}"`, offset, among(name, COMMANDS));
    if ((name === 'next' || name === 'loop') && argument !== '') {
      fail(`${name} takes nothing after it`, argumentOffset, 'a comment starts with -- and a space');
    }
    if ((name === 'search' || name === 'until') && argument === '') fail(`${name} needs a string`, argumentOffset);

    if (name === 'search' || name === 'insert') add({ name, line, text: argument });
    else if (name === 'next') add({ name, line });
    else if (name === 'get') {
      const [, before, after] = /^(.*?)\s\*\*\s(.*)$/s.exec(argument) ?? /^(.*?)\*\*(.*)$/s.exec(argument) ?? [];
      if (!after) fail('get needs two strings with ** between them', argumentOffset, 'write get <td> ** </td>');
      add({ name, line, before: before.trim(), after: after.trim() });
    } else if (name === 'loop') {
      if (open.push({ offset, line, body: [] }) > DEEPEST) fail(`loops are nested more than ${DEEPEST} deep`, offset);
    } else {
      const loop = open.pop() ?? fail('this until has no loop', offset);
      const first =
        loop.body.map(soughtBy).find(Boolean) ??
        fail('this loop would never move the cursor', loop.offset, 'put a search or a get in it');
      add({ name: 'loop', line: loop.line, body: loop.body, first, until: argument });
    }
  }
  for (const { offset } of open.slice(-1)) fail('this loop has no until', offset, 'end it with until </table>, say');
  if (script.length === 0) fail('the script has no commands', 0);
  return script;
}

function soughtBy(command: Command): string | undefined {
  if (command.name === 'get') return command.before || command.after;
  return command.name === 'loop' ? command.first : command.name === 'search' ? command.text : undefined;
}
