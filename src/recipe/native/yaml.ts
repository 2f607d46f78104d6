// JSON is YAML too. Reading it as such gives its parts their places and refuses repeated keys.
import type * as Yaml from 'yaml';
import { yaml } from '#packages';
import { RecipeError } from '../problems.ts';
import { Entry, type Origin } from './entry.ts';

const QUOTE_IT = "write the selector or pattern in single quotes, like '@href' or '[itemprop=name]'";
const HINTS: Partial<Record<Yaml.ErrorCode, string>> = {
  TAB_AS_INDENT: 'indent with spaces only, or with tabs only',
  BAD_DQ_ESCAPE: 'write a pattern in single quotes, or double each backslash',
  DUPLICATE_KEY: 'give each field a name of its own; list fallbacks as css: [first, second]',
  BAD_SCALAR_START: QUOTE_IT,
  BLOCK_AS_IMPLICIT_KEY: `check the indentation; if a value has ": " in it, ${QUOTE_IT}`,
  UNEXPECTED_TOKEN: QUOTE_IT,
  MULTILINE_IMPLICIT_KEY: 'write a colon and a space after each key, and check the indentation',
  BAD_ALIAS: QUOTE_IT,
};

const JSON_STRING = /"(?:[^"\\]|\\.)*"/g;

export function readText(text: string, file: string | undefined): Entry {
  const value = soundJson(text);
  if (value === undefined) return readYaml(text, file);
  return new Entry(value, { file, locate: (path, within) => locator(text, parseYaml(text))(path, within) });
}

/** The value of a JSON text with no repeated key. Such a recipe needs the YAML parser only to point at a mistake. */
function soundJson(text: string): unknown {
  const keysIn = (json: string) => json.replace(JSON_STRING, '').split(':').length;
  try {
    const value = JSON.parse(text);
    return keysIn(JSON.stringify(value)) === keysIn(text) ? value : undefined;
  } catch {
    return undefined;
  }
}

function readYaml(text: string, file: string | undefined): Entry {
  const document = parseYaml(text);
  const fail = (reason: string, offset: number, hint?: string): never => {
    throw new RecipeError(reason, { text, offset, file, hint });
  };
  const [problem] = [...document.errors, ...document.warnings];
  if (problem) fail(problem.message, problem.pos[0], hintForLine(text, problem.pos[0]) ?? HINTS[problem.code]);
  yaml().visit(document, {
    Scalar(_, { type, range, value }) {
      // YAML reads "div #main" as "div" and a comment.
      const isCuttable = range && type === 'PLAIN' && (typeof value === 'string' || value === null);
      const cut = isCuttable && /^([ \t]*)#[\p{L}_\\-].*/u.exec(text.slice(range[1]));
      if (!cut) return;
      const whole = text.slice(range[0], range[1] + cut[0].length).trim();
      const hint = `write it in quotes: '${whole}'; if it is a comment, put a space after the #`;
      fail('YAML takes this # for the start of a comment', range[1] + cut[1].length, hint);
    },
    Alias(_, alias) {
      if (!alias.resolve(document)) fail(`there is no anchor "${alias.source}"`, alias.range?.[0] ?? 0, QUOTE_IT);
    },
  });
  let value: unknown;
  try {
    value = document.toJS();
  } catch (error) {
    fail((error as Error).message, 0);
  }
  return new Entry(value, { file, locate: locator(text, document) });
}

/** What comes along when a recipe is pasted from elsewhere. */
function hintForLine(text: string, offset: number): string | undefined {
  const [line] = text.slice(offset).split('\n', 1);
  if (line.startsWith('```')) return 'remove the lines of ``` around the recipe';
  if (/^\/[/*] /.test(line)) return 'a comment starts with # and a space';
  return line.includes('\u00a0') ? 'this line has a no-break space; replace it with a plain one' : undefined;
}

/** An object has no text, so a mistake is shown in its JSON form. */
export function readObject(recipe: unknown, file: string | undefined): Entry {
  const locate: Origin['locate'] = (path, within) => {
    const text = asJson(recipe);
    return locator(text, parseYaml(text))(path, within);
  };
  return new Entry(recipe, { file, locate });
}

function asJson(recipe: unknown): string {
  try {
    return JSON.stringify(recipe, null, 2) ?? '';
  } catch {
    return '';
  }
}

let latest: { text: string; document: Yaml.Document } | undefined;

/** Do not change the result: an editor asks again for the text that was just compiled, and gets the same one. */
export function parseYaml(text: string): Yaml.Document {
  if (latest?.text === text) return latest.document;
  // YAML forbids tabs as indentation, yet where there is no other kind they have one meaning. Offsets stay as they are.
  const spaced = /^\t* +[^\s#]/m.test(text) ? text : text.replace(/^\t+/gm, (tabs) => ' '.repeat(tabs.length));
  latest = { text, document: yaml().parseDocument(spaced, { prettyErrors: false, merge: true, logLevel: 'silent' }) };
  return latest.document;
}

function locator(text: string, document: Yaml.Document): Origin['locate'] {
  return (path, within) => {
    let node: unknown = document.contents;
    let key: unknown;
    for (const step of path) {
      if (yaml().isAlias(node)) node = node.resolve(document);
      const pair = yaml().isMap(node) ? node.items.find((item) => String(item.key) === step) : undefined;
      const next = yaml().isSeq(node) ? node.items[step as number] : (pair?.value ?? pair?.key);
      if (!next) break;
      [node, key] = [next, pair?.key];
    }
    const target = (within === 'key' && key ? key : node) as Yaml.Node | null;
    const start = target?.range?.[0] ?? 0;
    return {
      text,
      offset: typeof within === 'number' && yaml().isScalar(target) ? offsetIn(text, target, within) : start,
    };
  };
}

/** Quotes, escapes and folded lines only add to a value, so its characters are found in order in the text. */
function offsetIn(text: string, scalar: Yaml.Scalar, within: number): number {
  const [start, stop] = scalar.range ?? [0, 0];
  let offset = scalar.type?.startsWith('BLOCK') ? text.indexOf('\n', start) : start + (scalar.type === 'PLAIN' ? 0 : 1);
  const value = String(scalar.value);
  for (let index = 0; index <= within && index < value.length; index++) {
    const next = /\s/.test(value[index]) ? offset : text.indexOf(value[index], offset);
    if (next !== -1 && next < stop) offset = index < within ? next + 1 : next;
  }
  return offset;
}

/** A recipe without its comments and layout. */
export const meaningOf = (source: string | object): unknown =>
  typeof source === 'string' ? parseYaml(source).toJS() : source;
