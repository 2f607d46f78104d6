import { compile } from '../../dist/index.js';

/** The records and warnings of a recipe, compiled or not, on a page. */
export function run(recipe, page, options = {}) {
  const warnings = [];
  const compiled = recipe.extract ? recipe : compile(recipe);
  const records = compiled.extract(page, { ...options, onWarning: (warning) => warnings.push(warning) });
  return { records, warnings };
}

/** The value of one field on a page. */
export function fieldValue(field, page, options) {
  return run({ fields: { value: field } }, page, options).records[0].value;
}

/** The error that a recipe is refused with. */
export function mistakeIn(recipe, options) {
  try {
    compile(recipe, options);
  } catch (error) {
    return error;
  }
  throw new Error('the recipe was accepted');
}
