import type { RecipePlugin, Vocabulary } from './extension.ts';
import { pageFact } from './parsers/page-fact.ts';
import { css, xpath } from './parsers/selectors.ts';
import { url } from './values/url.ts';

const BUILT_IN: RecipePlugin = {
  parsers: [css, xpath, pageFact],
  types: [url],
};

/** Of two with one name, the later wins. */
export function vocabularyOf(plugins: readonly RecipePlugin[] = []): Vocabulary {
  const all = [BUILT_IN, ...plugins];
  const byName = <Named extends { name: string }>(items: Named[]) => new Map(items.map((item) => [item.name, item]));
  return {
    parsers: byName(all.flatMap((plugin) => plugin.parsers ?? [])),
    types: byName(all.flatMap((plugin) => plugin.types ?? [])),
  };
}
