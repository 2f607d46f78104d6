// Mends JSON only where that changes no value. Repair libraries also guess: they close a text that
// was cut off, fill a gap with null and quote stray words, each of which makes up data.

import { parseJson } from '../base/json.ts';
import { decodeReferences } from '../base/references.ts';

/** Whitespace, comments, and the marks that hide a script from HTML and XML parsers. */
const IGNORED =
  /[\s\0- \x7f-\x9f\u200b]+|\/\/[ \t]*<!\[CDATA\[|\/\/.*|\/\*[\s\S]*?\*\/|<!--[^<{[]*?-->|<!--|-->|<!\[CDATA\[/y;
const BETWEEN_VALUES = /\]\]>|[,;}\]]/y;
const WORD = /[\w$@.+-]+/y;
const BEFORE_COLON = /\s*:/y;
/** What follows a quote that ends a string, as against one within it that should have been escaped. */
const AFTER_STRING = /\s*(?:[,:}\]]|\/[/*]|<!--)|\s+["']/y;
const ESCAPED_THROUGHOUT = /^[^"]*&(?:quot|#0*34|#x0*22);/i;

/** The values in a text of sound or broken JSON. Throws a `SyntaxError` unless there is just one way to read it. */
export function jsonValuesIn(text: string): unknown[] {
  try {
    return [parseJson(text)];
  } catch {
    return readBrokenJson(text);
  }
}

function readBrokenJson(text: string): unknown[] {
  const json = ESCAPED_THROUGHOUT.test(text) ? decodeReferences(text) : text;
  const values: unknown[] = [];
  for (let at = 0; at < json.length; ) {
    const skipped = matchAt(IGNORED, json, at) ?? (values.length > 0 ? matchAt(BETWEEN_VALUES, json, at) : null);
    if (skipped !== null) {
      at += skipped.length;
      continue;
    }
    if (json[at] !== '{' && json[at] !== '[') throw unexpected(json, at);
    const { mended, stop } = mendValue(json, at);
    values.push(parseJson(mended));
    at = stop;
  }
  return values;
}

/** Writes the object or array at `start` again, token by token, with commas where they belong. */
function mendValue(json: string, start: number): { mended: string; stop: number } {
  const tokens: string[] = [];
  let depth = 0;
  let at = start;
  do {
    if (at >= json.length) throw cutOff();
    const character = json[at];
    const ignored = matchAt(IGNORED, json, at);
    const previous = tokens.at(-1) ?? '[';
    if (ignored !== null || (character === ',' && previous !== ':')) {
      at += ignored?.length ?? 1;
      continue;
    }
    if (!'}]:'.includes(character) && !'{[:'.includes(previous)) tokens.push(',');
    if ('{['.includes(character)) depth++;
    if ('}]'.includes(character)) depth--;
    const [token, stop] = readToken(json, at, previous);
    tokens.push(token);
    at = stop;
  } while (depth > 0);
  return { mended: tokens.join(''), stop: at };
}

function readToken(json: string, at: number, previous: string): [token: string, stop: number] {
  const character = json[at];
  if ('{}[]:'.includes(character)) return [character, at + 1];
  if (character === '"' || character === "'") {
    const stop = stringStop(json, at, previous === ':');
    return [quoted(json.slice(at + 1, stop - 1)), stop];
  }
  const word = matchAt(WORD, json, at);
  if (word === null) throw unexpected(json, at);
  const stop = at + word.length;
  if (previous !== ':' && matchAt(BEFORE_COLON, json, stop) !== null) return [`"${word}"`, stop];
  if (/^(?:true|false|null|-?\d[\d.e+-]*)$/i.test(word)) return [word.toLowerCase(), stop];
  throw unexpected(json, at);
}

/** Only a property's value may hold bare quotes: in a list they could as well part two items. */
function stringStop(json: string, start: number, mayHoldQuotes: boolean): number {
  for (let at = start + 1; at < json.length; at++) {
    if (json[at] === '\\') at++;
    else if (json[at] === json[start] && (!mayHoldQuotes || matchAt(AFTER_STRING, json, at + 1) !== null))
      return at + 1;
  }
  throw cutOff();
}

/** A JSON string for content that may have bare quotes, control characters and escapes that JSON lacks. */
function quoted(content: string): string {
  const mended = content.replace(/\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|["\\/bfnrt'])?|["\p{Cc}]/gu, (match) => {
    if (match.length === 1) return JSON.stringify(match).slice(1, -1);
    return match === "\\'" ? "'" : match.replace('\\x', '\\u00');
  });
  return `"${mended}"`;
}

function matchAt(sticky: RegExp, text: string, at: number): string | null {
  sticky.lastIndex = at;
  return sticky.exec(text)?.[0] ?? null;
}

function unexpected(json: string, at: number): SyntaxError {
  return new SyntaxError(`unexpected ${JSON.stringify(json.slice(at, at + 20).trimEnd())}`);
}

function cutOff(): SyntaxError {
  return new SyntaxError('it ends inside a value');
}
