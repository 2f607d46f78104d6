// Changes to the fields of one kind of page.
import { UsageError } from '../../../base/errors.ts';
import { isXPath } from '../../../query/index.ts';
import { isData, type Path, type RecipeText, valueAt } from '../recipe-text.ts';

const SELECTOR_KEYS = ['css', 'xpath', 'any'];

const keyFor = (selector: string) => (selector.startsWith('$') ? 'path' : isXPath(selector) ? 'xpath' : 'css');

/** A field as it is written: a bare selector, unless there is more to say. */
export function fieldDefinition(selector: string, options: { as?: string; all?: true } = {}): unknown {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return given.length === 0 ? selector : { [keyFor(selector)]: selector, ...Object.fromEntries(given) };
}

/** The first selector of a rule, however that is written. Fallbacks, as a repair leaves them, come after it. */
export function firstSelector(rule: unknown): string | undefined {
  if (typeof rule === 'string') return rule;
  if (Array.isArray(rule)) return firstSelector(rule[0]);
  return isData(rule) ? firstSelector([...SELECTOR_KEYS, 'path'].map((key) => rule[key]).find(Boolean)) : undefined;
}

/** Changes a rule's first selector, and leaves the rest of it. */
export function withSelector(recipe: RecipeText, path: Path, selector: string): RecipeText {
  const rule = valueAt(recipe.data, path);
  if (typeof rule === 'string' || rule === undefined) return recipe.set(path, selector);
  if (Array.isArray(rule)) return withSelector(recipe, [...path, 0], selector);
  const old = isData(rule) && SELECTOR_KEYS.find((key) => key in rule);
  if (!old) throw new UsageError(`"${path.at(-1)}" has no selector, so it can only be changed in the editor`);
  const key = keyFor(selector);
  if (old === key || old === 'any') return withSelector(recipe, [...path, old], selector);
  const isList = Array.isArray(rule[old]);
  const renamed = recipe.rename([...path, old], isList ? 'any' : key);
  return renamed.set(isList ? [...path, 'any', 0] : [...path, key], selector);
}

/** Makes a field's selectors the fallbacks of a new one. Nothing where it has none. */
export function withSelectorFirst(recipe: RecipeText, name: string, selector: string): RecipeText | null {
  const path = ['fields', name];
  const rule = recipe.fields[name];
  if (!isData(rule)) return recipe.set(path, [selector, ...[rule].flat()]);
  const old = SELECTOR_KEYS.find((key) => key in rule);
  if (!old) return null;
  const choices = [selector, ...[rule[old]].flat()];
  if (old === keyFor(selector) || old === 'any') return recipe.set([...path, old], choices);
  return recipe.rename([...path, old], 'any').set([...path, 'any'], choices);
}

export function withoutField(recipe: RecipeText, name: string): RecipeText {
  const edited = recipe.remove(['fields', name]);
  // With the last field gone, the next click may choose other records.
  return edited.isBlank && 'each' in edited.data ? edited.remove(['each']) : edited;
}

export function withType(recipe: RecipeText, name: string, type: string | null): RecipeText {
  const path = ['fields', name];
  const field = recipe.fields[name];
  if (isData(field)) {
    if (type !== null) return recipe.set([...path, 'as'], type);
    return 'as' in field ? recipe.remove([...path, 'as']) : recipe;
  }
  if (type === null) return recipe;
  return recipe.set(path, typeof field === 'string' ? fieldDefinition(field, { as: type }) : { any: field, as: type });
}

export function freeName(stem: string, taken: readonly string[]): string {
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = `${stem}_${number}`;
  return name;
}
