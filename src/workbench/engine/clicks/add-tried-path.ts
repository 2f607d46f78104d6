// A JSONPath that was tried on the whole page becomes a field that gives just what it found there.
import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '../../../base/errors.ts';
import type { Edit } from '../../protocol.ts';
import { hasValue } from '../../table.ts';
import { valuesAt } from '../json-query.ts';
import type { RecipeText } from '../recipe-text.ts';
import { fieldDefinition, freeName } from './fields.ts';
import type { Setting } from './scene.ts';

/** A step that takes several items: a wildcard, a slice or a filter. */
const ITEMS = /\[(?:\*|[-\d\s]*:[-\d\s:]*|\?[^\]]*)\]/g;

export function addTriedPath(setting: Setting, path: string): Edit {
  const valuesIn = (values: unknown[]) => values.flat().filter(hasValue);
  const wanted = valuesIn(valuesAt(setting.document, path));
  if (wanted.length === 0) throw new UsageError('it finds nothing on this page; change the path');
  const name = freeName(/(\w+)['"\]*[]*$/.exec(path.replace(/\[\d+\]/g, ''))?.[1] ?? 'value', setting.recipe.columns);
  for (const [recipe, own] of candidates(setting, path)) {
    for (const all of [undefined, true] as const) {
      const edited = recipe.set(['fields', name], fieldDefinition(own, { all }));
      const outcome = setting.outcome(edited);
      if (isDeepStrictEqual(valuesIn(outcome.explained.map(({ record }) => record[name])), wanted))
        return { text: edited.text, field: name, message: `Added “${name}”, found in ${outcome.share(name)}.` };
    }
  }
  throw new UsageError(`these values are not those of your rows; begin the path with ${setting.each ?? '$'}`);
}

/** Recipes, each with the path as its fields would have it. */
function* candidates({ recipe, each, isDetail }: Setting, path: string): Generator<[RecipeText, string]> {
  for (const { index, 0: step } of path.matchAll(ITEMS)) {
    const end = index + step.length;
    if (each !== undefined) yield [recipe, `$${path.slice(end)}`];
    else if (recipe.isBlank && !isDetail) yield [recipe.set(['each'], path.slice(0, end)), `$${path.slice(end)}`];
  }
  yield [recipe, path];
}
