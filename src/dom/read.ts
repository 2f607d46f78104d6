// From a page's bytes to its tree or its data, by its type.
import { declaredOrSniffedEncoding } from '../base/encoding.ts';
import { InputError } from '../base/errors.ts';
import { DEEPEST_JSON, isTooDeep, parseJson } from '../base/json.ts';
import { jsonMistakeIn } from '../base/json-mistake.ts';
import { LineIndex } from '../base/lines.ts';
import type { Allocate } from '../base/memory.ts';
import { type PageTypeOptions, pageTypeOf } from '../base/page-type.ts';
import { buildTree, bytesOf, decodeInput, type Markup, type TreeOptions } from '../html/parse.ts';
import { END, Kind, NONE, RAW, ROOT, ROW, writeRow } from '../tree/layout.ts';
import type { Source } from '../tree/source.ts';
import { IDLE_TREE, Tree } from '../tree/tree.ts';
import { buildXmlTree } from '../xml/parse.ts';

/** Some APIs put this before their JSON, so that no page can load it as a script. */
const SCRIPT_GUARD = /^\)\]\}',?/;

export function readSource(markup: Markup, options: TreeOptions & PageTypeOptions, allocate?: Allocate): Source {
  const page = typeof markup === 'string' ? markup : bytesOf(markup);
  const type = pageTypeOf(page, options);
  if (type === 'html') return decodeInput(page, options, allocate);
  const encoding = typeof page === 'string' ? undefined : declaredOrSniffedEncoding(page, options);
  return decodeInput(page, { maxPageBytes: options.maxPageBytes, encoding }, allocate).readAs(type);
}

export function treeOf(source: Source, options: TreeOptions): Tree {
  if (source.type === 'html') return buildTree(source, options);
  return source.type === 'xml' ? buildXmlTree(source, options) : treeOfText(source);
}

/** JSON has no elements, so its tree is its text. */
function treeOfText(source: Source): Tree {
  const rows = new Int32Array(2 * ROW);
  writeRow(rows, ROOT, Kind.Document, NONE, 0, source.length, source.length);
  writeRow(rows, ROOT + 1, Kind.Text | RAW, ROOT, 0, source.length, 0);
  rows[END] = 2;
  return new Tree({ ...IDLE_TREE, rows, source });
}

/** The value of a JSON page. */
export function dataOf(source: Source): unknown {
  const written = source.isUtf8 ? source.markup(0, source.length) : source.view;
  const text = written.replace(SCRIPT_GUARD, (guard) => ' '.repeat(guard.length));
  let value: unknown;
  try {
    value = parseJson(text);
  } catch (cause) {
    const offset = jsonMistakeIn(text);
    const { line, column } = new LineIndex(text).locate(offset);
    const reason =
      offset < text.length ? `unexpected ${JSON.stringify(text.slice(offset, offset + 20))}` : 'it ends too early';
    throw new InputError(`broken JSON at line ${line}, column ${column}: ${reason}`, { cause });
  }
  if (isTooDeep(value)) throw new InputError(`the JSON is nested more than ${DEEPEST_JSON} levels deep`);
  return value;
}
