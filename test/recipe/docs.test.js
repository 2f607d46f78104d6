import fs from 'node:fs';
import Ajv from 'ajv';
import { describe, expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { ruleKeys } from '../../src/recipe/native/choices.ts';
import { CRAWL_KEYS, PAGE_KIND_KEYS } from '../../src/recipe/native/crawl.ts';
import { FIELD_KEYS, RECIPE_KEYS } from '../../src/recipe/native/translate.ts';
import { EXTRACTORS } from '../../src/recipe/parsers/extractors.ts';
import { vocabularyOf } from '../../src/recipe/vocabulary.ts';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { fieldValue, mistakeIn } from './helpers.js';

const read = (file) => fs.readFileSync(new URL(`../../${file}`, import.meta.url), 'utf8');

/** An example is a page, a recipe, and the output in the format that its fence names. */
function examplesIn(name) {
  const blocks = [...read(`docs/${name}.md`).matchAll(/^```(\w+)\n(.*?)^```$/gms)];
  return blocks.flatMap(([, language, page], index) =>
    language === 'html'
      ? { page, recipe: blocks[index + 1][2], format: blocks[index + 2][1], output: blocks[index + 2][2], blocks }
      : [],
  );
}

describe.each(['recipes', 'cursor-scripts', 'chunk-configurations', 'plugins'])('docs/%s.md', (name) => {
  test.each(examplesIn(name))('example %$', async ({ page, recipe, format, output, blocks }) => {
    const plugin = name === 'plugins' ? ['--plugin', 'plugin.mjs', '--format', format] : [];
    const cwd = temporaryFolder({ page, recipe, 'plugin.mjs': blocks[0][2] });
    const result = await runCli(['extract', 'recipe', 'page', '--url', 'https://shop.example/', ...plugin], { cwd });
    expect(result).toEqual({ status: 0, stdout: output, stderr: '' });
  });
});

test('the table of types', () => {
  const rows = [...read('docs/recipes.md').matchAll(/^\| `(\w+)` +\| `(.*)` +\|(?: `(.*)`)? +\| `(.*)` +\|$/gm)];
  expect(rows.length).toBeGreaterThan(10);
  for (const [row, as, text, lang = '', value] of rows) {
    expect(fieldValue({ css: 'p', as }, `<html lang="${lang}"><p>${text}`), row).toEqual(JSON.parse(value));
  }
});

describe('the JSON Schema', () => {
  const schema = JSON.parse(read('schema/recipe.schema.json'));
  const isValid = new Ajv().compile(schema);

  test('names the keys and types that recipes have', () => {
    const { ruleName, ruleKeys: rule, field } = schema.definitions;
    const vocabulary = vocabularyOf([], EXTRACTORS);
    expect(Object.keys(schema.properties).sort()).toEqual(RECIPE_KEYS.toSorted());
    expect([ruleName.enum, Object.keys(rule.properties)]).toEqual([ruleKeys(vocabulary), ruleKeys(vocabulary)]);
    expect([field.propertyNames.anyOf[1].enum, Object.keys(field.properties)]).toEqual([FIELD_KEYS, FIELD_KEYS]);
    const crawl = schema.definitions.crawl.properties;
    expect([Object.keys(crawl), Object.keys(crawl.pages.items.properties)]).toEqual([CRAWL_KEYS, PAGE_KIND_KEYS]);
    expect(field.properties.as.enum).toEqual([...vocabulary.types.keys()]);
  });

  test.each([...examplesIn('recipes').map(({ recipe }) => recipe), read('examples/plants.yaml')])(
    'accepts example %$',
    (text) => {
      expect(isValid(parseYaml(text))).toBe(true);
    },
  );

  test.each([
    { each: 'a' },
    { fields: { a: { cs: 'b' } } },
    { fields: { a: { css: 'b', as: 'float' } } },
    { fields: { a: { between: ['b'] } } },
    { each: { css: 'a', all: true }, fields: { a: 'b' } },
  ])('refuses %j, as compile does', (recipe) => {
    expect([isValid(recipe), mistakeIn(recipe).name]).toEqual([false, 'RecipeError']);
  });
});
