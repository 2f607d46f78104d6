import { UsageError } from '../../base/errors.ts';
import { isXPath } from '../../query/index.ts';
import type { Edit, RequestOf } from '../protocol.ts';
import { isData, RecipeText } from './recipe-text.ts';

const keyFor = (selector: string) => (isXPath(selector) ? 'xpath' : 'css');

/** A field as it is written: a bare selector, unless there is more to say. */
export function fieldDefinition(selector: string, options: { as?: string; all?: true } = {}): unknown {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return given.length === 0 ? selector : { [keyFor(selector)]: selector, ...Object.fromEntries(given) };
}

/** Gives a field another selector, and leaves the rest of it. */
export function withSelector(recipe: RecipeText, name: string, selector: string): RecipeText {
  const path = ['fields', name];
  const field = recipe.fields[name];
  if (typeof field === 'string') return recipe.set(path, selector);
  const old = isData(field) && ['css', 'xpath'].find((key) => typeof field[key] === 'string');
  if (!old) throw new UsageError(`"${name}" has no single selector, so it can only be changed in the editor`);
  const key = keyFor(selector);
  return (old === key ? recipe : recipe.rename([...path, old], key)).set([...path, key], selector);
}

export function withoutField(recipe: RecipeText, name: string): RecipeText {
  const edited = recipe.remove(['fields', name]);
  // With the last field gone, the next click may choose other records.
  return edited.isBlank && 'each' in edited.data ? edited.remove(['each']) : edited;
}

function withType(recipe: RecipeText, name: string, type: string | null): RecipeText {
  const path = ['fields', name];
  const field = recipe.fields[name];
  if (isData(field)) {
    if (type !== null) return recipe.set([...path, 'as'], type);
    return 'as' in field ? recipe.remove([...path, 'as']) : recipe;
  }
  if (type === null) return recipe;
  const isSelector = typeof field === 'string' && !field.startsWith('$');
  return recipe.set(path, isSelector ? fieldDefinition(field, { as: type }) : { any: [field].flat(), as: type });
}

/** A selector that was tried on the whole page. Of several matches, each gets a row or is read in its own. */
function withTried(recipe: RecipeText, name: string, selector: string, matches: number): RecipeText {
  const path = ['fields', name];
  if (matches < 2) return recipe.set(path, selector);
  if ('each' in recipe.data) return recipe.set(path, selector.replace(/^(?=\/\/)/, '.'));
  if (recipe.isBlank) return recipe.set(['each'], selector).set(path, '.');
  return recipe.set(path, fieldDefinition(selector, { all: true }));
}

export function changeField({ text, field, change }: RequestOf<'changeField'>): Edit {
  const recipe = RecipeText.read(text);
  const isTaken = (name: string) => Object.hasOwn(recipe.fields, name);
  if ('add' in change) {
    let name = field;
    for (let number = 2; isTaken(name); number++) name = `${field}_${number}`;
    return { text: withTried(recipe, name, change.add, change.matches).text, field: name, message: `Added “${name}”.` };
  }
  if (!isTaken(field)) throw new UsageError(`"${field}" can only be changed in the editor`);
  if ('remove' in change) return { text: withoutField(recipe, field).text, message: `Removed “${field}”.` };
  if ('type' in change) {
    const message = `“${field}” is read as ${change.type ?? 'text'}.`;
    return { text: withType(recipe, field, change.type).text, field, message };
  }
  const name = change.rename.trim();
  if (name === '') throw new UsageError('a field needs a name');
  if (isTaken(name)) throw new UsageError(`there is a field "${name}" already`);
  return {
    text: recipe.rename(['fields', field], name).text,
    field: name,
    message: `Renamed “${field}” to “${name}”.`,
  };
}
