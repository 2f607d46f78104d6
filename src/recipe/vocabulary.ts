import { UsageError } from '../base/errors.ts';
import { checkedPlugin } from './checked-plugin.ts';
import { inEitherForm } from './decomposed-text.ts';
import type { FieldParser, RecipePlugin, Vocabulary } from './extension.ts';
import { FIELD_KEYS } from './native/translate.ts';
import { html } from './parsers/embedded-html.ts';
import { jsonLd, path } from './parsers/json-path.ts';
import { header, pageFact } from './parsers/page-fact.ts';
import { css, xpath } from './parsers/selectors.ts';
import { between, regex } from './parsers/text.ts';
import { variable } from './parsers/variable.ts';
import { script } from './script/parser.ts';
import { boolean } from './values/boolean.ts';
import { date } from './values/date.ts';
import { file } from './values/file.ts';
import { json } from './values/json.ts';
import { integer, number } from './values/number.ts';
import { url } from './values/url.ts';

const SEARCHING = [css, xpath, regex, between, jsonLd, variable, path].map((parser) => ({
  ...parser,
  compile: inEitherForm(parser.compile),
}));
const BUILT_IN: RecipePlugin = {
  parsers: [...SEARCHING, script, pageFact, html, header],
  types: [number, integer, boolean, date, url, file, json],
};

/** Of two with one name, the later wins. */
export function vocabularyOf(
  plugins: readonly RecipePlugin[] = [],
  extractors: readonly FieldParser[] = [],
): Vocabulary {
  if (!Array.isArray(plugins) || !plugins.every(isPlugin)) {
    throw new UsageError('`plugins` must be an array of plug-ins, as "await loadPlugin(file)" gives them');
  }
  const all: RecipePlugin[] = [BUILT_IN, { parsers: [...extractors] }, ...plugins.map(checkedPlugin)];
  const byName = <Named extends { name: string }>(items: Named[]) => new Map(items.map((item) => [item.name, item]));
  const parsers = byName(all.flatMap((plugin) => plugin.parsers ?? []));
  const taken = [...FIELD_KEYS, 'any', 'take', 'without'].find((key) => parsers.has(key));
  if (taken) throw new UsageError(`a plug-in's parser cannot be named "${taken}", which is a key of every field`);
  return { parsers, types: byName(all.flatMap((plugin) => plugin.types ?? [])) };
}

const isPlugin = (plugin: unknown) => typeof plugin === 'object' && plugin !== null && !(plugin instanceof Promise);
