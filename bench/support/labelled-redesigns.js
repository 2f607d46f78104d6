// Repair on real redesigns whose pages have model-labelled selectors on both sides.
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { compile, parse, repair, selectorFor } from '../../dist/index.js';
import { copiedSelector } from './mutation-trial.js';

export const LABELLED_REDESIGNS = path.resolve(import.meta.dirname, '../../../shared/sites/more-redesigns');
const QUIET = { onWarning() {} };
const LEAST_SHARED_WORDS = { title: 0.8, author: 0.5, ingredients: 0.8 };

const wordsOf = (text) => new Set(text.toLowerCase().match(/\p{L}+|\d+/gu) ?? []);
function likeness(one, other) {
  const [ours, theirs] = [one, other].map(wordsOf);
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  return shared / (ours.size + theirs.size - shared || 1);
}

export function labelledSites() {
  return JSON.parse(fs.readFileSync(path.join(LABELLED_REDESIGNS, 'labels.json'), 'utf8'));
}

function load(labels, version) {
  const html = gunzipSync(fs.readFileSync(path.join(LABELLED_REDESIGNS, labels.site, `${version}.html.gz`)));
  const page = parse(html.toString().replace(/<script[^>]*ld\+json[^>]*>.*?<\/script>/gis, ''));
  return { page, selectors: labels[version] };
}

const recipeFor = (field, selector) =>
  compile({ fields: { [field]: { any: [selector], all: field === 'ingredients' } } });
const valuesOn = (page, recipe, field) =>
  recipe
    .extract(page, QUIET)
    .flatMap((record) => record[field] ?? [])
    .filter(Boolean);

/** A list must have as many items as the label's: one that is doubled, split, cut or mixed is wrong. */
function isRight(values, right, field) {
  if (values.length !== right.length) return false;
  return right.length === 0 || likeness(values.join(' '), right.join(' ')) >= LEAST_SHARED_WORDS[field];
}

/** The labelled selector, a generated one, and a brittle one as copied from a browser. A list is also read as records. */
function recipesFor(field, { page, selectors }) {
  const all = field === 'ingredients';
  const nodes = compile({ each: selectors[field], fields: { text: '.' } })
    .locate(page, QUIET)
    .flatMap(({ node, record }) => (record.text ? node : []))
    .slice(0, all ? undefined : 1);
  if (nodes.length === 0) return [];
  const styles = {
    labelled: selectors[field],
    generated: selectorFor(nodes, { all })?.selector,
    copied: nodes.map(copiedSelector).join(', '),
  };
  const recipes = Object.entries(styles).flatMap(([style, selector]) =>
    selector ? [[style, recipeFor(field, selector)]] : [],
  );
  if (all) recipes.push(['records', compile({ each: selectors[field], fields: { [field]: '.' } })]);
  const right = valuesOn(page, recipes[0][1], field);
  return recipes.filter(([, recipe]) => isRight(valuesOn(page, recipe, field), right, field));
}

/** `isReversed` takes the new page for the old one, which is one more redesign. */
export function labelledOutcomes(labels, isReversed = false) {
  const [before, after] = (isReversed ? ['after', 'before'] : ['before', 'after']).map((side) => load(labels, side));
  return Object.keys(LEAST_SHARED_WORDS).flatMap((field) => {
    if (!before.selectors[field]) return [];
    const right = after.selectors[field] ? valuesOn(after.page, recipeFor(field, after.selectors[field]), field) : [];
    const works = (recipe) => isRight(valuesOn(after.page, recipe, field), right, field);
    return recipesFor(field, before).map(([style, recipe]) => {
      const repaired = repair(recipe, { before: before.page, after: after.page });
      const [entry] = repaired.fields;
      const isWrong = repaired.fields.some(({ selector }) => selector) && !works(repaired.recipe);
      const unrepaired = right.length === 0 ? 'gone' : works(recipe) ? 'unbroken' : undefined;
      const outcome = isWrong ? 'wrong' : (unrepaired ?? (works(repaired.recipe) ? 'restored' : 'left'));
      const values = valuesOn(after.page, repaired.recipe, field);
      return { site: labels.site, field, style, outcome, entry, right, values };
    });
  });
}
